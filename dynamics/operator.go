package dynamics

import (
	"slices"

	"lacheck/internal/slice"
)

// linearized is the field u ↦ ∇v(at) u.
type linearized struct {
	Field
	at []float64
}

func (l linearized) Eval(dst, u []float64)       { l.Field.Product(dst, l.at, u) }
func (l linearized) Product(dst, _, u []float64) { l.Field.Product(dst, l.at, u) }
func (l linearized) TransposedProduct(dst, _, u []float64) {
	l.Field.TransposedProduct(dst, l.at, u)
}

// Operator returns the map u ↦ J u at x or, unless la is nil, the Jacobian of Lookahead's cycle, on vectors
// of the given size. It forms no matrix. apply is not safe for concurrent use, and dst must not overlap u.
func (m *Method) Operator(f Field, x []float64, la *Lookahead) (apply func(dst, u []float64) error, size int) {
	n := m.dim()
	size = n * (1 + m.States())
	err := m.checkStart(x, la)
	if m.NeedsFreeze() {
		err = m.failed(ErrNotFrozen)
	}
	if err != nil {
		return func(_, _ []float64) error { return err }, size
	}
	cycle := Lookahead{K: 1}
	if la != nil {
		cycle = *la
	}
	v := m.newVectors(linearized{f, slices.Clone(x)})
	v.gain = m.floatGains()
	return func(dst, u []float64) error {
		clear(v.point)
		copy(v.point, u)
		for range cycle.K {
			if err := m.step(v); err != nil {
				return m.failed(err)
			}
		}
		copy(dst, v.point[:size])
		if la != nil {
			cycle.sync(dst, u, n)
		}
		if !slice.Finite(dst) {
			return m.failed(ErrOverflow)
		}
		return nil
	}, size
}
