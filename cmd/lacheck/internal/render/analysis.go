package render

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// How much of a long list is shown.
const (
	mostPlayers = 8
	mostWindows = 6
)

// Analysis lays out the result of lacheck analyze.
func Analysis(r *report.Report) Document {
	d := Overview(r)
	for i := range r.Points {
		d = append(d, Point(r, i)...)
	}
	return d
}

// Overview is the part of [Analysis] before the points.
func Overview(r *report.Report) Document {
	facts := reportFacts(r)
	from := startsOf(r)
	if from != nil {
		facts = append(facts, Fact{"Starts", wording.Starts(&r.Heading, from.Box)})
	}
	if from != nil || r.For != nil && len(r.Points) > 0 && r.Points[0].Setting != nil {
		facts = append(facts, Fact{"Verdict", string(r.Verdict) + ": " + r.Reason})
	}
	d := Document{{Facts: facts}}.withNotes(r.Notes)
	if len(r.Points) == 0 {
		d = append(d, Section{Lines: []string{"Nothing can be analyzed: " + r.Reason + "."}})
	} else if len(r.Points) > 1 {
		d = append(d, Section{Table: index(r)})
	}
	return d
}

// Point is the part of [Analysis] for r.Points[i]. Its first section is the answer.
func Point(r *report.Report, i int) Document {
	d := point(&r.Points[i], fmt.Sprintf("point %d: ", i+1))
	if len(r.Points) > 1 {
		d[0].Lines = slices.Insert(d[0].Lines, 0, fmt.Sprintf("Point %d of %d.", i+1, len(r.Points)))
	}
	return d
}

// Verification lays out the result of lacheck verify.
func Verification(r *report.Report) Document {
	d := Document{{Lines: []string{string(r.Verdict) + ": " + r.Reason}}, {Facts: reportFacts(r)}}
	d = d.withNotes(r.Notes)
	if len(r.Points) > 1 {
		d = append(d, Section{Table: index(r)})
	}
	for i := range r.Points {
		p, name := &r.Points[i], fmt.Sprintf("point %d: ", i+1)
		if p.Setting != nil {
			d = append(d, Section{Lines: slices.Concat(p.Summary[:1], wording.NoiseSentences(p))}, Section{Table: settings(p, name)})
		} else if p.Noise.Multiplies() {
			d = append(d, Section{Lines: p.Summary})
		} else {
			d = append(d, Section{Lines: p.Summary[:1]}, Section{Table: assumptions(p, name)})
		}
		if p.Recommended != nil {
			d = append(d, Section{Lines: p.Headline})
		}
		d = d.withBounds(p).withNotes(p.Notes)
	}
	return d
}

func reportFacts(r *report.Report) []Fact {
	facts := headingFacts(r.Heading)
	if r.Search != "" {
		facts = append(facts, Fact{"Search", r.Search})
	}
	return facts
}

func headingFacts(h report.Heading) []Fact {
	method := h.Method
	if h.About != "" {
		method += ", " + h.About
	}
	if h.State != nil {
		method += "; optimizer state at each sync: " + string(*h.State)
	}
	return append(gameFacts(h), Fact{"Method", method})
}

// gameFacts says who minimizes what, and where.
func gameFacts(h report.Heading) (facts []Fact) {
	players := h.Players
	for _, line := range players[:min(len(players), mostPlayers)] {
		facts = append(facts, Fact{Text: line})
	}
	if len(players) > mostPlayers {
		facts = append(facts, Fact{Text: fmt.Sprintf("and %d more", len(players)-mostPlayers)})
	}
	if facts[0].Label = "Game"; len(h.Set) > 0 {
		facts = append(facts, Fact{"With", strings.Join(h.Set, ", ")})
	}
	if h.Constraints != "" {
		facts = append(facts, Fact{"Within", h.Constraints})
	}
	if h.Noise != nil {
		facts = append(facts, Fact{"Noise", wording.NoiseLevel(h.Noise)})
	}
	return facts
}

// withPoint adds x to the facts, if it has a short form.
func withPoint(facts []Fact, label string, h *report.Heading, x []float64) []Fact {
	if point := wording.ShortPoint(h, x); point != "" {
		return append(facts, Fact{label, point})
	}
	return facts
}

