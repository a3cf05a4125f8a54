package analysis

import (
	"fmt"
	"slices"

	"lacheck/ball"
	"lacheck/game"
	"lacheck/theorems"
)

// explain puts a point's answer into sentences.
func (m *model) explain(p *Point) {
	subject := m.methodName()
	if m.game != nil {
		subject = "At " + describePoint(m.variables(), p.X) + ", " + subject
	} else {
		subject = "Here " + subject
	}
	p.Notes = append(m.pointNotes(p), p.Notes...)
	switch {
	case p.Radius == nil:
		p.Summary = []string{subject + " cannot be analyzed: " + p.Theorem4.Reason + "."}
	case p.Neutral == 0:
		p.Summary = m.summarize(subject, &p.Ranges, p.Evidence)
	default:
		p.Summary = []string{fmt.Sprintf("%s has %s (eigenvalue 1), which Lookahead leaves alone, so it cannot converge to this one point.",
			subject, count(p.Neutral, "neutral direction"))}
		if slices.ContainsFunc(p.Eigenvalues, func(e Eigenvalue) bool { return e.Neutral && !(e.Re.value.IsExact() && e.Im.value.IsZero()) }) {
			p.Summary[0] = fmt.Sprintf("%s has %s that cannot be told from 1, as on a set of equilibria.", subject, count(p.Neutral, "eigenvalue"))
		}
		if p.Transverse != nil {
			p.Transverse.Summary = m.summarize("In the other directions, "+m.methodName(), p.Transverse, p.Evidence)
		}
	}
}

func (m *model) summarize(subject string, r *Ranges, evidence Evidence) []string {
	behaviour, effect := "diverges", "converges"
	switch {
	case r.Goal == theorems.Accelerate:
		behaviour, effect = "converges", "is faster"
	case r.Goal == theorems.UnknownGoal:
		behaviour = "may or may not converge"
	case !ball.Int(1).Less(r.Radius.value):
		behaviour = "does not converge"
	}
	radius := "radius "
	if evidence == Partial && m.Top == 0 {
		radius = "radius at least "
	}
	lines := []string{subject + " " + behaviour + " (" + radius + r.Radius.String() + ")."}
	if len(r.Windows) == 0 {
		return append(lines, whyNothingHelps(r, evidence))
	}
	answer := "Lookahead " + effect + " for k = " + DescribeRuns(r.Windows[:1], 1)
	if len(r.Windows) > 1 {
		answer += " and in " + count(len(r.Windows)-1, "later window")
	}
	answer += "."
	if b := r.Best; b != nil {
		answer += fmt.Sprintf(" Fastest: k = %d, α = %s, rate %s a step.", b.K, b.Alpha, b.Rate)
	}
	return append(lines, answer)
}

func whyNothingHelps(r *Ranges, evidence Evidence) string {
	switch {
	case r.obstacle != "" && r.Goal == theorems.Accelerate:
		return "No k or α is faster: the slowest eigenvalue, " + r.obstacle + ", is real and positive, and Lookahead only speeds up rotation. " +
			"A larger step, another step ratio or momentum could help."
	case r.obstacle != "":
		return "No k or α can help: the eigenvalue " + r.obstacle + " is real and at least 1. " +
			"Unless a smaller step removes it, it takes another step ratio or method, such as consensus."
	case r.Radius.value.IsZero():
		return "No k or α is faster than that."
	case evidence == Partial && len(r.UndecidedK) > 0:
		return "No range of k and α is safe, because eigenvalues that were not computed may be critical too."
	case r.KMax == 0:
		return "With optimizer state this Jacobian is too large to search for k and α; --k and --alpha check one setting."
	case r.Basis == Sampled:
		return fmt.Sprintf("No sample of k up to %d and α helps. A larger --k-max, a smaller step, another step ratio or another method could.", r.KMax)
	case len(r.UndecidedK) > 0:
		return fmt.Sprintf("No k up to %d is certain to help; some are undecided.", r.KMax)
	}
	return fmt.Sprintf("No k up to %d helps, with any α. A larger --k-max, a smaller step, another step ratio or another method could.", r.KMax)
}

