package linearize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

func (s step) leadingBlock(l *Linearization) error {
	l.Leading = s.leading
	field, x := s.field()
	var space eigen.Space
	values, err := s.leadingOn(field, x, schedule.Schedule{}, func(ctx context.Context, apply func(dst, u []float64), n, m int, noise eigen.Noise) (values eigen.Spectrum, err error) {
		values, space, err = eigen.LeadingSpace(ctx, apply, n, m, noise)
		return values, err
	})
	l.Blocks = []Block{{Block: dynamics.Block{Values: values}}}
	if err == nil && slices.ContainsFunc(values, Neutral(values)) {
		l.Blocks[0].mostNull, err = s.nullityWithin(space)
	}
	if len(values) < s.rowsOfJ() {
		l.Evidence, l.Unseen = report.Partial, math.Inf(1)
		for _, v := range values {
			l.Unseen = min(l.Unseen, max(v.Add(ball.Complex{Re: ball.Int(1)}).Abs().Hi(), 0x1p-500))
		}
	}
	return err
}

func (s step) leading(cycle schedule.Schedule) (eigen.Spectrum, error) {
	field, x := s.field()
	return s.leadingOn(field, x, cycle, eigen.Leading)
}

// field gives the products with H, at the point that it also returns.
func (s step) field() (dynamics.Field, []float64) {
	field, x := s.jacobian().Field()
	if s.entries.Matrix != nil {
		field = s.entries.field(func() {})
	}
	return field, x
}

type search = func(ctx context.Context, apply func(dst, u []float64), n, m int, noise eigen.Noise) (eigen.Spectrum, error)

func (s step) leadingOn(field dynamics.Field, x []float64, cycle schedule.Schedule, find search) (eigen.Spectrum, error) {
	var failure error
	apply, err := s.product(field, x, cycle, &failure)
	if err != nil {
		return nil, err
	}
	inStep := s.stepNoise().Absolute
	if s.Method.Implicit() { // J is small however large lr·H is, so the norm of J does not carry the noise of H
		inStep += (s.accuracy.Noise + 0x1p-53) * frobeniusNorm(field, x) * s.largestStep()
	}
	values, err := find(s.ctx, apply, s.rowsOfJ(), s.Top,
		eigen.Noise{Relative: s.accuracy.Noise, Absolute: inStep * float64(theorems.Steps(cycle.Stages))})
	for i, v := range values {
		values[i] = eigen.NewValue(v.Sub(ball.Complex{Re: ball.Int(1)}))
	}
	return values, cmp.Or(failure, err)
}

// frobeniusNorm estimates that of H, as ‖Hu‖ for a normal u.
func frobeniusNorm(field dynamics.Field, x []float64) float64 {
	random, image := rand.New(rand.NewPCG(1, 1)), make([]float64, len(x))
	field.Product(image, x, slice.Map(x, func(float64) float64 { return random.NormFloat64() }))
	return floats.Norm(image, 2)
}

// product multiplies by the Jacobian of a cycle. A product that fails has a NaN, and sets failure.
func (s step) product(field dynamics.Field, x []float64, cycle schedule.Schedule, failure *error) (func(dst, u []float64), error) {
	base, err := s.Method.LinearRun(field, x)
	if err != nil {
		return nil, err
	}
	run := cycle.Start(base, len(x))
	return func(dst, u []float64) {
		if err := run.Cycle(dst, u); err != nil {
			dst[0], *failure = math.NaN(), fmt.Errorf("%v: %w", s.Method, err)
		}
	}, nil
}
