package ball

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

const (
	limbBits = 22
	limbBase = 1 << limbBits
	// A digit is at most 2^21, so this many products of two, with a digit and its carries, stay below 2^53.
	limbTerms = 1<<(53-2*(limbBits-1)) - 8
)

// Fixed is a matrix of exact binary fractions of any length. It is a sum of limbs: matrices of
// integers so short that the BLAS multiplies them without error, in any order of summation.
// Unlike a Matrix it is changed in place, and its entries take no allocations.
type Fixed struct {
	rows, cols int
	low        int         // limbs[k] counts units of limbBase^(low + k)
	limbs      [][]float64 // by rows, or nil for zeros; each digit is at most limbBase/2 in size
}

// NewFixed returns the r × c matrix of zeros.
func NewFixed(r, c int) *Fixed { return &Fixed{rows: r, cols: c} }

// limb returns the digits that count units of limbBase^place, for writing.
func (x *Fixed) limb(place int) []float64 {
	if len(x.limbs) == 0 {
		x.low = place
	} else if place < x.low {
		x.limbs, x.low = slices.Insert(x.limbs, 0, make([][]float64, x.low-place)...), place
	}
	k := place - x.low
	for len(x.limbs) <= k {
		x.limbs = append(x.limbs, nil)
	}
	if x.limbs[k] == nil {
		x.limbs[k] = make([]float64, x.rows*x.cols)
	}
	return x.limbs[k]
}

// digits is limb for reading. It is nil if they are all 0.
func (x *Fixed) digits(place int) []float64 {
	if k := place - x.low; 0 <= k && k < len(x.limbs) {
		return x.limbs[k]
	}
	return nil
}

// carry brings the digits of one limb, integers below 2^53, back into range, and adds the excess to the next.
func (x *Fixed) carry(place int) {
	var next []float64
	digits, zero := x.digits(place), true
	for at, d := range digits {
		if excess := math.RoundToEven(d / limbBase); excess != 0 {
			if next == nil {
				next = x.limb(place + 1)
			}
			d -= excess * limbBase
			digits[at], next[at] = d, next[at]+excess
		}
		zero = zero && d == 0
	}
	if zero && digits != nil {
		x.limbs[place-x.low] = nil
	}
}

// carryFrom brings every limb from that place on into range.
func (x *Fixed) carryFrom(place int) {
	for ; place < x.low+len(x.limbs); place++ {
		x.carry(place)
	}
}

// Add adds y to x.
func (x *Fixed) Add(y *Fixed) { x.add(1, y) }

// Sub subtracts y from x.
func (x *Fixed) Sub(y *Fixed) { x.add(-1, y) }

func (x *Fixed) add(sign float64, y *Fixed) {
	for k, digits := range y.limbs {
		if digits != nil {
			floats.AddScaled(x.limb(y.low+k), sign, digits)
		}
	}
	x.carryFrom(y.low)
}

// AddProduct adds a·b to x, which must be neither. If it returns the error of ctx, x is of no use.
func (x *Fixed) AddProduct(ctx context.Context, a, b *Fixed) error { return x.addProduct(ctx, 1, a, b) }

// SubProduct is AddProduct for −a·b.
func (x *Fixed) SubProduct(ctx context.Context, a, b *Fixed) error {
	return x.addProduct(ctx, -1, a, b)
}

func (x *Fixed) addProduct(ctx context.Context, sign float64, a, b *Fixed) error {
	if a.cols != b.rows || x.rows != a.rows || x.cols != b.cols {
		panic("ball: the shapes of a product do not fit")
	}
	sparse := make([][]limbEntry, len(b.limbs))
	for k, digits := range b.limbs {
		sparse[k] = fewEntries(digits, b.rows, b.cols)
	}
	for sum := range len(a.limbs) + len(b.limbs) - 1 {
		place, terms := a.low+b.low+sum, 0
		makeRoom := func(more int) []float64 {
			if terms += more; terms > limbTerms {
				x.carry(place)
				x.carry(place + 1)
				terms = more
			}
			return x.limb(place)
		}
		for k := max(0, sum-len(a.limbs)+1); k <= min(sum, len(b.limbs)-1); k++ {
			left, right := a.limbs[sum-k], b.limbs[k]
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case left == nil || right == nil:
			case sparse[k] != nil:
				addSparseProduct(makeRoom(sparseTerms), x.cols, sign, left, a.cols, sparse[k])
			default:
				for from := 0; from < a.cols; from += limbTerms {
					n := min(limbTerms, a.cols-from)
					blas64.Gemm(blas.NoTrans, blas.NoTrans, sign, general(a.rows, n, a.cols, left[from:]),
						general(n, b.cols, b.cols, right[from*b.cols:]), 1, general(x.rows, x.cols, x.cols, makeRoom(n)))
				}
			}
		}
		x.carry(place)
	}
	x.carryFrom(a.low + b.low + len(a.limbs) + len(b.limbs) - 1)
	return nil
}

