package assess

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/internal/output/decimal"
	"lacheck/report"
	"lacheck/theorems"
)

// An Answer is a point of a report, without its verdict and its sentences.
type Answer struct {
	report.Point

	cycles      []cycle.Cycle // one for each of AllRanges
	focus       cycle.Spec    // of the last of them
	spread      *Spread       // if set, what is recommended is for all of it
	noisy       *noisy        // if set, what is recommended must be stable in mean square
	nullityOpen bool          // the field is affine, but the rank of H is not known
	unconfirmed bool          // error bounds did not confirm a best setting
}

func (a *Answer) focusCycle() cycle.Cycle { return a.cycles[len(a.cycles)-1] }

// vague reports whether some eigenvalue in focus is too uncertain to advise on or to draw.
func (a *Answer) vague() bool {
	return slices.ContainsFunc(a.focus.Spectrum, linearize.Wide(a.focus.Spectrum))
}

// How many digits must be right before the precision stops rising, unless the question says.
// Past linearize.SmallRows a higher precision costs many times the first, so those that a table prints will do.
const wantedDigits, printedDigits = 10, 7

// Answer answers the job at one point.
func (j Job) Answer(ctx context.Context, at *linearize.Point) (Answer, error) {
	if j.Noisy() {
		return j.answerWithNoise(ctx, at)
	}
	route, err := j.Route(ctx)
	if err != nil {
		return Answer{}, err
	}
	t := &task{Job: j, ctx: ctx, point: at, route: route, searched: map[search]report.Ranges{}}
	a, err := t.allowForRounding()
	if a.nullityOpen && !route.Prove && j.proves(linearize.ProvedByDefault) { // only a proof shows the rank of H
		j.Prove = true
		return j.Answer(ctx, at)
	}
	if err == nil {
		a.conclude()
	}
	return a, err
}

// allowForRounding keeps only the verdicts that survive the rounding of the data's type.
func (t *task) allowForRounding() (Answer, error) {
	route, rounding := t.route, t.Source.Info().Rounding
	if rounding == 0 {
		return t.raisePrecision()
	}
	widened, err := t.attempt(source.Accuracy{Prove: route.Prove, Noise: rounding})
	if err != nil || route.Top > 0 || t.Brief && !route.Prove || t.Digits == 0 && rounding < 1e-15 && (!route.Prove || t.settled(&widened)) {
		return widened, err // it also covers the numbers as they are
	}
	exact, err := t.raisePrecision()
	return robustToRounding(exact, widened), err
}

// raisePrecision attempts an answer until nothing is in doubt, or the route has no higher precision.
func (t *task) raisePrecision() (a Answer, err error) {
	if !t.route.Prove {
		return t.attempt(source.Accuracy{})
	}
	for i, prec := range t.route.Precisions(t.Digits) {
		next, failure := t.attempt(source.Accuracy{Prove: true, Prec: prec})
		if i > 0 && err == nil && pastMemory(failure) {
			a.Doubts = append(a.Doubts, report.Memory)
			break
		}
		if a, err = next, failure; err != nil && !errors.Is(err, dynamics.ErrSingular) && !errors.Is(err, dynamics.ErrOverflow) {
			break
		}
		if err == nil && (t.settled(&a) || a.Evidence == report.Partial && t.Digits == 0 || t.Brief && a.decided()) {
			break
		}
		if t.Digits == 0 && t.Source.Info().MuchData {
			a.Doubts = append(a.Doubts, report.MuchData)
			break
		}
	}
	return a, err
}

// pastMemory reports that err refuses work for the memory that it needs.
func pastMemory(err error) bool {
	refusal, ok := errors.AsType[*option.Error](err)
	return ok && refusal.Option == "Options.Memory"
}

// decided reports that no verdict on the spectrum is in doubt.
func (p *Answer) decided() bool {
	return !p.nullityOpen && !slices.ContainsFunc(p.Theorems(), func(t *report.Theorem) bool { return t.Verdict == theorems.Undecided }) &&
		!slices.ContainsFunc(p.AllRanges(), func(r *report.Ranges) bool { return r.Goal == theorems.UnknownGoal }) &&
		(p.Setting == nil || p.Focus().Setting.Verdict != theorems.Undecided)
}

// settled reports that more precision would change nothing that is shown.
func (t *task) settled(p *Answer) bool {
	if !p.decided() || p.unconfirmed || slices.Contains(p.Doubts, report.NashOpen) || slices.Contains(p.Doubts, report.MinimaxOpen) ||
		p.Stationary == theorems.Undecided || p.Evidence == report.Numerical ||
		slices.ContainsFunc(p.Theorems(), func(t *report.Theorem) bool { return t.Narrowed }) {
		return false
	}
	for _, r := range p.AllRanges() {
		if r.Basis == report.Sampled || r != p.Focus() {
			continue // samples gain nothing from precision, nor does a tie
		}
		if len(r.UndecidedK) > 0 || r.Best != nil && decimal.CertainDigits(r.Best.Rate.Enclosure().Sub(ball.Int(1))) < 4 ||
			slices.ContainsFunc(r.Alpha, func(row report.AlphaRow) bool { return row.Verdict == theorems.Undecided }) {
			return false
		}
	}
	digits := cmp.Or(t.Digits, wantedDigits)
	if t.route.Rows > linearize.SmallRows {
		digits = cmp.Or(t.Digits, printedDigits)
	}
	return p.certainDigits(digits+1) > digits && p.located(digits, t.Digits > 0)
}

// certainDigits returns the fewest right digits, up to most, among the results.
func (p *Answer) certainDigits(most int) int {
	var results []*report.Number
	for _, t := range p.Theorems() {
		results = append(results, t.Beta1, t.Beta2)
	}
	for _, r := range p.AllRanges() {
		results = append(results, r.Radius)
		for _, row := range r.Alpha {
			if r.Basis != report.Sampled {
				results = append(results, row.Min, row.Max)
			}
		}
		if r.Best != nil && r.Best.RateRange == nil && r.Best.Radius.Enclosure().Lo() > 1e-4*r.Best.Rate.Enclosure().Hi() { // a radius near 0 has few digits, and needs none
			results = append(results, r.Best.Rate)
		}
		if r.Setting != nil {
			results = append(results, r.Setting.Radius)
		}
	}
	for _, n := range results {
		if n != nil {
			most = min(most, decimal.CertainDigits(n.Enclosure()))
		}
	}
	return most
}

// located reports that the point and its eigenvalues are known to that many
// digits. A number that cannot be told from 0 must be that small instead.
func (p *Answer) located(digits int, asked bool) bool {
	numbers := slices.Clone(p.X)
	for _, e := range p.Eigenvalues {
		numbers = append(numbers, e.Re, e.Im)
	}
	tolerance := ball.Int(10).At(64).PowInt(-digits)
	return !slices.ContainsFunc(numbers, func(n report.Number) bool {
		zero := tolerance
		if !asked && len(p.Eigenvalues) > linearize.SmallRows { // where precision is dear, small numbers may have few digits
			return n.Enclosure().Radius() > tolerance.Lo()*max(1, n.Enclosure().Abs().Lo())
		} else if !asked {
			zero = tolerance.Sqr() // so that a square of a tiny step is not taken for 0
		}
		return decimal.CertainDigits(n.Enclosure()) <= digits && !(n.Enclosure().HasZero() && n.Enclosure().Abs().Less(zero))
	})
}
