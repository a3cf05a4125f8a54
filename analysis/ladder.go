package analysis

import (
	"errors"
	"math"

	"lacheck/ball"
	"lacheck/dynamics"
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
