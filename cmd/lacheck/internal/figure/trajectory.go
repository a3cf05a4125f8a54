package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"lacheck/report"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	baseLine      = dashed(vermilion, 0.9)
	lookaheadLine = solid(blue, 0.8)
	arrowLine     = solid(color.Gray{175}, 0.45)
	startMarker   = givenMarker
	pointMarker   = bestMarker
)

// Trajectory shows the runs on a game of two variables, over the direction −v.
func Trajectory(s *report.Simulation, field func(dst, x []float64)) (*Figure, error) {
	if len(s.Start) != 2 {
		return nil, fmt.Errorf("trajectories are drawn for two variables, but the game has %d; lacheck plot distance takes any number", len(s.Start))
	}
	f := &Figure{Title: withHeading(s.Method, &s.Heading), height: 190, key: runKey(s)}
	if la := s.Lookahead; la != nil && la.Stages != nil {
		f.key = append(f.key, entry{label: "last sync of a cycle", marker: lookaheadMarker})
	} else if la != nil {
		f.key = append(f.key, entry{label: "sync", marker: lookaheadMarker})
	}
	f.key = append(f.key, entry{label: "start", marker: startMarker})
	if s.Point != nil {
		f.key = append(f.key, entry{label: "stationary point", marker: pointMarker})
	}
	f.body = func(c draw.Canvas) {
		names := s.Coordinates()
		size := newPanel(c, axis{}, axis{}).Size()
		x, y := runWindow(s, float64(size.X/size.Y))
		p := newPanel(c, axis{span: x, label: names[0]}, axis{span: y, label: names[1]})
		drawField(p, field)
		p.line(baseLine, path(s.Base, 1)...)
		if la := s.Lookahead; la != nil {
			p.line(lookaheadLine, path(la, 1)...)
			p.mark(lookaheadMarker, path(la, la.K)[1:]...)
		}
		p.mark(startMarker, pointOf(s.Start))
		if s.Point != nil {
			p.mark(pointMarker, pointOf(s.Point))
		}
		p.frame()
	}
	return f, nil
}

func runKey(s *report.Simulation) []entry {
	key := []entry{{label: "base method", line: baseLine}}
	if la := s.Lookahead; la != nil {
		key = append(key, entry{label: "Lookahead, " + la.Setting(), line: lookaheadLine})
	}
	return key
}

func pointOf(x []float64) point { return point{x[0], x[1]} }

// path returns the recorded points whose step is a multiple of every.
func path(r *report.Run, every int) []point {
	var points []point
	for i, step := range r.Trajectory.Steps {
		if step%every == 0 {
			points = append(points, pointOf(r.Trajectory.At(i)))
		}
	}
	return points
}

// runWindow holds the runs, but follows one that escapes only a little way.
// The axes share a scale, unless the runs are far longer than wide.
func runWindow(s *report.Simulation, aspect float64) (x, y span) {
	const farthest, thinnest = 2.5, 4
	start := pointOf(s.Start)
	shown, escaping := []point{start}, []point(nil)
	if s.Point != nil {
		shown = append(shown, pointOf(s.Point))
	}
	for _, r := range s.Runs() {
		if r.Ending == report.Diverging || r.Ending == report.Stopped {
			escaping = append(escaping, path(r, 1)...)
		} else {
			shown = append(shown, path(r, 1)...)
		}
	}
	x, y = bounds(shown)
	reach := max(x.length(), y.length())
	if len(shown) <= 2 {
		reach = 4 * spanOf(0, reach).padded(0).length()
	}
	x, y = bounds(append(shown, slices.DeleteFunc(escaping, func(p point) bool {
		return math.Hypot(p.x-x.at(0.5), p.y-y.at(0.5)) > farthest*reach/2
	})...))
	if height := max(x.length()/aspect, y.length()); height < thinnest*min(x.length()/aspect, y.length()) || min(x.length(), y.length()) == 0 {
		x, y = x.resized(aspect*height), y.resized(height)
	}
	return x.padded(0.06), y.padded(0.06)
}

func bounds(points []point) (x, y span) {
	xs, ys := make([]float64, len(points)), make([]float64, len(points))
	for i, p := range points {
		xs[i], ys[i] = p.x, p.y
	}
	return spanOf(xs...), spanOf(ys...)
}

// drawField draws arrows of one length along −v, wherever it has a direction.
func drawField(p panel, field func(dst, x []float64)) {
	const columns, rows, length, barb = 16, 14, 7, 2.2
	var arrows vg.Path
	v := make([]float64, 2)
	for i := range columns * rows {
		at := point{p.x.at((float64(i%columns) + 0.5) / columns), p.y.at((float64(i/columns) + 0.5) / rows)}
		field(v, []float64{at.x, at.y})
		if size := math.Hypot(v[0], v[1]); size == 0 || !finite(size) {
			continue
		}
		angle := math.Atan2(-v[1]/p.y.length()*float64(p.Size().Y), -v[0]/p.x.length()*float64(p.Size().X))
		along := func(turn float64, distance vg.Length) vg.Point {
			sin, cos := math.Sincos(angle + turn)
			return vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(distance)
		}
		tip := p.place(at).Add(along(0, length/2.0))
		for _, stroke := range []vg.Point{along(0, length), along(0.5, barb), along(-0.5, barb)} {
			arrows.Move(tip)
			arrows.Line(tip.Sub(stroke))
		}
	}
	p.SetLineStyle(arrowLine)
	p.Stroke(arrows)
}
