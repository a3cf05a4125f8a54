package ball

import (
	"math"
	"math/big"
	"slices"
	"testing"
)

// ratMatrix is the oracle for matrices.
type ratMatrix [][]*big.Rat

func newRatMatrix(r, c int, entry func(i, j int) *big.Rat) ratMatrix {
	a := make(ratMatrix, r)
	for i := range a {
		for j := range c {
			a[i] = append(a[i], entry(i, j))
		}
	}
	return a
}

func (a ratMatrix) mul(b ratMatrix) ratMatrix {
	return newRatMatrix(len(a), len(b[0]), func(i, j int) *big.Rat {
		sum := new(big.Rat)
		for k := range b {
			sum.Add(sum, new(big.Rat).Mul(a[i][k], b[k][j]))
		}
		return sum
	})
}

// reduced returns the reduced row echelon form of [a b], and the rank.
func (a ratMatrix) reduced(b ratMatrix) (ratMatrix, int) {
	m := make(ratMatrix, len(a))
	for i := range m {
		m[i] = slices.Concat(a[i], b[i])
	}
	rank := 0
	for j := range m[0] {
		at := slices.IndexFunc(m[rank:], func(row []*big.Rat) bool { return row[j].Sign() != 0 })
		if at < 0 {
			continue
		}
		m[rank], m[rank+at] = m[rank+at], m[rank]
		m = newRatMatrix(len(m), len(m[0]), func(i, k int) *big.Rat {
			scaled := new(big.Rat).Quo(m[rank][k], m[rank][j])
			if i == rank {
				return scaled
			}
			return scaled.Sub(m[i][k], scaled.Mul(scaled, m[i][j]))
		})
		rank++
	}
	return m, rank
}

func (a ratMatrix) rankWith(b ratMatrix) int {
	_, rank := a.reduced(b)
	return rank
}

func fill(r, c int, entry func() Real) Matrix {
	return NewMatrix(r, c).Map(func(Real) Real { return entry() })
}

func (s source) members(a Matrix) ratMatrix {
	return newRatMatrix(a.Rows, a.Cols, func(i, j int) *big.Rat { return s.member(a.At(i, j)) })
}

func (a Matrix) rats() ratMatrix {
	return newRatMatrix(a.Rows, a.Cols, func(i, j int) *big.Rat { return a.At(i, j).rat() })
}

func (a Matrix) holds(want ratMatrix) bool {
	return slices.EqualFunc(a.Data, slices.Concat(want...), holds)
}

func (s source) decimal() Real { return Rat(big.NewRat(s.Int64N(199)-99, 100), Double) }

// matrix has one kind of entry, and sometimes many zeros.
func (s source) matrix(r, c int, p Prec) Matrix {
	scale := pick(s, 1, 1, 1, 0x1p-540, 0x1p500)
	entry := pick(s,
		func() Real { return Int(s.IntN(19) - 9) },
		func() Real { return Int(s.IntN(1 << 26)) },
		func() Real { return Rat(s.rat(), p) },
		func() Real { return Float(s.NormFloat64()) },
		func() Real { return Float(math.Ldexp(s.NormFloat64(), s.IntN(300)-280)) },
		func() Real { return Rat(s.rat(), p).Add(Around(0, 1e-9*s.Float64())) },
	)
	density := pick(s, 1, 1, 0.3)
	return fill(r, c, func() Real {
		if s.Float64() > density {
			return Real{}.At(p)
		}
		return entry().At(p).Mul(Float(scale))
	})
}

// lowRank is a product of exact factors with that inner dimension.
func (s source) lowRank(r, c, inner int, entry func() Real) Matrix {
	a, _ := mulExact(fill(r, inner, entry), fill(inner, c, entry), Double, &budget{math.MaxInt64})
	return a
}

func TestEachProductHoldsTheExactOne(t *testing.T) {
	s := newSource(t)
	for range cases(1) {
		p, r, n, c := pick(s, precisions...), 1+s.IntN(4), 1+s.IntN(12), 1+s.IntN(4)
		a, b := s.matrix(r, n, p), s.matrix(n, c, p)
		want := s.members(a).mul(s.members(b))
		products := map[string]Matrix{"Mul": a.Mul(b), "terms": mulTerms(a, b, p), "float": mulFloat(a, b, Plain), "fixed": mulFixed(t.Context(), a, b, 300)}
		if a.IsExact() && b.IsExact() {
			products["exact"], _ = mulExact(a, b, Double, &budget{exactBudget})
		}
		// Every term of this product is 0 or 1.
		mark := func(x Real) Real { return Int(int(bit(!x.IsZero()))) }
		terms := a.Map(mark).rats().mul(b.Map(mark).rats())
		for name, got := range products {
			if !got.holds(want) {
				t.Fatalf("%s: %v · %v = %v", name, a, b, got)
			}
			for i, x := range got.Data {
				if terms[i/c][i%c].Sign() == 0 && !x.IsZero() {
					t.Fatalf("%s: a structural zero became %v", name, x)
				}
			}
		}
	}
}

