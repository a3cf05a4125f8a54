package diagnose

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/matfile"
	"lacheck/internal/option"
	"lacheck/internal/slice"
	"lacheck/report"
)

// MinRows is the fewest rows that are examined.
const MinRows = 16

// A grid is a run at evenly spaced steps, with finite numbers only.
type grid struct {
	report.Logged
	series []matfile.Column
	uneven bool // many of its numbers are interpolated
}

// newGrid reads a log as one run, and returns notes on how.
func newGrid(ctx context.Context, log matfile.Log, o Options) (*grid, []string, error) {
	t, err := newTable(ctx, log, o.Every)
	if err == nil {
		err = t.chooseRun(ctx, o.Run)
	}
	if err == nil {
		err = t.spreadTags()
	}
	if err != nil {
		return nil, nil, err
	}
	t.order()
	t.mergeRepeats()
	g := &grid{Logged: report.Logged{NaNFrom: t.cutNaN()}}
	t.dropHeld()
	t.keepDensest()
	if len(t.steps) < MinRows {
		err = fmt.Errorf("it has %d rows of numbers at different steps, but at least %d are needed; rows are steps, and columns are logged numbers", len(t.steps), MinRows)
		if g.NaNFrom != nil && len(t.steps) > 0 {
			err = fmt.Errorf("it is NaN or empty from step %.0f on, which leaves %d rows, but at least %d are needed; try a smaller step size", *g.NaNFrom, len(t.steps), MinRows)
		}
		return nil, nil, err
	}
	g.First, g.Every, g.Losses = t.steps[0], spacing(t.steps), t.hasOnlyLosses()
	g.Rows, g.Columns = int((t.steps[len(t.steps)-1]-g.First)/g.Every)+1, len(t.series)
	g.uneven = len(t.rowsWhere(func(i int) bool { return i > 0 && t.steps[i]-t.steps[i-1] != g.Every })) > len(t.steps)/10
	if g.Rows < MinRows {
		return nil, nil, fmt.Errorf("its steps are so uneven that they make only %d even rows, but at least %d are needed; log at a fixed interval", g.Rows, MinRows)
	}
	if o.Every > 0 && float64(o.Every) != g.Every {
		return nil, nil, option.Errorf(ctx, "{DiagnoseOptions.Every} is %d, but its column of steps rises by %.0f; leave out one of them", o.Every, g.Every)
	}
	isEven := g.Rows == len(t.steps) && !slices.ContainsFunc(t.steps, func(s float64) bool { return math.Mod(s-g.First, g.Every) != 0 })
	filled := false
	for _, c := range t.series {
		if !isEven || !slice.Finite(c.Values) {
			c.Values, filled = g.interpolate(t.steps, c.Values), true
		}
		g.series = append(g.series, c)
	}
	if filled {
		t.note("Uneven steps or missing numbers were interpolated, to rows that are %.0f apart.", g.Every)
	}
	return g, t.notes, nil
}

// keepDensest drops the columns that are logged far less often than the fullest, and then the empty rows.
// Of the parts between long pauses, it keeps that with the most rows.
func (t *table) keepDensest() {
	counts := slice.Map(t.series, func(c matfile.Column) int { return floats.Count(isFinite, c.Values) })
	most := slices.Max(counts)
	fullest := t.series[slices.Index(counts, most)].Values
	var dense []matfile.Column
	var sparse []string
	for j, c := range t.series {
		if 3*counts[j] < 2*most {
			sparse = append(sparse, c.Name)
		} else {
			dense = append(dense, c)
		}
	}
	t.series = dense
	t.noteColumns("Left out, as changing or logged too seldom: %s.", sparse)
	t.keep(t.rowsWhere(func(i int) bool { return isFinite(fullest[i]) }))
	if len(t.steps) < MinRows {
		return
	}
	pause := (t.steps[len(t.steps)-1] - t.steps[0]) / 5
	starts := append(t.rowsWhere(func(i int) bool { return i == 0 || t.steps[i]-t.steps[i-1] > pause }), len(t.steps))
	from, to := 0, 0
	for i, end := range starts[1:] {
		if end-starts[i] >= to-from {
			from, to = starts[i], end
		}
	}
	if to-from < len(t.steps) {
		t.note("The log has a long pause, so only steps %.0f to %.0f count.", t.steps[from], t.steps[to-1])
		t.keep(slice.Count(from, to-from))
	}
}

// spacing returns the least gap such that gaps no longer than it cover most of the run.
func spacing(steps []float64) float64 {
	gaps := make([]float64, len(steps)-1)
	floats.SubTo(gaps, steps[1:], steps[:len(gaps)])
	slices.Sort(gaps)
	left := (steps[len(gaps)] - steps[0]) / 2
	return gaps[slices.IndexFunc(gaps, func(gap float64) bool {
		left -= gap
		return left <= 0
	})]
}

// interpolate joins the finite values with lines, and holds the first and the last.
func (g *grid) interpolate(steps, values []float64) []float64 {
	known := slices.DeleteFunc(slice.Count(0, len(steps)), func(i int) bool { return !isFinite(values[i]) })
	out := make([]float64, g.Rows)
	for i := 0; i < len(out) && len(known) > 0; i++ {
		step := g.First + float64(i)*g.Every
		for len(known) > 1 && steps[known[1]] <= step {
			known = known[1:]
		}
		a := known[0]
		if out[i] = values[a]; len(known) > 1 && steps[a] < step {
			share := (step - steps[a]) / (steps[known[1]] - steps[a])
			out[i] = (1-share)*values[a] + share*values[known[1]]
		}
	}
	return out
}

// part returns every k-th row from first up to end, in at most that many evenly spread columns.
func (g *grid) part(first, end, k, columns int) *grid {
	thin := &grid{Logged: g.Logged, uneven: g.uneven}
	thin.First, thin.Every, thin.Rows = g.First+float64(first)*g.Every, g.Every*float64(k), slice.Chunks(end-first, k)
	rows := slice.Map(slice.Count(0, thin.Rows), func(i int) int { return first + i*k })
	for j := range min(columns, len(g.series)) {
		c := g.series[j*len(g.series)/min(columns, len(g.series))]
		thin.series = append(thin.series, matfile.Column{Name: c.Name, Values: pick(c.Values, rows)})
	}
	return thin
}
