package sweep

import (
	"lacheck/ball"
	"lacheck/internal/output/wording"
	"lacheck/report"
	"lacheck/theorems"
)

// convergence says whether the base method converges at a point, and whether Lookahead does.
func convergence(p *report.Point) (base, lookahead report.Convergence) {
	r := p.Focus()
	base = wording.Convergence(p, r.Stable, r.Radius)
	switch {
	case r.Setting != nil:
		lookahead = wording.Convergence(p, converges(p, r.Setting), r.Setting.Rate)
	case r.Best != nil:
		lookahead = wording.Convergence(p, converges(p, r.Best), r.Best.Rate)
	case r.Stable == theorems.Holds: // so does Lookahead, with k large and α near 1
		lookahead = report.Convergence{Verdict: theorems.Holds, Summary: wording.NoneFaster}
	case r.Stable == theorems.Fails && r.Obstacle != nil:
		lookahead = report.Convergence{Verdict: theorems.Fails, Summary: wording.NoneHelps}
	case r.Stable == theorems.Undecided, p.Equilibria != nil && p.Transverse == nil:
		lookahead = wording.Convergence(p, theorems.Undecided, nil)
	default:
		lookahead = report.Convergence{Verdict: theorems.Undecided, Summary: wording.NoneFound}
	}
	return base, lookahead
}

// converges judges a setting against 1. One that fails to accelerate may still converge.
func converges(p *report.Point, s *report.Setting) theorems.Verdict {
	switch goal := p.Focus().Goal; {
	case s.Verdict == theorems.Holds, goal == theorems.Stabilize, goal == theorems.Converge:
		return s.Verdict
	case s.Radius != nil && ball.Int(1).Less(s.Radius.Enclosure()):
		return theorems.Fails
	case s.Radius != nil && s.Radius.Enclosure().Less(ball.Int(1)) && p.Evidence != report.Partial:
		return theorems.Holds
	}
	return theorems.Undecided
}
