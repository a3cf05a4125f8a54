// Package diagnose estimates from a log whether a run turns. A rotation is a peak in the periodogram of the run's
// steps that stands above both lower and higher frequencies. The positions would not do, as those of a random walk
// look like slow waves.
package diagnose

import (
	"context"
	"math"
	"math/cmplx"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/matfile"
	"lacheck/internal/memory"
	"lacheck/internal/option"
	"lacheck/internal/slice"
	"lacheck/report"
)

// Options say how to read a log.
type Options struct {
	Every int    // the steps between rows; 0 if it is not given
	Run   string // of several
}

const (
	mostModes   = 3
	sureRows    = 64  // with fewer, finding no peak says little
	leastRows   = 4   // in a period, unless every step is logged
	alternation = 2.1 // rows: a shorter period is no turn
	partShare   = 0.1 // of the motion, for a peak in only a part of the log
	alpha       = 0.5
)

// Diagnose examines a log, whose numbers it may change. The result has no sentences yet but the notes on reading it.
func Diagnose(ctx context.Context, log matfile.Log, o Options) (*report.Diagnosis, error) {
	if err := admit(ctx, log); err != nil {
		return nil, err
	}
	g, notes, err := newGrid(ctx, log, o)
	if err != nil {
		return nil, err
	}
	m, err := measure(ctx, g)
	if err != nil {
		return nil, err
	}
	b, isSync := findSync(g, m)
	if !isSync {
		if note := b.repair(g); note != "" {
			notes = append(notes, note)
			if m, err = measure(ctx, g); err != nil {
				return nil, err
			}
		}
	}
	if !g.Losses && g.Columns > 2*g.Rows && m.alike.isUnrelated(g.uneven) {
		notes = append(notes, "Each row is unrelated to the last, and there are more columns than rows. If the columns are the steps, transpose the log.")
	}
	d := &report.Diagnosis{Schema: report.Schema, Evidence: report.FromLog, Log: g.Logged, Modes: []report.Mode{}, Growth: 1, Notes: append([]string{}, notes...)}
	if m.growths != nil {
		d.Growth = rounded(math.Exp(min(median(m.growths), 700)))
	}
	if isSync {
		err = describeLookahead(ctx, d, g, m, b)
	} else if describe(d, g, m); d.Finding == report.NoRotation || d.Finding == report.TooShort || d.Finding == report.Turns && d.Modes[0].Share < partShare/10 {
		err = searchParts(ctx, d, g)
	}
	if d.Finding == report.Turns {
		d.Recommended, d.Schedule = &report.Trial{K: g.quarter(d.Modes[0]), Alpha: alpha}, g.schedule(d.Modes)
	}
	d.Trace = g.trace(d.Modes)
	return d, err
}

// admit refuses a log that is too long for the memory. Each group of columns has spectra of its own.
func admit(ctx context.Context, log matfile.Log) error {
	const perNumber, perGroup, perRow = 16, 32, 250 // bytes
	rows, columns := max(len(log.Columns[0].Values), len(log.Columns[0].Words)), len(log.Columns)
	if bytes := float64(rows) * float64(perNumber*columns+perGroup*min(columns, mostGroups)+perRow); !memory.Fits(ctx, bytes) {
		return option.Errorf(ctx, "its %d rows need about %.1f GB of memory, past the budget of %.0f GB; keep the latest of them, or one in every few and give their spacing with {DiagnoseOptions.Every}",
			rows, bytes/memory.GB, memory.Budget(ctx)/memory.GB)
	}
	return nil
}

// describe fills in the modes and the finding.
func describe(d *report.Diagnosis, g *grid, m *motion) {
	s, peaks := m.alike, m.alike.peaks(sure)
	if len(peaks) == 0 { // a few large columns may turn among many small ones
		if peaks = m.sized.peaks(sure); len(peaks) > 0 {
			s = m.sized
		}
	} else if sized := m.sized.remeasured(peaks); total(sized) > total(peaks)/2 && sized[len(sized)-1].share >= minShare {
		peaks = sized
	} else {
		d.Scaled = true
	}
	d.Periods, d.Spectrum = [2]float64{g.shortestPeriod(), rounded(float64(s.length) / minCycles * g.Every)}, s.list(g.Every)
	d.Finding = report.NoRotation
	rows := func(p peak) float64 { return float64(s.length) / p.bin }
	isTooFast := func(p peak) bool { return rows(p)*g.Every < 0.98*d.Periods[0] }
	switch {
	case len(peaks) > 0 && isTooFast(peaks[0]) && g.Every > 1:
		d.Finding = report.TooSparse
		return
	case len(peaks) > 0 && !slices.ContainsFunc(peaks, func(p peak) bool { return !isTooFast(p) }):
		d.Finding = report.Alternates
	case len(peaks) > 0:
		d.Finding = report.Turns
	case g.Rows < sureRows || s.isSlow():
		d.Finding = report.TooShort
	case g.Every > 1 && s.isUnrelated(g.uneven):
		d.Finding = report.TooSparse
	}
	if d.Finding == report.NoRotation && total(s.peaks(suspect)) > partShare/2 {
		d.Finding = report.TooShort
	}
	for _, p := range slices.DeleteFunc(peaks, isTooFast) {
		if len(d.Modes) < mostModes {
			d.Modes = append(d.Modes, report.Mode{Period: rounded(rows(p) * g.Every), Share: rounded(min(p.share, 1)), Height: rounded(p.height)})
		}
	}
}

