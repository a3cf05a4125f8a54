package source

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/expr/graph"
	"lacheck/game"
	"lacheck/internal/parallel"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// Nearest returns the point of a game that is closest to x; of equals, the first.
func Nearest(points []Point, x []float64) Point {
	return slices.MinFunc(points, func(p, q Point) int {
		return cmp.Compare(floats.Distance(p.X(), x, 2), floats.Distance(q.X(), x, 2))
	})
}

// A gamePoint keeps what it learns of H, which no base method changes.
type gamePoint struct {
	game    *game.Game // along the point's face, if it has one
	at      []float64  // the point, in the coordinates of that game
	point   *game.Point
	asGiven bool

	enclosures parallel.Memo[ball.Prec, game.Enclosure]
	jacobians  parallel.Memo[ball.Prec, ball.Matrix]
	samples    parallel.Memo[ball.Prec, graph.Constants[ball.Real]] // the data of the rows
	classify   sync.Once
	class      game.Class  // estimated
	residue    eigen.Noise // of the estimated H
	measure    sync.Once
	xError     []float64 // of an unproved point
	hError     float64
	unmeasured error // why those two are not known
}

func (p *gamePoint) uncertainty(ctx context.Context) (x []float64, h float64, err error) {
	p.measure.Do(func() { p.xError, p.hError, p.unmeasured = p.point.Uncertainty(ctx) })
	return p.xError, p.hError, p.unmeasured
}

func (p *gamePoint) X() []float64 { return p.point.X }

func (p *gamePoint) enclosure(ctx context.Context, prec ball.Prec) (game.Enclosure, error) {
	return p.enclosures.Get(prec, func() (game.Enclosure, error) { return p.point.EncloseContext(ctx, prec) })
}

func (p *gamePoint) Locate(ctx context.Context, a Accuracy) (place Place, err error) {
	place = Place{Stationary: theorems.Holds, Face: p.point.Face}
	if p.asGiven {
		place.Residual = &p.point.Residual
	}
	if p.point.Rough != nil {
		place.NotSmooth = p.point.Rough.Error()
	}
	if !a.Prove {
		errors, h, err := p.uncertainty(ctx)
		if err != nil {
			return place, err
		}
		for i, x := range p.point.X {
			place.X = append(place.X, ball.Around(x, errors[i]))
		}
		if math.IsInf(h, 1) {
			place.NotSmooth = cmp.Or(place.NotSmooth, "the field may have no Jacobian within the error of the point")
		}
		if p.point.Away {
			place.Stationary = theorems.Fails
		} else if p.asGiven && p.point.Residual > 0 {
			place.Stationary = theorems.Undecided
		}
		place.Multipliers, err = p.point.Within(errors).Multipliers(ctx)
		return place, err
	}
	e, err := p.enclosure(ctx, a.Prec)
	if err == nil {
		place.Multipliers, err = e.Multipliers(ctx)
	}
	if err != nil {
		return place, err
	}
	if place.X, place.Proved = e.X, e.Proved; p.asGiven {
		for _, v := range e.Field() {
			place.Stationary = place.Stationary.And(theorems.Zero(v))
		}
	}
	if p.game.Bilinear() || p.point.Rough != nil {
		return place, nil
	}
	h, err := p.Enclose(ctx, a)
	if !h.Finite() {
		place.NotSmooth = game.ErrKink.Error()
	}
	return place, err
}

func (p *gamePoint) Class(ctx context.Context, a Accuracy) game.Class {
	switch {
	case p.game.Bilinear() || len(p.at) == 0:
		return p.game.Classify(ball.Matrix{})
	case a.Prove:
		h, _ := p.Enclose(ctx, a) // Locate has made it
		return p.game.Classify(h)
	}
	p.classify.Do(func() {})
	return p.class
}

func (p *gamePoint) Enclose(ctx context.Context, a Accuracy) (ball.Matrix, error) {
	return p.jacobians.Get(a.Prec, func() (ball.Matrix, error) {
		e, err := p.enclosure(ctx, a.Prec)
		if err != nil {
			return ball.Matrix{}, err
		}
		return e.JacobianContext(ctx)
	})
}

func (p *gamePoint) Symmetric() bool { return p.point.Face.Orthonormal() && p.game.Potential() }

// Estimate also classifies the point, while it has H.
func (p *gamePoint) Estimate(ctx context.Context, _ bool) (*mat.Dense, error) {
	progress.Tell(ctx, "differentiating")
	h, err := p.game.Jacobian(ctx, p.at)
	if err == nil {
		_, noise, _ := p.uncertainty(ctx) // +Inf after an error, which Locate reports
		p.classify.Do(func() {
			p.residue = p.roundingResidue(h)
			p.class = p.game.EstimateClass(h, noise+p.residue.Absolute)
		})
	}
	return h, err
}

// roundingResidue estimates H's rounding error where terms cancel: H u and the field's own product round differently.
// It is absolute if it is all there is in some row or column, where balancing would take it for a small scale.
func (p *gamePoint) roundingResidue(h *mat.Dense) eigen.Noise {
	field, x, random := p.game.NewField(), p.at, rand.New(rand.NewPCG(1, 1))
	n, u := len(x), slice.Map(x, func(float64) float64 { return 1 + random.Float64() })
	gaps, sizes := make([]float64, 2*n), make([]float64, 2*n) // of the rows, then of the columns
	field.Product(gaps[:n], x, u)
	field.TransposedProduct(gaps[n:], x, u)
	for i := range n {
		gap, size := gaps[i], 0.0
		for j, entry := range h.RawRowView(i) {
			gap, gaps[n+j] = gap-entry*u[j], gaps[n+j]-entry*u[i]
			size, sizes[n+j] = size+math.Abs(entry), sizes[n+j]+math.Abs(entry)
		}
		gaps[i], sizes[i] = gap, size
	}
	share := 0.0
	for i, gap := range gaps {
		if gap != 0 {
			share = max(share, math.Abs(gap)/sizes[i])
		}
	}
	switch {
	case share <= 0x1p-49: // the errors of a decomposition cover that
		return eigen.Noise{}
	case share <= 1e-6:
		return eigen.Noise{Relative: 4 * share}
	}
	return eigen.Noise{Absolute: 4 * floats.Norm(gaps, 2)}
}

func (p *gamePoint) Noise(ctx context.Context, a Accuracy) eigen.Noise {
	_, h, _ := p.uncertainty(ctx) // +Inf after an error, which Locate reports
	return eigen.Noise{Relative: a.Noise + p.residue.Relative, Absolute: h + p.residue.Absolute}
}

func (p *gamePoint) Rounding() eigen.Noise { return p.residue }

func (p *gamePoint) Field() (dynamics.Field, []float64) { return p.game.NewField(), p.at }

func (p *gamePoint) SingularValues(ctx context.Context, a Accuracy) ([]ball.Real, error) {
	progress.Tell(ctx, "computing singular values")
	if a.Prove {
		coupling, err := p.game.EncloseCouplingContext(ctx, a.Prec)
		if err != nil {
			return nil, err
		}
		return eigen.EncloseSingularContext(ctx, coupling)
	}
	coupling, err := p.game.CouplingContext(ctx)
	if err != nil {
		return nil, err
	}
	return eigen.EstimateSingularContext(ctx, coupling)
}
