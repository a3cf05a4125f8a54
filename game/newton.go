package game

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/slice"
)

const (
	// Newton's method stops at convergedDistance. Where rounding stops it earlier,
	// stalledDistance still makes a candidate. See newton.distance.
	convergedDistance = 1e-15
	stalledDistance   = 1e-10
	// maxNewtonSteps allows for the linear convergence at a multiple root.
	// One of high order needs more, which a run gets once it is within closeDistance.
	maxNewtonSteps = 150
	closeDistance  = 1e-4
	// krylovWork bounds the iterative solves of one search, in elementwise operations of the game,
	// so that a large network without a stationary point nearby is given up in seconds.
	krylovWork = 3e9
	// smallMove is a relative move that is small, yet far above the error of a multiple root.
	smallMove = 1e-2
	// underflow is the size below which a float64 result may have lost all its digits.
	underflow = 1e-290
)

// seeded returns the generator behind every random choice, so that results repeat.
func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// newton is a safeguarded Newton's method for v(x) = 0. It proposes points and proves nothing.
type newton struct {
	field      *Field
	matrixFree bool
	within     box // if set, a run that leaves it is given up

	x, v               []float64
	slope              []float64 // about how much each entry of v changes as x moves by its own scale
	kink               bool      // a derivative at x is not finite
	trialX, trialV     []float64
	probes             [2][]float64
	kept               solver // in a large game, the last factorization, reused while it converges fast
	slowSteps          int
	stepsLeft          int // of conjugate gradients, over all runs
	trials, mostTrials int // points tried since moveTo, and their limit unless that is 0
}

func newNewton(g *Game, matrixFree bool) *newton {
	n := g.Dim()
	s := &newton{field: g.polledField(), matrixFree: matrixFree}
	s.stepsLeft = int(max(1000, krylovWork/(g.operations/8+4*float64(n))))
	for _, buffer := range []*[]float64{&s.x, &s.v, &s.slope, &s.trialX, &s.trialV, &s.probes[0], &s.probes[1]} {
		*buffer = make([]float64, n)
	}
	random := seeded()
	for _, probe := range s.probes {
		for i := range probe {
			probe[i] = math.Copysign(0.5+random.Float64(), random.Float64()-0.5)
		}
	}
	return s
}

// moveTo sets the current point, and reports whether the game is defined there.
func (s *newton) moveTo(x []float64) bool {
	copy(s.x, x)
	s.kept, s.slowSteps, s.trials = nil, 0, 0
	return s.field.evalInDomain(s.v, s.x)
}

// solve returns the point that a run from start converges to, or nil.
func (s *newton) solve(start []float64) []float64 {
	if s.moveTo(start) && s.run(s.safeStep) {
		return slices.Clone(s.x)
	}
	return nil
}

// displaced returns x moved a little along one of the probes.
func (s *newton) displaced(x []float64, probe int) []float64 {
	y := make([]float64, len(x))
	for i, u := range s.probes[probe] {
		y[i] = x[i] + smallMove*u*scale(x[i])
	}
	return y
}

// run takes steps from the current point, and reports whether it ended at a candidate.
func (s *newton) run(step func() bool) bool {
	for i := 0; ; i++ {
		distance := s.distance()
		if distance <= convergedDistance {
			return true
		}
		if i >= maxNewtonSteps && (distance > closeDistance || i == 5*maxNewtonSteps) || s.exhausted(distance) || !step() {
			return distance <= stalledDistance || s.atRoundingLevel()
		}
		if s.within != nil && !s.within.contains(pointBox(s.x)) {
			return false
		}
	}
}

// exhausted reports that a run has spent its work. One that is about to arrive may try more points.
func (s *newton) exhausted(distance float64) bool {
	return s.stepsLeft == 0 || s.mostTrials > 0 && s.trials >= s.mostTrials && distance > closeDistance
}

// distance estimates how far x is, relative to its scale, from the zero set of
// the worst equation. Unlike |v| it does not shrink where v merely decays,
// because the derivative decays with it.
func (s *newton) distance() float64 {
	clear(s.slope)
	distance := 0.0
	s.kink = false
	for _, probe := range s.probes {
		for i, u := range probe {
			s.trialX[i] = u * scale(s.x[i])
		}
		s.field.Product(s.trialV, s.x, s.trialX)
		s.kink = s.kink || !slice.Finite(s.trialV)
		for i, change := range s.trialV {
			if math.Abs(change) > s.slope[i] && !math.IsInf(change, 0) {
				s.slope[i] = math.Abs(change)
			}
		}
		if distance = s.scaledResidual(s.v); distance <= convergedDistance && !s.flat() {
			break
		}
	}
	return distance
}

func (s *newton) scaledResidual(v []float64) float64 {
	worst := 0.0
	for i, r := range v {
		if r != 0 {
			worst = max(worst, math.Abs(r)/s.slope[i])
		}
	}
	return worst
}

// flat reports whether some equation has no slope left, as after an underflow.
func (s *newton) flat() bool { return floats.Min(s.slope) < underflow }

