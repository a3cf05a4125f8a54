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
	noSearch bool                     // of the periods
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
	if accuracy.Prove {
		if err := t.route.AdmitProof(t.ctx, t.Source.Info(), accuracy.Prec); err != nil {
			return Answer{}, err
		}
		announced := *t
		announced.ctx = t.route.Announce(t.ctx, accuracy.Prec)
		t = &announced
	}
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
	*p = report.Point{Residual: l.Residual, Evidence: l.Evidence, Scope: report.Local, Stationary: l.Stationary}
	if l.X != nil {
		p.X = slice.Map(l.X, a.notation().Value)
	}
	if ranges := slice.Map(p.X, func(x report.Number) *report.Range { return x.Range() }); cmp.Or(ranges...) != nil {
		p.XRange = ranges
	}
	if l.Face != nil {
		p.Active = a.activeBounds()
	}
	if a.Source.Info().Total && !a.Method.Adaptive() {
		p.Scope = report.Global
	}
	a.doubt(report.Frozen, a.Method.Adaptive())
	estimated, tooLarge := !a.accuracy.Prove && a.route.Top == 0 && l.Evidence == report.Numerical, a.Source.Info().TooLarge
	a.doubt(report.Estimated, estimated && !tooLarge)
	a.doubt(report.PastLimit, a.Top == 0 && a.route.Top > 0 && l.Evidence == report.Numerical && l.Blocks != nil)
	a.doubt(report.NoMemory, estimated && tooLarge)
}

func (a *attempt) activeBounds() []report.Bound {
	names, bounds := (&report.Heading{Variables: a.Source.Info().Variables}).Coordinates(), []report.Bound{}
	for i, held := range a.linear.Face.Held {
		b := report.Bound{Variable: names[held.Variable], Index: held.Variable, Side: report.Lower, Multiplier: a.notation().Value(a.linear.Multipliers[i])}
		if b.MultiplierRange = b.Multiplier.Range(); held.Upper {
			b.Side = report.Upper
		}
		bounds = append(bounds, b)
	}
	return bounds
}

func (a *attempt) doubt(d report.Doubt, applies bool) {
	if applies {
		a.answer.Doubts = append(a.answer.Doubts, d)
	}
}

func (a *attempt) classify() {
	class := a.point.Class(a.ctx, a.accuracy)
	if class.Nash != game.NoLosses {
		a.answer.Nash = new(string(class.Nash))
	}
	if class.Minimax != "" {
		a.answer.Minimax = new(string(class.Minimax))
	}
	a.doubt(report.NashOpen, class.NashOpen)
	a.doubt(report.MinimaxOpen, class.MinimaxOpen && !class.NashOpen && a.linear.Null == 0)
	a.doubt(report.Unproved, a.accuracy.Prove && a.linear.Evidence == report.Numerical)
	a.doubt(report.Unlisted, math.IsInf(a.linear.Unseen, 1))
}

