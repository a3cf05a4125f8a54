package analysis

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/dynamics"
	"lacheck/game"
)

// provedInSurveys is the number of variables up to which each of many analyses in a row is proved.
const provedInSurveys = 8

// survey is one of many analyses in a row. Windows are searched up to kMax or, if that is 0, as Options say.
func (s *site) survey(method *dynamics.Method, kMax int) (Point, error) {
	if kMax > 0 {
		saved := s.model
		defer func() { s.model = saved }()
		s.model = new(*saved)
		s.KMax = kMax
	}
	if s.Prove || s.Digits > 0 || s.dim() <= provedInSurveys {
		return s.analyze(method, brief)
	}
	return s.attempt(method, rung{noise: s.rounding}, brief)
}

// surveyField analyzes gd with lr 1, for which J − I is −H. A failure gives an
// empty Point, and comes up again with each method.
func (s *site) surveyField() Point {
	plain, err := s.unitDescent()
	if err != nil {
		return Point{}
	}
	p, _ := s.survey(plain, 1)
	return p
}

// focus returns the ranges that an experiment reports, and how many neutral directions they leave out.
// Those must be H's own, and not all there are: an eigenvalue that a step size sends to 1 counts in full.
func (s *site) focus(p *Point) (*Ranges, int) {
	if p.Transverse == nil || s.Top > 0 || p.Neutral >= s.dim() || p.Neutral != s.surveyField().Neutral {
		return &p.Ranges, 0
	}
	return p.Transverse, p.Neutral
}

func neutralNote(n int) string { return "The rates leave out " + count(n, "neutral direction") + "." }

// fork returns a site for another goroutine, which starts from what s has learnt
// of H and reports no progress. Nothing may change s meanwhile.
func (s *site) fork() *site {
	f := &site{model: new(*s.model), point: s.point, grounds: maps.Clone(s.grounds)}
	f.Progress = nil
	for r, g := range f.grounds {
		f.grounds[r] = new(*g)
	}
	if s.estimated != nil {
		f.estimated = s.estimated.Clone()
	}
	return f
}

// nearest returns the point closest to x; of equals, the first.
func nearest(points []*game.Point, x []float64) *game.Point {
	return slices.MinFunc(points, func(p, q *game.Point) int {
		return cmp.Compare(floats.Distance(p.X, x, 2), floats.Distance(q.X, x, 2))
	})
}
