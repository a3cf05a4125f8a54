package eigen

import (
	"context"

	"lacheck/ball"
)

// Enclose returns boxes that are proved to hold the eigenvalues of every
// matrix in a, at a's precision. An isolated eigenvalue of a well-conditioned
// matrix gets a box of a few n roundings of the norm; a Jordan block of size m
// gets the m-th root of that, unless a is a small exact matrix at Double or
// above. It fails only on a matrix that is not square or not finite.
func Enclose(a ball.Matrix, s Structure) (Spectrum, error) {
	return EncloseContext(context.Background(), a, s)
}

// EncloseContext is Enclose, but stops with ctx's error when ctx ends.
func EncloseContext(ctx context.Context, a ball.Matrix, s Structure) (Spectrum, error) {
	if a.Rows != a.Cols {
		return nil, errNotSquare
	}
	if !a.Finite() {
		return nil, errNotFinite
	}
	p := a.Prec()
	spectrum := make(Spectrum, 0, a.Rows)
	for _, block := range diagonalBlocks(a.Rows, pattern(a)) {
		spectrum = append(spectrum, encloseBlock(ctx, submatrix(a, rectangle{block, block}), s, p)...)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return spectrum.at(p), nil
}

// encloseBlock encloses the spectrum of a strongly connected block. Like the
// functions that it calls, it returns early, with no useful result, when ctx ends.
func encloseBlock(ctx context.Context, a ball.Matrix, s Structure, p ball.Prec) Spectrum {
	if a.Rows == 1 {
		return Spectrum{realValue(a.At(0, 0).At(p))}
	}
	if isSymmetric(a) {
		s = Symmetric
	}
	if a.Rows == 2 {
		return encloseTwoByTwo(a, s, p)
	}
	if p < ball.Double || !a.IsExact() {
		return encloseByDiscs(ctx, a, s, p)
	}
	if spectrum, ok := encloseRational(ctx, a, p); ok {
		spectrum.pinRealParts(a)
		return spectrum
	}
	spectrum := encloseByDiscs(ctx, a, s, p)
	spectrum.pinRationals(ctx, a, p)
	return spectrum
}

// encloseByDiscs is the route that serves any matrix.
func encloseByDiscs(ctx context.Context, a ball.Matrix, s Structure, p ball.Prec) Spectrum {
	balanced, exponent := balance(a, p, gradingOf(ctx, a))
	var spectrum Spectrum
	switch p {
	case ball.Plain:
		spectrum = searchBases(ctx, balanced)
	case ball.Double:
		spectrum = searchBases(ctx, balanced.WithPrec(ball.Plain))
	default:
		spectrum = refine(ctx, balanced, p)
	}
	for i, v := range spectrum {
		if s == Symmetric {
			v.Im = ball.Real{}
		}
		spectrum[i] = NewValue(complexTimesPow2(v.Complex, exponent))
	}
	spectrum.pinRealParts(a)
	return spectrum
}

func pattern(a ball.Matrix) relation {
	return func(i, j int) bool { return !a.At(i, j).IsZero() }
}

// submatrix returns a part of a, or a itself when the part is all of it.
func submatrix(a ball.Matrix, part rectangle) ball.Matrix {
	if len(part.rows) == a.Rows && len(part.cols) == a.Cols {
		return a
	}
	return a.Pick(part.rows, part.cols)
}
