package analysis

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"lacheck/internal/slice"
	"lacheck/theorems"
)

// A Question is one that a sweep asks at each value.
type Question string

// The questions, with their answers.
const (
	AskAnalysis Question = "analysis"           // possible, impossible
	AskGoal     Question = "goal"               // stabilize, accelerate
	AskLeading  Question = "leading eigenvalue" // complex, real
	AskTheorem4 Question = "Theorem 4"          // holds, fails
	AskTheorem5 Question = "Theorem 5"          // holds, fails
	AskWindows  Question = "windows"            // some, none
	AskSetting  Question = "given setting"      // holds, fails
)

var questions = [...]Question{AskAnalysis, AskGoal, AskLeading, AskTheorem4, AskTheorem5, AskWindows, AskSetting}

// answers runs parallel to questions. One that is in doubt is "".
type answers [len(questions)]string

// A Change is a place where the answer to a question changes. The answer is
// certainly Below at Low, and Above at High.
type Change struct {
	Question Question `json:"question"`
	At       float64  `json:"at"` // the shortest decimal from Low to High
	Low      float64  `json:"low"`
	High     float64  `json:"high"`
	Sharp    bool     `json:"sharp"` // Low and High agree to about seven digits
	Below    string   `json:"below"`
	Above    string   `json:"above"`
}

func answer(v theorems.Verdict, holds, fails string) string {
	return map[theorems.Verdict]string{theorems.Holds: holds, theorems.Fails: fails}[v]
}

func answersOf(r *Ranges, eigenvalues []Eigenvalue, neutral int) answers {
	verdict := func(v theorems.Verdict) string { return answer(v, string(theorems.Holds), string(theorems.Fails)) }
	var goal, leading, setting string
	if r.Goal != theorems.UnknownGoal {
		goal = string(r.Goal)
	}
	if i := slices.IndexFunc(eigenvalues, func(e Eigenvalue) bool { return neutral == 0 || !e.Neutral }); i >= 0 {
		leading = answer(isZero(eigenvalues[i].Im.value), "real", "complex")
	}
	if r.Setting != nil {
		setting = verdict(r.Setting.Verdict)
	}
	return answers{"", goal, leading, verdict(r.Theorem4.Verdict), verdict(r.Theorem5.Verdict), answer(r.someWindow(), "some", "none"), setting}
}

// someWindow says whether some k helps: one up to KMax, or one that a theorem gives.
func (r *Ranges) someWindow() theorems.Verdict {
	_, skimmed := r.solver.(skimmer)
	switch {
	case len(r.Windows) > 0 || r.Theorem4.K != nil || r.Theorem5.K != nil:
		return theorems.Holds
	case len(r.UndecidedK) > 0 || r.Basis == Sampled && !skimmed:
		return theorems.Undecided
	}
	return theorems.Fails
}

func (r *Row) answer(q Question) string {
	switch {
	case q != AskAnalysis:
		return r.answers[slices.Index(questions[:], q)]
	case r.Ranges == nil:
		return "impossible"
	}
	return "possible"
}

// mostBisections is how many changes are narrowed down; the others keep the two values beside them.
const mostBisections = 100

// changes finds neighbours that answer a question differently, passing over
// values in doubt, and narrows each pair down.
func (s *sweeper) changes(rows []Row) []Change {
	var brackets []bracket
	for _, q := range questions {
		var last *Row
		for i := range rows {
			if rows[i].Ranges == nil && q != AskAnalysis {
				last = nil
			}
			if rows[i].answer(q) == "" {
				continue
			}
			if last != nil && last.answer(q) != rows[i].answer(q) {
				brackets = append(brackets, bracket{question: q, low: *last, high: rows[i]})
			}
			last = &rows[i]
		}
	}
	workers := newWorkers()
	for i := range min(len(brackets), mostBisections) {
		s.progress(fmt.Sprintf("locating change %d of %d", i+1, len(brackets)))
		workers.do(func() { s.narrow(&brackets[i]) })
	}
	workers.wait()
	changes := slice.Map(brackets, bracket.change)
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.At, b.At) })
	return changes
}

// A bracket is two rows that answer a question differently.
type bracket struct {
	question  Question
	low, high Row
	sharp     bool
}

func (b bracket) change() Change {
	lo, hi := b.low.Value, b.high.Value
	return Change{b.question, nearestFloat(shortDecimal(lo/2+hi/2, (hi-lo)*0.5001)), lo, hi, b.sharp, b.low.answer(b.question), b.high.answer(b.question)}
}

// resolution is the relative width at which a bisection ends.
const resolution = 1e-8

// narrow bisects. It steps aside from a value in doubt, and ends where it finds none that is not.
func (s *sweeper) narrow(b *bracket) {
	floor := resolution * resolution * (b.high.Value - b.low.Value) // for a change at 0
	for moved := true; moved; {
		lo, hi := b.low.Value, b.high.Value
		wanted := max(floor, resolution*max(math.Abs(lo), math.Abs(hi)))
		if b.sharp = hi-lo <= 10*wanted; hi-lo <= wanted {
			return
		}
		moved = slices.ContainsFunc([]float64{0.5, 0.2, 0.8}, func(share float64) bool {
			return s.cut(b, shortDecimal(lo+share*(hi-lo), (hi-lo)/8))
		})
	}
}

// cut moves one end of the bracket to a value, if the answer there is certain.
func (s *sweeper) cut(b *bracket, value *big.Rat) bool {
	last := b.low.X
	if b.low.Ranges == nil {
		last = b.high.X
	}
	at, err := s.siteAt(value, last, new([]string))
	row := newRow(value, at, err, 1)
	if r := row.Ranges; b.question == AskWindows && r != nil && r.obstacle == "" && row.answer(AskWindows) != "some" {
		row = newRow(value, at, nil, 0)
	}
	switch row.answer(b.question) {
	case b.low.answer(b.question):
		b.low = row
	case b.high.answer(b.question):
		b.high = row
	default:
		return false
	}
	return true
}
