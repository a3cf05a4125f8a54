package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// limitSize turns to the leading eigenvalues where J would not fit.
func (m *model) limitSize() error {
	rows := m.dim() * (1 + m.method.States())
	if _, spectral := m.method.RowScale(ball.Plain); spectral {
		rows = m.dim()
	}
	switch {
	case m.Top > 0 || rows <= MaxDense || m.imported != nil && m.imported.Eigenvalues != "":
	case m.game != nil && m.game.Bilinear() && m.method.SplitsBilinear():
	case m.proving():
		return fmt.Errorf("the Jacobian has %d rows, past the limit of %d for --prove and --digits", rows, MaxDense)
	default:
		m.Top = defaultTop
		m.notes = append(m.notes, fmt.Sprintf("The Jacobian has %d rows, more than the %d that are formed, so only its %d leading eigenvalues are computed (--top).", rows, MaxDense, m.Top))
	}
	return nil
}

// leading finds the Options.Top eigenvalues of J of largest modulus, without forming it.
func (s *site) leading(l *linear, method *dynamics.Method) error {
	values, whole, err := s.leadingOf(method, nil)
	if err != nil {
		return err
	}
	l.blocks, l.partial = []dynamics.Block{{Values: values}}, !whole
	l.unseen = math.Inf(1)
	for _, v := range values {
		l.unseen = min(l.unseen, v.Add(ball.Complex{Re: ball.Int(1)}).Abs().Hi())
	}
	return nil
}

// leadingOf returns λ − 1 for the leading eigenvalues of J or, with la, of the
// cycle's Jacobian, and whether they are all there are.
func (s *site) leadingOf(method *dynamics.Method, la *dynamics.Lookahead) (_ eigen.Spectrum, whole bool, _ error) {
	var field dynamics.Field
	x := make([]float64, s.dim())
	if s.point != nil {
		field, x = s.game.NewField(), s.point.X
	} else {
		field = linearField{s.imported.estimate()}
	}
	apply, size := method.Operator(field, x, la)
	var failure error
	spectrum, err := eigen.Leading(progress.With(context.Background(), s.Progress), func(dst, u []float64) {
		if failure = cmp.Or(failure, apply(dst, u)); failure != nil {
			dst[0] = math.NaN()
		}
	}, size, s.Top, eigen.Noise{Relative: s.rounding})
	for i, v := range spectrum {
		spectrum[i] = eigen.NewValue(v.Sub(ball.Complex{Re: ball.Int(1)}))
	}
	return spectrum, len(spectrum) == size, cmp.Or(failure, err)
}

// A blindSolver serves a method with kept or reset state where only the top of the
// spectrum is known. It can evaluate a setting, on the cycle's own operator, but finds no range.
type blindSolver struct {
	site   *site
	method *dynamics.Method
	base   *theorems.Problem
}

func (blindSolver) periods(kMax int) (admissible, doubtful []int, reached int) {
	return nil, slice.Count(1, kMax), kMax
}

func (blindSolver) alpha(int) ([]theorems.Range, theorems.Verdict) { return nil, theorems.Undecided }
func (blindSolver) Fastest([]int) (theorems.Optimum, bool)         { return theorems.Optimum{}, false }

// mostBlindK limits the period of a setting whose every product takes k base steps.
const mostBlindK = 10_000

func (b blindSolver) setting(k int, alpha ball.Real) (theorems.Outcome, func() []complex128, error) {
	if k > mostBlindK {
		return theorems.Outcome{}, nil, fmt.Errorf("--k is %d, past the limit of %d for --top with optimizer state", k, mostBlindK)
	}
	la := dynamics.Lookahead{K: k, Alpha: alpha.Float64(), State: b.site.policy()}
	values, _, err := b.site.leadingOf(b.method, &la)
	if err != nil {
		return theorems.Outcome{}, nil, fmt.Errorf("the Jacobian of the cycle: %w", err)
	}
	radius := theorems.New(values, ball.Plain).Radius
	outcome := theorems.Outcome{Radius: radius, Verdict: b.base.Judge(theorems.Below(radius, b.base.Target(k)))}
	return outcome, func() []complex128 {
		return slice.Map(values, func(v eigen.Value) complex128 { return v.Complex128() + 1 })
	}, nil
}
