package sweep

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/internal/output/decimal"
	"lacheck/internal/output/wording"
	"lacheck/internal/parallel"
	"lacheck/report"
	"lacheck/theorems"
)

var questions = []report.Question{report.AskAnalysis, report.AskActive, report.AskGoal, report.AskLeading, report.AskTheorem4, report.AskTheorem5, report.AskWindows, report.AskSetting}

// answers has "" for a question that is in doubt.
type answers map[report.Question]string

func answer(v theorems.Verdict, holds, fails string) string {
	return map[theorems.Verdict]string{theorems.Holds: holds, theorems.Fails: fails}[v]
}

func answersOf(p *report.Point) answers {
	r := p.Focus()
	verdict := func(v theorems.Verdict) string { return answer(v, string(theorems.Holds), string(theorems.Fails)) }
	all := answers{report.AskAnalysis: "possible", report.AskActive: wording.Face(p.Active), report.AskLeading: leading(p),
		report.AskTheorem4: verdict(r.Theorem4.Verdict), report.AskTheorem5: verdict(r.Theorem5.Verdict), report.AskWindows: answer(someWindow(r), "some", "none")}
	if r.Goal == theorems.Converge {
		all[report.AskGoal] = answer(r.Stable, "already stable", string(theorems.Stabilize))
	} else if r.Goal != theorems.UnknownGoal {
		all[report.AskGoal] = string(r.Goal)
	}
	if r.Setting != nil {
		all[report.AskSetting] = verdict(r.Setting.Verdict)
	}
	return all
}

// leading says whether the largest eigenvalue is real or complex.
func leading(p *report.Point) (kind string) {
	for _, e := range p.Eigenvalues { // all that may be the largest must agree, and an outline need not list them
		if p.Transverse != nil && e.Neutral || p.Noise.Multiplies() || p.Evidence == report.Outline || !e.Modulus.Enclosure().Overlaps(p.Focus().Radius.Enclosure()) {
			continue
		}
		own := answer(theorems.Zero(e.Im.Enclosure()), "real", "complex")
		if own == "" || kind != "" && own != kind {
			return ""
		}
		kind = own
	}
	return kind
}

// someWindow says whether some k helps. A search that finds none says nothing of larger k.
func someWindow(r *report.Ranges) theorems.Verdict {
	switch {
	case len(r.Windows) > 0 || r.Applicable().K != nil || r.Noise != nil && r.Best != nil:
		return theorems.Holds
	case r.Obstacle != nil:
		return theorems.Fails
	}
	return theorems.Undecided
}

// mostBisections is how many changes are narrowed down; the others keep the two values beside them.
const mostBisections = 100

// changes finds neighbours that answer a question differently, passing over
// values in doubt, and narrows each pair down.
func (s *sweeper) changes(ctx context.Context, rows []row) ([]report.Change, error) {
	var brackets []bracket
	for _, q := range questions {
		var last *row
		for i := range rows {
			if rows[i].Ranges == nil && q != report.AskAnalysis {
				last = nil
			}
			if rows[i].answers[q] == "" {
				continue
			}
			if last != nil && last.answers[q] != rows[i].answers[q] {
				brackets = append(brackets, bracket{question: q, low: *last, high: rows[i]})
			}
			last = &rows[i]
		}
	}
	changes, err := parallel.Map(ctx, "locating change", len(brackets), func(ctx context.Context, i int) (report.Change, error) {
		if i < mostBisections {
			s.narrow(ctx, &brackets[i])
		}
		return brackets[i].change(), nil
	})
	slices.SortStableFunc(changes, func(a, b report.Change) int { return cmp.Compare(a.At, b.At) })
	return changes, err
}

// A bracket is two rows that answer a question differently.
type bracket struct {
	question  report.Question
	low, high row
	sharp     bool
}

func (b bracket) change() report.Change {
	lo, hi := b.low.Value, b.high.Value
	return report.Change{Question: b.question, At: ball.NearestFloat(decimal.Shortest(lo/2+hi/2, (hi-lo)*0.5001)), Low: lo, High: hi,
		Sharp: b.sharp, Below: b.low.answers[b.question], Above: b.high.answers[b.question]}
}

// resolution is the relative width at which a bisection ends.
const resolution = 1e-8

// narrow bisects. It steps aside from a value in doubt, and ends where it finds none that is not.
func (s *sweeper) narrow(ctx context.Context, b *bracket) {
	floor := resolution * resolution * (b.high.Value - b.low.Value) // for a change at 0
	for moved := true; moved && ctx.Err() == nil; {
		lo, hi := b.low.Value, b.high.Value
		wanted := max(floor, resolution*max(math.Abs(lo), math.Abs(hi)))
		if b.sharp = hi-lo <= 10*wanted; hi-lo <= wanted {
			return
		}
		moved = slices.ContainsFunc([]float64{0.5, 0.2, 0.8}, func(share float64) bool {
			return s.cut(ctx, b, decimal.Shortest(lo+share*(hi-lo), (hi-lo)/8))
		})
	}
}

// cut moves one end of the bracket to a value, if the answer there is certain.
func (s *sweeper) cut(ctx context.Context, b *bracket, value *big.Rat) bool {
	last := b.low.X
	if b.low.Ranges == nil {
		last = b.high.X
	}
	at := s.stopAt(ctx, place{value}).located(ctx, last)
	onePeriod := at
	onePeriod.job.KMax = 1
	row := s.row(ctx, onePeriod, place{value})
	if r := row.Ranges; b.question == report.AskWindows && r != nil && r.Obstacle == nil && row.answers[report.AskWindows] != "some" {
		row = s.row(ctx, at, place{value})
	}
	switch row.answers[b.question] {
	case b.low.answers[b.question]:
		b.low = row
	case b.high.answers[b.question]:
		b.high = row
	default:
		return false
	}
	return true
}
