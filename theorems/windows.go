package theorems

import (
	"math"
	"slices"
	"sort"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// MaxK is the largest period that the functions here accept.
const MaxK = 1_000_000_000

// Admissible reports whether some α in (0, 1) meets the goal at period k.
func (p *Problem) Admissible(k int) Verdict {
	all := Holds
	for _, g := range p.groups {
		if g.hull != nil && p.clears(g.hull, k) == Holds {
			continue
		}
		for _, i := range g.places {
			if m := p.modes[i]; m.critical != Fails {
				all = all.And(p.clears(m, k))
			}
		}
	}
	if all == Fails && p.Goal == Accelerate && !p.refuted(k) {
		all = Undecided
	}
	return p.seen(all)
}

func (p *Problem) refuted(k int) bool {
	return p.certainlyCritical(func(m *mode) bool { return p.clears(m, k) == Fails }) != nil
}

// decay returns the c of a critical mode in the test cos kθ < exp(−ck).
func (p *Problem) decay(m *mode) ball.Real {
	if p.Goal == Accelerate {
		return m.log.Neg()
	}
	return m.log
}

// clears tests cos kθ < exp(−ck): Re λᵏ < 1 to stabilize, Re λᵏ < |λᵏ|² to accelerate.
func (p *Problem) clears(m *mode, k int) Verdict {
	period := ball.Int(k)
	v := Below(p.decay(m).Mul(period).Neg().Expm1().Neg(), versine(m.angle.Mul(period)))
	if v == Undecided {
		v = Below(ball.Int(0), p.algebraicMargin(m, k))
	}
	if v == Fails && p.TieIsOpen() && !m.log.Positive() { // λᵏ may be 1; otherwise every α gives a radius above 1
		return Undecided
	}
	return v
}

// algebraicMargin is positive when the mode clears k, and exactly 0 at a known tie.
func (p *Problem) algebraicMargin(m *mode, k int) ball.Real {
	switch {
	case k == 1 && p.Goal != Accelerate:
		return m.value.Re.Neg()
	case k == 1 && m.value.OnProximalCircle:
		return ball.Int(0)
	case !m.isExact():
		return ball.Undefined()
	}
	re, norm := m.algebraicPower(k)
	if p.Goal == Accelerate {
		return norm.Sub(re)
	}
	return ball.Int(1).Sub(re)
}

// Periods sorts k = 1, …, kMax into those that are admissible and those in
// doubt, each ascending. The others certainly are not admissible.
func (p *Problem) Periods(kMax int) (admissible, doubtful []int) {
	open := slice.Count(1, kMax)
	inDoubt := make([]bool, kMax+1)
	for _, m := range p.critical {
		var failed []int
		open, failed = p.filter(m, open, inDoubt)
		if p.Goal == Accelerate && m.critical != Holds {
			doubtful = append(doubtful, slices.DeleteFunc(failed, p.refuted)...)
		}
	}
	for _, k := range open {
		if inDoubt[k] || p.blind {
			doubtful = append(doubtful, k)
		} else {
			admissible = append(admissible, k)
		}
	}
	slices.Sort(doubtful)
	return admissible, doubtful
}

// slowAngle is an angle θ for which kθ < 3π/2 up to MaxK.
const slowAngle = 4.0 / MaxK

// filter removes from open the periods that one mode certainly does not clear.
func (p *Problem) filter(m *mode, open []int, inDoubt []bool) (kept, failed []int) {
	if len(open) == 0 {
		return nil, nil
	}
	if m.angle.Hi() < slowAngle {
		return p.filterBeforeTurning(m, open, inDoubt)
	}
	d := newFloatTest(m.angle, p.decay(m), open[len(open)-1])
	for i := 0; i < len(open); i++ {
		k := open[i]
		verdict, alsoClear := d.read(k)
		if verdict == Undecided {
			verdict = p.clears(m, k)
		}
		switch verdict {
		case Holds:
			skip, _ := slices.BinarySearch(open[i+1:min(len(open), i+1+alsoClear)], k+alsoClear+1)
			i += skip
		case Fails:
			failed, open[i] = append(failed, k), 0
		default:
			inDoubt[k] = true
		}
	}
	if len(failed) > 0 {
		open = slices.DeleteFunc(open, func(k int) bool { return k == 0 })
	}
	return open, failed
}

// filterBeforeTurning is filter for periods with kθ < 3π/2. These lie below β2, so
// the mode clears every period after one that it clears.
func (p *Problem) filterBeforeTurning(m *mode, open []int, inDoubt []bool) (kept, failed []int) {
	failing := sort.Search(len(open), func(i int) bool { return p.clears(m, open[i]) != Fails })
	kept, failed = open[failing:], open[:failing]
	doubtful := sort.Search(len(kept), func(i int) bool { return p.clears(m, kept[i]) == Holds })
	for _, k := range kept[:doubtful] {
		inDoubt[k] = true
	}
	return kept, failed
}

// A floatTest settles the plain cases of cos kθ < exp(−ck) with a few float64
// operations. With d the distance from kθ to the nearest whole turn, the test
// passes if d > π/2 or d² > 2ck, as cos d ≤ exp(−d²/2) up to π/2, and fails if
// d²/2 ≤ ck/(1 + ck), as cos d ≥ 1 − d²/2 and exp(−ck) ≤ 1/(1 + ck).
type floatTest struct {
	turns, drift float64 // θ/2π, and a bound on the error that each unit of k adds to kθ/2π
	cLow, cHigh  float64
	guard        float64 // d/2π above this passes at every k up to the last
}

// slack covers the rounding of the few operations in a floatTest's comparisons.
const slack = 1 + 0x1p-40

func newFloatTest(angle, c ball.Real, last int) floatTest {
	turns := angle.At(ball.Plain).Div(ball.Pi(ball.Plain).Mul(ball.Int(2)))
	d := floatTest{turns: turns.Float64(), cLow: c.Lo(), cHigh: max(c.Hi(), 0x1p-900)}
	if !angle.IsZero() {
		d.drift = (turns.Radius() + 0x1p-52*d.turns + 0x1p-400) * slack // the floor keeps d² from underflowing
	}
	d.guard = (d.reach(float64(last)) + float64(last)*d.drift) * slack
	return d
}

// reach bounds arccos(exp(−ck))/2π from above.
func (d floatTest) reach(k float64) float64 {
	return min(0.25, math.Sqrt(2*k*d.cHigh)/(2*math.Pi)) * slack
}

// read returns the verdict at k and, if it holds, how many of the next periods pass too.
func (d floatTest) read(period int) (verdict Verdict, alsoClear int) {
	k := float64(period)
	phase := float64(k * d.turns)
	fraction := phase - math.Floor(phase)
	distance := min(fraction, 1-fraction)
	if distance > d.guard {
		room := (1 - fraction - d.guard - 0x1p-50) / (d.turns * slack)
		return Holds, int(max(0, min(room, MaxK)))
	}
	if distance > (d.reach(k)+k*d.drift)*slack {
		return Holds, 0
	}
	farthest, ck := 2*math.Pi*(distance+k*d.drift), min(k*d.cLow, 1e300)
	if ck >= 0 && farthest*farthest/2*slack <= ck/(1+ck) {
		return Fails, 0
	}
	return Undecided, 0
}
