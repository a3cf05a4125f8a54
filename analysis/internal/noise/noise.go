// Package noise runs a base method, and Lookahead on it, on the second moments of the distance from a stationary point.
//
// Each evaluation of the field draws afresh, so a cycle is a random affine map δ ← Gδ + b. The noise radius is
// the square root of the spectral radius of E[G ⊗ G]. Below 1 the run is stable in mean square, and the floor is
// the root mean square distance at which it settles. Small blocks of variables form that matrix, on balls.
// Large ones only apply it, in float64.
package noise

import (
	"context"
	"math/big"
	"slices"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/internal/parallel"
)

// MaxBatch limits the rows of a minibatch.
const MaxBatch = 1_000_000

// A Level says how noisy each evaluation of the field is. Its copies share what they learn of each point.
type Level struct {
	Added []*big.Rat // the deviation of normal noise on each entry, for all players or for each; nil for none
	Batch int        // rows that are drawn with replacement; 0 for the whole sample, or without one

	fields *parallel.Memo[fieldKey, *field]
}

type fieldKey struct {
	point    source.Point
	accuracy source.Accuracy
}

// NewLevel returns a level.
func NewLevel(added []*big.Rat, batch int) Level {
	return Level{added, batch, new(parallel.Memo[fieldKey, *field])}
}

// Deviations returns that of the added noise for each variable.
func (l Level) Deviations(sizes []int) (each []*big.Rat) {
	for player, size := range sizes {
		deviation := new(big.Rat)
		if l.Added != nil {
			deviation = l.Added[min(player, len(l.Added)-1)]
		}
		each = append(each, slices.Repeat([]*big.Rat{deviation}, size)...)
	}
	return each
}

// A Point is a level of noise at a stationary point. It is safe for concurrent use.
type Point struct {
	*field
	batch int
	added []*big.Rat // for each variable
	prec  ball.Prec
}

// At reads the rows at a point of a source. It encloses them if the accuracy asks for that and they are few, or if insisted on.
func (l Level) At(ctx context.Context, s source.Source, at source.Point, a source.Accuracy, insist bool) (Point, error) {
	count, n := 0, s.Info().Dim
	if l.Batch > 0 {
		count = source.Rows(s)
	}
	numbers, read := max(count, 1)*n*n, encloseField
	if n > mostRows || numbers > mostNumbers {
		return Point{}, ErrTooLarge
	} else if !a.Prove || numbers > mostEnclosed && (!insist || numbers > mostNumbers/10) {
		read, a.Prove, a.Prec = estimateField, false, ball.Plain
	}
	f, err := l.fields.Get(fieldKey{at, a}, func() (*field, error) { return read(ctx, at, count, n, a) })
	return Point{f, max(l.Batch, 1), l.Deviations(s.Info().Sizes), a.Prec}, err
}

// WithBatch returns the point with that many rows in a minibatch.
func (p Point) WithBatch(batch int) Point {
	p.batch = batch
	return p
}

// Random reports that the rows have different Jacobians. If not, the noise radius is the ordinary one.
func (p Point) Random() bool {
	return slices.ContainsFunc(p.blocks, func(b *block) bool { return b.random })
}

// covariance returns an entry of that of a block's field at the point itself.
func (p Point) covariance(b *block, i, j int) (c ball.Real) {
	if b.offsets.Data != nil {
		c = b.offsets.At(i, j).Div(ball.Int(p.batch))
	}
	if i == j {
		c = c.Add(ball.Rat(p.added[b.variables[i]], p.prec).Sqr())
	}
	return c
}

// blur is 1, with the relative error of a block's noise at the point.
func (p Point) blur(b *block) ball.Real {
	var total ball.Real
	for i := range b.variables {
		total = total.Add(p.covariance(b, i, i))
	}
	return ball.Around(1, total.Radius()/max(total.Float64(), 1e-300))
}

// SecondMoment returns E v² at the point for each variable, which Adam's second moment tends to. It is 0 if it may be.
func (p Point) SecondMoment() []float64 {
	moment := make([]float64, len(p.added))
	for _, b := range p.blocks {
		for i, variable := range b.variables {
			if c := p.covariance(b, i, i); !c.HasZero() {
				moment[variable] = c.Float64()
			}
		}
	}
	return moment
}
