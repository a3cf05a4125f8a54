package game

import (
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

const (
	// widePrec settles what float64 cannot, by its extra digits or by its range of exponents.
	widePrec ball.Prec = 128
	// guardBits are carried beyond the precision asked for.
	guardBits = 64
	// plainRange is the precision up to which Newton's corrections fit float64's exponents.
	plainRange = 900
)

// A certificate is what is known of one stationary point.
type certificate struct {
	box      box   // holds the point if proved; otherwise an estimate of it, with its error
	region   box   // holds box; a stationary point proved to lie in it counts as this one
	proved   bool  // a stationary point lies in box, and the game is smooth around it
	isolated bool  // proved: H is regular throughout region, which holds no other stationary point
	rough    error // see Point.Rough
	system   subsystem
	locate   func(*Game, ball.Prec) box // if set, gives the point at any precision, in place of Newton steps on system
}

// final marks c as one that no precision narrows.
func (c certificate) final() certificate {
	c.locate = func(*Game, ball.Prec) box { return c.box }
	return c
}

// A subsystem names some equations of v = 0 and as many unknowns. The other
// variables are exact, and the other equations hold throughout the region.
type subsystem struct{ equations, unknowns []int }

func (g *Game) wholeSystem() subsystem {
	all := slice.Count(0, g.Dim())
	return subsystem{all, all}
}

// newtonImage is the interval Newton operator N(x) = c − H(x)⁻¹ v(c), with c
// the middle of x, v at precision p and H at precision slopePrec. It is defined
// only if H is regular throughout x, and x then holds at most one root. That
// root lies in N(x), and it exists if N(x) ⊆ x.
func (g *Game) newtonImage(s subsystem, x box, p, slopePrec ball.Prec) (box, bool) {
	h, smooth := g.encloseJacobian(x, slopePrec)
	if !smooth {
		return nil, false
	}
	image := slices.Clone(x)
	for _, j := range s.unknowns {
		image[j] = x[j].At(p).Mid()
	}
	v := g.encloseField(image, p).column().Pick(s.equations, []int{0})
	step, regular := ball.Solve(h.Pick(s.equations, s.unknowns), v.WithPrec(slopePrec))
	if !regular {
		return nil, false
	}
	for i, j := range s.unknowns {
		image[j] = image[j].Sub(step.Data[i])
	}
	return image, image.finite()
}

// regular reports whether every matrix in h is proved regular.
func regular(h ball.Matrix) bool {
	_, ok := ball.Solve(h, pointBox(slices.Repeat([]float64{1}, h.Rows)).column())
	return ok
}

// injective reports whether x is proved to hold at most one stationary point.
func (g *Game) injective(x box) bool {
	h, smooth := g.encloseJacobian(x, ball.Plain)
	return smooth && regular(h)
}

// isolate proves that there is a regular stationary point near guess.
func (g *Game) isolate(guess []float64, within box, p ball.Prec) (certificate, bool) {
	return g.isolateRoot(g.wholeSystem(), guess, within, p)
}

// isolateRoot proves that s has a regular root near guess. It takes Newton steps
// on small boxes until one is mapped into itself, and gives up on leaving the box within.
func (g *Game) isolateRoot(s subsystem, guess []float64, within box, p ball.Prec) (certificate, bool) {
	x := pointBox(guess).at(p)
	bits := max(p, ball.Double)
	for range bits / 2 {
		region, wide := slices.Clone(x), inflate(x, math.Ldexp(1, 8-int(bits)))
		for _, j := range s.unknowns {
			region[j] = wide[j]
		}
		image, ok := g.newtonImage(s, region, p, p)
		if !ok || !within.overlaps(image) {
			break
		}
		if region.contains(image) {
			return certificate{box: image, region: region, proved: true, isolated: true, system: s}, g.insideDomain(image, p)
		}
		x = image
	}
	return certificate{}, false
}

// refine narrows a proved box to about p bits. The root never leaves N(x) ∩ x,
// so it is the same root at every precision.
func (g *Game) refine(c certificate, p ball.Prec) certificate {
	top := p + guardBits
	for bits := c.box.accuracy(); bits < int(p+guardBits/2); {
		working := min(top, ball.Prec(2*max(bits, guardBits)+guardBits))
		slopePrec := working
		if !g.small() && top <= plainRange { // more steps, but far cheaper ones
			working, slopePrec = top, ball.Plain
		}
		image, ok := g.newtonImage(c.system, c.box, working, slopePrec)
		if !ok {
			break
		}
		for _, j := range c.system.unknowns {
			image[j], _ = ball.Intersect(image[j], c.box[j]) // both hold the root
		}
		previous := bits
		c.box, bits = image, image.accuracy()
		if bits < previous+2 {
			break
		}
	}
	return c
}
