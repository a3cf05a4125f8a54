package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// linear is a base method at a site: J as a sum of blocks.
type linear struct {
	*ground
	blocks  []dynamics.Block // D may be missing for a method without state
	partial bool
	unseen  float64 // if partial, a bound on the other eigenvalues' modulus
}

// exactlySettled is the size up to which a rational J is decomposed itself, which
// finds every exact tie and not only those that H shows.
const exactlySettled = 24

// linearize decomposes H once where the method allows it, and J otherwise.
func (s *site) linearize(method *dynamics.Method, r rung) (*linear, error) {
	g, err := s.ground(r)
	l := &linear{ground: g}
	if err != nil {
		return l, err
	}
	scale, spectral := method.RowScale(r.prec)
	exact := r.prec >= ball.Double && method.States() == 0 && s.dim() <= exactlySettled && g.h.Data != nil && g.h.IsExact()
	switch {
	case s.Top > 0:
		err = s.leading(l, method)
	case s.imported != nil && s.imported.Eigenvalues != "":
		l.partial, l.unseen = s.imported.Partial, math.Inf(1)
		l.blocks, err = eigenBlocks(method, s.imported.spectrum(r.prec, r.noise))
	case s.isBilinear() && method.SplitsBilinear():
		if l.blocks, err = s.singularBlocks(g, method, r); err == nil && r.prec >= ball.Double && r.noise == 0 && s.dim() <= exactlySettled {
			err = s.adoptExactValues(l.blocks, g, method, r)
		}
	case spectral && r.prove && !exact:
		l.blocks, err = s.enclosedEigenBlocks(g, method, scale, r)
	case spectral && !r.prove:
		l.blocks, err = s.estimatedEigenBlocks(g, method, scale, r)
	default:
		l.blocks, err = s.wholeBlock(g, method, r)
	}
	return l, err
}

func (s *site) singularBlocks(g *ground, method *dynamics.Method, r rung) ([]dynamics.Block, error) {
	sigmas, err := s.singularValues(g, r)
	if err != nil {
		return nil, err
	}
	var blocks []dynamics.Block
	for _, sigma := range sigmas {
		if !sigma.IsZero() {
			b, err := method.SingularBlock(sigma.At(r.prec))
			if err != nil {
				return nil, err
			}
			blocks = append(blocks, b)
		}
	}
	rank := len(blocks)
	for player, size := range s.sizes {
		null, err := method.NullBlock(player, r.prec)
		if err != nil {
			return nil, err
		}
		for range size - rank {
			blocks = append(blocks, null)
		}
	}
	return blocks, nil
}

// adoptExactValues takes from a rational J what an irrational σ hides: where σ² is
// rational, Re λ and |λ|² may be too.
func (s *site) adoptExactValues(blocks []dynamics.Block, g *ground, method *dynamics.Method, r rung) error {
	inexact := func(v eigen.Value) bool { return !v.Re.IsExact() || !v.Norm.IsExact() }
	if method.States() > 0 || !slices.ContainsFunc(spectrumOf(blocks), inexact) || !s.encloseJacobian(g, r).IsExact() {
		return nil
	}
	whole, err := s.wholeBlock(g, method, r)
	if err != nil {
		return err
	}
	for _, b := range blocks {
		for i, v := range b.Values {
			candidates := slices.DeleteFunc(spectrumOf(whole), func(w eigen.Value) bool { return !w.Overlaps(v.Complex) })
			if !slices.ContainsFunc(candidates, func(w eigen.Value) bool { return !w.Re.Equal(candidates[0].Re) || !w.Norm.Equal(candidates[0].Norm) }) {
				b.Values[i].Re, b.Values[i].Norm = candidates[0].Re, candidates[0].Norm
			}
		}
	}
	return nil
}

