package analysis

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/game"
	"lacheck/internal/slice"
)

// describePlayers says who minimizes what, a line for each statement.
func (m *model) describePlayers() []string {
	if m.game == nil {
		return []string{m.imported.describe()}
	}
	program := m.game.Program
	role := func(p expr.Player) string {
		names := slice.Map(program.Variables[p.Variables.From:p.Variables.To], func(v expr.Variable) string { return v.Name })
		verb := [...]string{expr.Min: "minimizes", expr.Max: "maximizes", expr.Field: "descends", expr.Step: "steps to"}[p.Kind]
		if len(names) > 1 {
			return "(" + strings.Join(names, ", ") + ") " + verb
		}
		return names[0] + " " + verb
	}
	var lines []string
	for i, p := range program.Players {
		if p.Partner > i {
			lines = append(lines, role(p)+", "+role(program.Players[p.Partner])+"  "+p.Text)
		} else if p.Partner < 0 {
			lines = append(lines, role(p)+"  "+p.Text)
		}
	}
	return lines
}

func (m *model) variables() []Variable {
	if m.game == nil {
		return []Variable{}
	}
	return slice.Map(m.game.Program.Variables, func(v expr.Variable) Variable { return Variable{v.Name, append([]int{}, v.Shape...)} })
}

func (m *model) describeMethod() (method, about string) {
	if m.isMap {
		return "the given map", ""
	}
	return m.method.String(), m.method.Summary()
}

// methodName is the subject of sentences about the base method.
func (m *model) methodName() string {
	if m.isMap {
		return "the map"
	}
	return m.method.Name()
}

func (m *model) describeSearch(s *game.Search) string {
	found := count(len(s.Points), "stationary point")
	if s.Box != nil {
		found += " in " + describeBox(s.Box)
	}
	switch {
	case s.Kind == game.AsGiven:
		return "none: the point is taken as given"
	case s.Kind == game.FromStart:
		return "the stationary point that Newton's method reaches from the start; there may be others"
	case s.Complete && len(s.Points) == 0:
		return found + ", proved"
	case s.Complete && len(s.Points) == 1:
		return found + ", proved to be the only one"
	case s.Complete:
		return found + ", proved to be the only ones"
	case s.Kind == game.Solved && len(s.Points) > 0:
		return "the field is affine and was solved directly; this point stands for all solutions"
	case s.Kind == game.Solved:
		return "the field is affine, and no solution was found"
	}
	return fmt.Sprintf("%s; unfinished: %.2g%% of the box, within %s, may hold more", found, 100*s.Left.Share, describeBox(s.Left.Hull))
}

func count(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun
	case 1:
		return "one " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func describeBox(box []ball.Real) string {
	side := func(x ball.Real) string { return fmt.Sprintf("[%.6g, %.6g]", x.Lo(), x.Hi()) }
	sides := slice.Map(box, side)
	switch {
	case len(box) > 1 && len(slices.Compact(slices.Clone(sides))) == 1:
		return fmt.Sprintf("%s^%d", sides[0], len(box))
	case len(box) > 4:
		return fmt.Sprintf("a box in %d dimensions", len(box))
	}
	return strings.Join(sides, " × ")
}

// mostCoordinates is how many numbers of a point a sentence spells out.
const mostCoordinates = 12

// describePoint writes "(x, y) = (0, [1, 2])", or less for a point with many coordinates.
func describePoint(variables []Variable, x []Number) string {
	if len(x) > mostCoordinates {
		if !slices.ContainsFunc(x, func(n Number) bool { return !n.value.IsZero() }) {
			return "the origin"
		}
		return "the point"
	}
	var names, values []string
	for _, v := range variables {
		size := 1
		for _, n := range v.Shape {
			size *= n
		}
		text := strings.Join(slice.Map(x[:size], Number.String), ", ")
		if len(v.Shape) > 0 {
			text = "[" + text + "]"
		}
		names, values, x = append(names, v.Name), append(values, text), x[size:]
	}
	if len(names) == 1 {
		return names[0] + " = " + values[0]
	}
	return "(" + strings.Join(names, ", ") + ") = (" + strings.Join(values, ", ") + ")"
}

// DescribeRuns writes runs of k as "1 to 176, 202 to 359", cut after the given number of them.
func DescribeRuns(runs [][2]int, most int) string {
	texts := slice.Map(runs[:min(most, len(runs))], func(run [2]int) string { return describeRun(fmt.Sprint(run[0]), fmt.Sprint(run[1])) })
	if len(runs) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(runs)-most))
	}
	if len(runs) == 0 {
		return "none"
	}
	return strings.Join(texts, ", ")
}

func describeRun(first, last string) string {
	if first == last {
		return first
	}
	return first + " to " + last
}

// Periods writes the integers in (β1, β2), as in "1 to 176", or "none".
func (t Theorem) Periods() string {
	if t.K == nil {
		return "none"
	}
	return describeRun(t.K[0].String(), t.K[1].String())
}