// atRoundingLevel reports whether rounding errors could explain the residual,
// as they do at some distance from a multiple root.
func (s *newton) atRoundingLevel() bool {
	g := s.field.game
	if !g.small() {
		return false
	}
	v := g.encloseField(boxAround(s.x, convergedDistance), ball.Plain)
	return v.finite() && !v.avoidsZero()
}

// linearize returns H at the current point, as an operator and as a solver.
// The last result is false where H does not exist.
func (s *newton) linearize() (operator, solver, bool) {
	if s.matrixFree {
		h := s.field.operator(s.x)
		h.stepsLeft = &s.stepsLeft
		return h, func(b []float64) []float64 { return h.leastSquares(b, 0) }, true
	}
	h := s.field.Jacobian(s.x)
	if !slice.Finite(h.RawMatrix().Data) {
		return operator{}, nil, false
	}
	g := s.field.game
	if len(s.x) > panel && !g.MuchData() { // a copy of H costs more than the rare products with it
		return s.field.operator(s.x), g.solverInPlace(h, func() *mat.Dense { return s.field.Jacobian(s.x) }), true
	}
	return g.denseOperator(h.RawMatrix()), g.newSolver(h), true
}

// safeStep lowers the residual by a shortened Newton step, or else by a Levenberg–Marquardt step.
func (s *newton) safeStep() bool {
	distance := s.scaledResidual(s.v)
	if s.kept != nil && s.try(s.kept(s.v), 1) && s.scaledResidual(s.trialV) < distance/4 {
		return s.accept()
	}
	h, solve, ok := s.linearize()
	if !ok {
		return false
	}
	if !s.matrixFree && !s.field.game.small() {
		s.kept = solve
	}
	step := solve(s.v)
	if s.try(step, 1) && (s.scaledResidual(s.trialV) < distance/2 || s.descends(1)) {
		return !s.tooSlow() && s.accept()
	}
	return distance > stalledDistance && (s.backtrack(step) || s.damp(h)) && !s.tooSlow() && s.accept()
}

// tooSlow reports whether the trial step is one of many in a row that gain
// almost nothing, as they do near a local minimum of |v|.
func (s *newton) tooSlow() bool {
	s.slowSteps++
	if floats.Norm(s.trialV, 2) < 0.99*floats.Norm(s.v, 2) {
		s.slowSteps = 0
	}
	return s.slowSteps > 8
}

// fullStep is Newton's own step, shortened only to stay in the domain. It can leave a local minimum of |v|.
func (s *newton) fullStep() bool {
	_, solve, ok := s.linearize()
	return ok && s.take(solve(s.v))
}

// pathSteps returns the steps of Smale's global Newton method. They follow the
// curve on which v keeps its direction, in short moves, and go on through a
// fold of it by turning round where det H changes sign.
func (s *newton) pathSteps() func() bool {
	const stride = 0.1
	orientation := 0.0
	return func() bool {
		h := s.field.Jacobian(s.x)
		if !slice.Finite(h.RawMatrix().Data) {
			return false
		}
		_, sign := mat.LogDet(h)
		orientation = cmp.Or(orientation, sign)
		step := s.field.game.newSolver(h)(s.v)
		floats.Scale(sign*orientation*min(1, stride*scale(slice.MaxAbs(s.x))/slice.MaxAbs(step)), step)
		return s.take(step)
	}
}

// take moves by as much of step as the domain allows.
func (s *newton) take(step []float64) bool {
	for t := 1.0; t > 1e-12 && slice.MaxAbs(step) > 0; t /= 2 {
		if s.try(step, t) {
			return s.accept()
		}
	}
	return false
}

// backtrack looks for a trial point by halving the step: as often as the domain needs, and a few times more.
func (s *newton) backtrack(step []float64) bool {
	for t, tries := 0.5, 8; t > 1e-12 && tries > 0; t /= 2 {
		if !s.try(step, t) {
			continue
		}
		if s.descends(t) {
			return true
		}
		tries--
	}
	return false
}

// damp looks for one by Levenberg–Marquardt steps, each about a tenth as long as the last.
func (s *newton) damp(h operator) bool {
	h.stepsLeft = &s.stepsLeft
	h.transpose(s.trialV, s.v)
	shift := floats.Norm(s.trialV, 2) / (10 * scale(slice.MaxAbs(s.x))) // |step| <= |H'v| / shift
	for range 8 {
		if s.try(h.leastSquares(s.v, shift), 1) && s.descends(1e-2) {
			return true
		}
		shift *= 10
	}
	return false
}

// try evaluates the field at x − t·step, and reports whether the game is defined there.
func (s *newton) try(step []float64, t float64) bool {
	s.trials++
	floats.AddScaledTo(s.trialX, s.x, -t, step)
	return slice.Finite(s.trialX) && s.field.evalInDomain(s.trialV, s.trialX)
}

// descends is Armijo's condition for a trial step of length t.
func (s *newton) descends(t float64) bool {
	return floats.Norm(s.trialV, 2) < (1-1e-4*t)*floats.Norm(s.v, 2)
}

func (s *newton) accept() bool {
	copy(s.x, s.trialX)
	copy(s.v, s.trialV)
	return true
}
