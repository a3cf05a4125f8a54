package analysis

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/game"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// A rung is one attempt at a point: how exactly H is taken.
type rung struct {
	prove bool
	prec  ball.Prec
	noise float64 // relative error granted to the entries of a data file
}

// A site is the place that is analyzed: a stationary point of a game, or imported
// data. It keeps what it learns of H, which no base method changes. It is not safe
// for concurrent use.
type site struct {
	*model
	point *game.Point // nil for imported data

	grounds   map[rung]*ground
	estimated *eigen.Estimated // of H, when not proving
	asked     question         // the latest search of the periods that left nothing in doubt
	searched  *Ranges          // and its answer
	oneMethod bool             // no other method will be analyzed here, so H need not outlast its decomposition
}

// ground is what is known of a site at one rung, before any method is applied.
type ground struct {
	x          []ball.Real
	proved     bool             // the point exists, and h encloses its Jacobian
	stationary theorems.Verdict // in doubt only for a point taken as given
	h          ball.Matrix      // when proving, unless the game is bilinear
	nash       game.Nash
	nashOpen   bool // more precision may change nash
	spectrum   eigen.Spectrum
	sigmas     []ball.Real
}

// errKink marks a point at which H does not exist, or cannot be shown to.
var errKink = errors.New("the field has a kink or a pole at this point, so it has no Jacobian there")

func (m *model) newSite(p *game.Point) *site {
	return &site{model: m, point: p, grounds: map[rung]*ground{}}
}

func (s *site) isBilinear() bool { return s.game != nil && s.game.Bilinear() }

func (s *site) ground(r rung) (*ground, error) {
	if g := s.grounds[r]; g != nil {
		return g, nil
	}
	g := &ground{proved: r.prove, stationary: theorems.Holds}
	var err error
	switch {
	case s.point == nil:
		if r.prove && s.imported.Jacobian != "" {
			g.h = s.imported.enclose(r.prec, r.noise)
		}
	case r.prove:
		err = s.enclosePoint(g, r.prec)
	default:
		err = s.estimatePoint(g)
	}
	if err == nil {
		s.grounds[r] = g
	}
	return g, err
}

func (s *site) enclosePoint(g *ground, prec ball.Prec) error {
	e := s.point.Enclose(prec)
	g.x, g.proved = e.X, e.Proved
	if s.NoRefine {
		for _, v := range e.Field() {
			g.stationary = g.stationary.And(isZero(v))
		}
	}
	if !s.isBilinear() {
		if g.h = e.Jacobian(); !g.h.Finite() {
			return errKink
		}
	}
	var settled bool
	g.nash, settled = s.game.Nash(g.h)
	g.nashOpen = !settled
	return nil
}

func isZero(x ball.Real) theorems.Verdict {
	switch {
	case x.IsZero():
		return theorems.Holds
	case x.Positive() || x.Negative():
		return theorems.Fails
	}
	return theorems.Undecided
}

func (s *site) estimatePoint(g *ground) error {
	g.x = slice.Map(s.point.X, ball.Float)
	if s.point.Away {
		g.stationary = theorems.Fails
	} else if s.NoRefine && s.point.Residual > 0 {
		g.stationary = theorems.Undecided
	}
	if s.point.Kink {
		return errKink
	}
	if s.isBilinear() {
		g.nash = s.game.EstimateNash(nil)
	}
	return nil
}

// estimateJacobian returns a fresh H in float64, and classifies the point while it has it.
func (s *site) estimateJacobian(g *ground) *mat.Dense {
	if s.point == nil {
		return s.imported.estimate()
	}
	s.progress("differentiating")
	h := s.game.NewField().Jacobian(s.point.X)
	if g.nash == game.NoLosses {
		g.nash = s.game.EstimateNash(h)
	}
	return h
}

// encloseJacobian returns H, which a bilinear game forms only for the few methods that need it.
func (s *site) encloseJacobian(g *ground, r rung) ball.Matrix {
	if g.h.Data == nil {
		g.h = s.point.Enclose(r.prec).Jacobian()
	}
	return g.h
}

// singularValues returns those of a bilinear game's matrix.
func (s *site) singularValues(g *ground, r rung) (sigmas []ball.Real, err error) {
	if g.sigmas != nil {
		return g.sigmas, nil
	}
	if r.noise > 0 {
		return s.blurredSingularValues(r)
	}
	s.progress("computing singular values")
	if r.prove {
		g.sigmas, err = eigen.EncloseSingular(s.game.EncloseCoupling(r.prec))
	} else {
		g.sigmas, err = eigen.EstimateSingular(s.game.Coupling())
	}
	return g.sigmas, err
}

// blurredSingularValues uses Weyl's bound: no σ moves by more than noise·‖A‖_F.
func (s *site) blurredSingularValues(r rung) ([]ball.Real, error) {
	sharp := rung{prove: r.prove, prec: r.prec}
	g, err := s.ground(sharp)
	if err != nil {
		return nil, err
	}
	sigmas, err := s.singularValues(g, sharp)
	var squares ball.Real
	for _, sigma := range sigmas {
		squares = squares.Add(sigma.Sqr())
	}
	shift := squares.Sqrt().Mul(ball.Float(r.noise))
	return slice.Map(sigmas, func(sigma ball.Real) ball.Real { return ball.Max(sigma.Widen(shift), ball.Int(0)) }), err
}