func TestFloatProductAtItsWorst(t *testing.T) {
	const n = 400
	row := func(first, rest Real) Matrix {
		a := fill(1, n, func() Real { return rest })
		a.Data[0] = first
		return a
	}
	const lost = 0.999 * unitRoundoff
	for name, c := range map[string][2]Matrix{
		"each addition is lost":      {row(one, Float(lost)), row(one, one)},
		"each product underflows":    {row(Real{}, Float(0.99*0x1p-538)), row(Real{}, Float(0x1p-537))},
		"the radius loses additions": {row(Interval(-1, 1), Interval(-lost, lost)), row(one, one)},
		"both have radii":            {row(one, Interval(0, 2)), row(one, Interval(0, 2))},
		"partial sums overflow":      {row(Float(1e308), Float(1e308)), row(Int(-n), two)},
	} {
		a, b := c[0], c[1].T()
		if got := mulFloat(a, b, Plain); !got.holds(a.Map(Real.Upper).rats().mul(b.Map(Real.Upper).rats())) {
			t.Errorf("%s: got %v", name, got.Data[0])
		}
	}
}

func TestLargeProductsAreTight(t *testing.T) {
	s := newSource(t)
	const n = 70
	for _, p := range precisions {
		positive := func() Real { return Float(1 + s.Float64()).At(p).Sqrt() }
		c := fill(n, n, positive).Mul(fill(n, n, positive))
		allowed := 6.0
		if p <= Double {
			allowed = 3 * n
		}
		if !all(c.Data, func(x Real) bool { return places(x) <= allowed && x.Prec() == p }) {
			t.Errorf("precision %d: an entry is wider than %v places", p, allowed)
		}
	}
}

func TestProductsStayExactWhereCheap(t *testing.T) {
	s := newSource(t)
	integers := fill(100, 100, func() Real { return Int(s.IntN(1000)) })
	decimals, small := fill(100, 100, s.decimal), fill(60, 60, s.decimal)
	for name, c := range map[string]Matrix{
		"integers": integers.Mul(integers).Mul(integers),
		"identity": decimals.Mul(Identity(100)),
		"vector":   decimals.Mul(fill(100, 1, s.decimal)),
		"small":    small.Mul(small),
	} {
		if !c.IsExact() {
			t.Errorf("%s: the product is not exact", name)
		}
	}
}

func TestProductsWithUndefinedAndUnboundedEntries(t *testing.T) {
	for _, p := range precisions {
		for _, n := range []int{3, 20} {
			a, b := fill(n, n, func() Real { return two.At(p) }), fill(n, n, func() Real { return one })
			a.Set(0, 0, Undefined())
			b.Set(0, 0, Real{})
			b.Set(1, 1, Undefined())
			a.Set(2, 0, halfLine())
			for at, x := range a.Mul(b).Data {
				i, j := at/n, at%n
				if x.Defined() != (i != 0 && j != 1) || i == 2 && j > 1 && x.Finite() || x.Defined() && !x.Contains(Int(2*(n-int(bit(j == 0))))) {
					t.Fatalf("precision %d, size %d: entry (%d, %d) is %v", p, n, i, j, x)
				}
			}
		}
	}
}

func TestMatrixShapes(t *testing.T) {
	a := Matrix{2, 3, []Real{Int(1), Int(2), Int(3), Int(4), Int(5), Int(6)}}
	fibonacci := Matrix{2, 2, []Real{one, one, one, {}}}
	for i, c := range [][2]Matrix{
		{a.T().Slice(1, 3, 1, 2), {2, 1, []Real{Int(5), Int(6)}}},
		{a.Scale(Int(3)).Sub(a), a.Add(a)},
		{a.Pick([]int{1}, []int{2, 0}), {1, 2, []Real{Int(6), Int(4)}}},
		{FromDense(a.Mid()), a},
		{fibonacci.Mul(fibonacci).Mul(fibonacci), {2, 2, []Real{Int(3), Int(2), Int(2), Int(1)}}},
		{fibonacci.Mul(Identity(2)), fibonacci},
		{NewMatrix(2, 0).Mul(NewMatrix(0, 3)), NewMatrix(2, 3)},
	} {
		if c[0].Rows != c[1].Rows || !slices.EqualFunc(c[0].Data, c[1].Data, Real.Equal) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestMinor(t *testing.T) {
	a := Matrix{3, 3, []Real{Int(2), Int(3), Int(5), Int(7), Int(11), Int(13), Int(17), Int(19), Int(23)}}
	for _, c := range []struct {
		rows, cols uint
		want       int
	}{{0, 0, 1}, {0b010, 0b100, 13}, {0b101, 0b110, -26}, {0b111, 0b111, -78}} {
		if got := a.Minor(c.rows, c.cols); !got.Equal(Int(c.want)) {
			t.Errorf("Minor(%03b, %03b) = %v, want %d", c.rows, c.cols, got, c.want)
		}
	}
}
