package theorems

import (
	"math"
	"math/bits"

	"lacheck/ball"
	"lacheck/eigen"
)

// A mode stands for the eigenvalues that share one enclosure, up to conjugation.
type mode struct {
	value    eigen.Value // of λ − 1, with Im ≥ 0
	members  []int       // places in the spectrum
	norm     ball.Real   // |λ|²
	log      ball.Real   // ln |λ|
	angle    ball.Real   // |arg λ|
	critical Verdict     // whether at least one member is critical

	mayBeEmpty bool // it is part of an outline, and no eigenvalue is known to lie in it
}

// groupModes folds a spectrum into the upper half-plane and merges equal enclosures.
func groupModes(s eigen.Spectrum, prec ball.Prec) []*mode {
	var modes []*mode
	latest := make(map[[2]float64]*mode, len(s)/2)
	for i, v := range s {
		v.Im = v.Im.Abs()
		key := [2]float64{v.Re.Lo(), v.Im.Hi()}
		if m := latest[key]; m != nil && m.value.Same(v) {
			m.members = append(m.members, i)
			continue
		}
		m := newMode(v, prec)
		m.members = []int{i}
		latest[key] = m
		modes = append(modes, m)
	}
	return modes
}

func newMode(v eigen.Value, prec ball.Prec) *mode {
	re, im := v.Re.At(prec), v.Im.At(prec)
	one := ball.Int(1)
	excess := re.Add(re).Add(v.Norm.At(prec)) // |λ|² − 1, which keeps its digits for tiny steps
	if v.OnUnitCircle {
		excess = ball.Int(0).At(prec)
	} else if v.StepNorm != nil {
		excess = ball.Rat(v.StepNorm, prec).Sub(one)
	}
	m := &mode{value: v, norm: ball.Narrow(excess.Add(one), re.Add(one).Sqr().Add(im.Sqr()))}
	m.angle = ball.Atan2(im, re.Add(one))
	if excess.Lo() > -0.5 {
		m.log = half(excess.Log1p())
	} else {
		m.log = half(logOfNonNegative(m.norm))
	}
	return m
}

func half(x ball.Real) ball.Real { return x.Mul(ball.Float(0.5)) }

// logOfNonNegative extends ln to ln 0 = −∞.
func logOfNonNegative(x ball.Real) ball.Real {
	if x.Positive() {
		return x.Log()
	}
	nearZero := ball.Interval(math.Inf(-1), -math.MaxFloat64)
	if x.NonPositive() {
		return nearZero
	}
	return ball.Hull(nearZero, x.Upper().Log())
}

// modulus returns |λ| from |λ|² or, where that would lose its distance from 1, from ln |λ|.
func modulus(norm, log ball.Real) ball.Real {
	root := norm.Sqrt()
	if log.Abs().Hi() < 1e-5 && !root.IsExact() {
		return Complement(log.Expm1().Neg())
	}
	return root
}

func (m *mode) isReal() bool { return m.value.Im.IsZero() }

// isSingle reports that all members certainly have one modulus and one angle.
func (m *mode) isSingle() bool {
	return m.isExact() || len(m.members) == 1 || len(m.members) == 2 && m.value.Im.Positive()
}

// isExact reports that Re λ and |λ|² are known exactly.
func (m *mode) isExact() bool { return m.value.Re.IsExact() && m.norm.IsExact() }

// versine returns 1 − cos x without cancellation.
func versine(x ball.Real) ball.Real { return half(x).Sin().Sqr().Mul(ball.Int(2)) }

// algebraicPower returns Re λᵏ and |λᵏ|² from Re λ and |λ|² by + − × alone, so
// that exact input settles ties. With t(j) = Re λʲ and n = |λ|²,
// t(2j) = 2t(j)² − nʲ and t(2j+1) = 2t(j)t(j+1) − t(1)nʲ.
func (m *mode) algebraicPower(k int) (re, norm ball.Real) {
	two := ball.Int(2)
	first := m.value.Re.At(m.norm.Prec()).Add(ball.Int(1))
	t, next, power := first, two.Mul(first.Sqr()).Sub(m.norm), m.norm
	for bit := bitBelowTop(k); bit > 0; bit >>= 1 {
		odd := two.Mul(t).Mul(next).Sub(first.Mul(power))
		if k&bit == 0 {
			t, next = two.Mul(t.Sqr()).Sub(power), odd
			power = power.Sqr()
		} else {
			t, next = odd, two.Mul(next.Sqr()).Sub(power.Mul(m.norm))
			power = power.Sqr().Mul(m.norm)
		}
	}
	return t, power
}

func bitBelowTop(k int) int { return 1 << bits.Len(uint(k)) >> 2 }
