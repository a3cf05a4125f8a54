package figure

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"

	"lacheck/internal/output/view"
	"lacheck/internal/slice"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	baseMarker      = marker{shape: draw.CircleGlyph{}, radius: 1.9, fill: vermilion}
	lookaheadMarker = marker{shape: draw.PyramidGlyph{}, radius: 2.6, fill: blue}
	circleLine      = solid(gray, 0.7)
	targetLine      = dashed(vermilion, 0.7)
)

// Eigenvalues shows the spectrum of one base step beside that of one Lookahead
// cycle, each zoomed to its eigenvalues and the circle they must lie in.
// Below them stands what the stages of a schedule do. Unless most is 0, a panel has at most that many markers.
func Eigenvalues(v *view.View, most int) (*Figure, error) {
	s, err := v.Featured()
	if err != nil {
		return nil, err
	}
	before := spectrum{"before: radius " + v.Radius.String(), v.Spectrum, baseMarker, 1}
	after := spectrum{"after: radius unknown", nil, lookaheadMarker, math.Exp(v.LogTarget() * float64(s.K))}
	if s.Radius != nil {
		after.heading = "after: radius " + s.Radius.String()
	}
	after.values = slice.Map(s.Eigenvalues, func(z [2]float64) complex128 { return complex(z[0], z[1]) })
	f := &Figure{Title: title(v), height: 76 + axisHeight + 4 + lineHeight + 3, key: []entry{
		{label: "base step", marker: baseMarker},
		{label: "Lookahead, " + s.Name(), marker: lookaheadMarker},
		{label: "unit circle", line: circleLine},
	}}
	if most > 0 && len(v.Spectrum) > most {
		before.values, after.values = thinned(before.values, most), thinned(after.values, most)
		f.key = append(f.key, entry{label: fmt.Sprintf("%d of %d are drawn, with the largest", most, len(v.Spectrum))})
	}
	steps := "k"
	if s.Stages != nil {
		steps = strconv.Itoa(s.K)
	}
	if after.goal < 1 {
		f.key = append(f.key, entry{label: "radius of " + steps + " base steps", line: targetLine})
	}
	f.body = func(c draw.Canvas) {
		before.draw(draw.Crop(c, 0, -c.Size().X/2, 0, -3))
		after.draw(draw.Crop(c, c.Size().X/2, 0, 0, -3))
	}
	if s.Stages != nil {
		err = addStages(f, v, s.Exact())
	}
	return f, err
}

// thinned returns up to n values: a quarter of them are the largest in modulus, and the others are spread evenly over the rest.
func thinned(values []complex128, n int) []complex128 {
	if len(values) <= n {
		return values
	}
	values = slices.SortedFunc(slices.Values(values), func(a, b complex128) int { return cmp.Compare(cmplx.Abs(b), cmplx.Abs(a)) })
	kept, rest := slices.Clone(values[:n/4]), values[n/4:]
	for i, pairs := 0, (n-n/4)/2; i < pairs; i++ { // neighbours, as conjugates are
		kept = append(kept, rest[i*(len(rest)/2)/pairs*2:][:2]...)
	}
	return kept
}

// manyEigenvalues is the number above which markers shrink, so that their pattern shows.
const manyEigenvalues = 100

// A spectrum is one panel of the figure.
type spectrum struct {
	heading string
	values  []complex128
	marker  marker
	goal    float64 // the radius that the values are measured against
}

func (s spectrum) draw(c draw.Canvas) {
	re, im := s.window()
	p := newPanel(draw.Crop(c, 0, 3, 0, -lineHeight), axis{span: re, label: "Re"}, axis{span: im, label: "Im"})
	write(c, s.heading, vg.Point{X: min(p.Center().X, c.Max.X-textWidth(s.heading)/2), Y: c.Max.Y - lineHeight/2}, draw.XCenter)
	p.fill(paleGray, slices.Concat(arc(1, im), arc(-1, im))...)
	for _, side := range []float64{1, -1} {
		p.line(circleLine, arc(side, im)...)
		if s.goal < 1 && s.goal > 0 {
			p.line(targetLine, arc(side*s.goal, im)...)
		}
	}
	points := slice.Map(s.values, func(z complex128) point { return point{real(z), imag(z)} })
	if len(points) > manyEigenvalues {
		s.marker.radius /= 2.5
	}
	p.mark(s.marker, points...)
	p.frame()
}

// window holds the values and the nearest point of the goal's circle to each. The
// axes share a scale, unless that would hide on which side of the circle they lie.
func (s spectrum) window() (re, im span) {
	var xs, ys []float64
	for _, z := range s.values {
		nearest := cmplx.Rect(s.goal, cmplx.Phase(z))
		xs, ys = append(xs, real(z), real(nearest)), append(ys, imag(z), -imag(z), imag(nearest), -imag(nearest))
	}
	re, im = spanOf(xs...), spanOf(ys...)
	if re.length() > 0.5*s.goal || max(re.length(), im.length()) == 0 || im.length() > 1.2*s.goal {
		re, im = spanOf(re.min, re.max, -s.goal, s.goal), spanOf(im.min, im.max, -s.goal, s.goal)
	}
	if re.length() < im.length()/2 {
		re = spanOf(re.min, re.max, math.Copysign(s.goal, re.min)) // so that the circle's tip shows
		return re.resized(max(re.length(), 1e-14*s.goal)).padded(0.2), im.padded(0.2)
	}
	side := max(re.length(), im.length(), 1e-14*s.goal)
	return re.resized(side).padded(0.07), im.resized(side).padded(0.07)
}

// arc returns the part within im of the right half of a circle about 0, upward;
// for a negative radius, of the left half, downward.
func arc(radius float64, im span) []point {
	const segments = 60
	reach := math.Asin(min(1, 1.01*im.max/math.Abs(radius)))
	points := make([]point, segments+1)
	for i := range points {
		sin, cos := math.Sincos(reach * (2*float64(i)/segments - 1))
		points[i] = point{radius * cos, radius * sin}
	}
	return points
}