// searchParts looks for a rotation in parts of the log, the latest first, as a run's period changes while it learns.
func searchParts(ctx context.Context, d *report.Diagnosis, g *grid) error {
	const columns = 64
	for _, sixteenths := range [][2]int{{8, 16}, {12, 16}, {0, 8}, {0, 2}} {
		part := g.part(g.Rows*sixteenths[0]/16, g.Rows*sixteenths[1]/16, 1, columns)
		if part.Rows < sureRows {
			continue
		}
		m, err := measure(ctx, part)
		if err != nil {
			return err
		}
		found := *d
		if describe(&found, part, m); found.Finding == report.Turns && found.Modes[0].Share >= partShare {
			found.Within = &[2]float64{part.First, part.Last()}
			*d = found
			break
		}
	}
	return nil
}

// describeLookahead examines the slow weights, as the syncs would pass for a rotation.
func describeLookahead(ctx context.Context, d *report.Diagnosis, g *grid, m *motion, b beat) error {
	if slow := g.part(b.first, g.Rows, b.k, g.Columns); slow.Rows >= MinRows {
		slowMotion, err := measure(ctx, slow)
		if err != nil {
			return err
		}
		describe(d, slow, slowMotion)
	}
	d.Finding, d.Spectrum = report.HasLookahead, m.alike.list(g.Every)
	d.Lookahead = &report.Sync{K: b.k * int(g.Every)}
	return nil
}

func (g *grid) shortestPeriod() float64 {
	if g.Every == 1 {
		return alternation
	}
	return leastRows * g.Every
}

// remeasured returns the peaks of another spectrum with their shares in this one, the strongest first.
func (s *spectrum) remeasured(peaks []peak) []peak {
	again := slice.Map(peaks, func(p peak) peak {
		reach := max(8, p.to-p.from)
		p.background = median(slices.Concat(s.power[max(1, p.from-reach):p.from], s.power[p.to:min(p.to+reach, len(s.power))]))
		return p
	})
	s.rank(again)
	return again
}

func total(peaks []peak) float64 {
	return floats.Sum(slice.Map(peaks, func(p peak) float64 { return p.share }))
}

// isSlow reports whether most of the motion is a wave too long to be told from a bend in the path.
func (s *spectrum) isSlow() bool { return floats.Sum(s.power[1:minCycles+2]) > 0.5 }

// isUnrelated reports whether each row has forgotten the last: successive steps then have the correlation −1/2.
// Interpolation between uneven rows weakens it.
func (s *spectrum) isUnrelated(uneven bool) bool {
	return s.correlation(1) < -0.4 || uneven && s.correlation(1) < -0.2
}

// correlation is that of steps which are lag rows apart.
func (s *spectrum) correlation(lag int) (sum float64) {
	for i, power := range s.power {
		sum += power * math.Cos(2*math.Pi*float64(i*lag)/float64(s.length))
	}
	return sum
}

func (s *spectrum) list(every float64) (list []report.Power) {
	for i := 1; i < len(s.power); i++ {
		list = append(list, report.Power{Period: float64(s.length) / float64(i) * every, Share: s.power[i]})
	}
	return list
}

// quarter is the k for a period. Linear theory prefers a half, but a period that is misjudged twofold would then
// be a whole turn, which Lookahead does not damp at all.
// It is a whole number of rows, so that it suits as well every faster rotation that would give the same log.
func (g *grid) quarter(m report.Mode) int {
	rows := m.Period / g.Every
	return int(max(math.Round(rows/4), math.Ceil(rows/5)) * g.Every)
}

// schedule gives a stage to each period that is over twice the last, the shortest first. It is nil for one stage.
func (g *grid) schedule(modes []report.Mode) *report.Trials {
	var stages []report.Trial
	for _, k := range slices.Sorted(slices.Values(slice.Map(modes, g.quarter))) {
		if stages == nil || k > 2*stages[len(stages)-1].K {
			stages = append(stages, report.Trial{K: k, Alpha: alpha})
		}
	}
	if len(stages) < 2 {
		return nil
	}
	return &report.Trials{Stages: stages}
}

// trace picks, among some of the columns, that whose steps follow the strongest mode most closely.
func (g *grid) trace(modes []report.Mode) report.Trace {
	best, bestFit := g.series[0], 0.0
	for j := 0; j < len(g.series) && len(modes) > 0; j += 1 + len(g.series)/64 {
		x, turn := g.series[j].Values, cmplx.Rect(1, 2*math.Pi*g.Every/modes[0].Period)
		var sum complex128
		var length float64
		for t := 1; t < len(x); t++ {
			sum, length = sum*turn+complex(x[t]-x[t-1], 0), length+math.Abs(x[t]-x[t-1])
		}
		if fit := cmplx.Abs(sum) / length; fit > bestFit {
			best, bestFit = g.series[j], fit
		}
	}
	return report.Trace{Name: best.Name, Values: slices.Clone(best.Values)}
}

// rounded keeps the three digits that an estimate deserves at most.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return x
}
