package noise

import (
	"slices"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
)

// A momentMap M is what a random affine map δ ← Gδ + b does to the second moments E δδᵀ. The maps that are
// joined are independent. Since E b = 0, the mean of δ tends to 0 wherever there is a floor, and is left out.
type momentMap[M any] interface {
	then(next M) M
	repeat(k int) M
	// sync follows the map by δ ← (1 − α) δ₀ + α δ on the first coordinates, where δ₀ is what it started from.
	sync(averaged int, alpha ball.Real) M
}

// A draw is a [dynamics.Draw] on the variables of a block: s′ = carry·s + gain·v(at·s), which is mean·s without noise.
type draw[T any] struct{ mean, carry, at, gain matrix[T] }

func newDraw[T any](ar arithmetic[T], d dynamics.Draw, h matrix[T]) draw[T] {
	n, out, in := len(d), d[0].Rows-1, d[0].Cols-1
	spread := func(row, rows, col, cols int) matrix[T] {
		a := newMatrix[T](rows*n, cols*n)
		for variable, own := range d {
			for i := range rows * cols {
				a.row(i/cols*n + variable)[i%cols*n+variable] = ar.from(own.At(row+i/cols, col+i%cols))
			}
		}
		return a
	}
	carry, at, gain := spread(1, out, 0, in), spread(0, 1, 0, in), spread(1, out, in, 1)
	return draw[T]{sum(ar, carry, ar.mul(gain, ar.mul(h, at))), carry, at, gain}
}

// cycles builds the cycles of one block.
type cycles[M momentMap[M]] struct {
	policy       schedule.Sync
	step         M
	resets       bool
	enter, leave M // from the parameters to the restarted state, and back

	period int // of the latest steps, which a search asks for again and again
	steps  M
}

func newCycles[M momentMap[M]](state dynamics.Policy, step, restart []dynamics.Draw, of func(dynamics.Draw) M) *cycles[M] {
	join := func(draws []dynamics.Draw) M {
		m := of(draws[0])
		for _, d := range draws[1:] {
			m = m.then(of(d))
		}
		return m
	}
	n, vectors := len(step[0]), step[0][0].Cols-1
	c := &cycles[M]{policy: schedule.NewSync(state, n, n*vectors), step: join(step)}
	if c.resets = c.policy.Carried < n*vectors; c.resets {
		keepParameters := ball.NewMatrix(2, vectors+1)
		keepParameters.Set(1, 0, ball.Int(1))
		c.enter, c.leave = join(restart), of(slices.Repeat(dynamics.Draw{keepParameters}, n))
	}
	return c
}

// of returns the map from one end of the stages to the next or, without any, one base step.
// A restart counts as the beginning of a stage, so that the map is on the parameters alone.
func (c *cycles[M]) of(stages []schedule.Stage) M {
	whole := c.step
	for i, s := range stages {
		var m M
		if s.Inner != nil {
			m = c.of(s.Inner).repeat(s.K)
		} else {
			m = c.run(s.K)
		}
		if m = m.sync(c.policy.Averaged, s.Alpha); i > 0 {
			m = whole.then(m)
		}
		whole = m
	}
	return whole
}

func (c *cycles[M]) run(k int) M {
	if k != c.period {
		if c.period, c.steps = k, c.step.repeat(k); c.resets {
			c.steps = c.enter.then(c.steps).then(c.leave)
		}
	}
	return c.steps
}

// weights returns the diagonals S₀ and S₁ of a sync δ ← S₀ δ₀ + S₁ δ.
func weights[T any](ar arithmetic[T], size, averaged int, alpha ball.Real) (slow, fast []T) {
	slow, fast = make([]T, size), make([]T, size)
	gap, share, one := ar.from(ball.Int(1).Sub(alpha)), ar.from(alpha), ar.from(ball.Int(1))
	for i := range size {
		if fast[i] = one; i < averaged {
			slow[i], fast[i] = gap, share
		}
	}
	return slow, fast
}

// syncMean returns S₀ + S₁ a.
func syncMean[T any](ar arithmetic[T], slow, fast []T, a matrix[T]) matrix[T] {
	g := newMatrix[T](a.rows, a.cols)
	for i := range a.rows {
		for j, x := range a.row(i) {
			g.row(i)[j] = ar.times(fast[i], x)
		}
		g.row(i)[i] = ar.add(g.at(i, i), slow[i])
	}
	return g
}
