package assess

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/game"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A task is a job at one point.
type task struct {
	Job
	ctx      context.Context
	point    *linearize.Point
	route    linearize.Route
	searched map[search]report.Ranges // the searches of the periods that left nothing in doubt
}

// An attempt is a task at one accuracy.
type attempt struct {
	*task
	accuracy source.Accuracy
	linear   linearize.Linearization
	answer   Answer
}

func (j Job) notation() report.Notation { return report.Notation(j.Digits) }

func (t *task) attempt(accuracy source.Accuracy) (Answer, error) {
	linear, err := t.point.Linearize(t.ctx, t.route, accuracy)
	if err != nil {
		return Answer{}, err
	}
	a := &attempt{task: t, accuracy: accuracy, linear: linear}
	if a.locate(); linear.NotSmooth != "" {
		a.giveUp(linear.NotSmooth)
	} else {
		a.classify()
		err = a.analyze()
	}
	return a.answer, cmp.Or(t.ctx.Err(), err)
}

// locate fills in what does not depend on H.
func (a *attempt) locate() {
	p, l := &a.answer.Point, a.linear
	*p = report.Point{Residual: l.Residual, Evidence: l.Evidence, Scope: "local", Stationary: l.Stationary}
	if l.X != nil {
		p.X = slice.Map(l.X, a.notation().Value)
	}
	if a.Source.Info().Affine {
		p.Scope = "global"
	}
	a.doubt(report.Estimated, !a.accuracy.Prove && a.route.Top == 0 && l.Evidence == report.Numerical)
}

func (a *attempt) doubt(d report.Doubt, applies bool) {
	if applies {
		a.answer.Doubts = append(a.answer.Doubts, d)
	}
}

func (a *attempt) classify() {
	nash, settled := a.point.Nash(a.ctx, a.accuracy)
	if nash != game.NoLosses {
		a.answer.Nash = new(string(nash))
	}
	a.doubt(report.NashOpen, !settled)
	a.doubt(report.Unproved, a.accuracy.Prove && a.linear.Evidence == report.Numerical)
	a.doubt(report.Unlisted, math.IsInf(a.linear.Unseen, 1))
}

// analyze fills in what the spectrum says: whole, and without its neutral directions.
func (a *attempt) analyze() (err error) {
	progress.Tell(a.ctx, "finding k and α")
	p, spectrum := &a.answer, linearize.Spectrum(a.linear.Blocks)
	spec := a.pose(spectrum, false)
	p.Eigenvalues = a.eigenvalues(spec)
	if p.Ranges, err = a.ranges(spec); err != nil {
		return err
	}
	rest := slices.DeleteFunc(slices.Clone(spectrum), eigen.Value.HasZero)
	if p.Neutral = len(spectrum) - len(rest); p.Neutral > 0 && len(rest) > 0 {
		spec, p.Transverse = a.pose(rest, true), new(report.Ranges)
		if *p.Transverse, err = a.ranges(spec); err != nil {
			return err
		}
	}
	lr := a.Method.Option("lr")
	bilinear := theorems.Bilinear{Is: a.Source.Bilinear(), Transverse: spec.Problem,
		OneStepSize: !slices.ContainsFunc(lr, func(r *big.Rat) bool { return r.Cmp(lr[0]) != 0 }),
		RankKnown:   !slices.ContainsFunc(spectrum, func(v eigen.Value) bool { return v.HasZero() && !v.Norm.IsZero() }),
	}
	if a.Method.States() == 0 {
		bilinear.Method = a.Method.Name()
	}
	p.Corollary7, p.Corollary8 = a.theorem(bilinear.Corollary7(), rest), a.theorem(bilinear.Corollary8(), rest)
	p.Digits = p.certainDigits(cmp.Or(a.Digits, 15))
	return nil
}

func (a *attempt) pose(spectrum eigen.Spectrum, transverse bool) cycle.Spec {
	s := cycle.Spec{Linearization: a.linear, Route: a.route, State: a.State, Transverse: transverse, Spectrum: spectrum, Thorough: a.KMax > 0, Skim: a.Skim}
	if s.Evidence == report.Partial {
		s.Problem = theorems.NewPartial(spectrum, s.Unseen, a.accuracy.Prec)
	} else {
		s.Problem = theorems.New(spectrum, a.accuracy.Prec)
	}
	return s
}

// giveUp completes a point about which nothing can be said.
func (a *attempt) giveUp(reason string) {
	p, open := &a.answer, a.theorem(theorems.OnAssumptions(theorems.Assumption{
		Statement: "the field is differentiable at the point", Verdict: theorems.Undecided, Reason: reason, Witness: theorems.NoWitness}), nil)
	p.Eigenvalues, p.Corollary7, p.Corollary8 = []report.Eigenvalue{}, open, open
	p.Ranges = report.Ranges{Goal: theorems.UnknownGoal, Theorem4: open, Theorem5: open, Basis: report.Numerical,
		Windows: [][2]int{}, UndecidedK: [][2]int{}, Alpha: []report.AlphaRow{}}
	if a.Alpha != nil {
		p.Setting = &report.Setting{K: a.K[0], Alpha: a.notation().Exact(a.Given(ball.Plain).Alpha), Verdict: theorems.Undecided}
	}
}

func (a *attempt) eigenvalues(s cycle.Spec) []report.Eigenvalue {
	list := make([]report.Eigenvalue, len(s.Spectrum))
	for i, polar := range s.Problem.Eigenvalues() {
		list[i] = a.notation().Eigenvalue(s.Spectrum[i], polar)
	}
	slices.SortStableFunc(list, func(x, y report.Eigenvalue) int {
		return cmp.Or(cmp.Compare(y.Modulus.Float64(), x.Modulus.Float64()),
			cmp.Compare(y.Angle.Float64(), x.Angle.Float64()), cmp.Compare(y.Im.Float64(), x.Im.Float64()))
	})
	return list
}

// theorem words a result; its witnesses are places in the spectrum.
func (a *attempt) theorem(r theorems.Result, spectrum eigen.Spectrum) report.Theorem {
	t := report.Theorem{Verdict: r.Verdict, Narrowed: r.Narrowed}
	for _, s := range r.Assumptions {
		if s.Witness != theorems.NoWitness {
			s.Reason += " (λ = " + a.notation().Eigenvalue(spectrum[s.Witness], theorems.Eigenvalue{}).String() + ")"
		}
		if t.Reason == "" && s.Verdict == r.Verdict {
			t.Reason = s.Reason
		}
		t.Assumptions = append(t.Assumptions, report.Assumption{Statement: s.Statement, Verdict: s.Verdict, Reason: s.Reason})
	}
	if r.Verdict == theorems.Holds {
		t.Reason = "all its assumptions hold"
		t.Beta1, t.Beta2 = a.notation().LowerEnd(r.Beta1), a.notation().UpperEnd(r.Beta2)
	}
	if r.First != nil {
		t.K = &[2]*big.Int{r.First, r.Last}
	}
	return t
}
