package stateful

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/theorems"
)

// Sketch returns a stand-in for searches, in which a small block for each mode replaces every large block.
// Nothing rests on it. It is nil if there is no large block, or if the stand-in is seen to be poor.
func (p *Problem) Sketch() *Problem { return p.coarse.sketch() }

// StandIn returns the sketch where samples are too costly to correct what it proposes, and else nil.
func (p *Problem) StandIn() *Problem {
	if !p.costly() {
		return nil
	}
	return p.Sketch()
}

func (p *Problem) newSketch() *Problem {
	if p.mostRows() <= maxHurwitz {
		return nil
	}
	var all []Block
	checked := map[int]bool{} // by Part
	for _, b := range p.blocks {
		modes := []Block{b.Block}
		if b.Rows() > maxHurwitz {
			if modes = p.modes(b.Block); modes == nil || !checked[b.Part] && !p.agree(b, modes) {
				return nil
			}
			checked[b.Part] = p.costly()
		}
		all = append(all, modes...)
	}
	return New(p.ctx, p.base, all, p.state, false)
}

// agree reports that at a few settings, a block and its modes have nearly the same rate.
func (p *Problem) agree(b *block, modes []Block) bool {
	const share = 0.005
	whole, sketch := *p, New(p.ctx, p.base, modes, p.state, false)
	whole.blocks, whole.coarse = []*block{b}, &whole
	half := min(max(p.base.TwoTurns()/4, 4), theorems.MaxK)
	for _, k := range []int{int(half / 3), int(half)} {
		want, got := whole.LogRates(k, []float64{0.5})[0], sketch.LogRates(k, []float64{0.5})[0]
		if !(math.Abs(got-want) <= share*max(math.Abs(want), math.Abs(p.base.LogRadius().Float64()))) {
			return false
		}
	}
	return true
}

// modes gives each leading eigenvalue δ of D, with right and left vectors v and w of wᵀv = 1, the projection of D on the
// parameter part and the state part of v. With m = wₓᵀvₓ and e = wₓᵀDₓₛvₛ that is
//
//	[δ − e/m       e/m          ]
//	[e/(1 − m)     δ − e/(1 − m)],
//
// which is exact for a method with one state that is a function of H. It returns nil if D has no basis of eigenvectors.
func (p *Problem) modes(b Block) (modes []Block) {
	d, n := b.Float, b.Rows()
	if d == nil {
		d = eigen.NewModal(p.ctx, b.D.Mid())
	}
	if b.Params == 0 || b.Params == n || d.Modes() == nil {
		return nil
	}
	var coupled mat.Dense
	values, v, w := d.Modes().Values, d.Modes().Vectors, d.Modes().Inverse
	coupled.Mul(d.Slice(0, b.Params, b.Params, n), v.Slice(b.Params, n, 0, n))
	bySize := slices.SortedFunc(slices.Values(values), func(x, y complex128) int { return cmp.Compare(cmplx.Abs(x), cmplx.Abs(y)) })
	var radius float64
	for _, delta := range bySize[b.Neutral:] {
		radius = max(radius, cmplx.Abs(1+delta))
	}
	for j, delta := range values {
		if imag(delta) < 0 || slices.Contains(bySize[:b.Neutral], delta) {
			continue
		}
		m, e := pairing(w, v, b.Params, j, delta), pairing(w, &coupled, b.Params, j, delta)
		own, other := cmplx.Abs(1+delta), cmplx.Abs(1+delta-e/(m*(1-m)))
		if other <= min(1.1*own, radius*(1+1e-9)) && cmplx.Abs(m*(1-m)) > 1e-12 {
			modes = append(modes, complexBlock(max(1, own)*max(1, other), []complex128{delta - e/m, e / m}, []complex128{e / (1 - m), delta - e/(1-m)}))
		} else if real(m) > 0.5 {
			modes = append(modes, complexBlock(max(1, own), []complex128{delta}))
		}
	}
	return modes
}

// pairing returns wᵀu over the first rows, for the eigenvalue δ at place j of [eigen.Vectors]. w is the inverse of its vectors.
func pairing(w, u *mat.Dense, rows, j int, delta complex128) (sum complex128) {
	for i := range rows {
		if imag(delta) == 0 {
			sum += complex(w.At(j, i)*u.At(i, j), 0)
		} else {
			sum += complex(w.At(j, i), -w.At(j+1, i)) * complex(u.At(i, j), u.At(i, j+1)) / 2
		}
	}
	return sum
}

func complexBlock(growth float64, rows ...[]complex128) Block {
	return Block{Params: 2, Complex: true, Growth: growth * growth, Critical: theorems.Fails, D: eigen.RealForm(len(rows), func(i, j int) ball.Complex {
		return ball.Complex{Re: ball.Float(real(rows[i][j])), Im: ball.Float(imag(rows[i][j]))}
	})}
}
