package game

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/ball"
	"lacheck/internal/slice"
)

const (
	// maxMultiplicity is the highest order of a root that is allowed for. At order m, the error is m Newton steps.
	maxMultiplicity = 32
	// noiseProbe is a relative move that changes v by far more than rounding does, and still linearly.
	noiseProbe = 1e-11
)

// Uncertainty estimates how far the stationary point is from X in each coordinate, and
// the 2-norm h of the difference in H, which is +Inf if H may not exist in between.
// Both are 0 for a point taken as given. It fails if ctx ends, or its memory does not suffice.
func (p *Point) Uncertainty(ctx context.Context) (x []float64, h float64, err error) {
	x = make([]float64, len(p.X))
	if p.deviation == nil {
		return x, 0, nil
	}
	h, err = withContext(ctx, p.game, func(g *Game) float64 {
		d := p.deviation(g)
		x = g.face.embedErrors(slice.Map(d, math.Abs))
		if g.Affine() || slice.MaxAbs(d) == 0 {
			return 0
		}
		return g.jacobianChange(pick(p.Face, p.X), d)
	})
	if err != nil || math.IsNaN(h) {
		h = math.Inf(1)
	}
	return x, h, err
}

// jacobianChange estimates the larger ‖H(x ± d) − H(x)‖₂, with a factor 2 to spare, by a step of the power method.
func (g *Game) jacobianChange(x, d []float64) (h float64) {
	f, n, random := g.polledField(), len(x), seeded()
	for _, side := range []float64{-1, 1} {
		moved, here := floats.AddScaledTo(make([]float64, n), x, side, d), make([]float64, n)
		u, image := slice.Map(x, func(float64) float64 { return random.NormFloat64() }), make([]float64, n)
		for _, product := range []func(dst, x, u []float64){f.Product, f.TransposedProduct, f.Product} {
			product(here, x, u)
			product(image, moved, u)
			norm := floats.Distance(image, here, 2)
			if h = max(h, 2*norm/floats.Norm(u, 2)); norm == 0 {
				break
			}
			for i := range u {
				u[i] = (image[i] - here[i]) / norm
			}
		}
	}
	return h
}

// singularDeviation is newton.deviation for a point that is not proved regular.
// A small game takes its Newton step at high precision, free of rounding.
func (g *Game) singularDeviation(x []float64) []float64 {
	if at := pointBox(x); g.small() {
		p := g.resolvingPrec(at)
		if next, ok := g.newtonImage(g.wholeSystem(), at, p, p); ok {
			return errorFromStep(x, box(next.column().Sub(at.column()).Data).floats())
		}
	}
	return g.deviationAt(x, false)
}

// errorFromStep is the error of x that a Newton step from it could stand for.
func errorFromStep(x, step []float64) []float64 {
	for i, d := range step {
		if limit := maxSingularError * scale(x[i]); !(math.Abs(d) <= limit) {
			d = math.Copysign(limit, d)
		}
		step[i] = maxMultiplicity*d + math.Copysign(0x1p-52*x[i], d)
	}
	return step
}

func (g *Game) deviationAt(x []float64, matrixFree bool) []float64 {
	s := newNewton(g, matrixFree)
	s.moveTo(x)
	return s.deviation()
}

// deviation estimates the error of the current point, from the Newton step that the residual and its
// rounding error call for. Its signs, up to a common one, are those of the worst direction.
func (s *newton) deviation() []float64 {
	notRound := func(c float64) bool { return math.Remainder(c, 0x1p-10) != 0 }
	if slice.MaxAbs(s.v) == 0 && !slices.ContainsFunc(s.x, notRound) { // a round number is no root by chance
		return make([]float64, len(s.x))
	}
	noise := s.noise()
	b := floats.MulTo(make([]float64, len(noise)), noise, s.probes[0])
	floats.Add(b, s.v)
	level := s.scaledNorm(noise) / math.Sqrt(float64(len(b)))
	negligible := 1e-2*level + 1e-9*s.scaledNorm(b)
	var step []float64
	solve, rest := s.kept, math.Inf(1)
	if solve != nil {
		step, rest = s.iterate(solve, b, negligible)
	}
	if affine := s.field.game.Affine(); solve == nil || rest > negligible && !affine {
		solve = s.scaledSolver()
		if step, rest = s.iterate(solve, b, negligible); rest > negligible && !affine {
			s.addFlatStep(step, solve, rest, level)
		}
	}
	for i, plain := range solve(s.v) { // the noise may have cancelled the residual
		step[i] = math.Copysign(max(math.Abs(step[i]), math.Abs(2*plain-step[i])), step[i])
	}
	return errorFromStep(s.x, step)
}

