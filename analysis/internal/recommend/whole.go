package recommend

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/slice"
)

// A whole is a J that does not split into small blocks, as a polynomial in t − 1, in the eigenbasis of J at t = 1.
//
// On a range of t the cycle G(t) is then a polynomial too. It is interpolated at Chebyshev nodes, with Cauchy's bound on the
// error. The interpolant lies in the convex hull of its Bernstein coefficients, so their largest norm bounds the radius
// throughout. Any norm is valid, and one is taken in which G at the middle has nearly its radius.
type whole struct {
	ctx          context.Context
	coefficients []normed
	averaged     normed // the projection on what the sync averages
	reset        bool
	products     int // so far
}

// Limits on the degrees of J and of the interpolant.
const mostDegree, mostOrder = 12, 10

// Up to mostOrder, an error at the nodes changes the interpolant by at most 1 + (2/π) ln(order + 1) times as much.
const lebesgue = 2.6

// newWhole returns nil unless J is a polynomial of low degree in t, with a basis of eigenvectors.
func newWhole(ctx context.Context, j *linearize.Whole, state dynamics.Policy) *whole {
	if j.Degree > mostDegree {
		return nil
	}
	var values []normed // of J
	vandermonde := ball.NewMatrix(j.Degree+1, j.Degree+1)
	for i := range j.Degree + 1 {
		x := float64((i+1)/2*(1-i%2*2)) / 8 // 0, −1/8, 1/8, −2/8, …
		d, err := j.At(1 + x)
		if err != nil || !d.Finite() || ctx.Err() != nil {
			return nil
		}
		values = append(values, combine([]ball.Real{ball.Int(1), ball.Int(1)}, normedOf(d), leadingOnes(d.Rows, d.Rows)))
		for power := range j.Degree + 1 {
			vandermonde.Set(i, power, ball.Float(x).PowInt(power))
		}
	}
	modes, ok := balancedModes(cmp.Or(j.Float, eigen.NewModal(ctx, values[0].mid)).Modes(), values[min(1, j.Degree)].mid)
	weights, regular := ball.Solve(vandermonde, ball.Identity(j.Degree+1))
	if !ok || !regular {
		return nil
	}
	rows := values[0].rows()
	w := &whole{ctx: ctx, reset: state == dynamics.Reset}
	w.averaged = w.tightened(modes.of(leadingOnes(rows, schedule.NewSync(state, j.Params, rows).Averaged)), 2)
	for power := range j.Degree + 1 {
		w.coefficients = append(w.coefficients, w.tightened(modes.of(combine(row(weights, power), values...)), 2))
	}
	return w
}

// balancedModes returns some eigenvectors at lengths with which another matrix has rows and columns of like size.
func balancedModes(modes *eigen.Modes, other *mat.Dense) (basis, bool) {
	const sweeps, mostFactor = 6, 4
	if modes == nil {
		return basis{}, false
	}
	var coupling mat.Dense
	values, vectors, inverse := modes.Values, mat.DenseCopyOf(modes.Vectors), mat.DenseCopyOf(modes.Inverse)
	coupling.Product(inverse, other, vectors)
	coupling.MulElem(&coupling, &coupling)
	lengths := slices.Repeat([]float64{1}, len(values)) // squared; a conjugate pair shares one
	for range sweeps {
		for first, last := 0, 0; first < len(values); first = last + 1 {
			if last = first; imag(values[first]) != 0 {
				last++
			}
			into, from := 1e-300, 1e-300
			for i := first; i <= last; i++ {
				for j, length := range lengths {
					if j < first || j > last {
						into, from = into+coupling.At(i, j)*length/lengths[i], from+coupling.At(j, i)*lengths[i]/length
					}
				}
			}
			lengths[first] *= min(max(math.Sqrt(into/from), 1.0/mostFactor), mostFactor)
			lengths[last] = lengths[first]
		}
	}
	lengths = slice.Map(lengths, math.Sqrt)
	for i, length := range lengths {
		floats.Mul(vectors.RawRowView(i), lengths)
		floats.Scale(1/length, inverse.RawRowView(i))
	}
	return newBasis(vectors, inverse)
}

func row(a ball.Matrix, i int) []ball.Real { return a.Data[i*a.Cols : (i+1)*a.Cols] }

func (w *whole) tightened(a normed, products int) normed {
	a.size, products = a.norm(products, 0)
	w.products += products
	return a
}

// step returns J at t − 1 = x.
func (w *whole) step(x ball.Real) normed {
	return combine(slice.Map(slice.Count(0, len(w.coefficients)), x.PowInt), w.coefficients...)
}

// cycle returns G at t − 1 = x. A stage is P + (1 − α)Π(I − P) with P = Jᵏ, and after a reset Π times that.
func (w *whole) cycle(x ball.Real, stages []schedule.Stage) (g normed) {
	step, one := w.step(x), ball.Int(1)
	for i, s := range stages {
		power, alpha := schedule.Repeat(step, s.K, normed.mul), s.Alpha.At(ball.Plain)
		own := []ball.Real{one, alpha.Sub(one), one.Sub(alpha)}
		if w.reset {
			own[0], own[1] = ball.Int(0), alpha
		}
		next := combine(own, power, w.averaged.mul(power), w.averaged)
		if w.products += schedule.Products(s.K) + 2; i > 0 {
			next = next.mul(g)
		}
		g = next
	}
	return g
}