// analyze fills in what the spectrum says: whole, and without the null directions of H.
func (a *attempt) analyze() (err error) {
	progress.Tell(a.ctx, "finding k and α")
	p, l := &a.answer, a.linear
	spectrum := linearize.Spectrum(l.Blocks, false)
	if l.Null > 0 {
		proved := l.NullProved && a.Source.Info().Affine
		p.Equilibria = &report.Equilibria{Dimension: l.Null, Verdict: theorems.Undecided, Assumed: a.Transverse && !proved}
		if p.nullityOpen = a.Source.Info().Affine && !proved; proved || a.Transverse {
			p.Equilibria.Verdict = theorems.Holds
		}
	}
	open := l.Null > 0 && p.Equilibria.Verdict != theorems.Holds // so an eigenvalue 1 decides nothing
	split := l.Null > 0 && l.Null < len(spectrum) && !(a.Brief && open)
	whole := a.pose(spectrum, false, open || p.Scope == report.Local && !split)
	a.listEigenvalues(whole)
	if p.Ranges, err = a.ranges(whole); err != nil {
		return err
	}
	spec := whole
	if split {
		spec, p.Transverse = a.pose(linearize.Spectrum(l.Blocks, true), true, p.Scope == report.Local), new(report.Ranges)
		if *p.Transverse, err = a.ranges(spec); err != nil {
			return err
		}
	}
	p.focus = spec
	bilinear := theorems.Bilinear{Is: a.Source.Bilinear(), Transverse: a.forTheorems(spec),
		Method: a.Method.Plain(), OneStepSize: a.Method.OneStepSize(),
		RankKnown: !slices.ContainsFunc(spectrum, func(v eigen.Value) bool { return v.HasZero() && !v.Norm.IsZero() }),
	}
	if g, typed := a.Source.(*source.Game); typed && !bilinear.Is {
		bilinear.MayBe = !g.Info().Constrained && g.LooksBilinear()
	}
	p.Corollary7, p.Corollary8 = a.theorem(bilinear.Corollary7(), spec.Spectrum), a.theorem(bilinear.Corollary8(), spec.Spectrum)
	if l.Face != nil {
		p.Corollary7 = a.theorem(theorems.OnAssumptions(theorems.Given("the game is bilinear, without constraints", false, "the game has constraints")), nil)
		p.Corollary8 = p.Corollary7
	}
	p.Digits = p.certainDigits(cmp.Or(a.Digits, 15))
	return nil
}

func (a *attempt) pose(spectrum eigen.Spectrum, transverse, local bool) cycle.Spec {
	return cycle.Spec{Linearization: a.linear, Route: a.route, State: a.State, Transverse: transverse, Spectrum: spectrum, Thorough: a.KMax > 0,
		Problem: a.linear.Pose(theorems.Rules{Converge: a.Converge, Local: local}, spectrum, a.accuracy.Prec)}
}

// forTheorems returns the problem with the goal that ρ0 sets, of which the theorems speak.
func (a *attempt) forTheorems(s cycle.Spec) *theorems.Problem {
	if s.Problem.Goal != theorems.Converge {
		return s.Problem
	}
	return s.Pose(theorems.Rules{}, s.Spectrum, a.accuracy.Prec)
}

// giveUp completes a point about which nothing can be said.
func (a *attempt) giveUp(reason string) {
	statement := "the field is differentiable at the point"
	if a.linear.Face != nil {
		statement = "the projected step is differentiable at the point"
	}
	p, open := &a.answer, a.theorem(theorems.OnAssumptions(theorems.Assumption{
		Statement: statement, Verdict: theorems.Undecided, Reason: reason, Witness: theorems.NoWitness}), nil)
	p.Eigenvalues, p.Corollary7, p.Corollary8 = []report.Eigenvalue{}, open, open
	p.Ranges = report.Ranges{Stable: theorems.Undecided, Goal: theorems.UnknownGoal, Theorem4: open, Theorem5: open, Basis: report.Numerical,
		Windows: [][2]int{}, UndecidedK: [][2]int{}, Alpha: []report.AlphaRow{}}
	if a.Given != nil {
		p.Setting = &report.Setting{Plan: a.notation().Plan(a.Given), Verdict: theorems.Undecided}
	}
}

func (a *attempt) listEigenvalues(s cycle.Spec) {
	list, neutral := make([]report.Eigenvalue, len(s.Spectrum)), linearize.Neutral(s.Spectrum)
	for i, polar := range s.Problem.Eigenvalues() {
		list[i] = a.notation().Eigenvalue(s.Spectrum[i], polar)
		if list[i].Neutral = s.Evidence != report.Outline && neutral(s.Spectrum[i]); list[i].Neutral { // a band may only come near 1
			a.answer.Neutral++
		}
	}
	keys := slice.Map(list, func(e report.Eigenvalue) [3]float64 {
		return [3]float64{e.Modulus.Float64(), e.Angle.Float64(), e.Im.Float64()}
	})
	order := slice.Count(s.Possible, len(list)-s.Possible)
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(slices.Compare(keys[j][:], keys[i][:]), i-j) })
	a.answer.Eigenvalues = slice.Map(order, func(i int) report.Eigenvalue { return list[i] })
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
