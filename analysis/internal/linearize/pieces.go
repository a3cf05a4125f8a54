package linearize

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/slice"
)

// A Piece is a summand of J that moves with a parameter t as the field is scaled. It is safe for concurrent use.
type Piece struct {
	From, To float64 // the range of t, rounded outward
	Rows     int

	// Over encloses the block, in float64, for every t in an interval. It is nil where no error can be bounded.
	Over func(t ball.Real) (Block, error)
	// Near estimates the block at one t.
	Near func(t float64) (Block, error)
	// Whole is set where the piece is all of J, has no null direction, and is a polynomial in t.
	Whole *Whole
}

// Whole reports that J is decomposed as one matrix, anew for each step size.
func (r Route) Whole() bool { return r.kind == whole }

// A Whole is J as one matrix.
type Whole struct {
	Params, Degree int
	// At encloses J − I at one t. Without a proof, the errors are estimated.
	At func(t float64) (ball.Matrix, error)
	// Float is J − I at t = 1, if that was kept.
	Float *eigen.Modal
}

// Pieces returns the summands of J for the field times every s in [1 − margin, 1 + margin], of equal ones only one.
// The whole spectrum must be known.
func (l Linearization) Pieces(margin ball.Real) ([]Piece, error) {
	return l.PiecesOver(ball.Int(1).Widen(margin.At(ball.Plain)))
}

// PiecesOver is Pieces for every s in any positive interval.
func (l Linearization) PiecesOver(scales ball.Real) ([]Piece, error) {
	held := slice.Map(distinct(l.Held()), constantPiece)
	l.Blocks = l.Blocks[:len(l.Blocks)-l.held]
	pieces, err := l.piecesAlongFace(scales)
	return append(pieces, held...), err
}

func (l Linearization) piecesAlongFace(scales ball.Real) (pieces []Piece, err error) {
	s := l.step
	if l.extrapolated {
		return l.extrapolatedPieces(scales), nil
	}
	if s.kind == spectral && l.Blocks[0].mu == nil { // an eigenvalue of H moves more simply than all of J
		split := l
		if split.Blocks, err = s.spectralBlocks(false); err != nil {
			return nil, err
		}
		split.Null = 0
		if s.markNull(&split); split.Null == l.Null {
			l = split
		}
	}
	var sigmas []ball.Real
	seen := map[[4]float64]bool{}
	for i, b := range l.Blocks {
		switch {
		case b.scaled != nil:
			pieces = append(pieces, smallPiece(scales, b.D.Rows, b.scaled))
		case b.own != nil:
			if i == 0 || b.own != l.Blocks[i-1].own || len(b.Null) != len(l.Blocks[i-1].Null) {
				pieces = append(pieces, b.own.wholePiece(b, scales))
			}
		case s.kind == fromEntries && b.mu == nil: // the outline holds its eigenvalues too
		case s.kind == singular && b.sigma != nil && b.Null == nil:
			sigmas = append(sigmas, b.sigma.At(ball.Plain).Mul(scales))
		case b.mu != nil && b.Null == nil:
			if key := [4]float64{b.mu.Re.Lo(), b.mu.Re.Hi(), b.mu.Im.Lo(), b.mu.Im.Hi()}; !seen[key] {
				seen[key], pieces = true, append(pieces, s.eigenPiece(*b.mu, scales))
			}
		case b.mu == nil && s.kind != singular:
			return []Piece{s.wholePiece(b, scales)}, nil
		case len(b.Values) > len(b.Null) && (i == 0 || !slices.EqualFunc(b.D.Data, l.Blocks[i-1].D.Data, ball.Real.Same)):
			pieces = append(pieces, constantPiece(b)) // the state's own decay, where H is 0
		}
	}
	for _, sigma := range joined(sigmas) {
		pieces = append(pieces, smallPiece(sigma, 2*(1+s.Method.States()), func(t ball.Real) (Block, error) {
			b, err := s.Method.SingularBlock(t)
			return Block{Block: b}, err
		}))
	}
	return pieces, nil
}

func smallPiece(t ball.Real, rows int, over func(ball.Real) (Block, error)) Piece {
	return Piece{From: t.Lo(), To: t.Hi(), Rows: rows, Over: over, Near: func(t float64) (Block, error) { return over(ball.Float(t)) }}
}

