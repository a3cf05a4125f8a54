package noise

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// An operator is a map on second moments that is never formed. It acts on symmetric matrices in float64.
type operator struct {
	onFloats
	mean dense
	// apply returns a new matrix: E[G X Gᵀ] and, with weight one, the covariance that is added whatever X is.
	apply  func(x dense, one float64) dense
	random bool // G itself is
}

// newOperator is for a field that is some times as strong as H. square gives the second moments
// of the field from those of its argument, Y, and from H Y. See [scatter].
func newOperator(f onFloats, d draw[float64], h dense, strength float64, random bool, square func(y, q dense, one float64) dense) operator {
	carry, at, gain, byH := f.multiplier(d.carry), f.multiplier(scaled(f, strength, d.at)), f.multiplier(d.gain), f.multiplier(h)
	n, in, out := h.rows, carry.cols, carry.rows
	return operator{f, d.mean, func(x dense, one float64) dense {
		f.rewind()
		f.left -= productCost(out, 0, out) + productCost(n, 0, in)
		argument := at.addLeft(f.zeros(n, in), 1, x) // E[u sᵀ]
		value := byH.addLeft(f.zeros(n, in), 1, argument)
		own := square(at.addRight(f.zeros(n, n), argument), at.addRight(f.zeros(n, n), value), one)
		y := carry.addRight(newMatrix[float64](out, out), carry.addLeft(f.zeros(out, in), 0.5, x))
		return fold(gain.addLeft(y, 1, gain.addRight(carry.addRight(f.zeros(n, out), value), own)))
	}, random}.simplified()
}

// simplified works out the added covariance of a map whose G is not random, so that its cost no longer grows with its steps.
func (o operator) simplified() operator {
	if o.random {
		return o
	}
	added := o.added()
	o.apply = func(x dense, one float64) dense {
		y := o.congruence(o.mean, x)
		floats.AddScaled(y.data, one, added.data)
		return y
	}
	return o
}

func (o operator) added() dense { return o.apply(newMatrix[float64](o.mean.cols, o.mean.cols), 1) }

func (o operator) then(next operator) operator {
	on, first, second, rows, random := o.onFloats, o.apply, next.apply, next.mean.rows, o.random // so that the means can go
	return operator{on, o.mul(next.mean, o.mean), func(x dense, one float64) dense {
		if random && on.spent() {
			return newMatrix[float64](rows, rows)
		}
		return second(first(x, one), one)
	}, random || next.random}.simplified()
}

// How many terms [operator.leap] takes: about as many as usual, and at most.
const usualTerms, mostTerms = 20, 36

func (o operator) repeat(k int) operator {
	const oneByOne = 8 // steps
	if !o.random {
		return schedule.Repeat(o, k, operator.then)
	}
	return operator{o.onFloats, schedule.Repeat(o.mean, k, o.mul), func(x dense, one float64) dense {
		for left, steps := k, 0; left > 0 && !o.spent(); left -= steps {
			if steps = 1; left <= oneByOne {
				x = o.apply(x, one)
			} else {
				x, steps = o.leap(x, one, left)
			}
		}
		return x
	}, true}
}

// leap takes k steps, or as many as it can, with far fewer applications where the steps are short.
//
// k steps add Σ Lᵗ R to X, over t < k, where R is the change in the first. That sum is taken in the Krylov space of R, as in
// Arnoldi's method. Each new vector is made orthogonal only to the latest two, which serves for eigenvalues along a line through 1,
// or to six once fast modes show, as those of a method's states do. That decides how many terms it takes, and not their sum.
func (o operator) leap(x dense, one float64, k int) (_ dense, steps int) {
	basis, latest := []dense{}, 2
	// small is L in the basis, below a first row and column that add R at each step.
	small, scale := newMatrix[float64](mostTerms+2, mostTerms+2), norm(x)
	small.row(0)[0] = 1
	next := o.apply(x, one)
	kernel.AddScaled(next.data, -1, x.data)
	for m := 0; ; m++ {
		if m > 0 && kernel.Dot(basis[m-1].data, next.data) < 0.5 {
			latest = 6
		}
		o.left -= float64((5 + 2*min(m, latest)) * passCost * len(next.data))
		for i := max(0, m-latest); i < m; i++ {
			small.row(i + 1)[m] = kernel.Dot(basis[i].data, next.data)
			kernel.AddScaled(next.data, -small.at(i+1, m), basis[i].data)
		}
		length := norm(next)
		if !(length <= math.MaxFloat64) || o.spent() {
			return next, k
		} else if length > 0 {
			floats.Scale(1/length, next.data)
		}
		basis, scale = append(basis, next), cmp.Or(scale, length)
		small.row(m + 1)[m], small.row(m + 1)[m+1] = length, 1 // until L is applied to it, the last vector stays
		for steps = k; ; steps = steps * 3 / 4 {
			sum := schedule.Repeat(small.corner(m+2, m+2), steps, o.mul)
			weights := slice.Map(slice.Count(1, m+1), func(i int) float64 { return sum.at(i, 0) })
			// The last two weights estimate the error. Large ones would lose over four digits in the sum.
			complete := steps <= m+1 || length == 0 || m > 0 && max(math.Abs(weights[m]), math.Abs(weights[m-1])/30) <= rounding*max(1, o.slack)*scale
			if !complete && m < mostTerms && steps == k {
				break
			}
			if largest := floats.Norm(weights, math.Inf(1)); steps == 1 || complete && largest <= 1e4*scale {
				if total := combination(append(weights, 1), append(slices.Clip(basis), x)...); steps == 1 || largest <= 1e6*norm(total) {
					return total, steps
				}
			}
		}
		next = o.apply(next, 0)
	}
}

func (o operator) sync(averaged int, alpha ball.Real) operator {
	slow, fast := weights(o.onFloats, o.mean.rows, averaged, alpha)
	return operator{o.onFloats, syncMean(o.onFloats, slow, fast, o.mean), func(x dense, one float64) dense {
		stepped, cross, y := o.apply(x, one), o.mul(o.mean, x), newMatrix[float64](x.rows, x.cols)
		for i := range y.rows {
			for j := i; j < y.cols; j++ {
				y.row(i)[j] = slow[i]*(slow[j]*x.at(i, j)+fast[j]*cross.at(j, i)) + fast[i]*(slow[j]*cross.at(i, j)+fast[j]*stepped.at(i, j))
			}
		}
		return fold(halve(y))
	}, o.random}.simplified()
}
