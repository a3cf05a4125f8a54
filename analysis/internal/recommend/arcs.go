package recommend

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/eigen"
	"lacheck/internal/slice"
)

// A mode is an eigenvalue λ, as ln |λ| and |arg λ|.
type mode struct{ log, angle float64 }

func modeOf(shifted complex128) mode {
	re, im := real(shifted), imag(shifted)
	log := math.Log1p(re*(2+re)+im*im) / 2
	if !(log > -0.5) {
		log = max(math.Log(math.Hypot(1+re, im)), -700)
	}
	return mode{log, math.Abs(math.Atan2(im, 1+re))}
}

// A power is w = 1 − λᵏ, which gives |1 − α + αλᵏ|² = 1 − 2α Re w + α²|w|².
type power struct{ re, norm float64 }

func (z mode) power(k float64) power {
	sin, excess := math.Sin(k*z.angle/2), math.Expm1(k*z.log)
	swing := 2 * sin * sin * (1 + excess)
	return power{swing - excess, excess*excess + 2*swing}
}

// excess returns |1 − α + αλᵏ|² − 1.
func (w power) excess(alpha float64) float64 { return alpha * (alpha*w.norm - 2*w.re) }

// worstExcess is the largest excess of some powers, and at least −1. It is convex in α.
func worstExcess(powers []power, alpha float64) float64 {
	excess := -1.0
	for _, w := range powers {
		excess = max(excess, w.excess(alpha))
	}
	return excess
}

// logRateOf returns ln of the rate a step of a cycle whose squared radius is 1 + excess, or is too small to tell.
func logRateOf(excess float64, k int) float64 {
	return math.Log1p(max(excess, -1+0x1p-53)) / 2 / float64(k)
}

// An arc is the way of an eigenvalue from one sample to the next, taken as straight in ln λ.
type arc [2]mode

func (a arc) at(share float64) mode {
	return mode{a[0].log + share*(a[1].log-a[0].log), a[0].angle + share*(a[1].angle-a[0].angle)}
}

// wholeTurn returns the largest ln |λ| at which λᵏ is positive within the arc. No α damps that λ.
func (a arc) wholeTurn(k float64) (log float64, found bool) {
	from, to := k*a[0].angle/(2*math.Pi), k*a[1].angle/(2*math.Pi)
	first, last := math.Ceil(min(from, to)), math.Floor(max(from, to))
	if first > last || from == to {
		return 0, false
	}
	return max(a.at((first-from)/(to-from)).log, a.at((last-from)/(to-from)).log), true
}

// Samples lie about 5% apart. Where there are many pieces, or one is large, 10% will do.
const (
	fineStep, coarseStep = 0.051, 0.101
	mostFineRows         = 64
	mostRows             = 2000 // of one piece
	mostRowsWithState    = 640
)

func (p *Problem) sample() error {
	rows, step := 0, fineStep
	for _, piece := range p.pieces {
		if rows += piece.Rows; piece.Rows > mostRows || piece.Rows > mostRowsWithState && !p.isPolynomial() {
			return ErrTooLarge
		} else if rows > mostFineRows {
			step = coarseStep
		}
	}
	for _, piece := range p.pieces {
		width := math.Log(piece.To / piece.From)
		segments := math.Ceil(width / step)
		at := func(i float64) float64 { return piece.From * math.Exp(width*i/max(1, segments)) }
		var previous []complex128
		for i := 0.0; i <= segments; i++ {
			b, err := piece.Near(at(i))
			if err != nil || p.ctx.Err() != nil {
				return cmp.Or(err, p.ctx.Err())
			}
			values := slice.Map(linearize.Spectrum([]linearize.Block{b}, true), eigen.Value.Complex128)
			if !p.isPolynomial() {
				p.samples = append(p.samples, b)
			}
			if segments == 0 {
				previous = values
			}
			for _, a := range connect(slices.Clone(previous), values) {
				if p.arcs = append(p.arcs, a); !p.isPolynomial() {
					p.spans = append(p.spans, span{a, &piece, at(i - 1), at(i)})
				}
			}
			previous = values
		}
	}
	return nil
}

// connect joins each eigenvalue to the nearest earlier one that is left. Conjugates give one arc.
func connect(earlier, values []complex128) (arcs []arc) {
	for _, z := range values[:len(earlier)] {
		nearest, least := 0, math.Inf(1)
		for i, w := range earlier {
			if d := real(z-w)*real(z-w) + imag(z-w)*imag(z-w); d < least {
				nearest, least = i, d
			}
		}
		if a := (arc{modeOf(earlier[nearest]), modeOf(z)}); !slices.Contains(arcs, a) {
			arcs = append(arcs, a)
		}
		earlier[nearest] = cmplx.NaN()
	}
	return arcs
}