func (d Document) withNotes(notes []string) Document {
	if len(notes) == 0 {
		return d
	}
	return append(d, Section{Lines: slice.Map(notes, func(note string) string { return "Note: " + note })})
}

func (d Document) withBounds(p *report.Point) Document {
	if p.Active == nil {
		return d
	}
	return append(d, Section{Facts: []Fact{{"Active", wording.Active(p)}}})
}

func point(p *report.Point, name string) Document {
	answer, focus := p.Summary, p.Focus()
	if p.Transverse != nil {
		answer = slices.Concat(answer, p.Transverse.Summary)
	}
	d := Document{{Lines: slices.Concat(p.Headline, answer)}}.withNotes(p.Notes)
	if p.Radius == nil {
		return d.withBounds(p)
	}
	spectrum, shown := eigenvalues(p, name)
	d = append(d, Section{Table: spectrum})
	if p.Setting != nil {
		d = append(d, Section{Table: settings(p, name)})
	}
	if p.Setting != nil && p.RadiusRange == nil {
		d = append(d, Section{Table: images(p.Setting, shown, name)})
	}
	d = append(d, Section{Table: results(p, name)}, Section{Facts: rangeFacts(p)})
	if len(focus.Alpha) > 0 {
		d = append(d, Section{Table: alphas(p, name)})
	}
	return d
}

func rangeFacts(p *report.Point) []Fact {
	r := p.Focus()
	windows := wording.Runs(r.Windows, mostWindows)
	if len(r.Windows) > 0 {
		windows = "k = " + windows
	} else if len(r.UndecidedK) > 0 {
		windows = "none known"
	}
	facts := []Fact{{"Windows", fmt.Sprintf("%s (searched up to k = %d, %s)", windows, r.KMax, r.Basis)}}
	if len(r.UndecidedK) > 0 {
		facts = append(facts, Fact{"In doubt", "k = " + wording.Runs(r.UndecidedK, mostWindows)})
	}
	if p.Noise.Multiplies() && len(r.Windows) == 0 { // none were looked for
		facts = nil
	}
	if p.Scope == report.Global {
		facts = append(facts, Fact{"Scope", "global: the results apply to every start, as the gradient field is affine"})
	} else if !p.SpeaksOfRuns() {
		facts = append(facts, Fact{"Scope", "local: the results are about the linearization only, not about a run"})
	} else {
		facts = append(facts, Fact{"Scope", "local: the results apply to starts near the point"})
	}
	if p.Active != nil {
		facts = append(facts, Fact{"Active", wording.Active(p)})
	}
	if p.Nash != nil && p.Residual == nil {
		facts = append(facts, Fact{"Nash", map[string]string{
			"strict": "a strict local Nash equilibrium", "no": "not a Nash equilibrium", "degenerate": "degenerate: second derivatives do not tell whether it is a Nash equilibrium",
		}[*p.Nash]})
	}
	if p.Minimax != nil && p.Residual == nil {
		facts = append(facts, Fact{"Minimax", map[string]string{
			"strict": "a strict local minimax point", "no": "not a local minimax point", "degenerate": "degenerate: second derivatives do not tell whether it is a local minimax point",
		}[*p.Minimax]})
	}
	return facts
}

type namedTheorem struct {
	name string
	report.Theorem
}

func namedTheorems(p *report.Point) []namedTheorem {
	list := []namedTheorem{{"Theorem 4 (stabilize)", p.Theorem4}, {"Theorem 5 (accelerate)", p.Theorem5}}
	if t := p.Transverse; t != nil {
		list = append(list, namedTheorem{"Theorem 4, transverse", t.Theorem4}, namedTheorem{"Theorem 5, transverse", t.Theorem5})
	}
	if p.Corollary7.Verdict != theorems.Holds && p.Corollary7.Reason == p.Corollary8.Reason {
		return append(list, namedTheorem{"Corollaries 7 and 8", p.Corollary7})
	}
	return append(list, namedTheorem{"Corollary 7 (gd)", p.Corollary7}, namedTheorem{"Corollary 8 (pp)", p.Corollary8})
}

