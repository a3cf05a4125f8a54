package dynamics

import (
	"fmt"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/slice"
)

// A Block is D = J − I on a small invariant subspace. J is similar to a direct sum of blocks, by a
// similarity that keeps parameters and state apart. Where H is defective the sum is only the block
// diagonal of a triangular form, which has the same eigenvalues under every state policy.
type Block struct {
	D      ball.Matrix
	Params int            // the first Params coordinates are parameters, and the others state
	Values eigen.Spectrum // of D, with the exact facts

	IsComplex bool // D is the real form of a complex matrix, as [eigen.RealForm] writes it
}

// EigenBlock maps an eigenvalue μ of diag(scale) H (see [Method.RowScale]), at μ's precision.
// If μ is proved real, the block has one parameter. Otherwise it is the real form of μ and its conjugate,
// with two parameters; the first half of its Values are μ's images, and the second half their conjugates.
func (m *Method) EigenBlock(mu eigen.Value) (Block, error) {
	if !m.scalable {
		return Block{}, fmt.Errorf("%v needs the whole Jacobian of the field, not only its eigenvalues", m)
	}
	p := max(mu.Re.Prec(), mu.Im.Prec(), mu.Norm.Prec())
	var block Block
	var err error
	if mu.Im.IsZero() {
		block, err = m.realBlock([]ball.Real{mu.Re}, []int{0}, p)
		// A conjugate pair has |λ|² = det J.
		if v := block.Values; len(v) == 2 && !v[0].Im.HasZero() {
			v[0].StepNorm, v[1].StepNorm = m.derived.determinant(), m.derived.determinant()
		}
	} else {
		block, err = m.complexBlock(mu, p)
	}
	for i := range block.Values {
		block.Values[i].Unchecked = mu.Unchecked
	}
	return block, err
}

// NullBlock is the block of one variable of a player on which H is zero.
func (m *Method) NullBlock(player int, p ball.Prec) (Block, error) {
	if player < 0 || player >= len(m.sizes) {
		return Block{}, fmt.Errorf("there is no player %d among %d", player, len(m.sizes))
	}
	return m.OwnBlock(player, ball.Int(0).At(p))
}

// smallIncrement runs the method on a small H, each row standing for the first variable of its owner.
// The values of a block come from d, so that [Method.FromStart] leaves them alone, and its matrix from shown.
func (m *Method) smallIncrement(t *tangents[ball.Real], p ball.Prec) (d, shown ball.Matrix, err error) {
	if m.Adaptive() {
		t.gain = slice.Map(t.owner, func(player int) ball.Real { return m.gain(player, m.starts[player], p) })
	}
	if d, err = m.encloseColumns(t, m.program, p); err != nil || m.fromStart == nil {
		return d, d, err
	}
	shown, err = m.encloseColumns(t, m.fromStart, p)
	return d, shown, err
}

// realBlock is the block of a small real H.
func (m *Method) realBlock(h []ball.Real, owner []int, p ball.Prec) (Block, error) {
	d, shown, err := m.smallIncrement(&tangents[ball.Real]{h: h, owner: owner, seeds: len(owner)}, p)
	if err != nil {
		return Block{}, err
	}
	values, err := eigen.EncloseSmall(d)
	return Block{D: shown, Params: len(owner), Values: values}, err
}

// complexBlock runs the method on H = [[a, −b²], [1, a]], which is similar to the real form of μ = a + ib.
// The first column of f(H) is (Re f(μ), Im f(μ)/b), which is exact when a and b² are, even if b is not.
func (m *Method) complexBlock(mu eigen.Value, p ball.Prec) (Block, error) {
	bb := mu.Im.Sqr()
	if mu.Re.IsExact() && mu.Norm.IsExact() {
		bb = ball.Narrow(bb, mu.Norm.Sub(mu.Re.Sqr()))
	}
	h := []ball.Real{mu.Re, bb.Neg(), ball.Int(1), mu.Re}
	d, shown, err := m.smallIncrement(&tangents[ball.Real]{h: h, owner: []int{0, 0}, seeds: 1}, p)
	if err != nil {
		return Block{}, err
	}
	entry := func(columns ball.Matrix, i, j int) ball.Complex {
		return ball.Complex{Re: columns.At(2*i, j), Im: columns.At(2*i+1, j).Mul(mu.Im)}
	}
	values := make(eigen.Spectrum, d.Cols, 2*d.Cols)
	if d.Cols == 1 {
		values[0] = eigen.NewValueWithNorm(entry(d, 0, 0), d.Data[0].Sqr().Add(bb.Mul(d.Data[1].Sqr())))
	} else {
		images, err := eigen.EncloseComplex(d.Cols, func(i, j int) ball.Complex { return entry(d, i, j) })
		if err != nil {
			return Block{}, err
		}
		copy(values, images)
	}
	if mu.Re.IsZero() {
		m.markCircles(values, mu.Im.At(p), m.derived.imaginary)
	}
	for _, v := range values {
		values = append(values, v.Conjugate())
	}
	return Block{D: eigen.RealForm(d.Cols, func(i, j int) ball.Complex { return entry(shown, i, j) }), Params: 2, Values: values, IsComplex: true}, nil
}

// SplitsBilinear reports whether, on a bilinear game, J splits into one [Method.SingularBlock] for each
// singular value and one [Method.NullBlock] for each variable left over.
func (m *Method) SplitsBilinear() bool {
	return len(m.sizes) == 2 && m.SameGain(0, m.starts[1]) && m.SameGain(m.starts[1], m.dim())
}

// SingularBlock is the block of H = [[0, σ], [−σ, 0]], with one variable of each player, at σ's precision.
func (m *Method) SingularBlock(sigma ball.Real) (Block, error) {
	if len(m.sizes) != 2 {
		return Block{}, fmt.Errorf("a bilinear game has two players, not %d", len(m.sizes))
	}
	p := sigma.Prec()
	if m.scalable {
		return m.complexBlock(m.rotation(sigma), p)
	}
	block, err := m.realBlock([]ball.Real{{}, sigma, sigma.Neg(), {}}, []int{0, 1}, p)
	m.markCircles(block.Values, sigma, m.derived.singular)
	return block, err
}

// rotation is the eigenvalue iσ√s of diag(1, s) [[0, σ], [−σ, 0]], with s the second player's scale.
func (m *Method) rotation(sigma ball.Real) eigen.Value {
	s := m.relativeRate(1, m.starts[1], sigma.Prec())
	return eigen.Value{Complex: ball.Complex{Im: sigma.Mul(s.Sqrt())}, Norm: sigma.Sqr().Mul(s)}
}

// SaddleBlock is the block of H = [[p, σ], [−σ, q]], with one variable of each of two players. If [Method.SplitsBilinear],
// J for H = [[pI, A], [−Aᵀ, qI]] splits into one for each singular value of A, and one [Method.OwnBlock] for each variable left over.
func (m *Method) SaddleBlock(p, q, sigma ball.Real) (Block, error) {
	return m.realBlock([]ball.Real{p, sigma, sigma.Neg(), q}, []int{0, 1}, sigma.Prec())
}

// OwnBlock is the block of one variable of a player, which H only multiplies by p.
func (m *Method) OwnBlock(player int, p ball.Real) (Block, error) {
	return m.realBlock([]ball.Real{p}, []int{player}, p.Prec())
}
