package ball

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// nearlySingular has a condition of about 2^bits, and entries of that relative radius.
func (s source) nearlySingular(n, bits int, radius float64, p Prec) Matrix {
	a := fill(n, n, func() Real { return Float(s.NormFloat64()) })
	for j := range n {
		a.Set(n-1, j, Float(a.At(0, j).lo/3+math.Ldexp(s.NormFloat64(), -bits)))
	}
	return a.Map(func(x Real) Real { return x.At(p).Widen(Float(radius)) })
}

func TestFloatInversesHoldEverySolution(t *testing.T) {
	s := newSource(t)
	proved := 0
	for range cases(2) {
		n, bits := 2+s.IntN(3), s.IntN(50)
		a, b := s.nearlySingular(n, bits, pick(s, 0, math.Ldexp(s.Float64(), -bits-2)), Plain), s.matrix(n, 2, Plain)
		want := solution(s.members(a), s.members(b))
		for name, solve := range map[string]func() (Matrix, bool){
			"residual": func() (Matrix, bool) { return SolveResidual(t.Context(), a, b) },
			"float":    func() (Matrix, bool) { return solveFloat(t.Context(), a, b) },
		} {
			if x, ok := solve(); ok {
				if proved++; want == nil || !x.holds(want) {
					t.Fatalf("%s: %v \\ %v = %v, want %v", name, a, b, x, want)
				}
			}
		}
	}
	if proved < cases(2) {
		t.Errorf("only %d proofs", proved)
	}
}

func TestInverseHeedsTheRoundingOfItsProduct(t *testing.T) {
	// 3·fl(1/3) rounds to 1.
	v, ok := newInverse(t.Context(), Matrix{1, 1, []Real{Int(3)}}.midRadius())
	if !ok || v.factors[0] < 0x1p-54 {
		t.Errorf("got %v", v)
	}
}

func TestLongSolutionsByResiduals(t *testing.T) {
	s := newSource(t)
	for range cases(0.1) {
		n, p := 2+s.IntN(4), pick[Prec](s, 100, 300, 1200)
		radius := pick(s, 0, 0x1p-90)
		a := s.nearlySingular(n, s.IntN(25), radius, p)
		b := fill(n, 2, func() Real { return s.decimal().At(p).Widen(Float(pick(s, 0, radius))).scale(-200) })
		if p > 1000 { // only the precision limits the width
			a, b = a.Map(Real.Mid).Scale(Pi(p)), b.Map(Real.Mid)
		}
		x, ok := solveByResiduals(t.Context(), a, b, p)
		if !ok || !x.holds(solution(s.members(a), s.members(b))) {
			t.Fatalf("%v \\ %v = %v", a, b, x)
		}
		largest := Max(columnMaxima(x)[0], columnMaxima(x)[1])
		if (radius == 0 || p > 1000) && !all(x.Data, func(x Real) bool { return x.Upper().Sub(x.Lower()).LessEq(largest.scale(45 - int(p))) }) {
			t.Fatalf("at %d bits, %v is wide", p, x)
		}
	}
}

func TestSimilarHoldsTheExactTransform(t *testing.T) {
	s := newSource(t)
	for range cases(1) {
		n := 2 + s.IntN(3)
		a, x := s.nearlySingular(n, 0, pick(s, 0, 1e-9), Plain), s.nearlySingular(n, s.IntN(20), 0, Plain)
		var lambda []Entry
		switch s.IntN(3) {
		case 0: // AX is exact, and XΛ is all the error
			a, x = NewMatrix(n, n), Identity(n).Scale(Int(3))
			lambda = []Entry{{0, 0, 0.1}, {0, 0, -0.1000001}}
		case 1: // the residual all but vanishes
			var near, ax mat.Dense
			ax.Mul(a.Mid(), x.Mid())
			_ = near.Solve(x.Mid(), &ax) // a poor Λ will do
			for at, value := range near.RawMatrix().Data {
				lambda = append(lambda, Entry{at / n, at % n, value})
			}
		}
		got, ok := Similar(t.Context(), a, x.Mid(), lambda)
		if want := solution(x.rats(), s.members(a).mul(x.rats())); !ok || !got.holds(want) {
			t.Fatalf("%v in the basis %v is %v, want %v", a, x, got, want)
		}
	}
}
