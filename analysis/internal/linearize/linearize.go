package linearize

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/eigen/sparse"
	"lacheck/internal/parallel"
	"lacheck/report"
	"lacheck/theorems"
)

// A Point keeps the decompositions of H, which serve every method. It is safe for concurrent use.
type Point struct {
	source.Point
	Disposable bool // one analysis is all that the source is for, so H may be decomposed in place

	sigmas    parallel.Memo[source.Accuracy, []ball.Real]
	enclosed  parallel.Memo[source.Accuracy, eigen.Spectrum]
	nullity   parallel.Memo[source.Accuracy, count]
	estimated parallel.Memo[struct{}, *eigen.Estimated]
	float     parallel.Memo[struct{}, *mat.Dense]
	sparse    parallel.Memo[struct{}, sparseJacobian]
}

// A Linearization is J at one point, as a sum of blocks.
type Linearization struct {
	source.Place
	Evidence report.Evidence
	Blocks   []Block // none unless the field is smooth; D may be missing for a method without state
	Unseen   float64 // for partial evidence, a bound on the other eigenvalues' modulus

	// For an outline, the first Possible eigenvalues of the blocks may not be there.
	// A block without D holds eigenvalues that a search found, which the others cover too.
	Possible int
	// AtLeast, for an outline that need not be tight, bounds the radius of a schedule's cycle from below.
	AtLeast func(schedule.Schedule) float64

	Null       int  // directions that the blocks mark as null
	NullProved bool // they are exactly those of H

	// Leading, where J is not formed, returns the leading eigenvalues of a schedule's cycle, less 1. It leaves out the held blocks.
	Leading func(schedule.Schedule) (eigen.Spectrum, error)

	route Route
	step  step // that made the blocks along the point's face

	extrapolated bool
	least        float64 // for an outline, a lower bound on the radius of J
	held         int     // blocks, at the end of Blocks
}

// Route returns the route that gave it.
func (l Linearization) Route() Route { return l.route }

// Pose poses the problem for the eigenvalues of the blocks, with or without those of the null directions.
func (l Linearization) Pose(r theorems.Rules, spectrum eigen.Spectrum, prec ball.Prec) *theorems.Problem {
	p := r.Pose(spectrum, l.Unseen, prec)
	if l.Possible > 0 {
		p.Outline(r, l.Possible, l.least)
	}
	return p
}

// A step is the work of one call of [Point.Linearize].
type step struct {
	Route
	ctx      context.Context
	point    *Point
	accuracy source.Accuracy

	entries sparseJacobian    // where they stand for H
	within  *sparse.Component // of those, if the step is only for its variables
}

// Linearize follows a route at one accuracy.
func (p *Point) Linearize(ctx context.Context, r Route, a source.Accuracy) (l Linearization, err error) {
	l.Evidence = report.Numerical
	if l.Place, err = p.Locate(ctx, a); err != nil || l.NotSmooth != "" {
		return l, err
	}
	var held []Block
	if l.route = r; l.Face != nil {
		if l.NotSmooth = r.whyNotOnFace(l.Face); l.NotSmooth != "" {
			return l, nil
		}
		if held, err = r.heldBlocks(l.Face, a.Prec); err == nil {
			r, err = r.onFace(l.Face)
		}
		if err != nil {
			return l, err
		}
	}
	if l.Proved {
		l.Evidence = report.Proved
	}
	s := step{Route: r, ctx: ctx, point: p, accuracy: a}
	if r.large {
		if s, err = s.trySparse(&l); err != nil {
			return l, err
		}
	}
	switch l.step = s; s.kind {
	case leading:
		err = s.leadingBlock(&l)
	case listed:
		values, partial := p.Point.(source.List).Eigenvalues(a)
		if l.Blocks, err = eigenBlocks(r.Method, values); partial {
			l.Evidence, l.Unseen = report.Partial, math.Inf(1)
		}
	case singular:
		l.Blocks, err = s.singularBlocks()
	case spectral:
		l.Blocks, err = s.spectralBlocks(true)
	case whole:
		if l.Blocks, err = s.wholeBlock(); r.byProducts {
			s.Top = defaultTop
			l.Leading = s.leading
		}
	}
	if err == nil {
		l.step.markNull(&l)
	}
	if l.Evidence == report.Partial || l.Evidence == report.Outline { // which list few eigenvalues
		held = distinct(held)
	}
	l.Blocks, l.held = append(l.Blocks, held...), len(held)
	return l, err
}

func (s step) jacobian() source.Jacobian { return s.point.Point.(source.Jacobian) }

// floatJacobian returns H, which the caller must not change.
func (s step) floatJacobian() (*mat.Dense, error) {
	if s.within != nil {
		return s.within.Dense(), nil
	}
	return s.point.float.Get(struct{}{}, func() (*mat.Dense, error) { return s.jacobian().Estimate(s.ctx, false) })
}

// increment returns J − I for an H of the shape that floatJacobian gives.
func (s step) increment(h *mat.Dense) (*mat.Dense, error) {
	if s.within != nil {
		return s.Method.EstimatePart(h, s.within.Rows)
	}
	return s.Method.EstimateIncrement(h)
}

// noise estimates that of H.
func (s step) noise() eigen.Noise {
	noise := s.jacobian().Noise(s.ctx, s.accuracy)
	if noise.Absolute += s.entries.rest; s.within != nil {
		noise.Absolute += s.within.Error
	}
	return noise
}

// largestStep is the most by which a step multiplies the field, Adam's gain included.
func (s step) largestStep() float64 { return s.Method.LargestStep() * s.Method.LargestGain() }

// stepNoise estimates the noise in J from that in H, which each evaluation of the field passes on to the parameters and the state.
func (s step) stepNoise() eigen.Noise {
	noise := s.noise()
	noise.Absolute *= s.Method.Gradients() * (s.largestStep() + float64(s.Method.States()))
	return noise
}
