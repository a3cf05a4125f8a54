package analysis

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"lacheck/game"
)

// A Series is the analysis of one stationary point as one quantity varies.
type Series struct {
	Heading
	Name     string   `json:"name"`     // of what varies
	Log      bool     `json:"log"`      // the values are spaced by a constant factor
	Evidence Evidence `json:"evidence"` // the weakest among the rows
	Rows     []Row    `json:"rows"`     // by ascending value
	Changes  []Change `json:"changes"`  // by ascending value
}

// A Row is the analysis at one value.
type Row struct {
	Value   float64   `json:"value"`
	X       []float64 `json:"x"`                 // the stationary point; nil for imported data, and where it is lost
	Neutral int       `json:"neutral"`           // directions that Ranges leaves out
	Ranges  *Ranges   `json:"analysis"`          // nil if there is a Problem
	Problem string    `json:"problem,omitempty"` // why there is no analysis at this value

	evidence Evidence
	answers  answers
}

// Sweep repeats the analysis as a constant or an option varies, following one
// stationary point, and locates the values at which a verdict changes. It uses all
// cores, and its result does not depend on their number. An error means bad input.
func Sweep(in Input, o Options, so SweepOptions) (*Series, error) {
	if o.K != nil && o.Alpha == "" {
		return nil, errors.New("a setting needs both --k and --alpha")
	}
	axis, err := so.axis()
	if err != nil {
		return nil, err
	}
	s, err := newSweeper(in, o, axis)
	if err != nil {
		return nil, err
	}
	series := &Series{Heading: s.sweepHeading(), Name: axis.name, Log: so.Log, Evidence: Proved}
	series.Rows = s.rows()
	if !slices.ContainsFunc(series.Rows, func(r Row) bool { return r.Ranges != nil }) {
		return nil, fmt.Errorf("no value can be analyzed; at %s = %g: %s", axis.name, series.Rows[0].Value, series.Rows[0].Problem)
	}
	neutral := 0
	for _, r := range series.Rows {
		series.Evidence, neutral = weaker(series.Evidence, r.evidence), max(neutral, r.Neutral)
	}
	if neutral > 0 {
		s.notes = append(s.notes, "Where H is singular, the results leave out up to "+count(neutral, "neutral direction")+".")
	}
	if series.Evidence == Sampled {
		s.notes = append(s.notes, "The windows rest on samples of k or α, so a narrow window or gap may be missed. Radii and rates have error bounds.")
	}
	series.Changes = s.changes(series.Rows)
	series.Notes = append(series.Notes, slices.Compact(s.notes)...)
	return series, nil
}

// weaker returns the evidence that promises less.
func weaker(a, b Evidence) Evidence {
	order := []Evidence{Proved, Numerical, Sampled, Partial}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// A sweeper analyzes a model at any value of its axis.
type sweeper struct {
	*model
	axis
	in    Input
	site  *site // for an option, which does not move the point; nil for a constant
	notes []string
}

func newSweeper(in Input, o Options, a axis) (*sweeper, error) {
	m, err := load(in, o)
	if err != nil {
		return nil, err
	}
	if err := m.limitSize(); err != nil {
		return nil, err
	}
	s := &sweeper{model: m, axis: a, in: in}
	if m.game != nil && !a.ofMethod && a.player < 0 && slices.Contains(m.game.Program.Constants, a.target) {
		_, err := s.modelAt(a.values[0])
		return s, err
	}
	if err := s.checkOption(); err != nil {
		return nil, err
	}
	if s.site, err = m.oneSite(&s.notes); err != nil {
		return nil, err
	}
	// What this learns of H serves all values. A failure comes up again in its own row.
	method, _ := s.methodAt(s.values[0])
	_, _ = s.site.survey(method, 1)
	return s, nil
}

// sweepHeading leaves out the option that varies, and names the state policy if some value gives the method state.
func (s *sweeper) sweepHeading() Heading {
	h := s.heading()
	if s.site == nil {
		return h
	}
	if s.player < 0 {
		h.Method = nameWithout(s.method, s.target)
	}
	if slices.ContainsFunc(s.values, func(value *big.Rat) bool {
		method, err := s.methodAt(value)
		return err == nil && method.States() > 0
	}) {
		h.State = new(s.policy())
	}
	return h
}

var errNoPoint = errors.New("no stationary point was found")

// oneSite returns the only site or, with a note, the stationary point nearest to the origin.
func (m *model) oneSite(notes *[]string) (*site, error) {
	search, sites, err := m.sites()
	switch {
	case err != nil:
		return nil, err
	case len(sites) == 0:
		return nil, errNoPoint
	case len(sites) == 1:
		return sites[0], nil
	}
	*notes = append(*notes, fmt.Sprintf("Of %d stationary points, this is the one nearest to the origin; --at picks another.", len(sites)))
	return m.newSite(nearest(search.Points, make([]float64, m.dim()))), nil
}

// mostUnskimmed is the number of values up to which every period of a method with state is checked.
const mostUnskimmed = 200

// rows follows the point from value to value, and analyzes behind that on all cores.
func (s *sweeper) rows() []Row {
	rows, workers := make([]Row, len(s.values)), newWorkers()
	defer workers.wait()
	var last []float64
	for i, value := range s.values {
		s.progress(fmt.Sprintf("value %d of %d", i+1, len(rows)))
		at, err := s.siteAt(value, last, &s.notes)
		if err == nil && at.point != nil {
			last = at.point.X
		}
		if err == nil {
			at.skim = len(rows) > mostUnskimmed && !s.Prove
		}
		workers.do(func() { rows[i] = newRow(value, at, err, 0) })
	}
	return rows
}

// siteAt returns a site of its own for one value. For a constant, that is the point
// which Newton's method reaches from last or, without last, which the game's own search finds.
func (s *sweeper) siteAt(value *big.Rat, last []float64, notes *[]string) (_ *site, err error) {
	if s.site != nil {
		at := s.site.fork()
		at.method, err = s.methodAt(value)
		return at, err
	}
	m, err := s.modelAt(value)
	if err != nil {
		return nil, err
	}
	if len(last) != m.dim() || m.NoRefine {
		return m.oneSite(notes)
	}
	search, err := m.game.Find(game.Options{Start: last, MatrixFree: m.Top > 0})
	if err != nil || len(search.Points) == 0 {
		return nil, errors.New("the stationary point is lost")
	}
	return m.newSite(nearest(search.Points, last)), nil
}

// modelAt reads the game again with the constant replaced.
func (s *sweeper) modelAt(value *big.Rat) (*model, error) {
	o := s.Options
	o.Set, o.Progress = append(slices.Clone(o.Set), s.target+"="+value.RatString()), nil
	m, err := load(s.in, o)
	if err != nil {
		return nil, err
	}
	return m, m.limitSize()
}

// newRow analyzes a site, unless err says why there is none.
func newRow(value *big.Rat, at *site, err error, kMax int) Row {
	row := Row{Value: nearestFloat(value)}
	var p Point
	if err == nil {
		if at.point != nil {
			row.X = at.point.X
		}
		p, err = at.survey(at.method, kMax)
	}
	switch {
	case err != nil:
		row.Problem, _, _ = strings.Cut(err.Error(), "\n")
	case p.Radius == nil:
		row.Problem = p.Theorem4.Reason
	default:
		ranges, neutral := at.focus(&p)
		row.Ranges, row.Neutral, row.evidence, row.answers = new(*ranges), neutral, ranges.Basis, answersOf(ranges, p.Eigenvalues, neutral)
		row.Ranges.solver = nil // it holds matrices
	}
	return row
}

func nearestFloat(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}
