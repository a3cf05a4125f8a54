package figure

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"lacheck/ball"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A look is how a cell of a map is drawn, apart from its rate.
type look struct {
	verdict theorems.Verdict // "" where there is no analysis
	hatched bool             // it has no rate of its own
}

// A tile is one method in one cell.
type tile struct {
	look
	label   string
	logRate float64 // NaN if there is none
}

var (
	undecidedGray = color.RGBA{190, 190, 190, 255}
	mapRates      = span{math.Log(0.1), math.Log(10)} // the ends of the colour scale, at most
)

// Map shows where on a grid the base method converges, beside where Lookahead does.
// The hue of a cell is its verdict, and the shade its rate.
func Map(s *report.Series) *Figure {
	base := slice.Map(s.Rows, func(r report.Row) tile { return newTile(r, r.Base) })
	lookahead := slice.Map(s.Rows, func(r report.Row) tile { return newTile(r, r.Lookahead) })
	all := slices.Concat(base, lookahead)
	heat := newHeat([][]float64{slice.Map(all, func(t tile) float64 { return t.logRate })}, 0).within(mapRates)
	height := len(slices.DeleteFunc(slices.Clone(s.Rows), func(r report.Row) bool { return r.Value != s.Rows[0].Value }))
	x := cellAxis(s.Name, s.Log, slice.Map(slices.Collect(slices.Chunk(s.Rows, height)), func(column []report.Row) float64 { return column[0].Value }))
	y := cellAxis(s.Name2, s.Log2, slice.Map(s.Rows[:height], func(r report.Row) float64 { return r.Value2 }))
	return &Figure{Title: mapTitle(s), height: 95 + axisHeight + lineHeight, key: mapKey(all), body: func(c draw.Canvas) {
		const gap = 12
		both := newPanel(draw.Crop(c, 0, 8-heat.barWidth(), 0, 3-lineHeight), x, y)
		left, right := both, both
		left.Max.X, right.Min.X = both.Center().X-gap/2, both.Center().X+gap/2
		drawTiles(left, "base method", slices.Collect(slices.Chunk(base, height)), heat)
		drawTiles(right, "Lookahead", slices.Collect(slices.Chunk(lookahead, height)), heat)
		right.frameBelow(left.frame() + 5)
		if heat.length() > 0 {
			heat.drawBar(right)
		}
	}}
}

func newTile(row report.Row, c report.Convergence) tile {
	switch {
	case row.Problem == wording.PointLost:
		return tile{look{hatched: true}, row.Problem, math.NaN()}
	case row.Ranges == nil:
		return tile{look{hatched: true}, c.Summary, math.NaN()}
	case c.Verdict == theorems.Undecided:
		return tile{look{verdict: c.Verdict}, c.Summary, math.NaN()}
	case c.Summary == wording.NoneFaster:
		return tile{look{c.Verdict, true}, c.Summary + ": the base method's rate", newTile(row, row.Base).logRate}
	case c.Summary == wording.NoneHelps:
		return tile{look{c.Verdict, true}, c.Summary, math.NaN()}
	case c.Rate != nil && c.Rate.Enclosure().Hi() < math.Exp(mapRates.min): // however vague it is
		return tile{look{verdict: c.Verdict}, c.Summary, mapRates.min - 1}
	case c.Rate == nil || c.Rate.Range() != nil:
		return tile{look{c.Verdict, true}, c.Summary + " at an unknown rate", math.NaN()}
	}
	return tile{look{verdict: c.Verdict}, c.Summary, logOf(c.Rate)}
}

// logOf keeps the digits of a radius or rate near 1.
func logOf(n *report.Number) float64 {
	const standsForZero = 1e-300
	log := ball.Max(n.Enclosure(), ball.Float(standsForZero)).Log()
	if log.HasZero() {
		return 0
	}
	return log.Float64()
}

// colour takes the hue from the verdict alone. A size of 0 gives the palest shade, and 1 the darkest.
func (l look) colour(size float64) color.RGBA {
	switch l.verdict {
	case theorems.Holds:
		return colourOf(-max(size, 1e-9))
	case theorems.Fails:
		return colourOf(size)
	}
	return undecidedGray
}

