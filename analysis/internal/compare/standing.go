package compare

import (
	"context"
	"errors"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A candidate is one method at the point of a comparison.
type candidate struct {
	ctx context.Context
	assess.Job
	at         *linearize.Point
	byProducts bool // the given method has only its leading eigenvalues, so the others may too
}

// prepare makes a method ready for analysis, or says why it cannot be.
func (c candidate) prepare(method *dynamics.Method) (_ *dynamics.Method, err error) {
	if c.Method, err = source.Fit(c.ctx, c.Source, method); err != nil {
		return nil, err
	}
	if c.Method, err = c.FreezeAtNoise(c.ctx, c.at); err != nil {
		return nil, err
	} else if err = c.Method.AllowsNoise(); err != nil && c.Noisy() {
		return nil, err
	} else if c.Method.NeedsFreeze() {
		return nil, option.Errorf(c.ctx, "it needs a second moment: {CompareOptions.Also} '%s(second_moment=0.01)', or {Options.At} a checkpoint of Adam", method.Name())
	}
	route, err := c.Route(c.ctx)
	if err == nil && route.Top > 0 && !c.byProducts {
		err = errors.New(route.Note)
	}
	return c.Method, err
}

// standing analyzes the method at its own step size.
func (c candidate) standing() (*report.Standing, error) {
	quick := c.Job
	quick.KMax = 1 // no windows are needed
	p, err := quick.Answer(c.ctx, c.at)
	if err == nil {
		err = c.Guide(c.ctx, &p)
	}
	if err != nil {
		return nil, err
	}
	p.Point = p.UnderNoise()
	r := p.Focus()
	if r.Radius == nil {
		return nil, errors.New(p.WhyNoRadius())
	}
	gradients := c.Method.Gradients()
	score := func(rate *report.Number, stable theorems.Verdict) report.Score {
		if !p.SpeaksOfRuns() {
			stable = theorems.Undecided
		}
		perGradient := report.Notation(c.Digits).Size(root(rate.Enclosure(), gradients))
		return report.Score{LR: slice.Map(c.Method.Options()[0].Values, ball.NearestFloat), Rate: *rate, RateRange: rate.Range(),
			PerGradient: *perGradient, PerGradientRange: perGradient.Range(), Converges: stable, Evidence: p.Evidence, Neutral: p.LeftOut()}
	}
	s := &report.Standing{Method: wording.MethodWithout(c.Method, "lr"), Gradients: gradients, Implicit: c.Method.Implicit(), Alone: score(r.Radius, p.Stable)}
	if p.Noise != nil {
		s.Alone.Noise = &p.Noise.Moments
	}
	if b := p.Recommended; b != nil {
		s.Lookahead = new(score(&b.Rate, theorems.Below(b.Rate.Enclosure(), ball.Int(1))))
		s.Lookahead.K, s.Lookahead.Alpha, s.Lookahead.WorstRate, s.Lookahead.Margin = b.K, &b.Alpha, &b.WorstRate, b.Margin
		s.Lookahead.Noise = b.Noise
	}
	return s, nil
}

// root returns x^(1/n) for an x that may be 0.
func root(x ball.Real, n float64) ball.Real {
	switch {
	case n == 1 || x.IsZero():
		return x
	case !x.Positive():
		return ball.Hull(ball.Int(0), root(x.Upper(), n))
	}
	return x.Pow(ball.Int(1).Div(ball.Float(n)))
}
