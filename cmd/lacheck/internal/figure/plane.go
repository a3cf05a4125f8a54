package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

var (
	boundaryLine      = solid(color.Black, 0.7)
	betaLine          = dashed(color.Gray{50}, 0.7)
	bestMarker        = marker{shape: draw.CircleGlyph{}, radius: 2.1, fill: color.White, rim: color.Black}
	recommendedMarker = marker{shape: draw.PyramidGlyph{}, radius: 2.6, fill: color.Black, rim: color.White}
	givenMarker       = marker{shape: draw.BoxGlyph{}, radius: 2.1, fill: color.Black, rim: color.White}
)

// Plane colours the settings (k, α) by their rate a step, and outlines those that
// meet the goal. A lastK of 0 stands for [LastPeriod].
func Plane(v *view.View, lastK int) (*Figure, error) {
	lastK = cmp.Or(lastK, LastPeriod(v))
	plane, err := v.Plane(lastK)
	if err != nil {
		return nil, err
	}
	f := &Figure{Title: title(v), height: 150, key: []entry{regionEntry(v, plane)}}
	if followVerdicts(v, plane) {
		f.key = append(f.key, entry{label: "undecided", area: undecidedGray})
	}
	if n := len(plane.Periods); n < lastK {
		f.key = append(f.key, entry{label: fmt.Sprintf("only %d of these k are drawn; others can differ", n)})
	}
	var betas []float64
	if t := applicable(v); t != nil {
		betas = []float64{t.Beta1.Float64(), t.Beta2.Float64()}
		f.key = append(f.key, entry{label: fmt.Sprintf("(β1, β2) = (%s, %s)", t.Beta1, t.Beta2), line: betaLine})
	}
	var recommended *report.Setting
	if c := v.Advised(); c != nil {
		recommended = &report.Setting{Plan: c.Plan, Rate: &c.Rate}
	}
	settings := []struct {
		name string
		*report.Setting
		marker
	}{{"fastest", v.Best, bestMarker}, {"recommended", recommended, recommendedMarker}, {"given", v.Setting, givenMarker}}
	for _, s := range settings {
		if s.Setting != nil {
			f.key = append(f.key, entry{label: s.name + ": " + describe(s.Setting), marker: s.marker})
		}
	}
	heat := newHeat(plane.LogRates, v.LogTarget())
	if heat.max == heat.target && heat.min < heat.target && slices.Contains(slices.Concat(plane.LogRates...), heat.target) { // the bar ends short of that colour
		f.key = append(f.key, entry{label: "rate " + rate(heat.target, 0) + ", which does not help", area: worse[0]})
	}
	f.body = func(c draw.Canvas) {
		p := newPanel(draw.Crop(c, -8, 4-heat.barWidth(), 0, 0),
			axis{span: span{0.5, float64(lastK) + 0.5}, label: "period k", whole: true}, axis{span: span{plane.Alpha[0], plane.Alpha[1]}, label: "α"})
		heat.draw(p)
		outline(p, slice.Map(plane.Periods, func(period view.Period) [][2]float64 { return period.Helps }))
		for _, beta := range betas {
			p.line(betaLine, point{beta, 0}, point{beta, 1})
		}
		p.frame()
		for _, s := range settings {
			for _, stage := range plainStages(s.Setting) {
				p.mark(s.marker, point{float64(stage.K), stage.Alpha.Float64()})
			}
		}
	}
	return f, nil
}

// followVerdicts puts each estimate on the side of the target that the ranges give it. Where they are silent, one that
// is not clearly above the target becomes NaN, which it reports. So does any that allows for the worst of the eigenvalues
// that were not computed. Where those have no useful bound, an estimate below the target means "not refuted", and stays.
func followVerdicts(v *view.View, plane *view.Plane) (undecided bool) {
	const rounding = 1e-13
	target, worstCase := v.LogTarget(), v.Partial && someHelp(plane)
	for i, period := range plane.Periods {
		for j, logRate := range plane.LogRates[i] {
			gap := logRate - target
			switch verdict := period.At(plane.Middles[j]); {
			case verdict == theorems.Holds && v.Basis != report.Sampled:
				logRate = min(logRate, math.Nextafter(target, math.Inf(-1)))
			case verdict == theorems.Fails && gap < rounding*math.Abs(target): // or a flat plane would show its rounding errors
				logRate = target
			case verdict == theorems.Undecided && (worstCase || gap < 0 && !v.Partial || math.Abs(gap) < rounding*(math.Abs(target)+1/float64(period.K))):
				logRate, undecided = math.NaN(), true
			}
			plane.LogRates[i][j] = logRate
		}
	}
	return undecided
}

