package assess

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/internal/output/decimal"
	"lacheck/internal/progress"
	"lacheck/report"
	"lacheck/theorems"
)

// The work that is allowed, in multiplications: for a result that was asked for, and for each search or table beside those.
const askedWork, extraWork = 1e12, 8e9

// A noisy answer is one for exact gradients, which second moments then correct.
type noisy struct {
	Job
	answer   *Answer
	ctx      context.Context
	point    noise.Point
	process  *noise.Process // nil if there is none, for the reason in missing
	missing  error
	additive bool
	base     ball.Real // the noise radius of a base step
}

func (j Job) answerWithNoise(ctx context.Context, at *linearize.Point) (a Answer, err error) {
	if err = j.CheckNoise(ctx); err != nil {
		return a, err
	}
	followsBatch := j.Method.NeedsFreeze()
	if j.Method, err = j.FreezeAtNoise(ctx, at); err != nil {
		return a, err
	}
	route, err := j.Route(ctx)
	if err != nil {
		return a, err
	}
	plain := j // with exact gradients
	plain.Noise, plain.WholeSample = noise.Level{}, source.Rows(j.Source) > 0
	if j.Level().Batch > 0 && !(cycle.Spec{Route: route, State: j.State}).IsPolynomial() {
		if point, err := j.noisyPoint(ctx, at, j.firstAccuracy(route)); err == nil && point.Random() {
			plain.KMax = 1 // its windows would cost much, and not carry over
		}
	}
	if a, err = plain.Answer(ctx, at); err != nil || a.Radius == nil {
		return a, err
	}
	if plain.KMax != j.KMax {
		a.KMax, a.Capped, a.Stride, a.Best = j.kMax(a.focus.Problem), false, 0, nil
	}
	progress.Tell(ctx, "computing second moments")
	exact, n := a.Ranges, &noisy{Job: j, answer: &a, ctx: ctx}
	for _, prec := range route.Precisions(j.Digits) {
		n.start(at, source.Accuracy{Prove: route.Prove, Prec: prec, Noise: j.Source.Info().Rounding})
		if n.judge(exact); n.process == nil || !n.process.Proved() || n.settled() {
			break
		}
	}
	if n.additive {
		n.addFloors()
	} else {
		n.searchAgain(exact)
	}
	if !n.additive && !j.Brief && !followsBatch && n.process != nil && exact.Setting != nil {
		a.Noise.SmallestBatch = n.smallestBatch(exact.Setting.Radius)
	}
	a.noisy = n
	return a, ctx.Err()
}

// start makes the process at one accuracy.
func (n *noisy) start(at *linearize.Point, accuracy source.Accuracy) {
	if accuracy.Prove = accuracy.Prove && n.answer.Evidence == report.Proved; !accuracy.Prove {
		accuracy.Prec = ball.Plain
	}
	switch {
	case n.answer.Equilibria != nil:
		n.missing = errNeutral
	case n.answer.Stationary != theorems.Holds:
		n.missing = errNotStationary
	default:
		n.point, n.missing = n.noisyPoint(n.ctx, at, accuracy)
	}
	if n.process = nil; n.missing == nil {
		n.process, n.missing = n.point.Run(n.ctx, n.Method, n.State)
	}
	n.additive = n.process != nil && !n.point.Random() || n.Level().Batch == 0 && errors.Is(n.missing, noise.ErrTooLarge)
}

func (n *noisy) allow(work float64) {
	if n.process != nil {
		n.process.Allow(work)
	}
}

// moments returns those of some stages or of a base step, and an enclosure of the noise radius, which may have no upper end.
func (n *noisy) moments(stages []schedule.Stage, exactRadius *report.Number) (*report.Moments, ball.Real) {
	unbounded := ball.Float(math.Inf(1))
	exact, floor, err := ball.Hull(ball.Int(0), unbounded), ball.Undefined(), n.missing
	if exactRadius != nil {
		exact = exactRadius.Enclosure()
	}
	radius := exact
	if n.process != nil && !n.additive {
		radius, err = n.process.Radius(stages, exact)
	} else if !n.additive {
		radius = ball.Hull(exact, unbounded)
	}
	stable := radius.Less(ball.Int(1))
	if stable && n.process != nil {
		floor, err = n.process.Floor(stages, exact, radius)
	}
	w := n.notation()
	m := &report.Moments{Radius: w.Size(radius), Floor: w.Size(floor)}
	if m.Radius != nil {
		m.Rate = w.Size(theorems.Outcome{Radius: radius}.Rate(theorems.Steps(stages)))
	}
	if m.RadiusRange, m.RateRange, m.FloorRange = m.Radius.Range(), m.Rate.Range(), m.Floor.Range(); m.Radius == nil || stable && m.Floor == nil {
		m.Unknown = cmp.Or(err, errImprecise).Error()
	}
	return m, radius
}

