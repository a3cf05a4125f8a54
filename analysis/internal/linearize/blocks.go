package linearize

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

func (s step) singularBlocks() ([]Block, error) {
	sharp := source.Accuracy{Prove: s.accuracy.Prove, Prec: s.accuracy.Prec}
	sigmas, err := s.point.sigmas.Get(sharp, func() ([]ball.Real, error) {
		return s.point.Point.(source.Coupling).SingularValues(s.ctx, sharp)
	})
	if err != nil {
		return nil, err
	}
	var blocks []Block
	for _, sigma := range (eigen.Noise{Relative: s.accuracy.Noise}).WidenSingular(sigmas) {
		if !sigma.IsZero() {
			b, err := s.Method.SingularBlock(sigma.At(sharp.Prec))
			if err != nil {
				return nil, err
			}
			blocks = append(blocks, Block{Block: b, mostNull: roomIf(sigma.HasZero(), 2), sigma: &sigma})
		}
	}
	rank := len(blocks)
	for player, size := range s.sizes {
		null, err := s.Method.NullBlock(player, sharp.Prec)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, slices.Repeat([]Block{{Block: null, mostNull: 1}}, size-rank)...)
	}
	inexact := func(v eigen.Value) bool { return !v.Re.IsExact() || !v.Norm.IsExact() }
	if s.accuracy == sharp && s.dim <= SmallRows && slices.ContainsFunc(Spectrum(blocks, false), inexact) && s.smallAndRational() {
		err = s.adoptExactValues(blocks)
	}
	return blocks, err
}

func roomIf(mayBeZero bool, directions int) int {
	if mayBeZero {
		return directions
	}
	return 0
}

// smallAndRational reports that J as a whole can settle ties in exact arithmetic.
func (s step) smallAndRational() bool {
	if s.accuracy.Prec < ball.Double || s.Method.States() > 0 || s.dim > SmallRows || s.Ranged {
		return false
	}
	h, err := s.jacobian().Enclose(s.ctx, s.accuracy)
	return err == nil && h.IsExact()
}

// adoptExactValues takes from a rational J what an irrational σ hides: where σ² is
// rational, Re λ and |λ|² may be too.
func (s step) adoptExactValues(blocks []Block) error {
	whole, err := s.wholeBlock()
	if err != nil {
		return err
	}
	for _, b := range blocks {
		for i, v := range b.Values {
			candidates := slices.DeleteFunc(Spectrum(whole, false), func(w eigen.Value) bool { return !w.Overlaps(v.Complex) })
			if !slices.ContainsFunc(candidates, func(w eigen.Value) bool { return !w.Re.Equal(candidates[0].Re) || !w.Norm.Equal(candidates[0].Norm) }) {
				b.Values[i].Re, b.Values[i].Norm = candidates[0].Re, candidates[0].Norm
			}
		}
	}
	return nil
}

// eigenBlocks gives each eigenvalue μ of H a block whose Values are μ's own images.
func eigenBlocks(method *dynamics.Method, spectrum eigen.Spectrum) ([]Block, error) {
	blocks := make([]Block, len(spectrum))
	var whole dynamics.Block
	for i, mu := range spectrum {
		lower := mu.Im.Negative()
		if lower { // so that a conjugate pair gets one and the same matrix
			mu.Complex = mu.Conj()
		}
		if i == 0 || !lower || !mu.Same(*blocks[i-1].mu) || mu.Unchecked != blocks[i-1].mu.Unchecked {
			var err error
			if whole, err = method.EigenBlock(mu); err != nil {
				return nil, err
			}
		}
		b := whole
		if half := len(b.Values) / b.Params; lower {
			b.Values = b.Values[half:]
		} else {
			b.Values = b.Values[:half]
		}
		blocks[i] = Block{Block: b, mostNull: roomIf(mu.HasZero(), 1), mu: &mu}
	}
	return blocks, nil
}

// spectralBlocks decomposes H with its rows scaled. Without a scale, that serves every such method.
// With ties, a small rational J is one block.
func (s step) spectralBlocks(ties bool) (_ []Block, err error) {
	scale, _ := s.Method.RowScale(s.accuracy.Prec)
	var spectrum eigen.Spectrum
	switch {
	case !s.accuracy.Prove:
		spectrum, err = s.estimateScaled(scale)
	case ties && s.smallAndRational():
		return s.wholeBlock()
	case scale == nil:
		spectrum, err = s.point.enclosed.Get(s.accuracy, func() (eigen.Spectrum, error) { return s.encloseScaled(nil) })
	default:
		spectrum, err = s.encloseScaled(scale)
	}
	if err != nil {
		return nil, err
	}
	return eigenBlocks(s.Method, spectrum)
}

