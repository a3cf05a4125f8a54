package ball

import (
	"math"
	"math/big"
	"sync"

	"github.com/ALTree/bigfloat"
)

// Log returns the natural logarithm of x, or Undefined unless x is positive.
func (x Real) Log() Real {
	if !x.Positive() {
		return Undefined()
	}
	return x.increasing(logPoint, wholeLine())
}

// Log1p returns log(1 + x), accurately near 0, or Undefined unless x > −1.
func (x Real) Log1p() Real {
	if !one.Neg().Less(x) {
		return Undefined()
	}
	return x.increasing(log1pPoint, wholeLine())
}

// logPoint reduces a narrow x to 2^k·m with m between √½ and √2.
func logPoint(x Real) Real {
	if !x.Positive() {
		return Undefined()
	}
	k := x.exponent()
	m := x.scale(-k)
	if m.lo < math.Sqrt2/2 {
		k, m = k-1, m.Mul(two)
	}
	return ln2.at(x.Prec()).Mul(Int(k)).Add(log1pReduced(m.Sub(one)))
}

func log1pPoint(x Real) Real {
	switch {
	case -0.29 < x.lo && x.hi < 0.41:
		return log1pReduced(x)
	case x.lo > 0x1p64: // 1 + x may overflow
		return logPoint(x).Add(log1pReduced(one.Div(x)))
	}
	return logPoint(x.Add(one))
}

// log1pReduced returns log(1 + u) for 1 + u between √½ and √2. Near 0 the
// series is short at any precision, and bigfloat loses bits.
func log1pReduced(u Real) Real {
	if u.ext == nil || u.magnitude() < 0x1p-8 {
		return log1pSeries(u)
	}
	m := u.Add(one)
	return logFromEstimate(m, estimateLog(m))
}

// logFromEstimate returns log m = y + log(m·e^−y). That holds for any y, and the nearer y is the shorter the series.
func logFromEstimate(m, y Real) Real {
	return y.Add(log1pSeries(m.Mul(expPoint(y.Neg())).Sub(one)))
}

// bigfloatLock guards the library's cache of π.
var bigfloatLock sync.Mutex

func estimateLog(m Real) Real {
	p := m.Prec()
	point := newEnd(p, big.ToNearestEven).Set(m.ends(p).lo)
	bigfloatLock.Lock()
	defer bigfloatLock.Unlock()
	return Big(bigfloat.Log(point), p)
}

// log1pSeries uses log(1 + u) = 2 atanh s with s = u/(2 + u), and 2s = u − su.
func log1pSeries(u Real) Real {
	s := u.Div(u.Add(two))
	return u.Sub(s.Mul(u.Sub(shortArcSeries.tail(s.Sqr()).Mul(two))))
}
