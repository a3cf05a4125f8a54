package dynamics

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/internal/slice"
)

// A Description is a built-in method, for those who choose one or write their own.
type Description struct {
	Name    string   `json:"name"`
	About   string   `json:"about"`
	Options []string `json:"options"`          // with their defaults, as in "momentum = 0"
	Text    string   `json:"text"`             // its method block; empty if it has none
	Reason  string   `json:"reason,omitempty"` // why it has none
}

// Describe returns a built-in method. Its Text compiles to the instructions that the method itself runs.
func Describe(name string) (Description, error) {
	d, err := find(name)
	if err != nil {
		return Description{}, err
	}
	about := Description{Name: d.name, About: d.summary, Options: slice.Map(d.allOptions(), func(o *option) string {
		switch o {
		case nesterov:
			return o.name + " = false"
		case secondMoment:
			return o.name
		}
		return o.name + " = " + written(o.standard, 0)
	})}
	text := fmt.Sprintf("# %s: %s\nmethod %[1]s(%[3]s) {\n", d.name, d.summary, strings.Join(about.Options[1:], ", "))
	for _, s := range d.states {
		text += indent + "state " + s.name + [...]string{startAtZ: " = z", startAtField: " = v(z)"}[s.start] + "\n"
	}
	lines, reason := writeLines(d.body, indent)
	if about.Reason = reason; reason == "" {
		about.Text = text + lines + "}\n"
	}
	return about, nil
}

const indent = "    "

// writeLines returns the lines of instructions, or why they have none.
func writeLines(body []instruction, margin string) (text, reason string) {
	for _, in := range body {
		switch in.kind {
		case combineKind:
			text += margin + in.dst + " = " + strings.TrimPrefix(strings.TrimSpace(writeTerm(in.a, in.u)+writeTerm(in.b, in.w)), "+ ") + "\n"
		case normalizeKind:
			return "", "it divides by the root of a second moment, which is not linear"
		case coupledKind, implicitKind:
			return "", "it solves a system at each step"
		case eachPlayerKind, repeatKind:
			head := "each player"
			if in.kind == repeatKind {
				head = "repeat " + written(in.a, 0)
			}
			inner, reason := writeLines(in.body, margin+indent)
			if reason != "" {
				return "", reason
			}
			text += margin + head + " {\n" + inner + margin + "}\n"
		default:
			text += margin + in.dst + " = " + operators[slices.Index(operatorKinds, in.kind)] + "(" + in.u + ")\n"
		}
	}
	return text, ""
}

// writeTerm writes c u with its sign in front.
func writeTerm(c coefficient, u string) string {
	sign := " + "
	if negated, is := c.(arithmetic); is && negated.operator == '-' && negated.x == zero {
		sign, c = " - ", negated.y
	}
	switch c {
	case zero:
		return ""
	case one:
		return sign + u
	case minusOne:
		return " - " + u
	}
	return sign + written(c, 2) + "*" + u
}

// written writes a coefficient, in brackets if it binds less than is needed: 1 is the strength of a sum, and 2 of a product.
func written(c coefficient, needed int) string {
	switch c := c.(type) {
	case *option:
		return c.name
	case arithmetic:
		strength, operator := 2, string(c.operator)
		if c.operator == '+' || c.operator == '-' {
			strength, operator = 1, " "+operator+" "
		}
		text := written(c.x, strength) + operator + written(c.y, strength+1)
		if strength < needed {
			return "(" + text + ")"
		}
		return text
	}
	return FormatNumber(c.(constant).Rat)
}
