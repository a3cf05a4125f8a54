package webpage

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/internal/output/view"
	"lacheck/report"
)

// addExperiments appends the basin, the simulation and the sweep. Each takes only the options that apply to it.
func (p *Page) addExperiments(ctx context.Context, model analysis.Model, r *report.Report, o analysis.Options, extras Extras) error {
	if o.Alpha == "" {
		o.K = nil // the rows of a table, and no setting
	}
	run := o
	if o.From != "" && len(r.Points) > 0 && r.Points[0].Setting == nil && r.Points[0].Recommended != nil { // which may not be the best near the point
		c := r.Points[0].Recommended
		run.K, run.Alpha, run.Margin, run.Stages = []int{c.K}, c.Alpha.Decimal(), "", 0
	}
	if o.From != "" {
		bo := run
		if bo.Stages, bo.Goal, bo.Transverse, o.From, run.From = 0, "", false, "", ""; bo.Alpha != "" || bo.Schedule != "" {
			bo.Margin = ""
		}
		b, err := model.Basin(ctx, bo, analysis.BasinOptions{Cells: true, Base: true})
		if err != nil {
			return err
		}
		p.add(basinPart(b))
	}
	if asked := extras.Run.From != "" || extras.Run.Steps > 0; asked || quickToRun(r) {
		s, err := model.Simulate(ctx, run, extras.Run)
		if err == nil {
			p.add(runPart(s, model.(view.Model[analysis.Options]).Field()))
		} else if asked {
			return err
		}
	}
	if extras.Sweep != (analysis.SweepOptions{}) {
		o.Margin, o.Stages = "", 0
		extras.Sweep.Map = extras.Sweep.Vary2 != ""
		s, err := model.Sweep(ctx, o, extras.Sweep)
		if err != nil {
			return err
		}
		p.add(sweepPart(s))
	}
	return ctx.Err()
}

var subscripts = regexp.MustCompile(`\[[^\[\]]*\]`)

// hasRange reports that some starts are a box, as x=-1:1 is and x=a[0:2] is not.
func hasRange(from string) bool {
	return !analysis.IsCheckpoint(from) && strings.Contains(subscripts.ReplaceAllString(from, ""), ":")
}

// quickToRun reports that the input is a small game with a stationary point.
func quickToRun(r *report.Report) bool {
	const mostVariables = 50
	return len(r.Points) > 0 && r.Points[0].X != nil && len(r.Points[0].X) <= mostVariables
}

// add appends an experiment's part, without the facts that the page's heading has given.
func (p *Page) add(next part, d render.Document) {
	d[0].Facts = slices.DeleteFunc(d[0].Facts, func(f render.Fact) bool { return slices.Contains(p.Facts, f) })
	next.lay(d)
	p.Parts = append(p.Parts, next)
}

func basinPart(b *report.Basin) (part, render.Document) {
	p := part{ID: "basin", Heading: "Basin"}
	if len(report.Ranging(b.Box)) == 2 {
		p.draw("basin", "From where each method converges", figure.Basin(b), nil)
	}
	if b.Cells = nil; b.Base != nil { // a row for each would drown the page
		b.Base.Cells = nil
	}
	return p, render.Basin(b)
}

func runPart(s *report.Simulation, field func(dst, x []float64)) (part, render.Document) {
	p := part{ID: "simulation", Heading: "Simulation"}
	if f, err := figure.Trajectory(s, field); err == nil {
		p.draw("trajectory", "Trajectories over the field", f, nil)
	}
	f, err := figure.Distance(s)
	p.draw("distance", "Distance against steps", f, err)
	return p, render.Simulation(s)
}

func sweepPart(s *report.Series) (part, render.Document) {
	p, d := part{ID: "sweep", Heading: "Sweep of " + s.Name}, render.Series(s)
	if !s.IsGrid() {
		p.draw("sweep", "Rates and periods", figure.Sweep(s), nil)
		return p, d
	}
	p.Heading = "Map of " + s.Name + " and " + s.Name2
	p.draw("map", "Where each method converges, and how fast", figure.Map(s), nil)
	return p, d[:len(d)-1] // a row for each cell would drown the page
}
