package analysis

import (
	"errors"
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/theorems"
)

// How many digits must be right before the precision stops rising, unless Options.Digits is set.
// Past cheapRows a higher rung costs many times the first, so those that a table prints will do.
const (
	wantedDigits  = 10
	printedDigits = 7
	cheapRows     = 24
)

// decomposedRows returns the size of the matrix whose spectrum is computed.
func (s *site) decomposedRows(method *dynamics.Method) int {
	if s.isBilinear() {
		return min(s.sizes[0], s.sizes[1])
	}
	if _, spectral := method.RowScale(ball.Plain); spectral {
		return s.dim()
	}
	return s.dim() * (1 + method.States())
}

// settles reports that p needs no higher rung.
func (s *site) settles(p *Point, method *dynamics.Method) bool {
	if s.decomposedRows(method) > cheapRows {
		return p.settled(s.Digits, printedDigits)
	}
	return p.settled(s.Digits, wantedDigits)
}

// precisions lists the rungs in the order in which they are tried. The cost of
// high precision grows with the cube of the size, so large games stop earlier.
func (s *site) precisions(method *dynamics.Method) []ball.Prec {
	if s.Digits > 0 {
		bits := ball.Prec(float64(s.Digits)*math.Log2(10)) + 80
		rungs := []ball.Prec{bits, 2*bits + 200, 4*bits + 400}[:max(1, min(3, 120/s.dim()))]
		if s.Digits <= wantedDigits && s.decomposedRows(method) > cheapRows {
			return append([]ball.Prec{ball.Plain}, rungs...) // float64 often has that many
		}
		return rungs
	}
	switch rows := s.decomposedRows(method); {
	case rows <= cheapRows:
		return []ball.Prec{ball.Plain, 128, 400}
	case rows <= 64:
		return []ball.Prec{ball.Plain, ball.Double, 128}
	case rows <= provedByDefault:
		return []ball.Prec{ball.Plain, ball.Double}
	}
	return []ball.Prec{ball.Plain}
}

// analyze returns the answer at a site.
func (s *site) analyze(method *dynamics.Method, d depth) (Point, error) {
	if s.rounding == 0 || s.Top > 0 {
		return s.climb(method, d)
	}
	blurred, err := s.attempt(method, rung{prove: s.proving(), noise: s.rounding}, d)
	if err != nil || s.Digits == 0 && s.rounding < 1e-15 && (!s.proving() || s.settles(&blurred, method)) {
		return blurred, err // it also covers the numbers as they are
	}
	sharp, err := s.climb(method, d)
	return survivors(sharp, blurred), err
}

// climb raises the precision until nothing is in doubt, or the rungs end.
func (s *site) climb(method *dynamics.Method, d depth) (p Point, err error) {
	if !s.proving() {
		return s.attempt(method, rung{}, d)
	}
	for _, prec := range s.precisions(method) {
		p, err = s.attempt(method, rung{prove: true, prec: prec}, d)
		if err != nil && !errors.Is(err, dynamics.ErrSingular) && !errors.Is(err, dynamics.ErrOverflow) {
			break
		}
		if err == nil && (s.settles(&p, method) || p.Evidence == Partial && s.Digits == 0 || d == brief && p.decided()) {
			break
		}
	}
	return p, err
}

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

// survivors keeps the numbers of the data as they are, but only the verdicts that
// also hold when the data is blurred by the rounding of its type.
func survivors(sharp, blurred Point) Point {
	same := sharp.Neutral == blurred.Neutral && slices.EqualFunc(sharp.all(), blurred.all(), func(a, b *Ranges) bool { return a.Goal == b.Goal })
	if !same {
		blurred.Notes = append(blurred.Notes, roundingNote)
		return blurred
	}
	changed := false
	for i, t := range sharp.theorems() {
		if b := blurred.theorems()[i]; b.Verdict != t.Verdict {
			*t, changed = *b, true
		} else {
			t.K, t.narrowed = b.K, b.narrowed
		}
	}
	for i, r := range sharp.all() {
		changed = keepSurvivors(r, blurred.all()[i]) || changed
	}
	if changed {
		sharp.Notes = append(sharp.Notes, roundingNote)
	}
	return sharp
}

func keepSurvivors(sharp, blurred *Ranges) (changed bool) {
	changed = !slices.Equal(sharp.UndecidedK, blurred.UndecidedK)
	sharp.Windows, sharp.UndecidedK, sharp.KMax, sharp.obstacle = blurred.Windows, blurred.UndecidedK, blurred.KMax, blurred.obstacle
	inDoubt := func(k int) bool {
		_, verdict := blurred.solver.alpha(k)
		return verdict == theorems.Undecided
	}
	for i, row := range sharp.Alpha {
		if inDoubt(row.K) {
			sharp.Alpha[i], changed = AlphaRow{K: row.K, Verdict: theorems.Undecided}, true
		}
	}
	if sharp.Best != nil && inDoubt(sharp.Best.K) {
		sharp.Best = blurred.Best
	}
	if sharp.Setting != nil && sharp.Setting.Verdict != blurred.Setting.Verdict {
		sharp.Setting.Verdict, changed = theorems.Undecided, true
	}
	return changed
}

const roundingNote = "Some verdicts are undecided because they would not survive the rounding of the file's number type."
