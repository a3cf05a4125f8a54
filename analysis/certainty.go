package analysis

import (
	"slices"

	"lacheck/ball"
	"lacheck/theorems"
)

// all returns the whole ranges and, if there are any, the transverse ones.
func (p *Point) all() []*Ranges { return slices.Compact([]*Ranges{&p.Ranges, p.Focus()}) }

func (p *Point) theorems() []*Theorem {
	list := []*Theorem{&p.Corollary7, &p.Corollary8}
	for _, r := range p.all() {
		list = append(list, &r.Theorem4, &r.Theorem5)
	}
	return list
}

// decided reports that no verdict on the spectrum is in doubt.
func (p *Point) decided() bool {
	return !slices.ContainsFunc(p.theorems(), func(t *Theorem) bool { return t.Verdict == theorems.Undecided }) &&
		!slices.ContainsFunc(p.all(), func(r *Ranges) bool {
			return r.Goal == theorems.UnknownGoal || r.Setting != nil && r.Setting.Verdict == theorems.Undecided
		})
}

// settled reports that more precision would change nothing that is shown.
func (p *Point) settled(digits, byDefault int) bool {
	if !p.decided() || p.nashOpen || p.stationary == theorems.Undecided || p.Evidence == Numerical ||
		slices.ContainsFunc(p.theorems(), func(t *Theorem) bool { return t.narrowed }) {
		return false
	}
	for _, r := range p.all() {
		if r.Basis == Sampled {
			continue // samples gain nothing from precision
		}
		if len(r.UndecidedK) > 0 || r.unconfirmed || r.Best != nil && certainDigits(r.Best.Rate.value.Sub(ball.Int(1))) < 4 ||
			slices.ContainsFunc(r.Alpha, func(row AlphaRow) bool { return row.Verdict == theorems.Undecided }) {
			return false
		}
	}
	if digits == 0 {
		digits = byDefault
	}
	return p.certainDigits(digits+1) > digits && p.located(digits)
}

// certainDigits returns the fewest right digits, up to most, among the results.
func (p *Point) certainDigits(most int) int {
	var results []*Number
	for _, t := range p.theorems() {
		results = append(results, t.Beta1, t.Beta2)
	}
	for _, r := range p.all() {
		results = append(results, r.Radius)
		for _, row := range r.Alpha {
			if r.Basis != Sampled {
				results = append(results, row.Min, row.Max)
			}
		}
		if r.Best != nil && r.Best.Radius.value.Lo() > 1e-4*r.Best.Rate.value.Hi() { // a radius near 0 has few digits, and needs none
			results = append(results, r.Best.Rate)
		}
		if r.Setting != nil {
			results = append(results, r.Setting.Radius)
		}
	}
	for _, n := range results {
		if n != nil {
			most = min(most, certainDigits(n.value))
		}
	}
	return most
}

// located reports that the point and its eigenvalues are known to that many
// digits. A number that cannot be told from 0 must be that small instead.
func (p *Point) located(digits int) bool {
	numbers := slices.Clone(p.X)
	for _, e := range p.Eigenvalues {
		numbers = append(numbers, e.Re, e.Im)
	}
	tolerance := ball.Int(10).At(64).PowInt(-digits)
	return !slices.ContainsFunc(numbers, func(n Number) bool {
		zero := tolerance
		if n.digits == 0 && len(p.Eigenvalues) > exactlySettled { // where precision is dear, small numbers may have few digits
			return n.value.Radius() > tolerance.Lo()*max(1, n.value.Abs().Lo())
		} else if n.digits == 0 {
			zero = tolerance.Sqr() // so that a square of a tiny step is not taken for 0
		}
		return certainDigits(n.value) <= digits && !(n.value.HasZero() && n.value.Abs().Less(zero))
	})
}
