package ball

import (
	"math/big"
	"testing"
)

// filled returns a matrix whose every entry has that digit in each of its limbs, and the value of an entry.
func filled(r, c, limbs int, digit int64) (*Fixed, *big.Rat) {
	x, value := NewFixed(r, c), new(big.Int)
	for place := range limbs {
		for at := range r * c {
			x.limb(place)[at] = float64(digit)
		}
		value.Add(value.Lsh(value, limbBits), big.NewInt(digit))
	}
	return x, new(big.Rat).SetInt(value)
}

func TestFixedProductsAreExactAtTheLargestDigits(t *testing.T) {
	for _, size := range [][2]int{{limbTerms, 1}, {5*limbTerms + 1, 3}, {301, 40}} {
		n, limbs := size[0], size[1]
		a, x := filled(3, n, limbs, limbBase/2-1)
		b, y := filled(n, 3, limbs, 1-limbBase/2)
		sum, want := filled(3, 3, 2*limbs, 1-limbBase/2)
		want.Add(want, x.Mul(x.Mul(x, y), big.NewRat(int64(n), 1)))
		if err := sum.AddProduct(t.Context(), a, b); err != nil || !sum.At(2, 1, 4000).Equal(Rat(want, 4000)) {
			t.Errorf("%d terms of %d limbs: got %v, %v", n, limbs, sum.At(2, 1, 4000), err)
		}
	}
}

func (x *Fixed) rats() ratMatrix {
	return newRatMatrix(x.rows, x.cols, func(i, j int) *big.Rat { return x.At(i, j, 8000).rat() })
}

func TestFixedArithmeticIsExact(t *testing.T) {
	s := newSource(t)
	for range cases(0.2) {
		p, r, n := pick(s, precisions...), 1+s.IntN(3), pick(s, 1, 5, 16)
		split := func(a Matrix) *Fixed {
			unit := -s.IntN(300)
			mid, rest := a.Split(unit)
			for at, x := range a.Data {
				if around := mid.At(at/a.Cols, at%a.Cols, 8000).Add(rest.Data[at].At(8000).scale(unit)); !around.Contains(x) {
					t.Fatalf("%v was split into %v", x, around)
				}
			}
			return mid
		}
		right := s.matrix(n, n, p)
		if s.IntN(2) == 0 { // two entries in a column are multiplied one by one
			for at := range right.Data {
				if at/n/2 != at%n/2 {
					right.Data[at] = Real{}
				}
			}
		}
		a, b, c, d := split(s.matrix(r, n, p)), split(right), split(s.matrix(r, n, p)), split(s.matrix(r, n, p))
		product, cs, ds := a.rats().mul(b.rats()), c.rats(), d.rats()
		want := newRatMatrix(r, n, func(i, j int) *big.Rat {
			return cs[i][j].Sub(cs[i][j].Add(cs[i][j], ds[i][j]), product[i][j])
		})
		c.Add(d)
		if err := c.SubProduct(t.Context(), a, b); err != nil {
			t.Fatal(err)
		}
		top, _ := c.Exponent()
		for at, x := range c.Enclose(0).Data {
			exact := c.At(at/n, at%n, 8000)
			if !holds(x, want[at/n][at%n]) || exact.rat().Cmp(want[at/n][at%n]) != 0 || !exact.IsZero() && exact.exponent() > top+1 {
				t.Fatalf("got %v in %v below 2^%d, want %v", exact, x, top, want[at/n][at%n])
			}
		}
	}
}

func TestEncloseHeedsTheLastDigit(t *testing.T) {
	x := NewFixed(1, 2)
	copy(x.limb(0), []float64{1, 1})
	copy(x.limb(-9), []float64{1, -1})
	if !x.Enclose(0).holds(x.rats()) {
		t.Errorf("got %v", x.Enclose(0))
	}
}

func TestFixedProductOfWideEntriesAtHighPrecision(t *testing.T) {
	s := newSource(t)
	const p = 3000
	third := Rat(big.NewRat(1, 3), p)
	a, b := fill(2, 3, func() Real { return third }), fill(3, 2, func() Real { return Pi(p) })
	a.Set(0, 0, Interval(-1, 2))
	b.Set(1, 0, Interval(3, 4))
	c := mulFixed(t.Context(), a, b, p)
	if !c.holds(s.members(a).mul(s.members(b))) || !c.Finite() || places(c.At(1, 1)) > 8 {
		t.Errorf("got %v", c)
	}
}
