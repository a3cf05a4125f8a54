package theorems

import (
	"math"
	"math/bits"

	"lacheck/ball"
)

// An Optimum is the best α found for a period. It comes from plain float64
// arithmetic; [Problem.Schedule] then gives its radius with error bounds.
type Optimum struct {
	K       int
	Alpha   ball.Real // an exact, short decimal
	LogRate float64   // ln of the radius per base step
}

// Fastest returns, of the given admissible periods, the one whose best α has
// the lowest rate per base step; of equals, the shortest.
func (p *Problem) Fastest(periods []int) (Optimum, bool) {
	s := newSearch(p)
	k, found := FastestPeriod(periods, s.below)
	if !found {
		return Optimum{}, false
	}
	_, t := s.minimize(k, math.Inf(1))
	alpha, logRate := ShortestAlpha(s.step(k, t), p.Goal == Accelerate, func(x ball.Real) float64 {
		return s.logRate(k, x.At(64).Div(s.step(k, 1)).Float64())
	})
	return Optimum{k, alpha, logRate}, alpha.Positive()
}

// FastestPeriod returns the period with the lowest log rate. below(k, level)
// returns the best log rate at k, or anything not below level if it is not.
// Periods are visited coarse to fine, so that few of them set a record.
func FastestPeriod(periods []int, below func(k int, level float64) float64) (best int, found bool) {
	const tie = 1e-12
	record := math.Inf(1)
	for stride := 1 << bits.Len(uint(len(periods))); stride > 0; stride >>= 1 {
		for i := stride - 1; i < len(periods); i += 2 * stride {
			k, level := periods[i], record
			if margin := tie * math.Abs(record); found && k < best {
				level += margin
			} else if found {
				level -= margin
			}
			if logRate := below(k, level); logRate < level {
				best, record, found = k, max(logRate, -1e300), true
			}
		}
	}
	return best, found
}

// A parabola is |u + t·d|² − 1 = a t² + 2 b t + c: one eigenvalue of the cycle,
// relative to the target, on a scale t that neither overflows nor underflows.
// To stabilize, u = 1, d = −w/ρ0ᵏ and α = t/ρ0ᵏ.
// To accelerate, u = λᵏ/ρ0ᵏ, d = w and 1 − α = t·ρ0ᵏ.
type parabola struct {
	a, b, c float64
	cross   float64 // Im(u·conj d), which gives the value near −1 without cancellation
}

// halfLog returns ln |u + t·d|.
func (q parabola) halfLog(t float64) float64 {
	if f := q.at(t); f > -0.5 || q.a == 0 {
		return math.Log1p(f) / 2
	}
	return math.Log(math.Hypot(q.a*t+q.b, q.cross)) - math.Log(q.a)/2
}

func (q parabola) at(t float64) float64 { return (q.a*t+2*q.b)*t + q.c }

// under returns the t at which |u + t·d|² is below level = 1 + excess.
func (q parabola) under(level, excess float64) (from, to float64) {
	discriminant := q.b*q.b - q.a*(q.c-excess)
	if level < 0.5 {
		discriminant = q.a*level - q.cross*q.cross
	}
	if q.a == 0 || math.IsInf(level, 1) {
		return math.Inf(-1), math.Inf(1)
	}
	if discriminant < 0 {
		return math.Inf(1), math.Inf(-1)
	}
	root := math.Sqrt(discriminant)
	return (-q.b - root) / q.a, (-q.b + root) / q.a
}

type polar struct{ log, angle float64 }

// A search minimizes the radius, which is convex in α, period by period.
type search struct {
	accelerate bool
	log        float64 // ln ρ0
	modes      []polar // those that last ruled out a period come first
	parabolas  []parabola
}

func newSearch(p *Problem) *search {
	s := &search{accelerate: p.Goal == Accelerate, log: math.Inf(-1),
		modes: make([]polar, 0, len(p.modes)), parabolas: make([]parabola, 0, len(p.modes))}
	for _, m := range p.modes {
		log := m.log.Hi()
		if m.log.Finite() {
			log = m.log.Float64()
		}
		s.modes = append(s.modes, polar{max(log, -1e6), m.angle.Float64()})
		s.log = max(s.log, log)
	}
	if !s.accelerate {
		s.log = max(s.log, 0)
	}
	return s
}

// step returns α, or 1 − α when accelerating, at the scaled position t.
func (s *search) step(k int, t float64) ball.Real {
	exponent := -math.Abs(s.log) * float64(k)
	if exponent > -500 {
		return ball.Float(t * math.Exp(exponent))
	}
	return ball.Float(exponent).At(64).Exp().Mul(ball.Float(t)).Mid()
}

func (s *search) parabola(m polar, k float64) parabola {
	sinHalf, cosHalf := math.Sincos(k * m.angle / 2)
	versine, sin := 2*sinHalf*sinHalf, 2*sinHalf*cosHalf
	relative, excess := math.Exp(k*(m.log-s.log)), math.Expm1(k*m.log)
	if s.accelerate {
		return parabola{excess*excess + 2*(1+excess)*versine, -relative * (excess + versine),
			math.Expm1(2 * k * (m.log - s.log)), relative * sin}
	}
	if shrink := math.Exp(-k * s.log); excess < 1 {
		excess *= shrink
	} else {
		excess = relative - shrink
	}
	re, im := relative*versine-excess, relative*sin
	return parabola{re*re + im*im, -re, 0, im}
}

// base returns the log rate of the target.
func (s *search) base() float64 { return min(s.log, 0) }

func (s *search) below(k int, level float64) float64 {
	logRate, _ := s.minimize(k, level)
	return logRate
}

// minimize returns the lowest log rate at k and its t, or +Inf if that rate is above level.
func (s *search) minimize(k int, level float64) (logRate, t float64) {
	period := float64(k)
	logLevel := 2 * period * (min(level, s.base()) - s.base())
	bound, excess := math.Exp(logLevel), math.Expm1(logLevel)
	from, to := 0.0, math.Exp(min(math.Abs(s.log)*period, 700))
	s.parabolas = s.parabolas[:0]
	for i, m := range s.modes {
		q := s.parabola(m, period)
		lo, hi := q.under(bound, excess)
		if from, to = max(from, lo), min(to, hi); from > to {
			copy(s.modes[1:i+1], s.modes[:i])
			s.modes[0] = m
			return math.Inf(1), 0
		}
		s.parabolas = append(s.parabolas, q)
	}
	for range 64 {
		t = (from + to) / 2
		if q := s.highest(t); q.a*t+q.b > 0 {
			to = t
		} else {
			from = t
		}
	}
	return s.logRate(k, t), t
}

func (s *search) highest(t float64) parabola {
	top, height := 0, math.Inf(-1)
	for i, q := range s.parabolas {
		if f := q.at(t); f > height {
			top, height = i, f
		}
	}
	return s.parabolas[top]
}

// logRate evaluates the parabolas that minimize left behind.
func (s *search) logRate(k int, t float64) float64 {
	return s.base() + s.highest(t).halfLog(t)/float64(k)
}
