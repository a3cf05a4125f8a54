package analysis

import (
	"cmp"
	"fmt"

	"lacheck/ball"
	"lacheck/game"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// Analyze says whether Lookahead helps a base method on a game, for which k and
// α, and why. An error means bad input. It is safe for concurrent use.
func Analyze(in Input, o Options) (*Report, error) {
	m, err := load(in, o)
	if err != nil {
		return nil, err
	}
	if err := m.limitSize(); err != nil {
		return nil, err
	}
	search, sites, err := m.sites()
	if err != nil {
		return nil, err
	}
	r := m.newReport(search)
	if r.Points, err = m.answers(sites); err != nil {
		return nil, err
	}
	r.Verdict, r.Reason = r.verdict()
	return r, nil
}

// answers analyzes each site, on all cores where there are several.
func (m *model) answers(sites []*site) ([]Point, error) {
	points, failures := make([]Point, len(sites)), make([]error, len(sites))
	answer := func(i int, s *site) {
		s.oneMethod = true
		if points[i], failures[i] = s.analyze(m.method, full); failures[i] == nil {
			points[i].Verdict = points[i].verdict()
			m.explain(&points[i])
		}
	}
	if len(sites) == 1 {
		answer(0, sites[0])
		return points, failures[0]
	}
	pool := newWorkers()
	for i, s := range sites {
		m.progress(fmt.Sprintf("point %d of %d", i+1, len(sites)))
		pool.do(func() { answer(i, s.fork()) })
	}
	pool.wait()
	return points, cmp.Or(failures...)
}

// sites finds the places to analyze. There is no search for imported data.
func (m *model) sites() (*game.Search, []*site, error) {
	if m.game == nil {
		return nil, []*site{m.newSite(nil)}, nil
	}
	m.progress("finding stationary points")
	options := game.Options{Prove: m.proving(), NoRefine: m.NoRefine, MatrixFree: m.Top > 0}
	if m.saved != nil {
		options.Start = m.saved.x
	}
	search, err := m.game.Find(options)
	if err != nil {
		return nil, nil, err
	}
	return search, slice.Map(search.Points, m.newSite), nil
}

const frozenNote = "Adam's second moment is frozen for this analysis. In a run it tends to 0 at a stationary point, where the step grows to lr/eps."

func (m *model) newReport(search *game.Search) *Report {
	r := &Report{Heading: m.heading()}
	if search == nil {
		return r
	}
	r.Search, r.Complete = m.describeSearch(search), search.Complete
	if search.Kind == game.InBox && !search.Complete {
		r.Left = &Leftover{search.Left.Share, slice.Map(search.Left.Hull, func(x ball.Real) [2]float64 { return [2]float64{x.Lo(), x.Hi()} })}
	}
	return r
}

// verdict says whether the given setting meets the goal or, without one, whether
// a theorem or corollary applies and its interval holds an integer.
func (p *Point) verdict() theorems.Verdict {
	if p.Setting != nil {
		return p.stationary.And(p.Setting.Verdict)
	}
	some := theorems.Fails
	for _, t := range []Theorem{p.Theorem4, p.Theorem5, p.Corollary7, p.Corollary8} {
		switch {
		case t.Verdict != theorems.Holds || t.K != nil:
			some = some.Or(t.Verdict)
		case t.narrowed:
			some = some.Or(theorems.Undecided)
		}
	}
	return p.stationary.And(some)
}

func (r *Report) verdict() (theorems.Verdict, string) {
	if len(r.Points) == 0 && r.Complete {
		return theorems.Fails, "there is no stationary point"
	}
	if len(r.Points) == 0 {
		return theorems.Undecided, "no stationary point was found"
	}
	deciding := &r.Points[0]
	for i := range r.Points {
		if p := &r.Points[i]; deciding.Verdict.And(p.Verdict) != deciding.Verdict {
			deciding = p
		}
	}
	switch {
	case deciding.Verdict == theorems.Holds && r.Left != nil:
		return theorems.Undecided, "it holds at each point found, but the search did not finish"
	case len(r.Points) == 1:
		return deciding.Verdict, deciding.reason()
	case deciding.Verdict == theorems.Holds:
		return theorems.Holds, fmt.Sprintf("it holds at all %d stationary points", len(r.Points))
	}
	return deciding.Verdict, "at " + describePoint(r.Variables, deciding.X) + ", " + deciding.reason()
}
