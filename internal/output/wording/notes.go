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

// A notebook collects the notes that apply.
type notebook struct {
	ctx   context.Context
	notes []string
}

func (b *notebook) add(applies bool, note string, args ...any) {
	if applies {
		b.notes = append(b.notes, Note(b.ctx, note, args...))
	}
}

// ExperimentNotes says what a comparison or a sweep must add about a point.
func ExperimentNotes(ctx context.Context, p *report.Point) []string {
	b := notebook{ctx: ctx}
	b.add(p.Residual != nil && p.Stationary != theorems.Holds, "The point is taken as given and may not be stationary, so the rates are only those of a linearization.")
	if p.Noise.Multiplies() {
		return append(b.notes, NoisyRates)
	}
	b.add(len(p.Active) > 0, "The rates are those at the active bounds: %s.", Active(p))
	b.add(slices.Contains(p.Doubts, report.Unlisted), lowerBounds)
	b.add(p.Evidence == report.Outline, outlined)
	if e := p.Equilibria; e != nil {
		directions, manifold := Count(e.Dimension, "neutral direction"), e.Verdict == theorems.Holds
		b.add(!manifold, "With %s, the radius is at least 1. If the equilibria form a manifold of that dimension, {Options.Transverse} gives the rates towards it.", directions)
		b.add(manifold && e.Assumed, "The rates leave out %s, assumed to lie along a set of equilibria.", directions)
		b.add(manifold && !e.Assumed, "The rates leave out %s.", directions)
	}
	return b.notes
}

func pointNotes(ctx context.Context, h *report.Heading, p *report.Point) []string {
	b, r := notebook{ctx, []string{}}, p.Focus()
	doubts := func(d report.Doubt) bool { return slices.Contains(p.Doubts, d) }
	if p.Residual != nil && p.Stationary != theorems.Holds {
		b.add(true, "The point is taken as given, with a largest %s entry of %.3g. The theorems speak of stationary points only.", ResidualName(h), *p.Residual)
	}
	if p.Nash != nil && *p.Nash == string(game.NotNash) && p.Stationary == theorems.Holds {
		given := r.Setting != nil && r.Setting.Verdict == theorems.Holds
		stabilized := r.Stable != theorems.Holds && (given || len(r.Windows) > 0 || r.Best != nil || p.Recommended != nil && p.Recommended.Drift == nil)
		b.add(stabilized, "Lookahead would stabilize a point that is not a Nash equilibrium: a player could improve on it alone.")
		b.add(r.Stable == theorems.Holds, "The base method %s at a point that is not a Nash equilibrium: a player could improve on it alone.", TermsFor(p, r).Below)
		minimax := p.Minimax != nil && *p.Minimax == string(game.Strict) // a solution, if the first player moves first
		b.add(r.Stable == theorems.Fails && !stabilized && !minimax, "The point is not a Nash equilibrium, so a method is right to leave it.")
	}
	b.add(doubts(report.NashOpen) && p.Residual == nil, "A player's own Hessian could not be told from a singular one, so whether the point is a Nash equilibrium is left open (degenerate).")
	b.add(doubts(report.MinimaxOpen) && p.Residual == nil, "The Hessian of the first player, once the second responds, could not be told from a singular one, so whether the point is a local minimax point is left open (degenerate).")
	if e := p.Equilibria; p.Transverse != nil {
		b.add(e.Verdict != theorems.Holds, "If the equilibria form a manifold of dimension %d, stability in the other directions means convergence to it. {Options.Transverse} assumes that.", e.Dimension)
		b.add(p.Neutral > e.Dimension, "More eigenvalues are 1, or cannot be told from it, than there are directions of equilibria. The others are not left out.")
	}
	b.add(doubts(report.Unlisted), lowerBounds)
	b.add(p.Evidence == report.Outline, outlined)
	b.add(doubts(report.Unproved), "The point could not be proved to exist, so the numerical errors are estimates.")
	b.add(doubts(report.Estimated), "Above 200 variables the numerical errors are estimated, not proved; {Options.Prove} proves bounds on them.")
	b.add(doubts(report.PastLimit), "All the eigenvalues could be computed, without forming the whole Jacobian. Their errors are estimated, not proved.")
	b.add(doubts(report.NoMemory), "A proof for this much data might not fit in the memory, so the numerical errors are estimates. {Options.Prove} tries one anyway, and {Options.Memory} raises the budget.")
	b.add(doubts(report.Memory), "A higher precision would not fit the memory budget, which leaves some digits or verdicts open. {Options.Memory} raises the budget.")
	b.add(doubts(report.MuchData), "With this much data the bounds use float64 alone, which leaves some digits or verdicts open. {Options.Digits} raises the precision, and can take minutes.")
	b.add(slices.ContainsFunc(p.Theorems(), func(t *report.Theorem) bool { return t.Narrowed }),
		"A tie could not be settled, so (β1, β2) takes the safe side: the true interval may be wider.")
	vague := func(end *report.Number) bool { return end != nil && end.Enclosure().Radius() > 1e-6 }
	b.add(r.Basis != report.Sampled && slices.ContainsFunc(r.Alpha, func(row report.AlphaRow) bool { return vague(row.Min) || vague(row.Max) }),
		"An end of a range of α could not be settled, so it takes the safe side: the true range may be wider.")
	b.add(r.Basis == report.Sampled && (r.KMax > 0 || len(r.Alpha) > 0) && !p.Noise.Multiplies(), "The ranges are sampled in α, so a narrow piece or gap may be missed. The best setting, and a given one, have error bounds.")
	b.add(r.Stride > 0, "To bound the work, only multiples of %d were tried for k.", r.Stride)
	b.add(r.Capped, "The search for windows of k stopped at k = %d to bound the work.", r.KMax)
	b.add(r.Best != nil && r.Best.K == r.KMax, "The best k lies at the edge of the search, %d; a larger {Options.KMax} may find a better one.", r.KMax)
	b.add(p.Radius != nil && p.Digits < h.Digits, "Only %d of the %d digits could be made certain; no others are printed.", p.Digits, h.Digits)
	b.add(doubts(report.Rounding), "Some verdicts are undecided because they would not survive the rounding of the file's number type.")
	if p.Noise != nil {
		b.addOnNoise(p)
	}
	return b.notes
}
