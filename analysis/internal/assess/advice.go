package assess

import (
	"context"
	"math/big"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/game"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// advisedUpTo is the number of variables up to which other methods are tried.
const advisedUpTo = 12

// advise looks for another step size or method that is checked to do better, where no setting is known to help.
// It gives none where the point may be no equilibrium, since leaving it is then right.
func (j Job) advise(ctx context.Context, at *linearize.Point, p *report.Point) *report.Advice {
	r, info := p.Deciding(), j.Source.Info()
	if j.VerdictOnly || r.Radius == nil || r != p.Focus() || len(r.Windows) > 0 || r.Best != nil || r.Applicable().K != nil || info.IsMap || info.Dim > advisedUpTo ||
		p.Evidence != report.Proved || !p.SpeaksOfRuns() || !mayBeEquilibrium(p) {
		return nil
	}
	j.K, j.Given, j.KMax, j.Digits, j.Brief = nil, nil, 0, 0, true
	for _, j.Method = range j.alternatives(ctx, r.Stable == theorems.Holds) {
		a, err := j.Answer(progress.With(ctx, nil), at)
		other := a.Deciding()
		switch {
		case err != nil || other.Radius == nil || other.RadiusRange != nil:
		case a.Stable == theorems.Holds && (r.Stable != theorems.Holds || other.Radius.Enclosure().Less(r.Radius.Enclosure())):
			return &report.Advice{Method: j.Method.String(), Radius: *other.Radius}
		case r.Stable != theorems.Holds && other.Best != nil && other.Best.Verdict == theorems.Holds:
			return &report.Advice{Method: j.Method.String(), Radius: *other.Radius, Setting: other.Best}
		}
	}
	return nil
}

// mayBeEquilibrium is false where a player could improve alone or, if that is not known, where the steps lead straight away.
func mayBeEquilibrium(p *report.Point) bool {
	if p.Nash != nil && *p.Nash != string(game.Degenerate) {
		return *p.Nash == string(game.Strict)
	}
	return !slices.ContainsFunc(p.Eigenvalues, report.Eigenvalue.RealAboveOne)
}

// alternatives returns the same method with larger steps if it is stable, and else with smaller ones, and then plain gd and eg.
// Their options are rational, so that what is checked is what is printed.
func (j Job) alternatives(ctx context.Context, stable bool) (methods []*dynamics.Method) {
	factors, names := []*big.Rat{big.NewRat(1, 2), big.NewRat(1, 10)}, []string{"gd", "eg"}
	if stable {
		factors, names = []*big.Rat{big.NewRat(4, 1), big.NewRat(2, 1)}, nil
	}
	options := slice.Map(j.Method.Options(), func(o dynamics.Option) expr.Option { return expr.Option{Name: o.Name, Values: o.Values} })
	var calls []expr.Call
	for _, factor := range factors {
		scaled := slices.Clone(options)
		scaled[0].Values = slice.Map(options[0].Values, func(x *big.Rat) *big.Rat { return new(big.Rat).Mul(x, factor) })
		calls = append(calls, expr.Call{Name: j.Method.Name(), Options: scaled})
	}
	for _, name := range names {
		calls = append(calls, expr.Call{Name: name, Options: options[:1]})
	}
	for _, call := range calls {
		if m, err := source.NewMethod(ctx, j.Source, &call, nil, nil); err == nil && m.String() != j.Method.String() {
			methods = append(methods, m)
		}
	}
	return methods
}
