package dynamics

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// ErrNotFrozen is the linear view's answer for Adam without a second moment.
var ErrNotFrozen = errors.New("the analysis of Adam needs its second moment, which tends to 0 at a stationary point: " +
	"give the option second_moment, as in adam(second_moment = 0.01), or a file with one for each variable, or use the checkpoint of a run")

// Adaptive reports whether the method keeps a second moment, as Adam does.
func (m *Method) Adaptive() bool { return m.adaptive }

// NeedsFreeze reports whether the linear view would fail with [ErrNotFrozen].
func (m *Method) NeedsFreeze() bool {
	return m.Adaptive() && m.frozen == nil && m.given[secondMoment] == nil
}

// Freeze returns Adam with its linear view taken at a bias-corrected second moment for each variable,
// such as [Run.SecondMoment] gives. It replaces the option second_moment. Runs are not affected.
func (m *Method) Freeze(moment []float64) (*Method, error) {
	if !m.Adaptive() {
		return nil, fmt.Errorf("%s has no second moment to freeze", m.name)
	}
	if err := m.checkMoment(moment); err != nil {
		return nil, err
	}
	changed := *m
	changed.frozen, changed.given = slices.Clone(moment), maps.Clone(m.given)
	delete(changed.given, secondMoment)
	return &changed, nil
}

func (m *Method) checkMoment(moment []float64) error {
	if len(moment) != m.dim() {
		return fmt.Errorf("the second moment has %d values for %d variables", len(moment), m.dim())
	}
	for i, s := range moment {
		if !(s >= 0) || math.IsInf(s, 1) {
			return fmt.Errorf("the second moment must be finite and at least 0, but entry %d is %g", i, s)
		}
	}
	return nil
}

// gain encloses 1/(√s + ε) for one variable of a player, with s the frozen second moment.
func (m *Method) gain(player, variable int, p ball.Prec) ball.Real {
	if !m.Adaptive() {
		return ball.Int(1)
	}
	numbers := m.balls(p)
	moment := numbers[m.index(secondMoment)][player]
	if m.frozen != nil {
		moment = ball.Float(m.frozen[variable]).At(p)
	}
	return ball.Int(1).Div(moment.Sqrt().Add(numbers[m.index(eps)][player]))
}

func (m *Method) gains(p ball.Prec) []ball.Real {
	gains := make([]ball.Real, m.dim())
	for variable, player := range m.owners() {
		gains[variable] = m.gain(player, variable, p)
	}
	return gains
}

func (m *Method) floatGains() []float64 { return slice.Map(m.gains(ball.Plain), ball.Real.Float64) }

// LargestGain returns the largest factor by which a frozen second moment scales
// a step, 1/(√s + ε). It is 1 for a method other than Adam.
func (m *Method) LargestGain() float64 {
	if !m.Adaptive() {
		return 1
	}
	return slices.Max(m.floatGains())
}

// SameGain reports whether Freeze, if it was called, gave variables lo to hi − 1 the same value.
func (m *Method) SameGain(lo, hi int) bool {
	return m.frozen == nil || slices.Min(m.frozen[lo:hi]) == slices.Max(m.frozen[lo:hi])
}
