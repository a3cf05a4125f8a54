package ball

import "math"

// The Loose functions are for long vectors. They are several times as fast as their namesakes, and wider by looseError.
// Each evaluates a formula in float64 at the ends, whose relative error is bounded beforehand, in units u of rounding.
// Only a Plain argument of moderate size takes that way.
const (
	looseError = 32 * unitRoundoff // above every bound below, with the rounding of the widening itself
	looseReach = 300               // within it no exponential overflows or underflows
	looseLeast = 0x1p-300          // above it no result is subnormal, and what underflows is far below u
)

// loose reports whether x is Plain, and each end is 0 or between looseLeast and reach in size.
func (x Real) loose(reach float64) bool {
	lo, hi := math.Abs(x.lo), math.Abs(x.hi)
	return x.ext == nil && lo <= reach && hi <= reach && (lo >= looseLeast || lo == 0) && (hi >= looseLeast || hi == 0)
}

// rising encloses an increasing function with values in [least, most], given its formula. That must be exact at exactAt.
func (x Real) rising(f func(float64) float64, exactAt, least, most float64) Real {
	lo := f(x.lo)
	hi := lo
	if x.hi != x.lo {
		hi = f(x.hi)
	}
	if x.lo != exactAt {
		lo -= looseError * math.Abs(lo)
	}
	if x.hi != exactAt {
		hi += looseError * math.Abs(hi)
	}
	if lo < least {
		lo = least
	}
	if hi > most {
		hi = most
	}
	return Real{lo: lo, hi: hi}
}

// LooseExp is Exp.
func (x Real) LooseExp() Real {
	if !x.loose(looseReach) {
		return x.Exp()
	}
	return x.rising(expFloat, 0, 0, math.MaxFloat64)
}

// LooseSigmoid is Sigmoid. Its error is below (5 + 2)u.
func (x Real) LooseSigmoid() Real {
	if !x.loose(looseReach) {
		return x.Sigmoid()
	}
	return x.rising(func(x float64) float64 { return 1 / (1 + expFloat(-x)) }, 0, 0, 1)
}

// LooseSoftplus is Softplus. Its error is below (5 + 13 + 1)u.
func (x Real) LooseSoftplus() Real {
	if !x.loose(looseReach) {
		return x.Softplus()
	}
	return x.rising(func(x float64) float64 { return max(x, 0) + log1pFloat(expFloat(-math.Abs(x))) }, math.NaN(), 0, math.MaxFloat64)
}

// LooseTanh is Tanh, as e/(e + 2) with e = expm1(2|x|). Its error is below (16 + 2)u.
func (x Real) LooseTanh() Real {
	if !x.loose(looseReach) {
		return x.Tanh()
	}
	return x.rising(func(x float64) float64 {
		e := expm1Float(2 * math.Abs(x))
		return math.Copysign(e/(e+2), x)
	}, 0, -1, 1)
}

// LooseSinh is Sinh, as (e + e/(e + 1))/2 with e = expm1|x|. Its error is below (16 + 3)u.
func (x Real) LooseSinh() Real {
	if !x.loose(looseReach) {
		return x.Sinh()
	}
	return x.rising(func(x float64) float64 {
		e := expm1Float(math.Abs(x))
		return math.Copysign((e+e/(e+1))/2, x)
	}, 0, -math.MaxFloat64, math.MaxFloat64)
}

// LooseCosh is Cosh. Its error is below (5 + 2)u.
func (x Real) LooseCosh() Real {
	if !x.loose(looseReach) {
		return x.Cosh()
	}
	return x.Abs().rising(func(x float64) float64 {
		e := expFloat(x)
		return (e + 1/e) / 2
	}, 0, 1, math.MaxFloat64)
}