func drawTiles(p panel, heading string, columns [][]tile, h heat) {
	write(p.Canvas, heading, vg.Point{X: p.Center().X, Y: p.Max.Y + lineHeight/2}, draw.XCenter)
	var colours [][]color.RGBA
	var hatched []vg.Rectangle
	var converging [][][2]float64
	for i, column := range columns {
		var own []color.RGBA
		for _, t := range column {
			size := 0.0
			if !math.IsNaN(t.logRate) {
				size = math.Abs(h.shade(t.logRate))
			}
			own = append(own, slices.Repeat([]color.RGBA{t.colour(size)}, 1+sharpPixels/len(column))...)
		}
		colours, converging = append(colours, own), append(converging, stretches(column, p.y.span, func(t tile) bool { return t.verdict == theorems.Holds }))
		left, right := p.x.at(float64(i)/float64(len(columns))), p.x.at(float64(i+1)/float64(len(columns)))
		for _, s := range stretches(column, p.y.span, func(t tile) bool { return t.hatched }) {
			hatched = append(hatched, vg.Rectangle{Min: p.place(point{left, s[0]}), Max: p.place(point{right, s[1]})})
		}
	}
	paint(p.Canvas, colours, func(c color.RGBA) color.RGBA { return c })
	hatch(p.Canvas, hatched...)
	outline(p, converging)
}

// stretches returns the parts of y that are covered by tiles with a property.
func stretches(column []tile, y span, has func(tile) bool) (parts [][2]float64) {
	for j, t := range column {
		if !has(t) {
			continue
		}
		if j == 0 || !has(column[j-1]) {
			parts = append(parts, [2]float64{y.at(float64(j) / float64(len(column)))})
		}
		parts[len(parts)-1][1] = y.at(float64(j+1) / float64(len(column)))
	}
	return parts
}

// cellAxis gives each value an equal cell. Unless there are many, evenly spaced, it names the values.
func cellAxis(name string, log bool, values []float64) axis {
	const fewest = 6
	places, gaps := values, float64(len(values)-1)
	if log {
		places = slice.Map(values, math.Log10)
	}
	ends, even := spanOf(places...), len(values) >= fewest
	for i, at := range places {
		even = even && math.Abs(ends.share(at)*gaps-float64(i)) < 0.05
	}
	if even {
		return axis{span: ends.padded(0.5 / gaps), label: name, log: log}
	}
	var names []string
	for digits := 3; digits <= 17 && len(slices.Compact(slices.Clone(names))) < len(values); digits++ {
		names = slice.Map(values, func(x float64) string { return number(x, digits) })
	}
	return axis{span: span{-0.5, gaps + 0.5}, label: name, names: names}
}

func mapTitle(s *report.Series) string {
	text := s.Method
	points := slice.Map(slices.DeleteFunc(slices.Clone(s.Rows), func(r report.Row) bool { return r.X == nil }), func(r report.Row) string { return wording.ShortPoint(&s.Heading, r.X) })
	if points = slices.Compact(points); len(points) > 1 {
		text += " at the point followed from " + points[0]
	} else if len(points) == 1 && points[0] != "" {
		text += " at " + points[0]
	}
	text = withHeading(text, &s.Heading) + "; " + wording.GridSetting(s)
	if slices.ContainsFunc(s.Rows, func(r report.Row) bool { return r.Neutral > 0 }) {
		text += "; without neutral eigenvalues"
	}
	if s.Evidence == report.Partial {
		text += "; part of the spectrum"
	}
	return text
}

// mapKey has an entry for each look that occurs, with all that its cells say.
func mapKey(tiles []tile) (key []entry) {
	for _, verdict := range []theorems.Verdict{theorems.Holds, theorems.Fails, theorems.Undecided, ""} {
		for _, l := range []look{{verdict, false}, {verdict, true}} {
			var labels []string
			for _, t := range tiles {
				if t.look == l && !slices.Contains(labels, t.label) {
					labels = append(labels, t.label)
				}
			}
			e := entry{label: strings.Join(labels, ", or "), area: l.colour(0.3), hatched: l.hatched}
			if verdict == theorems.Holds {
				e.line = boundaryLine
			}
			if labels != nil {
				key = append(key, e)
			}
		}
	}
	return key
}
