// Package basin says from which starts a setting converges to a stationary point.
//
// The core is an ellipsoid around the point, state included, on which the cycle is proved to contract. A ball or a
// cell of starts is proved when its enclosure, after some cycles, lies in the core or in cells that are proved
// already. Runs in float64 estimate the rest, and show where a proof is worth trying. No proof rests on them.
package basin

import (
	"context"
	"math"
	"slices"

	"lacheck/analysis/internal/assess"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// Options are analysis.BasinOptions.
type Options struct{ Cells, Base, NeedPlane bool }

// basinSamples is the number of starts that are run, unless each costs much.
const basinSamples = 2048

// Run finds the basin of a job's setting within the starts from, or else within the game's search box.
func Run(ctx context.Context, job assess.Job, from string, o Options) (*report.Basin, error) {
	if job.Given != nil { // no period is searched for
		job.KMax = 1
	}
	ofMean := job.Noisy() && job.Noise.Batch == 0 // it has a sample, and no minibatch is asked for
	job.WholeSample = job.WholeSample || ofMean
	q, err := pose(ctx, job, from)
	if err != nil {
		return nil, err
	} else if q.point == nil {
		return nil, option.Errorf(ctx, "no stationary point was found, so there is no basin; {Options.At} looks for one from another place")
	} else if o.NeedPlane && (q.starts == nil || len(q.starts.axes()) != 2) {
		return nil, option.Errorf(ctx, "a basin is drawn where exactly two variables range, as in {Options.From} x=-3:3,y=-3:3; give any other variable one value")
	}
	b := &report.Basin{Heading: q.report.Heading, X: q.point.X}
	if b.Notes = append(append([]string{}, q.game.Info().Notes...), q.notes...); q.starts != nil {
		b.Box = q.starts.box
	}
	if b.Notes = append(b.Notes, job.NotChosen(ctx)...); ofMean {
		b.Notes = append(b.Notes, wording.MeanGame)
	}
	chosen := q.usual(q.point)
	if b.Region, err = q.region(chosen, o.Cells); err == nil && o.Base && chosen.plan != nil {
		b.Base = new(report.Region)
		*b.Base, err = q.region(base(q.point), o.Cells)
	}
	if err != nil {
		return nil, err
	}
	wording.ExplainBasin(ctx, b, q.point, job.Given != nil)
	return b, nil
}

// region proves and samples the basin of a setting.
func (q *question) region(c setting, listCells bool) (report.Region, error) {
	s, r := q.begin(c)
	if r.Everywhere && listCells && q.starts != nil {
		r.Cells = [][][2]float64{q.starts.box}
	} else if listCells {
		r.Cells = [][][2]float64{}
	}
	if r.Everywhere {
		return r, nil
	}
	if s.core != nil {
		r.Radius = s.ballRadius(int(min(searchWork/32/s.enclosedWork, 1000)))
	}
	if q.starts == nil {
		return r, q.ctx.Err()
	}
	progress.Tell(q.ctx, "sampling")
	count, rounds := s.allowance(q.starts.box, basinSamples, q.effort*sampleWork)
	samples, err := s.runAll(q.starts.spread(count), rounds)
	if err != nil {
		return r, err
	}
	p := s.newPaving(q.starts, samples, r.Radius)
	if work := q.effort * proofWork; s.core != nil && len(q.starts.axes()) <= MaxAxes {
		err = p.pave(work)
	} else if s.core != nil {
		err = p.pave(work / 16)
	}
	cells := p.tally(&r, samples, rounds)
	if listCells {
		r.Cells = cells
	}
	return r, err
}

// begin returns the system of a setting, with its core if one is proved, and what is known before any start is tried.
func (q *question) begin(c setting) (*system, report.Region) {
	r := report.Region{Setting: c.plan, Others: []report.Fate{}, Unproved: q.gap(c)}
	if r.Everywhere = q.global() && c.stable == theorems.Holds; r.Everywhere {
		if r.Radius, r.Unproved = math.MaxFloat64, ""; q.starts != nil {
			r.Proved, r.Sampled = new(1.0), new(1.0)
		}
		return nil, r
	}
	s := q.system(q.point, c)
	if r.Unproved == "" {
		progress.Tell(q.ctx, "proving a ball")
		if s.core = s.findCore(); s.core == nil {
			r.Unproved = report.NoContraction
		}
	}
	return s, r
}

// tally fills in the shares of a region, from the cells and from samples of at most that many rounds. It returns the proved cells.
func (p *paving) tally(r *report.Region, samples []sample, rounds int) [][][2]float64 {
	cells, proved, radius := p.results()
	rest := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return p.asked.covers(at(s.Start)) })
	r.Samples, r.Steps, r.Radius = len(samples), rounds*p.steps, max(r.Radius, radius)
	r.Others = p.fates(rest, 1-proved)
	r.Runs = slice.Map(rest, func(s sample) report.Sample { return s.Sample })
	converging := len(slices.DeleteFunc(slices.Clone(rest), func(s sample) bool { return !s.converges() }))
	if r.Proved, r.Sampled = &proved, new(1.0); converging < len(rest) {
		*r.Sampled = proved + (1-proved)*float64(converging)/float64(len(rest))
	}
	return cells
}
