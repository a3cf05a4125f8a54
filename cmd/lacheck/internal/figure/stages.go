package figure

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"lacheck/dynamics"
	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

const (
	mostSyncs   = 16 // that are drawn, since each may be an eigenvalue problem
	mostDecades = 2  // that are shown below the smallest radius
	stageHeight = 62 + axisHeight + lineHeight
)

// A moment is a cycle up to one of its syncs.
type moment struct {
	stages []theorems.Stage
	colour color.Color
	radius point   // base steps, and log₁₀ of the radius
	moduli []point // the same for each eigenvalue
}

// Schedule shows what the stages of a schedule do: those of the given one, or else of the one that was found.
func Schedule(v *view.View) (*Figure, error) {
	var plan report.Plan
	if v.Setting != nil && v.Setting.Stages != nil {
		plan = v.Setting.Plan
	} else if c := v.Advised(); c != nil && c.Stages != nil {
		plan = c.Plan
	} else {
		return nil, errors.New("there is no schedule to draw: --schedule gives one, and --stages finds one where a setting is recommended")
	}
	f := &Figure{Title: title(v) + "; " + plan.Name(), body: func(draw.Canvas) {}}
	return f, addStages(f, v, plan.Exact())
}

// addStages shows the moduli of the cycle's eigenvalues after each sync. Where each
// eigenvalue of J has its own image, it also shows them by the angle of that.
func addStages(f *Figure, v *view.View, stages []theorems.Stage) error {
	all := syncs(stages)
	moments := make([]moment, min(len(all), mostSyncs))
	for i := range moments {
		m := &moments[i]
		m.stages, m.colour = all[(i+1)*len(all)/len(moments)-1], colourOf(-0.2-0.8*float64(i+1)/float64(len(moments)))
		s, err := v.Evaluate(m.stages)
		if err != nil {
			return err
		}
		if m.radius = (point{float64(s.K), math.NaN()}); s.Radius != nil && s.RadiusRange == nil {
			m.radius.y = logOf(s.Radius) / math.Ln10
		}
		m.moduli = slice.Map(s.Eigenvalues, func(z [2]float64) point { return point{m.radius.x, math.Log10(math.Hypot(z[0], z[1]))} })
	}
	heading := "after each sync"
	if len(moments) < len(all) {
		heading = fmt.Sprintf("after %d of the %d syncs", len(moments), len(all))
	}
	if len(all) > len(stages) {
		heading += "; inner ones on their first pass"
	}
	f.key = append(f.key, entry{label: "radius so far", line: lookaheadLine})
	var single []point
	if c := v.Recommended; c.Whole() && c.RateRange == nil {
		steps := float64(theorems.Steps(stages))
		single = []point{{0, 0}, {steps, steps * logOf(&c.Rate) / math.Ln10}}
		f.key = append(f.key, entry{label: "at the rate of " + c.Name() + " alone", line: baseLine})
	}
	f.below(stageHeight, func(c draw.Canvas) { drawByStep(c, heading, moments, single) })
	first := func(z complex128) bool { return angleOf(z) == angleOf(v.Spectrum[0]) }
	if (v.Heading.State == nil || *v.Heading.State == dynamics.Pullback) && len(slices.DeleteFunc(slices.Clone(v.Spectrum), first)) > 0 {
		f.below(stageHeight, func(c draw.Canvas) { drawByAngle(c, v, moments) })
	}
	return nil
}

// syncs returns the stages up to each sync, in the order of time. Inner stages count on their first pass only.
func syncs(stages []theorems.Stage) (list [][]theorems.Stage) {
	for i, s := range stages {
		for _, inner := range syncs(s.Inner) {
			list = append(list, slices.Concat(stages[:i], inner))
		}
		list = append(list, stages[:i+1])
	}
	return list
}

func angleOf(z complex128) float64 { return math.Abs(cmplx.Phase(z)) }

// drawByStep sets the line of a single setting, if there is one, beside the radii.
func drawByStep(c draw.Canvas, heading string, moments []moment, single []point) {
	radii, moduli := []point{{0, 0}}, [][]point(nil)
	for _, m := range moments {
		radii, moduli = append(radii, m.radius), append(moduli, m.moduli)
	}
	steps, _ := bounds(radii)
	p := modulusPanel(c, heading, axis{span: steps.padded(0.03), label: "base steps", whole: true}, append(moduli, radii))
	p.line(baseLine, single...)
	p.line(lookaheadLine, radii...)
	drawMoments(p, moments, moduli)
}

func drawByAngle(c draw.Canvas, v *view.View, moments []moment) {
	moduli := slice.Map(moments, func(m moment) []point {
		return slice.Map(v.Spectrum, func(z complex128) point { return point{angleOf(z), math.Log10(cmplx.Abs(v.Image(m.stages, z)))} })
	})
	angles, _ := bounds(moduli[0])
	drawMoments(modulusPanel(c, "the same by angle; darker is later", axis{span: angles.padded(0.03), label: "angle of the base step's eigenvalue"}, moduli), moments, moduli)
}

// modulusPanel holds 1 and the largest modulus of each group, and follows the others some way down.
func modulusPanel(c draw.Canvas, heading string, x axis, groups [][]point) panel {
	tops, all := []float64{0}, []float64{0}
	for _, group := range groups {
		_, y := bounds(group)
		tops, all = append(tops, y.max), append(all, y.min, y.max)
	}
	y := spanOf(all...)
	y.min = max(y.min, slices.Min(tops)-mostDecades)
	p := newPanel(draw.Crop(c, 0, 0, 0, 3-lineHeight), x, axis{span: y.resized(max(y.length(), 1e-12)).padded(0.07), label: "modulus", log: true})
	write(c, heading, vg.Point{X: p.Center().X, Y: p.Max.Y + lineHeight/2}, draw.XCenter)
	p.fill(paleGray, point{x.min, p.y.min}, point{x.max, p.y.min}, point{x.max, 0}, point{x.min, 0})
	p.line(circleLine, point{x.min, 0}, point{x.max, 0})
	return p
}

func drawMoments(p panel, moments []moment, moduli [][]point) {
	for i, m := range moments {
		dot := marker{shape: draw.CircleGlyph{}, radius: 1.5, fill: m.colour}
		if len(moduli[i]) > manyEigenvalues {
			dot.radius = 0.7
		}
		p.mark(dot, moduli[i]...)
	}
	p.frame()
}
