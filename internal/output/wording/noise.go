package wording

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// Notes under noise.
const (
	FrozenAtNoise = "Adam's second moment is frozen at the mean square of the noisy gradient at the point, which it tends to while a run stays near."
	FrozenAsGiven = "Adam's second moment is frozen at the given value. Without one it is taken from the noise."
	NoisyRates    = "Radii, rates and verdicts are those of the root mean square distance under the noise."
	NoisyRun      = "The predictions are means over all runs. One run scatters about them, and may close in even where that mean grows."
)

// NoiseLevel says how noisy the field is, as in "minibatches of 4 from 100 rows".
func NoiseLevel(l *report.NoiseLevel) string {
	var parts []string
	if l.Batch > 0 {
		parts = append(parts, fmt.Sprintf("minibatches of %d from %s, drawn with replacement", l.Batch, Count(l.Rows, "row")))
	}
	if len(l.Added) > 0 {
		deviations := slice.Map(l.Added, func(x float64) string { return fmt.Sprint(x) })
		parts = append(parts, "normal noise with standard deviation "+strings.Join(deviations, ", ")+" on each entry of the gradient field")
	}
	return strings.Join(parts, "; ")
}

// noiseRadius writes "noise radius 0.9 and floor 0.1", with what the radius is for.
func noiseRadius(m *report.Moments, per string) string {
	if m.Floor == nil {
		return "noise radius " + m.Radius.String() + per
	}
	return "noise radius " + m.Radius.String() + per + " and floor " + m.Floor.String()
}

// summarizeNoise is summarize where the noise may change the radii.
func summarizeNoise(subject string, p *report.Point) []string {
	n, terms := p.Noise, TermsFor(p, &p.Ranges)
	if n.Radius == nil {
		return []string{fmt.Sprintf("%s has spectral radius %s with exact gradients. Its noise radius is not known: %s.", subject, p.Radius, n.Unknown)}
	}
	first := fmt.Sprintf("%s %s (%s; spectral radius %s with exact gradients).", subject, Behaviour(p, &p.Ranges), noiseRadius(&n.Moments, ""), p.Radius)
	switch b := p.Best; {
	case b != nil && len(p.Windows) > 0:
		return []string{first, fmt.Sprintf("With α small enough, Lookahead %s for %s. The fastest setting found is %s, with a noise rate of %s per step.", terms.Below, periods(&p.Ranges), b.Name(), b.Noise.Rate)}
	case b != nil:
		return []string{first, fmt.Sprintf("The fastest setting of Lookahead found is %s, with a noise rate of %s per step.", b.Name(), b.Noise.Rate)}
	case len(p.Windows) > 0:
		return []string{first, fmt.Sprintf("With α small enough, Lookahead %s for %s.", terms.Below, periods(&p.Ranges))}
	case p.Obstacle != nil:
		return []string{first, "No k or α can help: the eigenvalue " + p.Obstacle.String() + " is real and at least 1."}
	case p.Goal == theorems.Accelerate || p.Stable == theorems.Holds:
		return []string{first, "No setting was found that is faster at this strength of the gradient field."}
	}
	return []string{first, "No setting was found that helps under this noise."}
}

// NoiseSentences say where a stable run settles, and how large a batch the given setting needs.
func NoiseSentences(p *report.Point) (lines []string) {
	n := p.Noise
	if n == nil {
		return nil
	}
	if n.Additive && n.Floor != nil {
		lines = append(lines, fmt.Sprintf("Under the noise the base method settles at a root mean square distance of %s.", n.Floor))
	}
	if n.SmallestBatch == 1 {
		lines = append(lines, "The given setting is stable in mean square at every batch size.")
	} else if n.SmallestBatch > 1 {
		lines = append(lines, fmt.Sprintf("The smallest batch size at which the given setting is stable in mean square is %d.", n.SmallestBatch))
	} else if s := p.Setting; s != nil && s.Radius != nil && !n.Additive && ball.Int(1).Less(s.Radius.Enclosure()) {
		lines = append(lines, "No batch size makes the given setting stable, as it is unstable with exact gradients too.")
	}
	return lines
}

// settles completes the sentence on what is recommended.
func settles(r *report.Recommendation) string {
	switch {
	case r.Noise == nil || r.Noise.Floor == nil:
		return ""
	case r.Noise.Floor.Enclosure().IsZero():
		return " The noise vanishes at the point, so it leaves no floor."
	}
	return fmt.Sprintf(" The noise keeps it at a root mean square distance of %s, its floor.", r.Noise.Floor)
}

// noiseReason is pointReason where the noise may change the radii.
func noiseReason(p *report.Point) string {
	terms, s := TermsFor(p, &p.Ranges), p.Setting
	switch {
	case s != nil && s.Noise.Radius == nil && s.Verdict == theorems.Fails:
		return fmt.Sprintf("%s has spectral radius %s per cycle with exact gradients, which noise cannot lower", s.Name(), s.Radius)
	case s != nil && s.Noise.Radius == nil:
		return s.Name() + " cannot be judged: " + s.Noise.Unknown
	case s != nil:
		return settingReason(new(p.UnderNoise()))
	case p.Noise.Radius == nil:
		return p.Noise.Unknown
	case p.Goal == theorems.Converge && p.Stable == theorems.Holds:
		return "the base method " + terms.Below
	case p.Best != nil:
		best := *p
		best.Setting = p.Best
		return noiseReason(&best)
	case p.Verdict == theorems.Holds:
		return "with α small enough, Lookahead " + terms.Below + " for " + periods(&p.Ranges)
	case p.Verdict == theorems.Fails:
		return "the eigenvalue " + p.Obstacle.String() + " is real and at least 1"
	}
	return "no setting was found that helps under this noise"
}

func (b *notebook) addOnNoise(p *report.Point) {
	n := p.Noise
	b.add(!n.Additive, "The eigenvalues and the theorems are those of exact gradients.")
	b.add(!n.Additive && len(p.Alpha) > 0, "Under the noise α is searched in steps of 0.001, so the ends of its ranges are estimates.")
	b.add(n.Capped, "To bound the work, the search for k and α under the noise ended early, so better settings may exist.")
	b.add(n.Radius != nil && p.Scope == report.Local, "The noise is taken to first order, so the results are for runs that stay near the point.")
	b.add(n.Radius != nil && n.Evidence != report.Proved && p.Evidence == report.Proved, "At this size the errors of the second moments are estimates.")
	all := []*report.Moments{&n.Moments, n.Setting}
	if p.Recommended != nil {
		all = append(all, p.Recommended.Noise)
	}
	if i := slices.IndexFunc(all, func(m *report.Moments) bool { return m != nil && m.Radius != nil && m.Unknown != "" }); i >= 0 {
		b.add(true, "A floor is not known: %s.", all[i].Unknown)
	}
}
