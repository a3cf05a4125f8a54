package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lacheck/dynamics"
	"lacheck/theorems"
)

// randomGame has a stationary point at 0 and small whole coefficients, so that ties, null directions and Jordan blocks are common.
func randomGame(r *rand.Rand) (text, start string) {
	n, cubic := 2+r.IntN(2), r.IntN(2)
	var at, from []string
	for i := range n {
		text += fmt.Sprintf("field x%d: %d*x%d^3", i, cubic*(r.IntN(3)-1), i)
		if cubic == 0 {
			text = strings.Replace(text, fmt.Sprintf("0*x%d^3", i), "0", 1)
		}
		for j := range n {
			entries := []int{0, 0, 0, 1, -1, 2}
			if i == j {
				entries = []int{0, 0, 1, 1, 2}
			}
			text += fmt.Sprintf(" + %d*x%d", entries[r.IntN(len(entries))], j)
		}
		text += "\n"
		at, from = append(at, fmt.Sprintf("x%d=0", i)), append(from, fmt.Sprintf("x%d=%g", i, 1e-3*(0.5+r.Float64())))
	}
	return text + "at " + strings.Join(at, ","), strings.Join(from, ",")
}

var (
	saysConverges = regexp.MustCompile(`(gd|gd_alt|eg|ogd|and) converges`)
	saysNot       = regexp.MustCompile(`diverges|is unstable|does not converge`)
)

func TestWordsAgreeWithRuns(t *testing.T) {
	const steps = 6000
	r, checked := rand.New(rand.NewPCG(9, 9)), map[string]int{}
	methods := []string{"gd", "gd_alt", "eg", "ogd", "gd(momentum=0.5)", "gd_alt(momentum=-0.5)", "gd(momentum=0.25, nesterov=true)"}
	for range 600 {
		text, from := randomGame(r)
		o := Options{Method: methods[r.IntN(len(methods))], LR: []string{"0.25", "0.5", "1"}[r.IntN(3)], Goal: theorems.Converge, KMax: 1,
			State: []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback}[r.IntN(3)], K: []int{1 + r.IntN(6)}, Alpha: []string{"0.25", "0.5"}[r.IntN(2)]}
		report, s := must(Analyze(Input{Text: text}, o)), mustSimulate(t, Input{Text: text}, o, SimulateOptions{From: from, Steps: steps})
		p := &report.Points[0]
		for words, run := range map[string]*Run{p.Focus().Summary[0]: s.Base, report.Reason: s.Lookahead} {
			if rate := run.Predicted.Float64(); rate != 1 && math.Abs(rate-1)*steps < 30 {
				continue // too slow for this run to show
			}
			nearby := p.Scope == "global" || run.Distance != nil && slices.Max(run.Trajectory.Distances(s.Point)) < 0.1
			settles := run.Ending != Stopped && nearby && *run.Residual < 1e-10
			switch {
			case saysConverges.MatchString(words) && !settles, saysNot.MatchString(words) && settles:
				t.Errorf("%s\n%+v\n%q, but the %s run %s", text, o, words, run.Name(), run.Summary)
			case saysConverges.MatchString(words):
				checked[fmt.Sprint("converges ", p.Scope, p.Equilibria != nil)]++
			case saysNot.MatchString(words):
				checked[fmt.Sprint("does not ", p.Scope, p.Equilibria != nil)]++
			}
		}
	}
	if len(checked) < 7 { // every kind but local convergence with null directions, which is never claimed
		t.Errorf("too few kinds of claim were met: %v", checked)
	}
}
