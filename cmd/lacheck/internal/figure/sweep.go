package figure

import (
	"math"
	"slices"

	"lacheck/internal/slice"
	"lacheck/report"

	"gonum.org/v1/plot/vg/draw"
)

// A curve is a quantity that a sweep's rows have; NaN where one has not.
type curve struct {
	entry
	of func(*report.Ranges) float64
}

func valueOf(n *report.Number) float64 {
	if n == nil {
		return math.NaN()
	}
	return n.Float64()
}

func rateOf(s *report.Setting) float64 {
	if s == nil {
		return math.NaN()
	}
	return valueOf(s.Rate)
}

func logBestPeriod(r *report.Ranges) float64 {
	if r.Best == nil {
		return math.NaN()
	}
	return math.Log10(float64(r.Best.K))
}

// A series is a sweep with the place of each row on the horizontal axis.
type series struct {
	*report.Series
	places []float64
}

func (s series) place(value float64) float64 {
	if s.Log {
		return math.Log10(value)
	}
	return value
}

// Sweep shows, against the quantity that varies, the rates with and without
// Lookahead and, below them, the windows of k and the best one.
func Sweep(sweep *report.Series) *Figure {
	s := series{Series: sweep}
	s.places = slice.Map(s.Rows, func(row report.Row) float64 { return s.place(row.Value) })
	small := func(m marker) marker { m.radius *= 0.7; return m }
	rates := slices.DeleteFunc([]curve{
		{entry{label: "base method", line: baseLine, marker: small(baseMarker)}, func(r *report.Ranges) float64 { return valueOf(r.Radius) }},
		{entry{label: "best Lookahead", line: lookaheadLine, marker: small(lookaheadMarker)}, func(r *report.Ranges) float64 { return rateOf(r.Best) }},
		{entry{label: "given setting", line: boundaryLine, marker: small(givenMarker)}, func(r *report.Ranges) float64 { return rateOf(r.Setting) }},
	}, func(c curve) bool {
		return !slices.ContainsFunc(s.points(c), func(p point) bool { return finite(p.y) })
	})
	best := curve{entry{line: lookaheadLine, marker: small(lookaheadMarker)}, logBestPeriod}

	f := &Figure{Title: withHeading(s.Method+", as "+s.Name+" varies", &s.Heading), height: 200}
	f.key = slice.Map(rates, func(c curve) entry { return c.entry })
	f.key = append(f.key, entry{label: "first window of k", area: paleBlue})
	if len(s.Changes) > 0 {
		f.key = append(f.key, entry{label: "a verdict changes", line: changeLine})
	}
	f.body = func(c draw.Canvas) {
		x := axis{span: spanOf(s.places...).padded(0.03), label: s.Name, log: s.Log}
		top := newPanel(draw.Crop(c, 0, 0, c.Size().Y*0.42, 0), x, axis{span: s.extent(rates, 1), label: "rate per step"})
		top.x.label = ""
		bottom := newPanel(draw.Crop(c, 0, 0, 0, -c.Size().Y*0.58+lineHeight), x, axis{span: s.periods(best), label: "period k", log: true})
		bottom.Min.X = top.Min.X
		top.line(circleLine, point{x.min, 1}, point{x.max, 1})
		s.draw(top, rates)
		s.drawWindows(bottom)
		s.draw(bottom, []curve{best})
	}
	return f
}

func (s series) points(c curve) []point {
	points := make([]point, len(s.Rows))
	for i, row := range s.Rows {
		if points[i] = (point{s.places[i], math.NaN()}); row.Ranges != nil {
			points[i].y = c.of(row.Ranges)
		}
	}
	return points
}

// extent holds the curves and the given values.
func (s series) extent(curves []curve, values ...float64) span {
	for _, c := range curves {
		for _, p := range s.points(c) {
			values = append(values, p.y)
		}
	}
	return spanOf(values...).padded(0.05)
}

// periods holds the first windows and the best periods, and at least 1 to 10.
func (s series) periods(best curve) span {
	ends := []float64{0, 1}
	for _, row := range s.Rows {
		if row.Ranges != nil && len(row.Ranges.Windows) > 0 {
			ends = append(ends, math.Log10(float64(row.Ranges.Windows[0][1])+0.5))
		}
	}
	return s.extent([]curve{best}, ends...)
}

var changeLine = dotted(gray, 0.8)

func (s series) draw(p panel, curves []curve) {
	const mostMarked = 60
	for _, change := range s.Changes {
		p.line(changeLine, point{s.place(change.At), p.y.min}, point{s.place(change.At), p.y.max})
	}
	for _, c := range curves {
		p.line(c.line, s.points(c)...)
		if len(s.Rows) <= mostMarked {
			p.mark(c.marker, s.points(c)...)
		}
	}
	p.frame()
}

// drawWindows gives each row a bar that reaches half way to its neighbours.
func (s series) drawWindows(p panel) {
	for i, row := range s.Rows {
		if row.Ranges == nil || len(row.Ranges.Windows) == 0 {
			continue
		}
		left, right := p.x.min, p.x.max
		if i > 0 {
			left = (s.places[i-1]+s.places[i])/2 - p.x.length()/1000 // overlaps hide the seams
		}
		if i+1 < len(s.Rows) {
			right = (s.places[i] + s.places[i+1]) / 2
		}
		window := row.Ranges.Windows[0]
		low, high := math.Log10(float64(window[0])-0.5), math.Log10(float64(window[1])+0.5)
		p.fill(paleBlue, point{left, low}, point{right, low}, point{right, high}, point{left, high})
	}
}