func general(rows, cols, stride int, data []float64) blas64.General {
	return blas64.General{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

// sparseTerms is the most entries in a column of a limb that is multiplied entry by entry.
const sparseTerms = 2

type limbEntry struct {
	row, col int
	digit    float64
}

// fewEntries lists the digits that are not 0, or is nil if a column has more than sparseTerms.
func fewEntries(digits []float64, rows, cols int) (entries []limbEntry) {
	inColumn := make([]int, cols)
	for at, d := range digits {
		if d != 0 {
			if inColumn[at%cols]++; inColumn[at%cols] > min(sparseTerms, rows/8) {
				return nil
			}
			entries = append(entries, limbEntry{at / cols, at % cols, d})
		}
	}
	return entries
}

func addSparseProduct(dst []float64, cols int, sign float64, left []float64, inner int, right []limbEntry) {
	for i := range len(dst) / cols {
		sums, row := dst[i*cols:][:cols], left[i*inner:][:inner]
		for _, e := range right {
			sums[e.col] += sign * e.digit * row[e.row]
		}
	}
}

// Exponent returns an e with every entry below 2^e in size and one above 2^(e−3). It is false for a matrix of zeros.
func (x *Fixed) Exponent() (e int, nonzero bool) {
	for k, digits := range slices.Backward(x.limbs) {
		if digits != nil {
			return limbBits*(x.low+k) + bits.Len(uint(max(floats.Max(digits), -floats.Min(digits)))), true
		}
	}
	return 0, false
}

// leading returns the place of the first digit of an entry that is not 0, and that digit, which has the entry's sign.
func (x *Fixed) leading(at int) (place int, digit float64) {
	for k := len(x.limbs) - 1; k >= 0; k-- {
		if digits := x.limbs[k]; digits != nil && digits[at] != 0 {
			return x.low + k, digits[at]
		}
	}
	return 0, 0
}

// Enclose returns x·2^e as a Plain matrix.
func (x *Fixed) Enclose(e int) Matrix {
	a := NewMatrix(x.rows, x.cols)
	for at := range a.Data {
		top, first := x.leading(at)
		if first == 0 {
			continue
		}
		digit := func(place int) float64 {
			if digits := x.digits(place); digits != nil {
				return digits[at]
			}
			return 0
		}
		// The digits after the first four add up to less than one unit of the fourth.
		high, low := (first*limbBase+digit(top-1))*limbBase*limbBase, digit(top-2)*limbBase+digit(top-3)
		tail := float64(bit(top-3 > x.low))
		// Past 2^±2000 the result leaves float64 in the same way.
		a.Data[at] = Real{lo: addDown(high, low-tail), hi: addUp(high, low+tail)}.scale(max(-2000, min(2000, e+limbBits*(top-3))))
	}
	return a
}

// At encloses the entry in row i and column j at precision p.
func (x *Fixed) At(i, j int, p Prec) Real {
	return scaledInteger(x.integer(new(big.Int), i*x.cols+j, x.low), new(big.Int), limbBits*x.low, p)
}

// integer stores in z an entry in units of limbBase^low, where low is at most that of x.
func (x *Fixed) integer(z *big.Int, at, low int) *big.Int {
	top, first := x.leading(at)
	if first == 0 {
		return z.SetInt64(0)
	}
	count := (top-low+1)*limbBits/bits.UintSize + 2
	words := slices.Grow(z.Bits()[:0], count)[:count]
	clear(words)
	sign, carry := int64(math.Copysign(1, first)), int64(0)
	for place := x.low; place <= top; place++ {
		if digits := x.limbs[place-x.low]; digits != nil {
			carry += sign * int64(digits[at])
		}
		digit, offset := big.Word(carry&(limbBase-1)), uint(place-low)*limbBits
		words[offset/bits.UintSize] |= digit << (offset % bits.UintSize)
		words[offset/bits.UintSize+1] |= digit >> (bits.UintSize - offset%bits.UintSize)
		carry >>= limbBits
	}
	if z.SetBits(words); sign < 0 {
		z.Neg(z)
	}
	return z
}

// setInteger makes an entry that was 0 equal to n units of limbBase^low.
func (x *Fixed) setInteger(at int, n *big.Int, low int) {
	words, sign, end, carry := n.Bits(), int64(n.Sign()), uint(n.BitLen()), int64(0)
	word := func(i uint) big.Word {
		if i < uint(len(words)) {
			return words[i]
		}
		return 0
	}
	for place, offset := low, uint(0); offset < end || carry != 0; place, offset = place+1, offset+limbBits {
		i, shift := offset/bits.UintSize, offset%bits.UintSize
		digit := carry + int64((word(i)>>shift|word(i+1)<<(bits.UintSize-shift))&(limbBase-1))
		carry = bit(digit > limbBase/2)
		if digit -= carry * limbBase; digit != 0 {
			x.limb(place)[at] = float64(sign * digit)
		}
	}
}
