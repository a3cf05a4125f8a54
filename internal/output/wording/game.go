// Package wording puts results into sentences, for the library and for every command.
// Where a sentence names an option, the context says what to call it.
package wording

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/game"
	"lacheck/internal/slice"
	"lacheck/report"
)

// Players says who minimizes what, a line for each statement.
func Players(program *expr.Program) []string {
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

// Search says how the points were found.
func Search(s *game.Search) string {
	found := Count(len(s.Points), "stationary point")
	if s.Box != nil && !s.WholeSet {
		found += " in " + describeBox(s.Box)
	}
	part := "the box"
	if s.InSet {
		found, part = found+" under the constraints", "a face"
	}
	switch {
	case s.Kind == game.AsGiven:
		return "no search: the point is taken as given"
	case s.Kind == game.FromStart:
		return "the stationary point that Newton's method reaches from the start; there may be others"
	case s.Complete && len(s.Points) == 0:
		return found + ", proved"
	case s.Complete && len(s.Points) == 1:
		return found + ", proved to be the only one"
	case s.Complete:
		return found + ", proved to be the only ones"
	case s.TooManyFaces:
		return found + "; unfinished: the game is too large to search every face, so there may be others"
	case s.Kind == game.Solved && len(s.Points) > 0:
		return "the gradient field is affine and was solved directly; this point stands for all solutions"
	case s.Kind == game.Solved:
		return "the gradient field is affine, and no solution was found"
	}
	share := strings.Replace(fmt.Sprintf("%.2g", 100*s.Left.Share), "1e+02", "100", 1)
	return fmt.Sprintf("%s; unfinished: %s%% of %s, within %s, may hold more", found, share, part, describeBox(s.Left.Hull))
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

// Point writes "(x, y) = (0, [1, 2])", or less for a point with many coordinates.
func Point(variables []report.Variable, x []report.Number) string {
	if len(x) > mostCoordinates {
		if !slices.ContainsFunc(x, func(n report.Number) bool { return !n.Enclosure().IsZero() }) {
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
		text := strings.Join(slice.Map(x[:size], report.Number.String), ", ")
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

// ShortPoint is [Point] for plain numbers. It returns "" for none, for one of
// another size than the heading's, and for one too long to spell out.
func ShortPoint(h *report.Heading, x []float64) string {
	if len(x) == 0 || len(x) > mostCoordinates || len(x) != len(h.Coordinates()) {
		return ""
	}
	return Point(h.Variables, slice.Map(slice.Map(x, ball.Float), report.Notation(0).Value))
}

// MethodWithout writes a method less one option, as in "gd" or "gd(momentum = 0.5)".
func MethodWithout(method *dynamics.Method, options ...string) string {
	others := slice.Map(slices.DeleteFunc(method.Options(), func(o dynamics.Option) bool { return slices.Contains(options, o.Name) }), dynamics.Option.String)
	if len(others) == 0 {
		return method.Name()
	}
	return method.Name() + "(" + strings.Join(others, ", ") + ")"
}