func results(p *report.Point, name string) *Table {
	t := &Table{Name: name + "theorems", Header: []string{"Result", "β1", "β2", "k", "Assumptions"},
		Caption: "The theorems of Ha and Kim. Where its assumptions hold, a theorem covers every k between β1 and β2:"}
	for _, r := range namedTheorems(p) {
		periods, verdict := "", "undecided: "+r.Reason
		switch r.Verdict {
		case theorems.Holds:
			periods, verdict = r.Periods(), "hold ("+string(p.Evidence)+")"
		case theorems.Fails:
			verdict = "fail: " + r.Reason
		}
		t.Rows = append(t.Rows, []Cell{text(r.name), number(r.Beta1), number(r.Beta2), text(periods), text(verdict)})
	}
	return t
}

// assumptions lists each hypothesis with its own verdict.
func assumptions(p *report.Point, name string) *Table {
	t := &Table{Name: name + "assumptions", Header: []string{"Result", "Assumption", "Verdict"}}
	for _, r := range namedTheorems(p) {
		for _, a := range r.Assumptions {
			verdict := string(a.Verdict)
			if a.Reason != "" {
				verdict += ": " + a.Reason
			} else {
				verdict += " (" + string(p.Evidence) + ")"
			}
			t.Rows = append(t.Rows, []Cell{text(r.name), text(a.Statement), text(verdict)})
		}
		if r.Beta1 != nil && r.Beta2 != nil {
			interval := fmt.Sprintf("an integer lies in (β1, β2) = (%s, %s)", r.Beta1, r.Beta2)
			t.Rows = append(t.Rows, []Cell{text(r.name), text(interval), text(r.Periods())})
		}
	}
	return t
}

// rateLabels are those of the tables of settings.
var rateLabels = map[string]string{"Radius a cycle": "Spectral radius per cycle", "Noise radius a cycle": "Noise radius per cycle",
	"Rate a step": "Rate per step", "Noise rate a step": "Noise rate per step"}

func settings(p *report.Point, name string) *Table {
	t := &Table{Name: name + "setting", Header: []string{"Setting", "k", "α", "Radius a cycle", "Rate a step", "Verdict"}, Labels: rateLabels}
	label, s, basis := "given", p.Focus().Setting.UnderNoise(), string(p.UnderNoise().Evidence)
	if p.Transverse != nil {
		label = "given, transverse"
		if p.Equilibria.Assumed {
			basis += ", if the equilibria form a manifold"
		}
	}
	verdict := string(p.Setting.Verdict)
	if p.Setting.Verdict != theorems.Undecided {
		verdict += " (" + basis + ")"
	}
	if p.From != nil {
		t.Header[5] = "Near the point"
	}
	alpha := number(&s.Alpha)
	if s.Stages != nil {
		t.Header[1], t.Header[2], alpha = "Steps", "Stages", text(s.Schedule())
	}
	t.Rows = [][]Cell{{text(label), integer(s.K), alpha, number(s.Radius), number(s.Rate), text(verdict)}}
	if s.Noise != nil {
		t.Header[3] = "Noise radius a cycle"
		t.insertColumn(5, "Floor", func(int) Cell { return floorOf(s) })
	}
	return t
}

func alphas(p *report.Point, name string) *Table {
	r := p.Focus()
	t := &Table{Name: name + "alpha", Header: []string{"k", "α above", "α below", "Best α", "Rate a step"}, Labels: rateLabels, Caption: wording.AlphaCaption(p)}
	for _, row := range r.Alpha {
		cells := []Cell{integer(row.K), number(row.Min), number(row.Max), {}, {}}
		switch {
		case row.Verdict == theorems.Fails:
			cells[1] = text("none")
		case row.Verdict == theorems.Undecided:
			cells[1] = text("undecided")
		case row.Best != nil:
			cells[3], cells[4] = number(&row.Best.Alpha), number(row.Best.UnderNoise().Rate)
		}
		t.Rows = append(t.Rows, cells)
	}
	if r.Noise != nil {
		t.Header[4] = "Noise rate a step"
		t.insertColumn(5, "Floor", func(i int) Cell { return floorOf(r.Alpha[i].Best) })
	}
	return t
}
