package ball

import "math"

// Directed rounding of float64 operations. Each rounds to nearest, finds on
// which side the true result lies, and moves one place if that is the wrong one.

const (
	unitRoundoff = 0x1p-53
	tiniest      = math.SmallestNonzeroFloat64
)

// bit is 1 for true. It compiles without a branch, which would be
// mispredicted on every other rounding.
func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// step moves x up by n places. A zero moves only to the side of its sign.
func step(x float64, n int64) float64 {
	b := int64(math.Float64bits(x))
	return math.Float64frombits(uint64(b + n*(b>>63|1)))
}

func nextUp(x float64) float64   { return math.Nextafter(x, math.Inf(1)) }
func nextDown(x float64) float64 { return math.Nextafter(x, math.Inf(-1)) }

// addDown relies on s − a or s − b being exact. The other cannot contradict
// it, because rounding is monotone.
func addDown(a, b float64) float64 {
	s := a + b
	return step(s, -(bit(s-a > b) | bit(s-b > a)))
}

func addUp(a, b float64) float64 {
	s := a + b
	return step(s, bit(s-a < b)|bit(s-b < a))
}

// safeProduct is a size above which the error of a product cannot underflow.
const safeProduct = 0x1p-960

// excess has the sign of a·b − c, where one of the three is the rounded
// product, quotient or root of the others. It is NaN if an operand of that
// operation was infinite.
func excess(a, b, c float64) float64 {
	if math.Abs(c) < safeProduct {
		return tinyExcess(a, b, c)
	}
	return math.FMA(a, b, -c)
}

func tinyExcess(a, b, c float64) float64 {
	if math.Abs(a) > math.Abs(b) {
		a, b = b, a
	}
	if c == 0 && a != 0 {
		return math.Copysign(1, a) * b
	}
	return math.FMA(a*0x1p200, b, -c*0x1p200)
}

// mulDown takes 0·∞ as 0: an infinite end stands for large finite members.
func mulDown(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	p := float64(a * b)
	return step(p, -bit(excess(a, b, p) < 0))
}

func mulUp(a, b float64) float64 { return -mulDown(-a, b) }

// mulOutward returns [a·b, c·d], in one call unless a product is near 0.
func mulOutward(a, b, c, d float64) Real {
	p, q := float64(a*b), float64(c*d)
	if math.Abs(p) >= safeProduct && math.Abs(q) >= safeProduct {
		return Real{lo: step(p, -bit(math.FMA(a, b, -p) < 0)), hi: step(q, bit(math.FMA(c, d, -q) > 0))}
	}
	return Real{lo: mulDown(a, b), hi: mulUp(c, d)}
}

// divDown needs b > 0.
func divDown(a, b float64) float64 {
	q := a / b
	return step(q, -bit(excess(q, b, a) > 0))
}

func divUp(a, b float64) float64 { return -divDown(-a, b) }

func sqrtDown(a float64) float64 {
	s := math.Sqrt(a)
	return step(s, -bit(excess(s, s, a) > 0))
}

func sqrtUp(a float64) float64 {
	s := math.Sqrt(a)
	return step(s, bit(excess(s, s, a) < 0))
}