func (s step) encloseScaled(scale []ball.Real) (eigen.Spectrum, error) {
	h, err := s.jacobian().Enclose(s.ctx, s.accuracy)
	if err != nil {
		return nil, err
	}
	structure := eigen.General
	if s.jacobian().Symmetric() || scale != nil && h.IsExact() && slices.EqualFunc(h.Data, h.T().Data, ball.Real.Equal) {
		structure = eigen.Symmetric
	}
	if scale != nil {
		rows := ball.NewMatrix(h.Rows, h.Rows)
		for i, factor := range scale {
			rows.Set(i, i, factor)
		}
		h = rows.Mul(h)
	}
	progress.Tell(s.ctx, "enclosing eigenvalues")
	return eigen.EncloseContext(s.ctx, h, structure)
}

func (s step) estimateScaled(scale []ball.Real) (_ eigen.Spectrum, err error) {
	decompose := func() (*eigen.Estimated, error) {
		h, err := s.jacobian().Estimate(s.ctx, s.point.Disposable && scale == nil)
		if err != nil {
			return nil, err
		}
		for i, factor := range scale {
			floats.Scale(factor.Float64(), h.RawRowView(i))
		}
		progress.Tell(s.ctx, "computing eigenvalues")
		return eigen.EstimateContext(s.ctx, h)
	}
	var estimated *eigen.Estimated
	if scale == nil {
		estimated, err = s.point.estimated.Get(struct{}{}, decompose)
	} else {
		estimated, err = decompose()
	}
	if err != nil {
		return nil, err
	}
	noise := s.jacobian().Noise(s.ctx, s.accuracy)
	if scale != nil {
		noise.Absolute *= slice.MaxAbs(slice.Map(scale, ball.Real.Hi))
	}
	return s.withErrors(estimated.Clone(), noise)
}

// withErrors estimates the errors of the eigenvalues of a row-scaled H. A first pass without errors shows which of them decide.
func (s step) withErrors(estimated *eigen.Estimated, noise eigen.Noise) (eigen.Spectrum, error) {
	blocks, err := eigenBlocks(s.Method, slice.Map(estimated.Values(), pointValue))
	if err != nil {
		return nil, err
	}
	deciding := theorems.Deciding(slice.Map(Spectrum(blocks, false), eigen.Value.Complex128))
	for i := range deciding {
		deciding[i] /= 1 + s.Method.States()
	}
	return estimated.Within(s.ctx, deciding, noise)
}

func (s step) wholeBlock() ([]Block, error) {
	b := Block{Block: dynamics.Block{Params: s.dim}, mostNull: s.dim}
	decompose := s.estimateWhole
	if s.accuracy.Prove {
		decompose = s.encloseWhole
	}
	err := decompose(&b)
	return []Block{b}, err
}

func (s step) encloseWhole(b *Block) error {
	h, err := s.jacobian().Enclose(s.ctx, s.accuracy)
	if err != nil {
		return err
	}
	if b.D, err = s.Method.Increment(h); err != nil {
		return err
	}
	if s.hasState {
		b.Float = eigen.NewModal(s.ctx, b.D.Mid())
	}
	progress.Tell(s.ctx, "enclosing eigenvalues")
	b.Values, err = eigen.EncloseContext(s.ctx, b.D, eigen.General)
	return err
}

func (s step) estimateWhole(b *Block) error {
	h, err := s.floatJacobian()
	if err != nil {
		return err
	}
	d, err := s.increment(h)
	if err != nil {
		return err
	}
	if s.hasState && !s.byProducts {
		b.keep(s.ctx, d)
	}
	progress.Tell(s.ctx, "computing eigenvalues")
	estimated, err := eigen.EstimateContext(s.ctx, d)
	if err != nil {
		return fmt.Errorf("%v: %w", s.Method, err)
	}
	b.Values, err = estimated.Within(s.ctx, theorems.Deciding(estimated.Values()), s.stepNoise())
	return err
}
