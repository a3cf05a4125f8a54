package eigen

import (
	"context"
	"errors"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

func TestEndedContextGivesItsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	random := func() *mat.Dense { return gaussian(seeded(1), 40, 40) }
	errorOf := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"Enclose":          errorOf(EncloseContext(ctx, ball.FromDense(random()), General)),
		"EncloseSingular":  errorOf(EncloseSingularContext(ctx, ball.FromDense(random()))),
		"Estimate":         errorOf(EstimateContext(ctx, random())),
		"EstimateSingular": errorOf(EstimateSingularContext(ctx, random())),
		"Within":           errorOf(mustEstimate(t, random()).Within(ctx, []int{0}, Noise{})),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLeadingStopsAtTheNextProduct(t *testing.T) {
	for _, n := range []int{100, 500} {
		ctx, cancel := context.WithCancel(t.Context())
		k, products := newKnown(n).fill(seeded(1), 1), 0
		_, err := Leading(ctx, func(dst, u []float64) {
			if k.apply(dst, u); products == 20 {
				cancel()
			}
			products++
		}, n, 4, Noise{})
		if cancel(); !errors.Is(err, context.Canceled) || products != 21 {
			t.Errorf("n = %d: %v after %d products", n, err, products)
		}
	}
}
