package theorems

import (
	"math"

	"lacheck/ball"
	"lacheck/eigen"
)

// A Problem is the spectrum of a base method at one stationary point.
type Problem struct {
	Goal   Goal
	Radius ball.Real // ρ0

	local    bool
	unseen   float64 // a bound on the modulus of the eigenvalues that are not given
	prec     ball.Prec
	size     int
	log      ball.Real // ln ρ0
	norm     ball.Real // ρ0²
	modes    []*mode   // the last may have no members, and stand for the worst unseen eigenvalue
	groups   []group   // of the modes
	critical []*mode   // those that may be critical
	blind    bool      // an unseen eigenvalue may be critical, so nothing can be shown to hold
}

// Rules say what is asked of a spectrum. The zero value is for an affine map, and the goal that ρ0 sets.
type Rules struct {
	Converge bool // the goal is [Converge], unless it is [Stabilize] anyway
	Local    bool // J is only the Jacobian of the map, so nothing follows from a radius of exactly 1
}

// New is [Rules.Pose] for a whole spectrum, under the default rules.
func New(shifted eigen.Spectrum, prec ball.Prec) *Problem { return Rules{}.Pose(shifted, 0, prec) }

// Pose poses the problem for a spectrum of J − I, which must not be empty. Arithmetic is done at the given
// precision. Unless unseen is 0, J has further eigenvalues of at most that modulus, which may be +Inf.
// The ranges allow for the worst of them, a real one at +unseen.
func (r Rules) Pose(shifted eigen.Spectrum, unseen float64, prec ball.Prec) *Problem {
	p := &Problem{local: r.Local, unseen: unseen, prec: prec, size: len(shifted), modes: groupModes(shifted, prec)}
	p.log, p.norm = p.modes[0].log, p.modes[0].norm
	for _, m := range p.modes[1:] {
		p.log, p.norm = ball.Max(p.log, m.log), ball.Max(p.norm, m.norm)
	}
	harmless := 1.0 // an unseen eigenvalue below it is not critical
	if p.setRadius(r, p.log, p.norm); p.Goal == Accelerate && math.IsInf(unseen, 1) {
		p.setGoal(UnknownGoal)
	} else if p.Goal == Accelerate {
		harmless = p.Radius.Lo()
	}
	if p.blind = unseen > 0 && unseen >= harmless; unseen > 0 && !p.blind {
		p.modes = append(p.modes, p.worstUnseen())
	}
	p.groups = newGroups(p.modes)
	return p
}

func (p *Problem) worstUnseen() *mode {
	m := newMode(eigen.NewValue(ball.Complex{Re: ball.Float(p.unseen).Sub(ball.Int(1))}), p.prec)
	m.critical = Fails
	return m
}

// TieIsOpen reports that a radius equal to the target neither meets the goal nor misses it.
func (p *Problem) TieIsOpen() bool { return p.local && p.Goal != Accelerate }

// Meets returns the verdict on the goal, given a measure of the radius and the same of [Problem.Target].
func (p *Problem) Meets(radius, target ball.Real) Verdict {
	if v := Below(radius, target); v != Fails || !p.TieIsOpen() || target.Less(radius) {
		return v
	}
	return Undecided
}

// Stable reports whether the base method converges: everywhere for an affine map, else from nearby.
func (p *Problem) Stable() Verdict {
	if v := p.Meets(p.log, ball.Int(0)); p.unseen < 1 || v == Fails {
		return v
	}
	return Undecided
}

// someCritical reports that the goal implies that an eigenvalue is critical.
func (p *Problem) someCritical() bool { return p.Goal == Stabilize || p.Goal == Accelerate }

func (p *Problem) setRadius(r Rules, log, norm ball.Real) {
	p.log, p.norm, p.Radius = log, norm, modulus(norm, log)
	switch {
	case log.NonNegative():
		p.setGoal(Stabilize)
	case r.Converge:
		p.setGoal(Converge)
	case log.Negative():
		p.setGoal(Accelerate)
	default:
		p.setGoal(UnknownGoal)
	}
}

func (p *Problem) setGoal(g Goal) {
	p.Goal, p.critical = g, nil
	for _, m := range p.modes {
		m.critical = Undecided
		switch {
		case g != Accelerate && m.log.NonNegative():
			m.critical = Holds
		case g != Accelerate && m.log.Negative(), g == Accelerate && (m.log.Less(p.log) || m.norm.Less(p.norm)):
			m.critical = Fails
			continue
		case g == Accelerate && p.norm.LessEq(m.norm):
			m.critical = Holds
		}
		p.critical = append(p.critical, m)
	}
	if p.someCritical() && len(p.critical) == 1 {
		p.critical[0].critical = Holds
	}
}

// LogRadius returns ln ρ0, which keeps its digits where ρ0 is close to 1.
func (p *Problem) LogRadius() ball.Real { return p.log }

// seen weakens a verdict reached on the known eigenvalues to what it says of all.
func (p *Problem) seen(v Verdict) Verdict {
	if p.blind {
		return v.And(Undecided)
	}
	return v
}

// An Eigenvalue describes one entry of the spectrum as an eigenvalue λ of J.
type Eigenvalue struct {
	Modulus  ball.Real
	Angle    ball.Real // |arg λ|
	Critical Verdict   // |λ| ≥ 1 when stabilizing, |λ| = ρ0 when accelerating
}

// Eigenvalues describes each entry of the spectrum, in its order.
func (p *Problem) Eigenvalues() []Eigenvalue {
	all := make([]Eigenvalue, p.size)
	for _, m := range p.modes {
		e := Eigenvalue{Modulus: modulus(m.norm, m.log), Angle: m.angle, Critical: m.critical}
		if p.Goal == Accelerate && e.Critical == Holds && !m.isSingle() && !m.norm.IsExact() {
			e.Critical = Undecided
		}
		for _, i := range m.members {
			all[i] = e
		}
	}
	return all
}

// Obstacle returns the place in the spectrum of a real critical λ > 0, which
// rules out every k and α.
func (p *Problem) Obstacle() (index int, found bool) {
	m := p.certainlyCritical(func(m *mode) bool {
		return m.angle.IsZero() && m.norm.Positive() && (!p.TieIsOpen() || m.log.Positive())
	})
	if m == nil {
		return 0, false
	}
	return m.members[0], true
}

// certainlyCritical returns a mode with the property if some critical
// eigenvalue certainly has it: that mode is critical, or all that may be have it.
func (p *Problem) certainlyCritical(has func(*mode) bool) *mode {
	all := p.someCritical()
	for _, m := range p.critical {
		switch {
		case !has(m):
			all = false
		case m.critical == Holds:
			return m
		}
	}
	if all && !p.critical[0].mayBeEmpty { // or else it would be named as an eigenvalue
		return p.critical[0]
	}
	return nil
}

// TwoTurns returns the period in which the slowest rotating critical eigenvalue
// turns twice, or 0 if none certainly rotates.
func (p *Problem) TwoTurns() float64 {
	var turns float64
	for _, m := range p.critical {
		if m.angle.Positive() {
			turns = max(turns, 4*math.Pi/m.angle.Float64())
		}
	}
	return turns
}