func (m *model) pointNotes(p *Point) []string {
	notes, r := []string{}, p.Focus()
	add := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	if p.Residual != nil && p.stationary != theorems.Holds {
		add(true, fmt.Sprintf("The point is taken as given, with a largest gradient entry of %.3g. The theorems speak of stationary points only.", *p.Residual))
	}
	if p.Nash != nil && *p.Nash == string(game.NotNash) && p.stationary == theorems.Holds {
		stabilized := r.Goal != theorems.Accelerate && len(r.Windows) > 0
		add(stabilized, "Lookahead would stabilize a point that is not a Nash equilibrium: a player could improve on it alone.")
		add(r.Goal == theorems.Accelerate, "The base method converges to a point that is not a Nash equilibrium: a player could improve on it alone.")
	}
	add(p.nashOpen && p.Residual == nil, "A player's own Hessian could not be told from a singular one, so the Nash class is left as degenerate.")
	add(p.Transverse != nil, fmt.Sprintf("The transverse analysis describes convergence to the set of equilibria, if these form a manifold of dimension %d.", p.Neutral))
	add(p.Evidence == Numerical && p.Radius != nil && m.proving(), "The point could not be proved to exist, so errors are estimates.")
	add(p.Evidence == Numerical && !m.proving() && m.Top == 0, fmt.Sprintf("Above %d variables errors are estimates; --prove bounds them.", provedByDefault))
	add(slices.ContainsFunc(p.theorems(), func(t *Theorem) bool { return t.narrowed }),
		"A tie could not be settled, so (β1, β2) takes the safe side: the true interval may be wider.")
	add(r.Basis == Sampled, "The ranges are sampled in α, so a narrow one may be missed. The best setting, and a given one, have error bounds.")
	add(r.stride > 1, fmt.Sprintf("To bound the work, only multiples of %d were tried for k.", r.stride))
	add(r.capped, fmt.Sprintf("The search for windows stopped at k = %d to bound the work.", r.KMax))
	add(r.Best != nil && r.Best.K == r.KMax, fmt.Sprintf("The best k lies at the edge of the search, %d; a larger --k-max may find a better one.", r.KMax))
	add(p.Radius != nil && p.Digits < m.Digits, fmt.Sprintf("Only %d of the %d digits could be made certain; no others are printed.", p.Digits, m.Digits))
	return notes
}

// reason explains Point.Verdict.
func (p *Point) reason() string {
	switch {
	case p.stationary == theorems.Fails:
		return "the point is not stationary"
	case p.stationary == p.Verdict && p.Verdict == theorems.Undecided:
		return "the point may not be stationary"
	case p.Radius == nil:
		return p.Theorem4.Reason
	case p.Setting != nil:
		return p.settingReason()
	}
	names := []string{"Theorem 4", "Theorem 5", "Corollary 7", "Corollary 8"}
	results := []Theorem{p.Theorem4, p.Theorem5, p.Corollary7, p.Corollary8}
	if i := slices.IndexFunc(results, func(t Theorem) bool { return t.K != nil }); i >= 0 {
		return names[i] + " applies for k = " + results[i].Periods()
	}
	if i := slices.IndexFunc(results, func(t Theorem) bool { return t.Verdict == theorems.Holds }); i >= 0 {
		return "the assumptions of " + names[i] + " hold, but no integer is known to lie in (β1, β2)"
	}
	i := slices.IndexFunc(results, func(t Theorem) bool { return t.Verdict == theorems.Undecided })
	if i < 0 {
		i = slices.Index([]theorems.Goal{theorems.Stabilize, theorems.Accelerate}, p.Goal)
	}
	return names[max(i, 0)] + ": " + results[max(i, 0)].Reason
}

func (p *Point) settingReason() string {
	s := p.Setting
	text := fmt.Sprintf("k = %d, α = %s", s.K, s.Alpha)
	if s.Radius != nil {
		text += " has radius " + s.Radius.String() + " a cycle and"
	}
	goal := "converge"
	if p.Goal == theorems.Accelerate {
		goal = "beat the base method"
	}
	switch {
	case s.Verdict == theorems.Holds:
		return text + " does " + goal
	case s.Verdict == theorems.Fails:
		return text + " does not " + goal
	case p.Evidence == Partial:
		return text + " is not refuted, but the other eigenvalues are unknown"
	case p.Goal == theorems.UnknownGoal:
		return text + " cannot be judged, as the base method's radius cannot be told from 1"
	}
	return text + " lies within the error of the boundary"
}
