package wording

import (
	"context"
	"fmt"
	"slices"

	"lacheck/game"
	"lacheck/internal/option"
	"lacheck/report"
	"lacheck/theorems"
)

// Notes on a whole result. Those with options in braces pass through option.Spell.
const (
	SymmetricField  = "The matrix is symmetric, like the Hessian of one loss. If a player maximizes, its rows are probably missing their minus sign."
	Frozen          = "Adam's second moment is frozen for this analysis. In a run it tends to 0 wherever the field does, and there the step grows to lr/eps."
	NeedsPullback   = "the theorems need {Options.State} pullback, not %s"
	NearestToOrigin = "Of %d stationary points, this is the one nearest to the origin; {Options.At} picks another."
	NotChosen       = "The method %s is defined, but these results are for %s. To choose it, write `using %[1]s` in the game, or give {Options.Method} %[1]s."
	ConstantVaries  = "The name %s is both a constant of the game and an option of %s. The constant varies, with whatever uses it; to vary the option, write method.%[1]s."
	lowerBounds     = "Radii and rates are those of the eigenvalues that were given, so the true ones may be larger."
	NoTuning        = "Step sizes are not searched where only part of the spectrum is computed."
	Untuned         = "Left out of the search for step sizes, where each try would decompose a large Jacobian several times: %s. At its best step size any of these may be the fastest; a sweep of lr can find that."
	SweepSampled    = "The windows of k rest on samples of k or α, so a window may be missed. Radii and rates have error bounds."

	NotAnalyzed = "The game is large, so it is not analyzed and no rate is predicted; {SimulateOptions.Predict} asks for that."
	OnlyFastest = "No setting is recommended, so the run takes the fastest one."
	NoSetting   = "No setting is known to help, so only the base method runs; give one with {Options.K} and {Options.Alpha}."
	WithinCycle = "The Lookahead run ends within a cycle, as %d is not a multiple of k = %d."
	Shortened   = "To end in seconds, the runs take %d steps, not the usual %d. {SimulateOptions.Steps} sets another length."
	BeforeSync  = "The %d steps cover only a part of one cycle of %d."
	NoState     = "%s holds no state of %s, so the optimizer starts afresh."
	Projected   = "The start does not meet the constraints, so the runs start from the nearest point that does."
	NoPoint     = "No stationary point was found, so no rate is predicted."
	NoRate      = "No rate is predicted: %v."
	FrozenRates = "The predicted rates are for a frozen second moment, which a run of Adam does not keep."
)

// Note fills in one of the notes above.
func Note(ctx context.Context, note string, args ...any) string {
	return fmt.Sprintf(option.Spell(ctx, note), args...)
}

// ExperimentNotes says what a comparison or a sweep must add about a point.
func ExperimentNotes(ctx context.Context, p *report.Point) (notes []string) {
	if p.Residual != nil && p.Stationary != theorems.Holds {
		notes = append(notes, "The point is taken as given and may not be stationary, so the rates are only those of a linearization.")
	}
	if p.Noise.Multiplies() {
		return append(notes, NoisyRates)
	}
	if len(p.Active) > 0 {
		notes = append(notes, "The rates are those at the active bounds: "+Active(p)+".")
	}
	if slices.Contains(p.Doubts, report.Unlisted) {
		notes = append(notes, lowerBounds)
	}
	if p.Evidence == report.Outline {
		notes = append(notes, outlined)
	}
	switch e := p.Equilibria; {
	case e == nil:
	case e.Verdict != theorems.Holds:
		notes = append(notes, Note(ctx, "With %s, the radius is at least 1. If the equilibria form a manifold of that dimension, {Options.Transverse} gives the rates towards it.", Count(e.Dimension, "neutral direction")))
	case e.Assumed:
		notes = append(notes, Note(ctx, "The rates leave out %s, assumed to lie along a set of equilibria.", Count(e.Dimension, "neutral direction")))
	default:
		notes = append(notes, Note(ctx, "The rates leave out %s.", Count(e.Dimension, "neutral direction")))
	}
	return notes
}