// largest bounds the norm of G for every complex x within reach of a real one, at which J has at most the given norm.
func (w *whole) largest(x, norm float64, reach ball.Real, stages []schedule.Stage) ball.Real {
	step, from := ball.Float(norm), ball.Float(math.Abs(x))
	for i, c := range w.coefficients {
		step = step.Add(ball.Float(c.size).Mul(from.Add(reach).PowInt(i).Sub(from.PowInt(i))))
	}
	all, one, averaged := ball.Int(1), ball.Int(1), ball.Float(w.averaged.size)
	for _, s := range stages {
		power := step.Upper().PowInt(s.K)
		all = all.Mul(power.Add(averaged.Mul(power.Add(one)))) // whatever α is, and after a reset too
	}
	return all
}

// order returns the least even degree at which the interpolant on x ± half is within the tolerance, and its error: the
// Taylor coefficient of the next order, at most max ‖G‖/rᵐ on discs of radius r, times 2(half/2)ᵐ.
func (w *whole) order(x, half, norm, tolerance float64, stages []schedule.Stage) (order int, err float64, ok bool) {
	for order = 2; order <= mostOrder; order += 2 {
		err = math.Inf(1)
		for ratio := 1.0; ratio < 1e4; ratio *= 1.5 { // r over half
			reach := ball.Float(half).Mul(ball.Float(ratio).Add(ball.Int(1)))
			if own := w.largest(x, norm, reach, stages).Mul(ball.Int(2)).Div(ball.Float(2 * ratio).PowInt(order + 1)).Hi(); own < err {
				err = own
			}
		}
		if err <= tolerance {
			return order, err, true
		}
	}
	return 0, 0, false
}

// chebyshev returns the nodes in [−1, 1] of an interpolant of that order, and the weights that take its values to its Bernstein coefficients.
func chebyshev(order int) (nodes []ball.Real, weights ball.Matrix, ok bool) {
	bernstein, one := ball.NewMatrix(order+1, order+1), ball.Int(1)
	for i := range order + 1 {
		node := ball.Pi(ball.Plain).Mul(ball.Int(2*i + 1)).Div(ball.Int(2*order + 2)).Cos()
		share := node.Add(one).Div(ball.Int(2))
		for j := range order + 1 {
			bernstein.Set(i, j, ball.Int(combin.Binomial(order, j)).Mul(share.PowInt(j)).Mul(one.Sub(share).PowInt(order-j)))
		}
		nodes = append(nodes, node)
	}
	weights, ok = ball.Solve(bernstein, ball.Identity(order+1))
	return nodes, weights, ok
}

// logRadius bounds ln of the cycle's radius for every t of a range, and takes no pains to get within slack of ln level.
// It also estimates that logarithm at the middle, or returns −Inf if the range is too wide to try.
func (w *whole) logRadius(from, to float64, stages []schedule.Stage, level, slack float64) (seen, bound float64) {
	const squarings = 8
	x := (from+to)/2 - 1
	half := ball.Interval(from, to).Sub(ball.Int(1)).Sub(ball.Float(x)).Abs().Hi()
	order, remainder, ok := w.order(x, half, w.tightened(w.step(ball.Float(x)), 3).size, level*slack*math.Sqrt(slack)/4, stages) // the basis magnifies it
	if !ok {
		return math.Inf(-1), math.Inf(1)
	}
	nodes, weights, ok := chebyshev(order)
	values := make([]normed, len(nodes))
	var atNodes float64
	for i := 0; i < len(nodes) && ok; i++ {
		g := w.cycle(ball.Float(x).Add(nodes[i].Mul(ball.Float(half))), stages)
		values[i], atNodes, ok = newNormed(g.mid, 0), max(atNodes, g.err), w.ctx.Err() == nil && g.err < level
	}
	remainder = up(remainder + lebesgue*atNodes)
	if !ok {
		return math.Inf(-1), math.Inf(1)
	}
	middle := values[order/2].mid
	spectrum, err := eigen.Approximate(mat.DenseCopyOf(middle))
	radius := slice.MaxAbs(slice.Map(spectrum, cmplx.Abs))
	if err != nil {
		return math.Inf(-1), math.Inf(1)
	}
	level = max(level, radius)
	adapted, ok := w.adaptedBasis(middle, level*(1+slack/2))
	for i := 0; i <= order && ok && w.ctx.Err() == nil; i++ {
		norm, products := adapted.of(combine(row(weights, i), values...)).norm(squarings, max(bound, level*(1+slack)))
		bound, w.products = max(bound, norm), w.products+2+products
	}
	if !ok || w.ctx.Err() != nil {
		return math.Log(radius), math.Inf(1)
	}
	return math.Log(radius), ball.Float(up(bound + remainder*adapted.condition())).Log().Hi()
}

// adaptedBasis returns R⁻¹ for RᵀR = Σ (Aʲ)ᵀAʲ with A = g/radius. In that basis the norm of g is little above the radius.
func (w *whole) adaptedBasis(g *mat.Dense, radius float64) (basis, bool) {
	const doublings = 7
	var a, scratch, term mat.Dense
	a.Scale(1/radius, g)
	n := g.RawMatrix().Rows
	sum := leadingOnes(n, n).mid
	for i := 0; i < doublings && newNormed(&a, 0).size > 1 && w.ctx.Err() == nil; i++ {
		scratch.Mul(sum, &a)
		term.Mul(a.T(), &scratch)
		sum.Add(sum, &term)
		scratch.Mul(&a, &a)
		a.Copy(&scratch)
		w.products += 3
	}
	var factored mat.Cholesky
	var factor, inverse mat.TriDense
	if w.products += 12; !factored.Factorize(mat.NewSymDense(n, sum.RawMatrix().Data)) { // with the eigenvalues before it
		return basis{}, false
	}
	factored.UTo(&factor)
	if inverse.InverseTri(&factor) != nil {
		return basis{}, false
	}
	b, ok := newBasis(mat.DenseCopyOf(&inverse), mat.DenseCopyOf(&factor))
	return basis{w.tightened(b.vectors, 1), w.tightened(b.inverse, 1), b.defect}, ok
}
