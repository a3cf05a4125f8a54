package recommend

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/slice"
)

func randomMatrix(r *rand.Rand, n int, size float64) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	a.Apply(func(int, int, float64) float64 { return size * r.NormFloat64() }, a)
	return a
}

func spectralNorm(a mat.Matrix) float64 {
	var svd mat.SVD
	svd.Factorize(a, mat.SVDNone)
	return svd.Values(nil)[0]
}

// heavyBall returns J for the field tH, with a term in t² as alternating steps have.
func heavyBall(h, second *mat.Dense, t float64) *mat.Dense {
	const lr, momentum = 0.1, -0.4
	n, _ := h.Dims()
	j := mat.NewDense(2*n, 2*n, nil)
	for a := range n {
		for b := range n {
			field := t*h.At(a, b) + t*t*second.At(a, b)
			j.Set(a, b, -lr*field)
			j.Set(n+a, b, field)
		}
		j.Set(a, a, j.At(a, a)+1)
		j.Set(a, n+a, -lr*momentum)
		j.Set(n+a, n+a, momentum)
	}
	return j
}

func cycleLogRadius(j *mat.Dense, stages []schedule.Stage, state dynamics.Policy) float64 {
	rows, _ := j.Dims()
	cycle := leadingOnes(rows, rows).mid
	for _, s := range stages {
		var stage mat.Dense
		stage.Pow(j, s.K)
		stage.Apply(func(a, b int, x float64) float64 {
			switch alpha := s.Alpha.Float64(); {
			case a >= rows/2 && state == dynamics.Keep:
				return x
			case a >= rows/2 && state == dynamics.Reset:
				return 0
			case a == b:
				return 1 - alpha + alpha*x
			default:
				return alpha * x
			}
		}, &stage)
		cycle.Mul(&stage, mat.DenseCopyOf(cycle))
	}
	var e mat.Eigen
	e.Factorize(cycle, mat.EigenNone)
	return math.Log(slice.MaxAbs(slice.Map(e.Values(nil), cmplx.Abs)))
}

func TestAWholeBoundsItsCycleThroughoutARange(t *testing.T) {
	r, tight := rand.New(rand.NewPCG(1, 1)), 0
	const trials = 90
	for trial := range trials {
		n, state := 2+trial%4, []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback}[trial%3]
		h, second := randomMatrix(r, n, 0.6), randomMatrix(r, n, 0.03)
		h.Sub(h, mat.DenseCopyOf(h.T()))
		h.Add(h, randomMatrix(r, n, 0.05))
		w := newWhole(t.Context(), &linearize.Whole{Params: n, Degree: 2, At: func(t float64) (ball.Matrix, error) {
			return ball.FromDense(heavyBall(h, second, t)).Sub(ball.Identity(2 * n)), nil
		}}, state)
		stages := []schedule.Stage{stage(3+r.IntN(40), 100+r.IntN(800)), stage(3+r.IntN(20), 500)}[:1+trial%2]
		from := 0.85 + 0.2*r.Float64()
		to, worst := from+0.1*r.Float64(), math.Inf(-1)
		for i := range 41 {
			worst = max(worst, cycleLogRadius(heavyBall(h, second, from+(to-from)*float64(i)/40), stages, state))
		}
		_, bound := w.logRadius(from, to, stages, 0.01, []float64{0.005, 0.2}[trial/2%2])
		if !(bound >= worst) {
			t.Errorf("trial %d: the bound %v is below %v", trial, bound, worst)
		} else if bound < worst+0.25 {
			tight++
		}
	}
	if tight < trials*2/3 {
		t.Errorf("only %d bounds are near the truth", tight)
	}
}

// With a loose tolerance the interpolant is poor, and only its error term keeps the bound true.
func TestTheErrorOfAnInterpolantIsBounded(t *testing.T) {
	w := newWhole(t.Context(), &linearize.Whole{Params: 1, Degree: 1, At: func(t float64) (ball.Matrix, error) {
		return ball.Matrix{Rows: 1, Cols: 1, Data: []ball.Real{ball.Float(t - 1)}}, nil
	}}, dynamics.Keep)
	const half = 0.1
	order, err, _ := w.order(0, half, 1, 1, []schedule.Stage{stage(10, 999)})
	if least := 0.999 * 120 * 2 * math.Pow(half/2, 3); order != 2 || err < least || err > 100*least { // t¹⁰ has the Taylor coefficient 120 at order 3
		t.Errorf("order %d has the error %v, against %v", order, err, least)
	}
}

func TestNormedMatricesCoverTheirErrors(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	blurred := func(n int) (truth *mat.Dense, a normed) {
		mid, truth := randomMatrix(r, n, 1), randomMatrix(r, n, 0.1)
		a = newNormed(mid, spectralNorm(truth))
		truth.Add(truth, mid)
		return truth, a
	}
	for trial := range 300 {
		n := 1 + trial%4
		x, a := blurred(n)
		y, b := blurred(n)
		var product, sum, similar mat.Dense
		product.Mul(x, y)
		sum.Scale(-2, y)
		sum.Add(x, &sum)
		var inverse mat.Dense
		v := randomMatrix(r, n, 0.2)
		v.Add(v, leadingOnes(n, n).mid)
		_ = inverse.Inverse(v)
		similar.Product(&inverse, a.mid, v)
		inverse.Scale(0.95, &inverse)
		rough, _ := newBasis(v, &inverse)
		for truth, c := range map[*mat.Dense]normed{&product: a.mul(b), &sum: combine([]ball.Real{ball.Int(1), ball.Interval(-2, -1.9)}, a, b), &similar: rough.of(newNormed(a.mid, 0))} {
			var gap mat.Dense
			gap.Sub(truth, c.mid)
			if norm, _ := c.norm(6, 0); spectralNorm(&gap) > c.err || spectralNorm(truth) > norm || norm > 1.02*spectralNorm(c.mid)+c.err {
				t.Fatalf("trial %d: an error of %v against %v, and a norm of %v against %v", trial, spectralNorm(&gap), c.err, spectralNorm(truth), norm)
			}
		}
	}
}