// noise estimates the rounding error in each entry of v, as that of a central difference over
// a tiny move. It also sets s.slope. Where that error is large, an enclosure of v takes over if it fits the memory.
func (s *newton) noise() []float64 {
	n := len(s.x)
	noise, move, linear, behind := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	clear(s.slope)
	for _, probe := range s.probes {
		for i, x := range s.x {
			s.trialX[i] = x + noiseProbe*probe[i]*scale(x)
			move[i] = s.trialX[i] - x
		}
		s.field.Eval(s.trialV, s.trialX)
		s.field.Eval(behind, floats.SubTo(s.trialX, s.x, move))
		s.field.Product(linear, s.x, move)
		for i, change := range linear {
			noise[i] = max(noise[i], math.Abs(s.trialV[i]-behind[i]-2*change))
			s.slope[i] = max(s.slope[i], math.Abs(change)/noiseProbe)
		}
	}
	var v box
	enclose := func(g *Game) bool {
		v = g.encloseField(pointBox(s.x), ball.Plain)
		return true
	}
	for i := range noise {
		if noise[i] <= 1e-2*noiseProbe*s.slope[i] {
			continue
		}
		if v == nil && !s.field.game.ifItFits(enclose) {
			break
		}
		noise[i] = v[i].Radius()
	}
	return noise
}

// scaled divides each equation's entry by its slope, in place. One without a slope is left out.
func (s *newton) scaled(r []float64) []float64 {
	for i, slope := range s.slope {
		if r[i] /= slope; !(slope > underflow) {
			r[i] = 0
		}
	}
	return r
}

func (s *newton) scaledNorm(r []float64) float64 { return floats.Norm(s.scaled(slices.Clone(r)), 2) }

// scaledSolver solves with H at the current point, whatever the size of each equation.
func (s *newton) scaledSolver() solver {
	if !s.matrixFree {
		if _, solve, ok := s.linearize(); ok {
			return solve
		}
	}
	h := operator{
		cols:      len(s.x),
		apply:     func(dst, u []float64) { s.field.Product(dst, s.x, u); s.scaled(dst) },
		transpose: func(dst, u []float64) { s.field.TransposedProduct(dst, s.x, s.scaled(slices.Clone(u))) },
		stepsLeft: &s.stepsLeft,
	}
	const shift = 1e-16 // leaves what is flatter than its square root to addFlatStep
	return func(b []float64) []float64 { return h.leastSquares(s.scaled(slices.Clone(b)), shift) }
}

// iterate improves solve(b) while the scaled norm of the residual halves and is not negligible. It also returns that norm.
func (s *newton) iterate(solve solver, b []float64, negligible float64) (x []float64, rest float64) {
	x, r := make([]float64, len(b)), slices.Clone(b)
	rest = s.scaledNorm(r)
	for previous := math.Inf(1); rest > negligible && rest < previous/2; previous, rest = rest, s.scaledNorm(r) {
		floats.Add(x, solve(r))
		s.field.Product(r, s.x, x)
		floats.SubTo(r, b, r)
	}
	return x, rest
}

// addFlatStep accounts for a residual of scaled norm rest that solve leaves, by a Newton step along
// a direction u that it cannot see. On a manifold of stationary points that residual is
// noise of the given level, and H u is 0 but for rounding and the error of step, so there is none.
func (s *newton) addFlatStep(step []float64, solve solver, rest, level float64) {
	u, image := slices.Clone(s.probes[1]), make([]float64, len(step))
	s.field.Product(image, s.x, u)
	for range 2 {
		floats.Sub(u, solve(image))
		s.field.Product(image, s.x, u)
	}
	length, slope := floats.Norm(u, 2), s.scaledNorm(image)
	least := singularCondition / 10 * length
	if rest <= 8*level*max(length, 1) {
		s.field.Product(s.trialV, floats.AddScaledTo(s.trialX, s.x, maxMultiplicity, step), u)
		least = max(10*least, s.scaledNorm(floats.SubTo(s.trialV, s.trialV, image)))
	}
	if slope > least {
		floats.AddScaled(step, math.Copysign(rest/slope, floats.Dot(step, u)), u)
	}
}
