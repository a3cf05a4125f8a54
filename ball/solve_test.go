package ball

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"lacheck/internal/modular"
)

// solution returns a⁻¹b, or nil if a is singular.
func solution(a, b ratMatrix) ratMatrix {
	n := len(a)
	m, _ := a.reduced(b)
	if m[n-1][n-1].Sign() == 0 {
		return nil
	}
	return newRatMatrix(n, len(b[0]), func(i, j int) *big.Rat { return m[i][n+j] })
}

func TestSolveHoldsEverySolution(t *testing.T) {
	s := newSource(t)
	regular, proved := 0, 0
	for range cases(1) {
		p, n := pick(s, precisions...), 1+s.IntN(5)
		a, b := s.matrix(n, n, p), s.matrix(n, 1+s.IntN(3), p)
		want := solution(s.members(a), s.members(b))
		x, ok := Solve(a, b)
		if ok && (want == nil || !x.holds(want) || x.Prec() != p) {
			t.Fatalf("Solve(%v, %v) = %v, want %v", a, b, x, want)
		}
		regular, proved = regular+int(bit(want != nil)), proved+int(bit(ok))
	}
	t.Logf("proved %d of %d regular systems", proved, regular)
	if proved < regular*9/10 {
		t.Fail()
	}
}

func TestSolveWithWideEntries(t *testing.T) {
	s := newSource(t)
	for range cases(2) {
		p, n, radius := pick(s, precisions...), 1+s.IntN(3), 0.7*s.Float64()
		wide := func() Real { return Around(s.NormFloat64(), radius).At(p) }
		a, b := fill(n, n, wide), fill(n, 1, wide)
		if x, ok := Solve(a, b); ok {
			if want := solution(s.members(a), s.members(b)); want == nil || !x.holds(want) {
				t.Fatalf("Solve(%v, %v) = %v, want %v", a, b, x, want)
			}
		}
	}
}

func TestSolveRefusesSingularMatrices(t *testing.T) {
	s := newSource(t)
	for _, p := range precisions {
		for _, n := range []int{2, 5, 30} {
			a := s.lowRank(n, n, n-1, s.decimal).WithPrec(p)
			for _, a := range []Matrix{a, a.Scale(Pi(p)), NewMatrix(n, n), Identity(n).Scale(halfLine()), Identity(n).Scale(Undefined())} {
				if _, ok := Solve(a, Identity(n)); ok {
					t.Errorf("precision %d: solved with %v", p, a)
				}
			}
		}
	}
}

func TestSolveIsTightAndKeepsZeros(t *testing.T) {
	s := newSource(t)
	const n = 24
	for _, p := range precisions {
		a := fill(n, n, func() Real { return Float(s.Float64()).At(p).Sqrt() }).Add(Identity(n).Scale(Int(n)))
		for i := range n {
			for j := range n {
				if i%2 == 0 && j%2 == 1 {
					a.Set(i, j, Real{})
				}
				a.Set(i, j, a.At(i, j).scale(20*j-10*i))
			}
		}
		x, ok := Solve(a, Identity(n))
		if !ok {
			t.Fatalf("precision %d: not proved regular", p)
		}
		for i := range n {
			if places(x.At(i, i)) > 200 || i%2 == 0 && !x.At(i, i+1).IsZero() {
				t.Fatalf("precision %d: row %d is %v", p, i, x.row(i))
			}
		}
	}
}

func TestSolveHilbert(t *testing.T) {
	const n = 20
	a := NewMatrix(n, n)
	for i := range a.Data {
		a.Data[i] = Rat(big.NewRat(1, int64(i/n+i%n+1)), Double)
	}
	inverse, ok := Solve(a, Identity(n))
	if !ok || !slices.EqualFunc(a.Mul(inverse).Data, Identity(n).Data, Real.Equal) {
		t.Fatal("no exact inverse")
	}
	x, ok := Solve(a.Scale(Pi(200)), Identity(n).Scale(Pi(200)))
	if !ok || !x.holds(inverse.rats()) || !all(x.Data, func(x Real) bool { return places(x.At(Plain)) <= 2 }) {
		t.Errorf("at 200 bits: %v", x)
	}
}

func TestRankAndLeastNorm(t *testing.T) {
	s := newSource(t)
	for range cases(1) {
		r, c := 1+s.IntN(6), 1+s.IntN(6)
		entry := pick(s, s.decimal, func() Real { return Int(s.IntN(3) - 1) }, func() Real { return Float(s.NormFloat64()) })
		a := s.lowRank(r, c, s.IntN(7), entry)
		b := pick(s, fill(r, 2, entry), a.Mul(fill(c, 2, entry)))
		want := a.rats().rankWith(make(ratMatrix, r))
		if rank, ok := Rank(a); !ok || rank != want {
			t.Fatalf("Rank(%v) = %d, %v, want %d", a, rank, ok, want)
		}
		x, solvable, ok := LeastNorm(a, b)
		if !ok || solvable != (a.rats().rankWith(b.rats()) == want) {
			t.Fatalf("LeastNorm(%v, %v): solvable %v, ok %v", a, b, solvable, ok)
		}
		// The solution of least norm is the one in the row space.
		if solvable && (!x.IsExact() || !b.holds(a.rats().mul(x.rats())) || a.T().rats().rankWith(x.rats()) != want) {
			t.Fatalf("LeastNorm(%v, %v) = %v", a, b, x)
		}
	}
}

func TestUnluckyPrimes(t *testing.T) {
	for count, det := 0, one.At(Double); count < 6; count++ {
		det = det.Mul(Rat(big.NewRat(int64(modular.Prime(count)), 1), Double))
		a := Matrix{2, 2, []Real{{}, det, one, {}}}
		if rank, ok := Rank(a); !ok || rank != 2 {
			t.Errorf("%d primes divide the determinant: rank %d, %v", count+1, rank, ok)
		}
		if x, ok := Solve(a, Identity(2)); !ok || !x.At(1, 0).Equal(one.Div(det)) {
			t.Errorf("%d primes divide the determinant: inverse %v, %v", count+1, x, ok)
		}
		a = Matrix{2, 2, []Real{det, one, one, one}}
		if x, ok := Solve(a, Identity(2)); !ok || !x.At(0, 0).Equal(one.Div(det.Sub(one))) {
			t.Errorf("%d primes divide a pivot: inverse %v, %v", count+1, x, ok)
		}
	}
}

func TestExactRoutinesAtSize(t *testing.T) {
	s := newSource(t)
	a := s.lowRank(100, 100, 97, s.decimal)
	if rank, ok := Rank(a); !ok || rank != 97 {
		t.Errorf("rank %d, %v", rank, ok)
	}
	want := a.T().Mul(fill(100, 1, s.decimal))
	if x, solvable, ok := LeastNorm(a, a.Mul(want)); !ok || !solvable || !slices.EqualFunc(x.Data, want.Data, Real.Equal) {
		t.Errorf("solvable %v, ok %v", solvable, ok)
	}
}

func TestExactRoutinesRefuse(t *testing.T) {
	s := newSource(t)
	long := fill(150, 150, func() Real { return Float(math.Ldexp(s.Float64(), s.IntN(2000)-1000)) })
	copy(long.row(0), long.row(1))
	for name, a := range map[string]Matrix{"inexact": Identity(2).Scale(Pi(Double)), "long entries": long} {
		if _, ok := Rank(a); ok {
			t.Errorf("%s: Rank succeeded", name)
		}
		if _, _, ok := LeastNorm(a, a.Slice(0, a.Rows, 0, 1)); ok {
			t.Errorf("%s: LeastNorm succeeded", name)
		}
	}
}
