package dense

import (
	"context"
	"math"
	"math/rand/v2"

	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// SampledFrom is the order from which Sample estimates condition numbers.
const SampledFrom = 33

// randomizeStart applies a reflection to both sides of a, so that e₁, which the reduction to
// Hessenberg form keeps, stands for a random vector.
func randomizeStart(a matrix) {
	n := a.Rows
	left, right := kernel.New(2, n), kernel.New(2, n)
	v, av, va := left.Row(0), left.Row(1), right.Row(0)
	FillRandom(v, rand.New(rand.NewPCG(1, 1)))
	_, tau := reflector(v)
	copy(right.Row(1), v)
	kernel.MulVec(av, tau, a, v, 0)
	kernel.Upward.MulVec(va, tau, a.T(), v, 0)
	kernel.AddScaled(av, -tau*kernel.Dot(v, av), v)
	kernel.Mul(a, -1, left.T(), right, 1)
}

// Sample returns, for every value λ, its distance to the nearest other, and √n‖Pe₁‖ for its
// projector P. After Eigen, that is the condition number times about the size of a
// normal deviate. It means nothing for a value that rounding cannot tell from another.
//
// Pe₁ = x·Πβ/p′(λ), where β is the subdiagonal, p the characteristic polynomial, and x
// ends in 1 and solves all rows of (H − λI)x = 0 but the first (Hyman). That is n³ flops in products.
func (e *Eigenvalues) Sample(ctx context.Context) (gaps, conditions []float64, err error) {
	const batch, mostParts = 128, 16
	n := len(e.Values)
	gaps, conditions = make([]float64, n), make([]float64, n)
	parts := min(mostParts, slice.Chunks(n, batch))
	spaces := make(chan matrix, parts)
	kernel.Parallel(parts, func(part int) {
		var space matrix
		select {
		case space = <-spaces:
		default:
			space = kernel.Padded(n+1, min(n, batch)+1)
		}
		for start := part * batch; start < n; start += parts * batch {
			lo, hi := WholePairs(e.normalized, start), WholePairs(e.normalized, start+batch)
			logs := e.form.hyman(ctx, e.normalized[lo:hi], space.ColRange(0, hi-lo))
			for i := lo; i < hi; i++ {
				if imag(e.normalized[i]) < 0 {
					gaps[i], conditions[i] = gaps[i-1], conditions[i-1]
					continue
				}
				gap, slope := e.distances(i)
				gaps[i], conditions[i] = math.Ldexp(gap, e.exponent), math.Sqrt(float64(n))*math.Exp(logs[i-lo]-slope)
			}
		}
		spaces <- space
	})
	return gaps, conditions, ctx.Err()
}

// WholePairs returns a count of leading values, one more if it would split a conjugate pair, and at most all.
func WholePairs(values []complex128, count int) int {
	if count = min(count, len(values)); count > 0 && imag(values[count-1]) > 0 {
		return count + 1
	}
	return count
}

// Gap returns the distance of Values[i] to the nearest other.
func (e *Eigenvalues) Gap(i int) float64 {
	gap, _ := e.distances(i)
	return math.Ldexp(gap, e.exponent)
}

// distances returns the least distance of a normalized value to the others, and the logarithm of their product.
func (e *Eigenvalues) distances(i int) (least, logProduct float64) {
	least, product := math.Inf(1), 1.0
	for j, z := range e.normalized {
		if j == i {
			continue
		}
		d := z - e.normalized[i]
		square := real(d)*real(d) + imag(d)*imag(d)
		if square < least {
			least = square
		}
		if product *= square; product < 0x1p-500 || product > 0x1p500 {
			logProduct, product = logProduct+math.Log(product), 1
		}
	}
	return math.Sqrt(least), (logProduct + math.Log(product)) / 2
}

// hyman returns log(‖x‖·Πβ) for each real or upper value. Row i+1 of the space x gets
// element i of the vectors, and a pair's two columns get the real and the imaginary part.
func (p *packed) hyman(ctx context.Context, values []complex128, x matrix) []float64 {
	const huge = 0x1p400
	n, logBetas := len(p.rows), 0.0
	logs, squares := make([]float64, len(values)), make([]float64, len(values))
	for j, z := range values {
		if x.Set(n, j, 0); imag(z) >= 0 {
			x.Set(n, j, 1)
			squares[j] = 1
		}
	}
	shrink := func(j, top int) {
		for i := top; i <= n; i++ {
			if y := x.At(i, j); math.Abs(y) > 0x1p-100 {
				x.Set(i, j, y/huge)
			} else {
				x.Set(i, j, 0) // subnormal numbers are slow
			}
		}
	}
	for k := len(p.panels) - 1; k >= 0 && ctx.Err() == nil; k-- {
		panel, top := p.panels[k], k*panelRows
		end := top + panel.Rows
		kernel.Mul(x.RowRange(top, end), 1, panel.ColRange(panel.Rows, panel.Cols), x.RowRange(end, n+1), 0)
		for i := end - 1; i >= max(top, 1); i-- {
			next, last, beta := x.Row(i), x.Row(i+1), p.rows[i][0]
			beta = math.Copysign(max(math.Abs(beta), epsilon*p.norm/float64(n), negligible), beta)
			logBetas += math.Log(math.Abs(beta))
			kernel.MulVec(next, 1, x.RowRange(i+1, end).T(), p.rows[i][1:end-i], 1)
			inverse := 1 / beta
			for j := 0; j < len(values); j++ {
				first, re, im := j, real(values[j]), imag(values[j])
				if im == 0 {
					next[j] = (re*last[j] - next[j]) * inverse
				} else {
					next[j] = (re*last[j] - im*last[j+1] - next[j]) * inverse
					next[j+1] = (re*last[j+1] + im*last[j] - next[j+1]) * inverse
					squares[first] += next[j] * next[j]
					j++
				}
				if squares[first] += next[j] * next[j]; squares[first] > huge*huge {
					squares[first], logs[first] = squares[first]/(huge*huge), logs[first]+math.Log(huge)
					if shrink(first, top); j > first {
						shrink(j, top)
					}
				}
			}
		}
	}
	for j := range logs {
		logs[j] += math.Log(squares[j])/2 + logBetas
	}
	return logs
}
