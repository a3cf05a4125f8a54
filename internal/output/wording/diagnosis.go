package wording

import (
	"context"
	"fmt"
	"strings"

	"lacheck/internal/slice"
	"lacheck/report"
)

// ModeShare writes a mode's share of the motion.
func ModeShare(m report.Mode) string {
	switch {
	case m.Share < 0.001:
		return "under 0.1%"
	case m.Share < 0.1:
		return fmt.Sprintf("%.1f%%", 100*m.Share)
	}
	return fmt.Sprintf("%.0f%%", 100*m.Share)
}

// ExplainDiagnosis adds the summary, and the notes on what could mislead.
func ExplainDiagnosis(ctx context.Context, d *report.Diagnosis) {
	if from := d.Log.NaNFrom; from != nil {
		d.Summary = []string{fmt.Sprintf("The log ends in NaN, infinity or empty cells, from step %s on. If the run blew up, try a smaller step size first. The rest is about the steps before.", Plain(*from))}
	}
	d.Summary = append(d.Summary, finding(d)...)
	d.Summary = append(d.Summary, "This is an estimate from one log, not a proof.")
	b := notebook{ctx, d.Notes}
	b.add(d.Growth > 100, "The steps grow over a hundredfold, so the run seems to diverge.")
	if len(d.Modes) > 0 {
		b.addOnModes(d)
	}
	d.Notes = b.notes
}

func finding(d *report.Diagnosis) []string {
	periods := fmt.Sprintf("from %.0f to %.0f steps", d.Periods[0], d.Periods[1])
	switch d.Finding {
	case report.Turns:
		lines := []string{"The run turns, " + withPeriods(d.Modes) + ".",
			fmt.Sprintf("Try Lookahead with k = %d and α = %v, which steps back after about a quarter of a turn.", d.Recommended.K, d.Recommended.Alpha)}
		if d.Within != nil {
			lines[0] += fmt.Sprintf(" That shows in steps %s to %s, but not steadily in the whole log.", Plain(d.Within[0]), Plain(d.Within[1]))
		}
		if d.Schedule != nil {
			stages := slice.Map(d.Schedule.Stages, func(s report.Trial) string { return fmt.Sprintf("%d:%v", s.K, s.Alpha) })
			lines = append(lines, "For the other periods too, try the schedule "+strings.Join(stages, ",")+".")
		}
		return lines
	case report.HasLookahead:
		lines := []string{fmt.Sprintf("The run seems to use Lookahead already: every %d steps it is pulled back.", d.Lookahead.K)}
		if len(d.Modes) > 0 {
			lines = append(lines, "From sync to sync it still turns, "+withPeriods(d.Modes)+".")
		}
		return append(lines, "Those syncs change the period, so no setting is suggested. To get one, log a run without Lookahead.")
	case report.TooShort:
		return []string{"The log is too short to tell whether the run turns. No period " + periods + " stands out clearly, and a longer one would not fit into the log three times. Log more steps, or more weights."}
	case report.TooSparse:
		return []string{fmt.Sprintf("The log is too sparse to tell whether the run turns. It changes too much in the %s steps from row to row, "+
			"so a fast rotation would look like noise or like a slower one (aliasing). Log every step for a while.", Plain(d.Log.Every))}
	case report.Alternates:
		return []string{"The run does not turn, but goes back and forth with every step. A step size that is too large does that, as does logging the players by turns."}
	}
	lines := []string{"The run does not turn, as far as the log shows: no period " + periods + " stands out. No setting is suggested."}
	if d.Log.Losses {
		lines = append(lines, "Noise hides a rotation more easily in losses than in weights, so log a few hundred weights to be surer.")
	}
	return lines
}

func withPeriods(modes []report.Mode) string {
	parts := slice.Map(modes, func(m report.Mode) string {
		return fmt.Sprintf("about %s steps (%s of its motion)", Plain(m.Period), ModeShare(m))
	})
	if len(parts) == 1 {
		return "with a period of " + parts[0]
	}
	return "with periods of " + strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}

func (b *notebook) addOnModes(d *report.Diagnosis) {
	top := d.Modes[0]
	b.add(d.Log.Losses, "These are losses, which can rise and fall twice in a turn, so the rotation's period may be %s steps. A log of weights would settle that.", Plain(2*top.Period))
	b.add(top.Height < 10, "The peak is weak: it stands only %.1f times above the background.", top.Height)
	b.add(d.Growth < 0.01, "The steps shrink over a hundredfold, so the run may settle without help.")
	b.add(d.Scaled, "The columns differ in scale, so each was given the same weight in the shares.")
	b.add(d.Log.Every > 1, "The rows are %s steps apart, so a period under %s steps would pass for a longer one (aliasing). To rule that out, log every step for a while.", Plain(d.Log.Every), Plain(2*d.Log.Every))
	b.add(d.Recommended != nil, "Data in a fixed order or a cyclic step size also give a period, which Lookahead does not remove.")
}
