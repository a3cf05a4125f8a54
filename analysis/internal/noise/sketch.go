package noise

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// A sketch follows only the variance of each slow mode of the mean step. It leaves out the covariances, which
// mostly average away as the modes turn, and syncs the method's states with the rest. So it only proposes settings.
type sketch struct {
	onFloats
	mean   []complex128 // what each mode is multiplied by
	second dense        // acts on the variances, and has no negative entry
}

// sketcher returns the sketch of a part's base step at each strength of the field, or nil if it cannot have one.
func (r *Process) sketcher(p *part) func(strength float64) sketch {
	n := len(p.variables)
	if r.affords([]*part{p}, nil, float64(n/4)) != nil {
		return nil
	}
	step, m := r.operators(p, 1).step, newModes(onFloats{r.budget}, r.operators(p, 1).step.mean)
	if m.values == nil {
		return nil
	}
	var slow []int // the first coordinate of each mode
	for i := 0; i < p.size; i += m.width(i) {
		slow = append(slow, i)
	}
	slices.SortStableFunc(slow, func(i, j int) int { return cmp.Compare(cmplx.Abs(m.values[j]), cmplx.Abs(m.values[i])) })
	left, right := dense{cols: p.size}, dense{cols: p.size} // their eigenvectors, as rows
	var starts []int
	for vectors := view(m.vectors).T().Clone(); left.rows < n; slow = slow[1:] {
		from, to := slow[0]*p.size, (slow[0]+m.width(slow[0]))*p.size
		starts, left.data, right.data = append(starts, left.rows), append(left.data, m.inverse.data[from:to]...), append(right.data, vectors.Data[from:to]...)
		left.rows, right.rows = len(left.data)/p.size, len(left.data)/p.size
	}
	count, starts := len(starts), append(starts, left.rows)
	// inModes returns the eigenvalue that the diagonal block of left·a·rightᵀ would have, if it were a multiple of a rotation.
	inModes := func(a, right dense) []complex128 {
		half := m.mul(left, a)
		return slice.Map(slice.Count(0, count), func(mode int) complex128 {
			first, last := starts[mode], starts[mode+1]-1
			at := func(i, j int) float64 { return kernel.Dot(half.row(i), right.row(j)) / 2 }
			return complex(at(first, first)+at(last, last), at(first, last)-at(last, first))
		})
	}
	noise, x, values := newMatrix[float64](count, count), newMatrix[float64](p.size, p.size), inModes(step.mean, right)
	for q := 0; q < count && !m.spent(); q++ {
		own := view(right).RowRange(starts[q], starts[q+1])
		kernel.Mul(view(x), 1, own.T(), own, 0)
		for mode, variance := range inModes(step.apply(x, 0), left) {
			noise.row(mode)[q] = real(variance)
		}
		noise.row(q)[q] -= real(values[q] * cmplx.Conj(values[q]))
	}
	return func(strength float64) sketch {
		s := sketch{m.onFloats, inModes(r.operators(p, strength).step.mean, right), scaled(m.onFloats, strength*strength, noise)}
		for i, value := range s.mean {
			s.second.row(i)[i] += real(value * cmplx.Conj(value))
		}
		return s
	}
}

func (s sketch) then(next sketch) sketch {
	mean := slices.Clone(s.mean)
	cmplxs.Mul(mean, next.mean)
	return sketch{s.onFloats, mean, s.mul(next.second, s.second)}
}

func (s sketch) repeat(k int) sketch { return schedule.Repeat(s, k, sketch.then) }

func (s sketch) sync(_ int, alpha ball.Real) sketch {
	a := alpha.Float64()
	synced := sketch{s.onFloats, slices.Clone(s.mean), combination([]float64{a * a}, s.second)}
	for i, value := range s.mean {
		synced.mean[i] = complex(1-a, 0) + complex(a, 0)*value
		synced.second.row(i)[i] += (1 - a) * (1 - a + 2*a*real(value))
	}
	return synced
}

// growth estimates the spectral radius of D + W, with D the diagonal. It iterates x ← (σ − D)⁻¹ W x, with the σ that keeps the sum of x at 1.
func (s sketch) growth() (sigma float64) {
	const sweeps, newtonSteps = 6, 5
	n := len(s.mean)
	s.left -= 4 * productCost(n, 0, n)
	x, inflow := slices.Repeat([]float64{1 / float64(n)}, n), make([]float64, n)
	for range sweeps {
		kernel.MulVec(inflow, 1, view(s.second), x, 0)
		sigma = 0
		for i := range n {
			inflow[i] = max(inflow[i]-s.second.at(i, i)*x[i], 1e-14*s.second.at(i, i), 1e-100)
			sigma = max(sigma, s.second.at(i, i)+inflow[i])
		}
		for range newtonSteps { // on 1/Σx = 1
			slope := 0.0
			for i := range n {
				x[i] = inflow[i] / (sigma - s.second.at(i, i))
				slope += x[i] * x[i] / inflow[i]
			}
			sigma += floats.Sum(x) * (floats.Sum(x) - 1) / slope
		}
	}
	if math.IsNaN(sigma) {
		return math.Inf(1)
	}
	return sigma
}
