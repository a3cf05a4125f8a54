package basin

import (
	"context"
	"errors"
	"math"
	"strings"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/expr"
	"lacheck/internal/option"
	"lacheck/internal/slice"
	"lacheck/report"
)

// A box has a range for each variable, which may be one value.
type box [][2]float64

// starts is the box that was asked for, in float64. Each end is within its doubt of the true one.
type starts struct {
	box
	doubt []float64
}

// readStarts reads Options.From.
func readStarts(ctx context.Context, g *source.Game, text string) (*starts, error) {
	if source.IsCheckpoint(text) || !strings.Contains(text, "=") {
		return nil, option.Errorf(ctx, "{Options.From} needs a value or a range for each variable, as in x=2.4:2.6,y=-1, not %q", text)
	}
	lo, hi, err := g.Program.Starts(option.Spell(ctx, "{Options.From}"), text)
	if err != nil {
		return nil, err
	}
	return newStarts(lo, hi)
}

func newStarts(lo, hi *expr.Vector) (*starts, error) {
	s, from, to := new(starts), lo.Enclose(ball.Double), hi.Enclose(ball.Double)
	for i := range from {
		side := [2]float64{from[i].Float64(), max(from[i].Float64(), to[i].Float64())}
		doubt := ball.Max(from[i].Sub(ball.Float(side[0])).Abs(), to[i].Sub(ball.Float(side[1])).Abs()).Hi()
		if !(max(-side[0], side[1], doubt) <= 1e150) {
			return nil, errors.New("the starts are past the limit of 1e150")
		}
		s.box, s.doubt = append(s.box, side), append(s.doubt, doubt)
	}
	return s, nil
}

// enclose returns a part of the box, widened so that it reaches the true ends.
func (s *starts) enclose(part box) []ball.Real {
	sides := make([]ball.Real, len(part))
	for i, side := range part {
		sides[i] = ball.Interval(side[0], side[1]).Widen(ball.Float(s.doubt[i]))
	}
	return sides
}

// solid proves that every variable ranges.
func (s *starts) solid() bool {
	for i, side := range s.box {
		if !(side[1]-side[0] > 4*s.doubt[i]) {
			return false
		}
	}
	return true
}

func (b box) balls() []ball.Real {
	return slice.Map(b, func(side [2]float64) ball.Real { return ball.Interval(side[0], side[1]) })
}

// axes lists the variables that range.
func (b box) axes() []int { return report.Ranging(b) }

func (b box) middle() []float64 {
	return slice.Map(b, func(side [2]float64) float64 { return side[0] + (side[1]-side[0])/2 })
}

// corners returns them all for a few axes, and else the lowest and the highest.
func (b box) corners() (corners [][]float64) {
	axes := b.axes()
	choices := slice.Count(0, 1<<min(len(axes), MaxAxes))
	if len(axes) > MaxAxes {
		choices = []int{0, -1}
	}
	for _, bits := range choices {
		corner := b.middle()
		for i, axis := range axes {
			corner[axis] = b[axis][bits>>i&1]
		}
		corners = append(corners, corner)
	}
	return corners
}

func (b box) holds(part box) bool {
	for i, side := range b {
		if !(side[0] <= part[i][0] && part[i][1] <= side[1]) {
			return false
		}
	}
	return true
}

// widths returns those of the sides, in the given units.
func (b box) widths(units []float64) []float64 {
	return slice.Map(slice.Count(0, len(b)), func(i int) float64 { return (b[i][1] - b[i][0]) / units[i] })
}

func at(x []float64) box { return slice.Map(x, func(c float64) [2]float64 { return [2]float64{c, c} }) }

// distances encloses those between the points of two boxes.
func distances(a, b []ball.Real) ball.Real {
	var squares ball.Real
	for i := range a {
		squares = squares.Add(a[i].Sub(b[i]).Sqr())
	}
	return squares.Sqrt()
}

// inset returns a distance from x within which every point lies in the box.
func (b box) inset(x []ball.Real) float64 {
	least := math.Inf(1)
	for i, side := range b {
		least = min(least, x[i].Sub(ball.Float(side[0])).Lo(), ball.Float(side[1]).Sub(x[i]).Lo())
	}
	return least
}

func boxOf(sides []ball.Real) box {
	return slice.Map(sides, func(x ball.Real) [2]float64 { return [2]float64{x.Lo(), x.Hi()} })
}