// LooseSech2 is Sech2, as 4e/(1 + e)² with e = exp(−2|x|). Its error is below (5 + 4)u.
func (x Real) LooseSech2() Real {
	if !x.loose(looseReach) {
		return x.Sech2()
	}
	return x.Abs().Neg().rising(func(x float64) float64 {
		e := expFloat(2 * x)
		return 4 * e / ((1 + e) * (1 + e))
	}, 0, 0, 1)
}

// LooseLog is Log.
func (x Real) LooseLog() Real {
	if !x.loose(1/looseLeast) || x.lo <= 0 {
		return x.Log()
	}
	return x.rising(logFloat, 1, -math.MaxFloat64, math.MaxFloat64)
}

// LooseLog1p is Log1p.
func (x Real) LooseLog1p() Real {
	if !x.loose(1/looseLeast) || x.lo <= -1 {
		return x.Log1p()
	}
	return x.rising(log1pFloat, 0, -math.MaxFloat64, math.MaxFloat64)
}

// expFloatParts returns 2^k and m with e^x = 2^k·(1 + m), for |x| ≤ 600. m = r + r²G(r), with r = x − k log 2 and |r| < 0.35.
//
// Term j of G meets at most j + 9 roundings, which with the terms left out cost less than 5.3u. So m has a
// relative error below 4u for its r. That is exact if k = 0, and else off by less than 0.71u, so 1 + m has one below 4u too.
func expFloatParts(x float64) (scale, m float64) {
	const (
		round  = 3 << 51         // adding it rounds to an integer, which lands in the low bits
		ln2Top = 0x1.62e42feep-1 // its products with k are exact
	)
	shifted := float64(x*math.Log2E) + round
	k := shifted - round
	r := x - k*ln2Top - k*(math.Ln2-ln2Top)
	r2 := r * r
	r4 := r2 * r2
	low := 1.0/2 + r*(1.0/6) + r2*(1.0/24+r*(1.0/120))
	middle := 1.0/720 + r*(1.0/5040) + r2*(1.0/40320+r*(1.0/362880))
	high := 1.0/3628800 + r*(1.0/39916800) + r2*(1.0/479001600+r*(1.0/6227020800)) + r4*(1.0/87178291200)
	return math.Float64frombits((math.Float64bits(shifted) + 1023) << 52), r + r2*(low+r4*(middle+r4*high))
}

// expFloat has an error below 5u.
func expFloat(x float64) float64 {
	scale, m := expFloatParts(x)
	return scale * (1 + m)
}

// expm1Float has an error below 16u for x ≥ 0: unless k = 0, the result is at least 0.29·e^x.
func expm1Float(x float64) float64 {
	scale, m := expFloatParts(x)
	return scale*m + (scale - 1)
}

// twiceAtanh returns log((1 + s)/(1 − s)) for |s| < 0.172. If s has an error of 2u, the result has one below 5u:
// the terms after the first are under a hundredth of it, and those left out under u/100.
func twiceAtanh(s float64) float64 {
	t := s * s
	t2 := t * t
	odd := 2.0/3 + t2*(2.0/7+t2*(2.0/11+t2*(2.0/15+t2*(2.0/19))))
	even := 2.0/5 + t2*(2.0/9+t2*(2.0/13+t2*(2.0/17+t2*(2.0/21))))
	return 2*s + s*t*(odd+t*even)
}

// logFloat takes a normal x = 2^k·m > 0 with m within √2 of 1. Its error is below (2·2 + 5 + 1)u,
// since the result is no smaller than log m, or than half of k log 2.
func logFloat(x float64) float64 {
	bits := math.Float64bits(x)
	k := int64(bits-math.Float64bits(math.Sqrt2/2)) >> 52
	m := math.Float64frombits(bits - uint64(k)<<52)
	return float64(k)*math.Ln2 + twiceAtanh((m-1)/(m+1))
}

// log1pFloat has an error below 13u: where it rounds 1 + x, the result is above 1/3 in size.
func log1pFloat(x float64) float64 {
	if -0.29 < x && x < 0.41 {
		return twiceAtanh(x / (2 + x))
	}
	return logFloat(1 + x)
}
