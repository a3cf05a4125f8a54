package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"lacheck/internal/output/wording"
	"lacheck/report"
)

var findings = map[report.Finding]string{
	report.Turns: "the run turns", report.NoRotation: "the run does not turn", report.Alternates: "the run goes back and forth",
	report.TooShort: "the log is too short to tell", report.TooSparse: "the log is too sparse to tell", report.HasLookahead: "the run seems to use Lookahead already",
}

// Diagnosis shows the periodogram of a log's steps with the periods that were found, and below it one of its columns.
func Diagnosis(d *report.Diagnosis) *Figure {
	curve, found, syncs := solid(blue, 0.6), dashed(vermilion, 0.8), dotted(gray, 1)
	f := &Figure{Title: "An estimate: " + findings[d.Finding], height: 125}
	if t := d.Recommended; t != nil {
		f.Title += fmt.Sprintf("; try k = %d, α = %s", t.K, wording.Plain(t.Alpha))
	}
	for _, m := range d.Modes {
		f.key = append(f.key, entry{label: fmt.Sprintf("period %s, %s of the motion", wording.Plain(m.Period), wording.ModeShare(m)), line: found})
	}
	if d.Lookahead != nil {
		f.key = append(f.key, entry{label: fmt.Sprint("a sync every ", d.Lookahead.K), line: syncs})
	}
	if d.Within != nil {
		f.key = append(f.key, entry{label: "the steps of the periodogram", area: paleGray})
	}
	var spectrum []point
	for _, p := range d.Spectrum {
		spectrum = append(spectrum, point{math.Log10(p.Period), math.Log10(max(p.Share, 1e-12))})
	}
	periods, shares := bounds(spectrum)
	f.body = func(c draw.Canvas) {
		p := newPanel(c, axis{span: periods.padded(0.02), label: "period in base steps", log: true},
			axis{span: shares.resized(max(shares.length(), 2)).padded(0.05), label: "share of the motion", log: true})
		mark := func(style draw.LineStyle, period float64) {
			p.line(style, point{math.Log10(period), p.y.min}, point{math.Log10(period), p.y.max})
		}
		p.line(curve, extremes(spectrum, periods)...)
		for _, m := range d.Modes {
			mark(found, m.Period)
		}
		if d.Lookahead != nil {
			mark(syncs, float64(d.Lookahead.K))
		}
		p.frame()
	}
	f.below(95, func(c draw.Canvas) { drawTrace(c, d, curve) })
	return f
}

func drawTrace(c draw.Canvas, d *report.Diagnosis, style draw.LineStyle) {
	var trace []point
	for i, x := range d.Trace.Values {
		trace = append(trace, point{d.Log.First + float64(i)*d.Log.Every, x})
	}
	steps, values := bounds(trace)
	name := []rune(d.Trace.Name)
	if most := 16; len(name) > most {
		name = append([]rune("…"), name[len(name)-most:]...)
	}
	p := newPanel(c, axis{span: steps, label: "base steps", whole: true}, axis{span: values.padded(0.05), label: string(name)})
	if w := d.Within; w != nil {
		p.fill(paleGray, point{w[0], p.y.min}, point{w[1], p.y.min}, point{w[1], p.y.max}, point{w[0], p.y.max})
	}
	p.line(style, extremes(trace, steps)...)
	p.frame()
}

// extremes keeps the lowest and the highest point of each strip that is too narrow to see, in their order.
func extremes(curve []point, across span) (kept []point) {
	strip := func(p point) int { return int(800 * across.share(p.x)) }
	for len(curve) > 0 {
		low, high, n := 0, 0, 0
		for ; n < len(curve) && strip(curve[n]) == strip(curve[0]); n++ {
			if curve[n].y < curve[low].y {
				low = n
			} else if curve[n].y > curve[high].y {
				high = n
			}
		}
		kept, curve = append(kept, curve[min(low, high)], curve[max(low, high)]), curve[n:]
	}
	return slices.Compact(kept)
}