func pointNotes(ctx context.Context, h *report.Heading, p *report.Point) []string {
	notes, r := []string{}, p.Focus()
	add := func(applies bool, note string) {
		if applies {
			notes = append(notes, option.Spell(ctx, note))
		}
	}
	doubts := func(d report.Doubt) bool { return slices.Contains(p.Doubts, d) }
	if p.Residual != nil && p.Stationary != theorems.Holds {
		add(true, fmt.Sprintf("The point is taken as given, with a largest %s entry of %.3g. The theorems speak of stationary points only.", ResidualName(h), *p.Residual))
	}
	if p.Nash != nil && *p.Nash == string(game.NotNash) && p.Stationary == theorems.Holds {
		given := r.Setting != nil && r.Setting.Verdict == theorems.Holds
		stabilized := r.Stable != theorems.Holds && (given || len(r.Windows) > 0 || r.Best != nil || p.Recommended != nil && p.Recommended.Drift == nil)
		add(stabilized, "Lookahead would stabilize a point that is not a Nash equilibrium: a player could improve on it alone.")
		add(r.Stable == theorems.Holds, "The base method "+TermsFor(p, r).Below+" at a point that is not a Nash equilibrium: a player could improve on it alone.")
		minimax := p.Minimax != nil && *p.Minimax == string(game.Strict) // a solution, if the first player moves first
		add(r.Stable == theorems.Fails && !stabilized && !minimax, "The point is not a Nash equilibrium, so a method is right to leave it.")
	}
	add(doubts(report.NashOpen) && p.Residual == nil, "A player's own Hessian could not be told from a singular one, so whether the point is a Nash equilibrium is left open (degenerate).")
	add(doubts(report.MinimaxOpen) && p.Residual == nil, "The Hessian of the first player, once the second responds, could not be told from a singular one, so whether the point is a local minimax point is left open (degenerate).")
	if e := p.Equilibria; p.Transverse != nil {
		add(e.Verdict != theorems.Holds, fmt.Sprintf("If the equilibria form a manifold of dimension %d, stability in the other directions means convergence to it. {Options.Transverse} assumes that.", e.Dimension))
		add(p.Neutral > e.Dimension, "The eigenvalue 1 has more copies than there are directions of equilibria. The others are not left out.")
	}
	add(doubts(report.Unlisted), lowerBounds)
	add(p.Evidence == report.Outline, outlined)
	add(doubts(report.Unproved), "The point could not be proved to exist, so the numerical errors are estimates.")
	add(doubts(report.Estimated), "Above 200 variables the numerical errors are estimated, not proved; {Options.Prove} proves bounds on them.")
	add(doubts(report.NoMemory), "A proof for this much data might not fit in the memory, so the numerical errors are estimates. {Options.Prove} tries one anyway, and {Options.Memory} raises the budget.")
	add(doubts(report.Memory), "A higher precision would not fit the memory budget, which leaves some digits or verdicts open. {Options.Memory} raises the budget.")
	add(doubts(report.MuchData), "With this much data the bounds use float64 alone, which leaves some digits or verdicts open. {Options.Digits} raises the precision, and can take minutes.")
	add(slices.ContainsFunc(p.Theorems(), func(t *report.Theorem) bool { return t.Narrowed }),
		"A tie could not be settled, so (β1, β2) takes the safe side: the true interval may be wider.")
	vague := func(end *report.Number) bool { return end != nil && end.Enclosure().Radius() > 1e-6 }
	add(r.Basis != report.Sampled && slices.ContainsFunc(r.Alpha, func(row report.AlphaRow) bool { return vague(row.Min) || vague(row.Max) }),
		"An end of a range of α could not be settled, so it takes the safe side: the true range may be wider.")
	add(r.Basis == report.Sampled && (r.KMax > 0 || len(r.Alpha) > 0) && !p.Noise.Multiplies(), "The ranges are sampled in α, so a narrow piece or gap may be missed. The best setting, and a given one, have error bounds.")
	add(r.Stride > 0, fmt.Sprintf("To bound the work, only multiples of %d were tried for k.", r.Stride))
	add(r.Capped, fmt.Sprintf("The search for windows of k stopped at k = %d to bound the work.", r.KMax))
	add(r.Best != nil && r.Best.K == r.KMax, fmt.Sprintf("The best k lies at the edge of the search, %d; a larger {Options.KMax} may find a better one.", r.KMax))
	add(p.Radius != nil && p.Digits < h.Digits, fmt.Sprintf("Only %d of the %d digits could be made certain; no others are printed.", p.Digits, h.Digits))
	add(doubts(report.Rounding), "Some verdicts are undecided because they would not survive the rounding of the file's number type.")
	if p.Noise != nil {
		notes = append(notes, noiseNotes(ctx, p)...)
	}
	return notes
}
