package assess

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/recommend"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/progress"
	"lacheck/report"
	"lacheck/theorems"
)

// A rotation counts if it turns at least turnsPerGrowth radians while any mode that does not turn grows by a factor of e.
// Modes within a quarter of its angle of 1 are then drift: one period cannot damp both well.
const turnsPerGrowth, slowShare = 10, 0.25

// leadsAway reports whether λ − 1 is real and not negative, or that of a spiral which turns too little for its growth.
// In a real Jacobian, the least coupling makes such a spiral of two slow real modes.
func leadsAway(v eigen.Value) bool {
	z := v.Complex128()
	return v.Im.HasZero() && !v.Re.Negative() || turnsPerGrowth*real(z) > math.Abs(imag(z))
}

// leadingRotation returns the angle of the rotation that grows fastest or dies slowest, or 0 if there is none.
// Of those that hardly differ in that, as under alternating steps, it takes the widest angle.
func leadingRotation(spectrum eigen.Spectrum) (angle float64) {
	logs, drift, widest := make([]complex128, len(spectrum)), 0.0, 0.0
	turns := func(i int) bool { return !spectrum[i].Im.HasZero() && imag(logs[i]) > math.Abs(real(logs[i])) }
	for i, v := range spectrum {
		z := v.Complex128()
		if logs[i] = cmplx.Log(complex(1+real(z), math.Abs(imag(z)))); turns(i) {
			widest = max(widest, imag(logs[i]))
		} else {
			drift = max(drift, real(logs[i]))
		}
	}
	growth := math.Inf(-1)
	for i, log := range logs {
		isDrift := leadsAway(spectrum[i]) && cmplx.Abs(log)*turnsPerGrowth <= widest
		if own := real(log) + imag(log)/500; turns(i) && !isDrift && imag(log) >= turnsPerGrowth*drift && own > growth {
			growth, angle = own, imag(log)
		}
	}
	return angle
}

// guideInPart recommends what it can where [Job.Guide] found nothing: for the rotation alone, at a place that need not be
// stationary, and from the eigenvalues alone, where J is too large to search. It changes no verdict.
func (j Job) guideInPart(ctx context.Context, a *Answer) error {
	if j.VerdictOnly || a.Radius == nil || a.Evidence == report.Partial || a.Evidence == report.Outline || a.focus.Route.Top > 0 && a.focus.Leading != nil {
		return nil
	}
	l, reach := a.focus.Linearization, slowShare*leadingRotation(a.focus.Spectrum)
	drifts := func(v eigen.Value) bool { return leadsAway(v) && cmplx.Abs(v.Complex128()) <= reach }
	apart := (a.X == nil || a.Residual != nil) && reach > 0 && slices.ContainsFunc(a.focus.Spectrum, drifts)
	if apart {
		l = l.WithoutSlow(reach)
	} else if a.Lacking != report.TooLarge {
		return nil
	}
	if rest := linearize.Spectrum(l.Blocks, true); slices.ContainsFunc(rest, linearize.Wide(rest)) {
		return nil
	}
	j.Rough = true
	part, err := j.guideOn(ctx, a, l)
	if err == recommend.ErrTooLarge {
		asked := j.State
		j.State = dynamics.Pullback
		if part, err = j.guideOn(ctx, a, l.Extrapolated()); part.Recommended != nil {
			part.Recommended.Evidence = report.Extrapolated
			if asked != j.State && j.Method.States() > 0 {
				part.Recommended.State = j.State
			}
		}
	}
	if c := part.Recommended; err == nil && c != nil {
		if apart {
			c.Covers, c.Drift = "rotation", new(drift(linearize.Spectrum(a.focus.Blocks, false), reach, c.Exact()))
			c.Drift.RotationRate = part.Radius.Float64()
		} else if a.Transverse != nil {
			c.Covers = "transverse"
		}
		a.Recommended, a.Lacking = c, ""
	}
	return ctx.Err()
}

// guideOn recommends for another linearization of an answer's point, as if it were an answer of its own.
func (j Job) guideOn(ctx context.Context, a *Answer, l linearize.Linearization) (part *Answer, err error) {
	spectrum := linearize.Spectrum(l.Blocks, true)
	part = &Answer{focus: cycle.Spec{Linearization: l, Route: a.focus.Route, State: j.State, Transverse: true, Spectrum: spectrum,
		Problem: theorems.Rules{Converge: true}.Pose(spectrum, 0, ball.Plain)}}
	part.focus.Route.Prove, j.Stages = false, 0
	part.Radius, part.cycles = j.notation().Size(part.focus.Problem.Radius), []cycle.Cycle{cycle.New(ctx, part.focus)}
	return part, j.recommend(progress.With(ctx, nil), part)
}

// drift estimates what a setting for the rotation leaves, as if its sync averaged the state too.
func drift(spectrum eigen.Spectrum, reach float64, stages []schedule.Stage) (d report.Drift) {
	for _, v := range spectrum {
		if lambda := 1 + v.Complex128(); cmplx.Abs(v.Complex128()) <= reach {
			d.Modes, d.BaseRate = d.Modes+1, max(d.BaseRate, cmplx.Abs(lambda))
			d.Rate = max(d.Rate, math.Pow(cmplx.Abs(schedule.OnEigenvalue(stages, lambda)), 1/float64(theorems.Steps(stages))))
		}
	}
	return d
}