// eigenBlocks gives each eigenvalue μ of H a block whose Values are μ's own images.
func eigenBlocks(method *dynamics.Method, spectrum eigen.Spectrum) ([]dynamics.Block, error) {
	blocks := make([]dynamics.Block, len(spectrum))
	for i, mu := range spectrum {
		lower := mu.Im.Negative()
		if lower { // so that a conjugate pair gets one and the same matrix
			mu.Complex = mu.Conj()
		}
		b, err := method.EigenBlock(mu)
		if err != nil {
			return nil, err
		}
		if half := len(b.Values) / b.Params; lower {
			b.Values = b.Values[half:]
		} else {
			b.Values = b.Values[:half]
		}
		blocks[i] = b
	}
	return blocks, nil
}

func (s *site) enclosedEigenBlocks(g *ground, method *dynamics.Method, scale []ball.Real, r rung) ([]dynamics.Block, error) {
	if scale == nil && g.spectrum != nil {
		return eigenBlocks(method, g.spectrum)
	}
	h, structure := s.encloseJacobian(g, r), eigen.General
	if s.game != nil && s.game.Potential() || scale != nil && h.IsExact() && slices.EqualFunc(h.Data, h.T().Data, ball.Real.Equal) {
		structure = eigen.Symmetric
	}
	if scale != nil {
		rows := ball.NewMatrix(h.Rows, h.Rows)
		for i, factor := range scale {
			rows.Set(i, i, factor)
		}
		h = rows.Mul(h)
	}
	s.progress("enclosing eigenvalues")
	spectrum, err := eigen.Enclose(h, structure)
	if err != nil {
		return nil, err
	}
	if scale == nil {
		g.spectrum = spectrum
	}
	return eigenBlocks(method, spectrum)
}

func (s *site) estimatedEigenBlocks(g *ground, method *dynamics.Method, scale []ball.Real, r rung) (_ []dynamics.Block, err error) {
	estimated := s.estimated
	if estimated == nil || scale != nil {
		var h *mat.Dense
		if s.imported != nil && s.oneMethod && scale == nil {
			h = s.imported.surrender()
		} else {
			h = s.estimateJacobian(g)
		}
		for i, factor := range scale {
			floats.Scale(factor.Float64(), h.RawRowView(i))
		}
		s.progress("computing eigenvalues")
		if estimated, err = eigen.Estimate(h); err != nil {
			return nil, err
		}
		if scale == nil {
			s.estimated = estimated
		}
	}
	// A first pass without errors shows which eigenvalues of H decide.
	blocks, err := eigenBlocks(method, slice.Map(estimated.Values(), func(z complex128) eigen.Value {
		return eigen.NewValue(ball.Complex{Re: ball.Float(real(z)), Im: ball.Float(imag(z))})
	}))
	if err != nil {
		return nil, err
	}
	deciding := theorems.Deciding(slice.Map(spectrumOf(blocks), eigen.Value.Complex128))
	for i := range deciding {
		deciding[i] /= 1 + method.States()
	}
	return eigenBlocks(method, estimated.Spectrum(deciding, s.noiseOfH(r)))
}

func (s *site) noiseOfH(r rung) float64 {
	if s.imported == nil || r.noise == 0 {
		return r.noise
	}
	return r.noise * s.imported.noiseGain
}

func (s *site) wholeBlock(g *ground, method *dynamics.Method, r rung) (_ []dynamics.Block, err error) {
	b := dynamics.Block{Params: s.dim()}
	if r.prove {
		if b.D, err = method.Increment(s.encloseJacobian(g, r)); err != nil {
			return nil, err
		}
		s.progress("enclosing eigenvalues")
		b.Values, err = eigen.Enclose(b.D, eigen.General)
		return []dynamics.Block{b}, err
	}
	d, err := method.EstimateIncrement(s.estimateJacobian(g))
	if err != nil {
		return nil, err
	}
	if method.States() > 0 {
		b.D = ball.FromDense(d)
	}
	s.progress("computing eigenvalues")
	estimated, err := eigen.Estimate(d)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", method, err)
	}
	b.Values = estimated.Spectrum(theorems.Deciding(estimated.Values()), s.noiseOfH(r))
	return []dynamics.Block{b}, nil
}

// spectrumOf lists the eigenvalues of J − I, block by block.
func spectrumOf(blocks []dynamics.Block) eigen.Spectrum {
	var all eigen.Spectrum
	for _, b := range blocks {
		all = append(all, b.Values...)
	}
	return all
}
