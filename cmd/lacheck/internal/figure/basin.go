package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// A tint is a colour of a basin, with the endings of the samples that have it.
type tint struct {
	label   string
	colour  color.RGBA
	endings []report.Ending
}

// tints begins with that of the proved starts. They differ in lightness as well as in hue.
var tints = []tint{
	{"proved to converge", blue, nil},
	{"converges", paleBlue, []report.Ending{report.Converged}},
	{"ends elsewhere", vermilion, []report.Ending{report.Elsewhere, report.Resting}},
	{"cycles", worse[2], []report.Ending{report.Cycling}},
	{"escapes", worse[0], []report.Ending{report.Diverging, report.Stopped}},
	{"unsettled", undecidedGray, []report.Ending{report.Approaching, report.Unsettled}},
}

const basinPixels = 420 // a side

// A slab is the two ranging variables of a box of starts.
type slab struct {
	variables [2]int
	x, y      span
}

func (s slab) project(x []float64) point { return point{x[s.variables[0]], x[s.variables[1]]} }

// Basin shows from where the base method converges, beside from where Lookahead does. Two variables must range.
func Basin(b *report.Basin) *Figure {
	axes := report.Ranging(b.Box)
	s, names := slab{[2]int(axes), spanOf(b.Box[axes[0]][:]...), spanOf(b.Box[axes[1]][:]...)}, b.Coordinates()
	f, regions := &Figure{Title: withHeading(b.Method, &b.Heading), height: 190}, []*report.Region{&b.Region}
	if b.Setting != nil {
		f.Title += "; " + b.Setting.Name()
	}
	if b.Base != nil {
		f.height, regions = 95+axisHeight+2*lineHeight, []*report.Region{b.Base, &b.Region}
	}
	centre := slice.Map(b.X, report.Number.Float64)
	if len(b.Box) > 2 {
		f.Title += "; starts " + wording.Starts(&b.Heading, b.Box)
	}
	pictures := slice.Map(regions, s.pixels)
	for i, t := range tints {
		if slices.ContainsFunc(slices.Concat(pictures...), func(column []int) bool { return slices.Contains(column, i) }) {
			f.key = append(f.key, entry{label: t.label, area: t.colour})
		}
	}
	ballLine := dashed(color.Black, 0.6)
	if slices.ContainsFunc(regions, func(r *report.Region) bool { return s.circle(b, r) != nil }) {
		f.key = append(f.key, entry{label: "proved ball", line: ballLine})
	}
	f.key = append(f.key, entry{label: "stationary point", marker: pointMarker})
	f.body = func(c draw.Canvas) {
		const gap = 12
		whole := newPanel(draw.Crop(c, 0, 0, 0, 3-2*lineHeight), axis{span: s.x, label: names[axes[0]]}, axis{span: s.y, label: names[axes[1]]})
		pitch, taken := (whole.Size().X+gap)/vg.Length(len(regions)), vg.Length(0)
		for i, r := range regions {
			p := whole
			p.Min.X += vg.Length(i) * pitch
			p.Max.X = p.Min.X + pitch - gap
			name := map[bool]string{true: "base method", false: "Lookahead"}[r.Setting == nil]
			write(p.Canvas, name+": "+wording.Share(*r.Sampled), vg.Point{X: p.Center().X, Y: p.Max.Y + 1.5*lineHeight}, draw.XCenter)
			write(p.Canvas, wording.Share(*r.Proved)+" proved", vg.Point{X: p.Center().X, Y: p.Max.Y + lineHeight/2}, draw.XCenter)
			paint(p.Canvas, pictures[i], func(t int) color.RGBA { return tints[t].colour })
			p.line(ballLine, s.circle(b, r)...)
			if p.mark(pointMarker, s.project(centre)); i == 0 {
				taken = p.frame() + 5
			} else {
				p.frameBelow(taken)
			}
		}
	}
	return f
}

// pixels returns columns of tints: the proved one within a cell, and elsewhere that of the nearest sample.
func (s slab) pixels(r *report.Region) [][]int {
	columns := slice.Map(slice.Count(0, basinPixels), func(int) []int { return make([]int, basinPixels) })
	nearest := slices.Repeat([]float64{math.Inf(1)}, basinPixels*basinPixels)
	// within visits the pixels whose middles lie in a rectangle, whose sides are shares of the box.
	within := func(x, y span, visit func(i, j int)) {
		first := func(share float64) int { return min(max(int(math.Ceil(share*basinPixels-0.5)), 0), basinPixels) }
		for i := first(x.min); i < first(x.max); i++ {
			for j := first(y.min); j < first(y.max); j++ {
				visit(i, j)
			}
		}
	}
	if !r.Everywhere {
		within(span{0, 1}, span{0, 1}, func(i, j int) { columns[i][j] = 1 }) // between cells, far from any sample that fails
	}
	reach := 2 / math.Sqrt(float64(r.Samples))
	for _, run := range r.Runs {
		at, t := s.project(run.Start), slices.IndexFunc(tints, func(t tint) bool { return slices.Contains(t.endings, run.Ending) })
		x, y := s.x.share(at.x), s.y.share(at.y)
		within(span{x - reach, x + reach}, span{y - reach, y + reach}, func(i, j int) {
			if d := math.Hypot((float64(i)+0.5)/basinPixels-x, (float64(j)+0.5)/basinPixels-y); d < nearest[i*basinPixels+j] {
				nearest[i*basinPixels+j], columns[i][j] = d, t
			}
		})
	}
	for _, cell := range r.Cells {
		x, y := cell[s.variables[0]], cell[s.variables[1]]
		within(span{s.x.share(x[0]), s.x.share(x[1])}, span{s.y.share(y[0]), s.y.share(y[1])}, func(i, j int) { columns[i][j] = 0 })
	}
	return columns
}

// circle returns the rim of the proved ball where it meets the slab, or nil.
func (s slab) circle(b *report.Basin, r *report.Region) []point {
	centre, square := slice.Map(b.X, report.Number.Float64), r.Radius*r.Radius
	for i, x := range centre {
		if !slices.Contains(s.variables[:], i) {
			square -= (x - b.Box[i][0]) * (x - b.Box[i][0])
		}
	}
	if r.Everywhere || square <= 0 {
		return nil
	}
	return slice.Map(slice.Count(0, 121), func(i int) point {
		sin, cos := math.Sincos(float64(i) * math.Pi / 60)
		return point{s.project(centre).x + math.Sqrt(square)*cos, s.project(centre).y + math.Sqrt(square)*sin}
	})
}
