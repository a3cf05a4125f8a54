package render

import (
	"fmt"
	"math"
	"slices"

	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// mostEigenvalues is how many rows of a spectrum are shown, unless only its top was computed.
const mostEigenvalues = 8

// A repeated eigenvalue stands for itself, its conjugate and their copies.
type repeated struct {
	report.Eigenvalue
	count int
}

// distinct joins the eigenvalues that agree to seven digits and cannot be told apart.
func distinct(all []report.Eigenvalue) []repeated {
	var list []repeated
	places := map[[2]float32]int{}
	for _, e := range all {
		key := [2]float32{float32(e.Re.Float64()), float32(math.Abs(e.Im.Float64()))}
		i, found := places[key]
		if found && list[i].Re.Enclosure().Overlaps(e.Re.Enclosure()) && list[i].Im.Enclosure().Abs().Overlaps(e.Im.Enclosure().Abs()) {
			list[i].count++
		} else {
			places[key], list = len(list), append(list, repeated{e, 1})
		}
	}
	return list
}

// thatMatter cuts a long spectrum to the eigenvalues of largest modulus, the
// critical ones of smallest and largest angle, and a neutral one.
func thatMatter(list []repeated) []repeated {
	if len(list) <= mostEigenvalues {
		return list
	}
	slowest, fastest := 0, 0
	for i, e := range list {
		if e.Critical == theorems.Fails || e.Neutral {
			continue
		}
		if e.Angle.Float64() < list[slowest].Angle.Float64() {
			slowest = i
		}
		if e.Angle.Float64() > list[fastest].Angle.Float64() {
			fastest = i
		}
	}
	picks := []int{0, 1, 2, 3, slowest, fastest, max(0, slices.IndexFunc(list, func(e repeated) bool { return e.Neutral }))}
	slices.Sort(picks)
	return slice.Map(slices.Compact(picks), func(i int) repeated { return list[i] })
}

// eigenvalues also returns how many of them the table stands for.
func eigenvalues(p *report.Point, name string) (t *Table, shown int) {
	t = &Table{Name: name + "eigenvalues", Header: []string{"Eigenvalue", "Times", "Modulus", "Angle", "Critical"}, Details: complexParts(),
		Caption: "The eigenvalues of one step of the base method. The critical ones are those that Lookahead has to shrink:",
		Labels:  map[string]string{"Times": "Multiplicity", "Angle": "Angle in radians"}}
	list := distinct(p.Eigenvalues)
	if p.Evidence == report.Outline { // its few digits do not tell neighbours apart
		list = slices.CompactFunc(list, func(a, b repeated) bool { return a.String() == b.String() && a.Critical == b.Critical })
	}
	if p.Evidence != report.Partial {
		list = thatMatter(list)
	}
	if p.Goal == theorems.Accelerate && p.Evidence != report.Outline && (len(list) == 1 || list[1].Critical == theorems.Fails) {
		list[0].Critical = theorems.Holds // no other can be the slowest
	}
	for _, e := range list {
		shown += e.count
		if !e.Im.Enclosure().HasZero() {
			e.count = (e.count + 1) / 2
		}
		critical := map[theorems.Verdict]string{theorems.Holds: "yes", theorems.Fails: "no", theorems.Undecided: "maybe"}[e.Critical]
		if e.Neutral {
			critical = "neutral"
		}
		count := integer(e.count)
		if p.Evidence == report.Outline { // which does not count copies
			count = Cell{}
		}
		t.Rows = append(t.Rows, []Cell{text(e.String()), count, number(&e.Modulus), number(&e.Angle), text(critical)})
		t.Details.Rows = append(t.Details.Rows, []Cell{number(&e.Re), number(&e.Im)})
	}
	if p.Evidence == report.Outline {
		t.Rows = append(t.Rows, []Cell{text("any others lie within the outline"), {}, {}, {}, {}})
	} else if hidden := len(p.Eigenvalues) - shown; hidden > 0 {
		t.Rows = append(t.Rows, []Cell{text(fmt.Sprintf("and %d more", hidden)), {}, {}, {}, {}})
	}
	return t, shown
}

// images lists the leading eigenvalues of a setting's cycle.
func images(s *report.Setting, most int, name string) *Table {
	t := &Table{Name: name + "after Lookahead", Header: []string{"After Lookahead (estimated)", "Modulus"}, Details: complexParts(),
		Labels: map[string]string{"After Lookahead (estimated)": "Eigenvalue of that cycle (estimated)"}}
	for _, z := range s.Eigenvalues[:min(most, len(s.Eigenvalues))] {
		value := fmt.Sprintf("%.7g", z[0])
		if z[1] < 0 {
			continue
		} else if z[1] > 0 {
			value += fmt.Sprintf(" ± %.6gi", z[1])
		}
		if slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[0].Text == value }) {
			continue
		}
		t.Rows = append(t.Rows, []Cell{text(value), estimate(math.Hypot(z[0], z[1]), 7)})
		t.Details.Rows = append(t.Details.Rows, []Cell{estimate(z[0], 7), estimate(z[1], 7)})
	}
	return t
}

func complexParts() *Table { return &Table{Header: []string{"Re", "Im"}} }