// joined merges the intervals that overlap.
func joined(intervals []ball.Real) (all []ball.Real) {
	slices.SortFunc(intervals, func(a, b ball.Real) int { return cmp.Compare(a.Lo(), b.Lo()) })
	for _, x := range intervals {
		if last := len(all) - 1; last >= 0 && all[last].Overlaps(x) {
			all[last] = ball.Hull(all[last], x)
		} else {
			all = append(all, x)
		}
	}
	return all
}

func (s step) eigenPiece(mu eigen.Value, scales ball.Real) Piece {
	re, im, norm := mu.Re.At(ball.Plain), mu.Im.At(ball.Plain), mu.Norm.At(ball.Plain)
	return smallPiece(scales, 2*(1+s.Method.States()), func(t ball.Real) (Block, error) {
		blocks, err := eigenBlocks(s.Method, eigen.Spectrum{{Complex: ball.Complex{Re: re.Mul(t), Im: im.Mul(t)}, Norm: norm.Mul(t.Sqr())}})
		if err != nil {
			return Block{}, err
		}
		return blocks[0], nil
	})
}

// wholePiece is all of J. known is J at t = 1.
func (s step) wholePiece(known Block, scales ball.Real) Piece {
	null := len(known.Null)
	marked := func(b Block) Block {
		order := slice.Count(0, len(b.Values))
		slices.SortFunc(order, func(i, j int) int {
			x, y := b.Values[i].Abs(), b.Values[j].Abs()
			return cmp.Or(cmp.Compare(x.Lo(), y.Lo()), cmp.Compare(x.Hi(), y.Hi()))
		})
		b.Params, b.Null, b.Part = s.dim, order[:null], known.Part
		return b
	}
	p := Piece{From: scales.Lo(), To: scales.Hi(), Rows: s.dim * (1 + s.Method.States())}
	estimated := func(t float64) (*mat.Dense, error) {
		h, err := s.floatJacobian()
		if err != nil {
			return nil, err
		}
		var scaled mat.Dense
		scaled.Scale(t, h)
		return s.increment(&scaled)
	}
	enclosed := func(t ball.Real) (ball.Matrix, error) {
		h, err := s.jacobian().Enclose(s.ctx, s.accuracy)
		if err != nil {
			return h, err
		}
		return s.Method.Increment(h.WithPrec(ball.Plain).Scale(t))
	}
	if degree, ok := s.Method.Degree(); ok && null == 0 && !s.Ranged {
		p.Whole = &Whole{s.dim, degree, func(t float64) (ball.Matrix, error) {
			if s.accuracy.Prove {
				return enclosed(ball.Float(t))
			}
			d, err := estimated(t)
			if err != nil {
				return ball.Matrix{}, err
			}
			return withNoise(d, s.stepNoise()), nil
		}, known.Float}
	}
	p.Near = func(t float64) (b Block, _ error) {
		if !s.accuracy.Prove && s.dim > ProvedByDefault && math.Abs(t-1) < (p.To-p.From)/20 { // near enough to save a large decomposition
			return known, nil
		}
		d, err := estimated(t)
		if err != nil {
			return b, err
		}
		if s.hasState {
			b.keep(s.ctx, d)
		}
		values, err := eigen.ApproximateWithCare(s.ctx, d)
		if err != nil {
			return b, err
		}
		b.Values = slice.Map(values, pointValue)
		return marked(b), nil
	}
	if !s.accuracy.Prove {
		return p
	}
	p.Over = func(t ball.Real) (b Block, err error) {
		if b.D, err = enclosed(t); err == nil {
			b.Values, err = eigen.EncloseContext(s.ctx, b.D, eigen.General)
		}
		if err != nil {
			return b, err
		}
		return marked(b), nil
	}
	return p
}

// withNoise spreads a noise in norm, and that of rounding, over the entries of a matrix.
func withNoise(d *mat.Dense, noise eigen.Noise) ball.Matrix {
	a := ball.FromDense(d)
	radius := ((noise.Relative+0x1p-50)*mat.Norm(d, 2) + noise.Absolute) / float64(a.Rows)
	return a.Map(func(x ball.Real) ball.Real { return x.Widen(ball.Float(radius)) })
}

func pointValue(z complex128) eigen.Value {
	return eigen.NewValue(ball.Complex{Re: ball.Float(real(z)), Im: ball.Float(imag(z))})
}