// judge answers for the base method and the given setting.
func (n *noisy) judge(exact report.Ranges) {
	a := n.answer
	n.allow(askedWork)
	base, radius := n.moments(nil, exact.Radius)
	n.base, a.Noise = radius, &report.Noise{Moments: *base, Evidence: a.Evidence.Weaker(report.Numerical), Additive: n.additive}
	if n.process != nil && n.process.Proved() {
		a.Noise.Evidence = a.Evidence
	}
	if !n.additive {
		a.Stable, a.Goal = n.below(radius, ball.Int(1)), theorems.Converge
		if !n.Converge {
			goals := map[theorems.Verdict]theorems.Goal{theorems.Holds: theorems.Accelerate, theorems.Fails: theorems.Stabilize}
			a.Goal = cmp.Or(goals[theorems.Below(radius, ball.Int(1))], theorems.UnknownGoal)
		}
	}
	if exact.Setting != nil {
		n.allow(askedWork)
		a.Setting = n.withMoments(exact.Setting)
		a.Noise.Setting = a.Setting.Noise
	}
}

// below is the verdict on radius < target. Equality refutes only where the field is affine.
func (n *noisy) below(radius, target ball.Real) theorems.Verdict {
	if v := theorems.Below(radius, target); v != theorems.Fails || n.answer.Scope == report.Global && n.process != nil || target.Less(radius) {
		return v
	}
	return theorems.Undecided
}

// withMoments returns a setting with its moments, and with the verdict that they give.
func (n *noisy) withMoments(exact *report.Setting) *report.Setting {
	if exact == nil {
		return nil
	}
	s, radius := *exact, ball.Real{}
	switch s.Noise, radius = n.moments(s.Exact(), s.Radius); {
	case n.additive:
	case n.answer.Goal == theorems.Accelerate:
		s.Verdict = n.below(radius, n.base.PowInt(s.K))
	case n.answer.Goal == theorems.UnknownGoal:
		s.Verdict = n.below(radius, ball.Int(1)).And(theorems.Undecided)
	default:
		s.Verdict = n.below(radius, ball.Int(1))
	}
	return &s
}

// evaluate returns the setting of some stages with its moments, or nil if its cycle cannot be computed.
func (n *noisy) evaluate(stages []schedule.Stage) *report.Setting {
	exact, _ := n.setting(n.answer.focusCycle(), stages, false)
	return n.withMoments(exact)
}

// settled reports that more precision would change nothing that is shown, or cost too much.
func (n *noisy) settled() bool {
	a := n.answer
	digits, rows := wantedDigits, n.Source.Info().Dim*(1+n.Method.States())
	if n.Brief || rows > 4 {
		digits = printedDigits
	}
	inDoubt := func(m *report.Moments) bool {
		return m != nil && (m.Unknown != "" || slices.ContainsFunc([]*report.Number{m.Radius, m.Floor}, func(x *report.Number) bool {
			return x != nil && x.Enclosure().Hi() > 1e-30 && decimal.CertainDigits(x.Enclosure()) < cmp.Or(n.Digits, digits)
		}))
	}
	return n.Source.Info().Rounding > 1e-15 || !inDoubt(&a.Noise.Moments) && !inDoubt(a.Noise.Setting) &&
		(n.additive || a.Stable != theorems.Undecided && (a.Setting == nil || a.Setting.Verdict != theorems.Undecided))
}

// addFloors completes the fastest setting and the α table, which additive noise leaves as they are.
func (n *noisy) addFloors() {
	a := n.answer
	n.allow(extraWork)
	a.Best, a.Alpha = n.withMoments(a.Best), slices.Clone(a.Alpha)
	for i, row := range a.Alpha {
		a.Alpha[i].Best = n.withMoments(row.Best)
	}
}

// smallestBatch doubles and bisects, since the noise radius falls as the batch grows. It returns 0 if that leaves a doubt.
func (n *noisy) smallestBatch(exact *report.Number) int {
	given := n.answer.Setting.Noise.Radius
	if given == nil || exact == nil || !exact.Enclosure().Less(ball.Int(1)) {
		return 0
	}
	unstable, stable, work := 0, 0, 2*extraWork
	for batch, radius := n.Level().Batch, given.Enclosure(); ; {
		switch theorems.Below(radius, ball.Int(1)) {
		case theorems.Holds:
			stable = batch
		case theorems.Fails:
			unstable = batch
		default:
			return 0
		}
		if stable == unstable+1 || unstable == noise.MaxBatch {
			return stable
		} else if batch = (unstable + stable) / 2; stable == 0 {
			batch = min(4*unstable, noise.MaxBatch)
		}
		process, err := n.point.WithBatch(batch).Run(n.ctx, n.Method, n.State)
		if err != nil {
			return 0
		}
		process.Allow(work)
		radius, _ = process.Radius(n.Given, exact.Enclosure()) // which has no upper end after a failure
		work = process.Left()
	}
}

// firstWork is what one try at a recommendation may take. It is little where the question is about something else.
func (n *noisy) firstWork() float64 {
	if n.Given != nil || n.Brief {
		return extraWork
	}
	return askedWork / 10
}

// searchWork is what a search may take beyond its first try. Each of many in a row has less.
func (n *noisy) searchWork() float64 {
	if n.Brief {
		return extraWork / 20
	}
	return extraWork
}