// LastPeriod returns how far k must go to show the first window, (β1, β2), the
// best setting and the given one, with some room after them.
func LastPeriod(v *view.View) int {
	const room, fewest, withoutWindows = 1.25, 20, 100
	last := float64(withoutWindows) / room
	if len(v.Windows) > 0 {
		last = float64(v.Windows[0][1])
	}
	if v.Best != nil {
		best := float64(v.Best.K)
		last = max(min(last, 10*best), best)
	}
	if t := applicable(v); t != nil {
		last = max(last, t.Beta2.Float64())
	}
	last = min(max(last*room, fewest), float64(max(v.KMax, fewest)))
	marked := plainStages(v.Setting)
	if c := v.Advised(); c != nil {
		marked = append(marked, c.Exact()...)
	}
	for _, stage := range marked {
		last = max(last, min(float64(stage.K)*room, theorems.MaxK))
	}
	return int(math.Ceil(last))
}

// plainStages returns the stages of a setting, which may be nil, that have a place in the plane.
func plainStages(s *report.Setting) []theorems.Stage {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(s.Exact(), func(stage theorems.Stage) bool { return stage.Inner != nil })
}

// applicable returns the theorem that gives an interval, if one does.
func applicable(v *view.View) *report.Theorem {
	for _, t := range []*report.Theorem{&v.Theorem4, &v.Theorem5} {
		if t.Beta1 != nil && t.Beta2 != nil {
			return t
		}
	}
	return nil
}

func describe(s *report.Setting) string {
	text := s.Name()
	if s.Rate != nil {
		text += ", rate " + s.Rate.String()
	}
	return text
}

func someHelp(plane *view.Plane) bool {
	return slices.ContainsFunc(plane.Periods, func(p view.Period) bool { return len(p.Helps) > 0 })
}

func regionEntry(v *view.View, plane *view.Plane) entry {
	effect := v.Terms.Below
	if v.Goal == theorems.Accelerate {
		effect = "is faster"
	}
	switch {
	case someHelp(plane):
		if v.Basis == report.Sampled {
			effect += " (sampled)"
		}
		return entry{label: effect, line: boundaryLine, area: paleBlue}
	case v.Partial:
		return entry{label: "not refuted by this part of the spectrum", area: paleBlue}
	case slices.ContainsFunc(plane.Periods, func(p view.Period) bool { return len(p.Possible) > 0 }):
		return entry{label: "no setting here is known to help", area: worse[1]}
	}
	return entry{label: "no setting drawn here helps", area: worse[1]}
}

// outline draws the boundary of a region that is given as intervals of α in equal columns.
func outline(p panel, columns [][][2]float64) {
	var path vg.Path
	segment := func(from, to point) {
		a, b := p.place(from), p.place(to)
		if a == b {
			return
		}
		overhang := b.Sub(a).Scale(boundaryLine.Width / 2 / (b.X - a.X + b.Y - a.Y)) // closes the corners
		path.Move(a.Sub(overhang))
		path.Line(b.Add(overhang))
	}
	var previous []float64
	for i, pieces := range columns {
		left, right := p.x.at(float64(i)/float64(len(columns))), p.x.at(float64(i+1)/float64(len(columns)))
		var ends []float64
		for _, piece := range pieces {
			ends = append(ends, piece[:]...)
		}
		for _, alpha := range ends {
			segment(point{left, alpha}, point{right, alpha})
		}
		// Two columns differ between the first and second of all their ends, the third and fourth, and so on.
		for side := range slices.Chunk(slices.Sorted(slices.Values(slices.Concat(previous, ends))), 2) {
			segment(point{left, side[0]}, point{left, side[1]})
		}
		previous = ends
	}
	p.SetLineStyle(boundaryLine)
	p.Stroke(path)
}
