// Package view is what figures and the page may ask of an analysis, beyond its report.
package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lacheck/ball"
	"lacheck/internal/output/wording"
	"lacheck/report"
	"lacheck/theorems"
)

// A Model is what every analysis.Model also is. O is analysis.Options.
type Model[O any] interface {
	Views(context.Context, O) (Analysis, error)
	// Field returns a function that sets dst to v(x), for a game that has been simulated. It is not safe for concurrent use.
	Field() func(dst, x []float64)
}

// An Analysis is a report with a view of each point, which is nil where there is no Jacobian.
type Analysis struct {
	*report.Report
	Views []*View
}

// A View is one point of a report, open to further questions about k and α. Where there
// are neutral directions it is the transverse part. It is not safe for concurrent use.
type View struct {
	*report.Ranges
	report.Guidance
	Heading  *report.Heading
	Title    string       // the method and the point
	Spectrum []complex128 // of J
	LeftOut  int          // neutral eigenvalues that Spectrum does not have
	Terms    wording.Terms
	Vague    bool // some of the spectrum is known too poorly to draw
	Partial  bool // only part of the spectrum is known

	Surface  Surface // nil if the spectrum is only bounded, or J was never formed and the state is kept or reset
	Evaluate func([]theorems.Stage) (*report.Setting, error)
	// Image estimates what stages make of one eigenvalue of J. That is an eigenvalue of their cycle unless the state is kept or reset.
	Image func([]theorems.Stage, complex128) complex128

	periods map[int]Period
}

// A Surface gives the ranges of α at any period, and estimates the rate at any setting.
type Surface interface {
	Alpha(k int) ([]theorems.Range, theorems.Verdict)
	// Possible returns ranges outside which the goal is certainly missed, at a period where Alpha holds.
	Possible(k int) []theorems.Range
	LogRates(k int, alphas []float64) []float64
	RateCost() float64 // of one rate, in proofs of one small block; 0 for a closed form
	Blocks(mostRows int) (Blocks, bool)
}

// Describe completes the view of a point of r.
func (v View) Describe(r *report.Report, p *report.Point) *View {
	v.Ranges, v.Title, v.Heading, v.Partial = p.Focus(), r.Method, &r.Heading, p.Evidence == report.Partial
	if p.X != nil {
		v.Title += " at " + wording.Point(r.Variables, p.X)
	}
	v.Guidance, v.LeftOut, v.Terms, v.periods = p.Guidance, p.LeftOut(), wording.TermsFor(p, p.Focus()), map[int]Period{}
	return &v
}

// View returns the view of point i, or the reason why there is none.
func (r Analysis) View(i int) (*View, error) {
	switch {
	case len(r.Views) == 0:
		return nil, errors.New("there is nothing to draw: " + r.Reason)
	case i >= len(r.Views):
		return nil, fmt.Errorf("there is no point %d: the analysis has %s", i+1, wording.Count(len(r.Views), "point"))
	case r.Points[i].Noise.Multiplies():
		return nil, errors.New("there is nothing to draw: this figure has the rates of exact gradients, which the noise changes; a batch of all, without added noise, draws those")
	case r.Views[i] == nil:
		return nil, errors.New("there is nothing to draw: " + r.Points[i].WhyNoRadius())
	case r.Views[i].Vague:
		return nil, errors.New("there is nothing to draw: some eigenvalues are too sensitive to rounding to be located")
	}
	return r.Views[i], nil
}

// LogTarget returns ln of the rate a step that Lookahead must beat: ρ0 to accelerate, else 1.
func (v *View) LogTarget() float64 {
	if v.Goal != theorems.Accelerate {
		return 0
	}
	const standsForZero = 1e-300
	return ball.Max(v.Radius.Enclosure().Upper(), ball.Float(standsForZero)).Log().Float64()
}

// Advised returns the schedule if one was asked for, or else the recommended setting, or nil.
func (v *View) Advised() *report.Recommendation {
	if !v.Recommended.Whole() {
		return nil
	}
	return cmp.Or(v.Schedule, v.Recommended)
}

// Featured returns the setting to show, with its eigenvalues: the one given, else the advised one,
// the best or the customary k = 5, α = 0.5.
func (v *View) Featured() (*report.Setting, error) {
	if v.Setting != nil {
		return v.Setting, nil
	}
	if c := cmp.Or(v.Advised(), v.Recommended); c != nil && c.State == "" { // one for the rotation is judged on all the spectrum
		return v.Evaluate(c.Exact())
	}
	if v.Best != nil {
		return v.Evaluate(v.Best.Exact())
	}
	return v.Evaluate(theorems.Usual())
}

// Blocks holds what another program needs to compute the eigenvalues of a
// Lookahead cycle at any k and α: either Shifted or Blocks.
type Blocks struct {
	Shifted [][2]float64 `json:"shifted"` // λ − 1 as (re, im); the cycle has 1 − α + αλᵏ
	Blocks  []Block      `json:"blocks"`  // the sync moves only the parameters of each
	Reset   bool         `json:"reset"`   // the sync zeroes the blocks' state
}

// A Block is one summand of J.
type Block struct {
	Increment [][]float64 `json:"increment"` // J − I by row, parameters first
	Params    int         `json:"params"`
	Neutral   int         `json:"neutral"` // eigenvalues at 1 to leave out
}
