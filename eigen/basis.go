package eigen

import (
	"context"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// A pairing says how real columns pack complex vectors. Column i alone is a
// real vector if mate[i] = i. Otherwise, for i < j = mate[i], vector i is
// column i + √−1 column j, and vector j is its conjugate.
type pairing []int

// parts returns the columns that hold the real and the imaginary part of
// vector i, and whether the latter is negated.
func (mate pairing) parts(i int) (re, im int, conjugated bool) {
	return min(i, mate[i]), max(i, mate[i]), mate[i] < i
}

// A transformed matrix is t = X⁻¹AX for a basis X.
type transformed struct {
	t    ball.Matrix
	mate pairing
}

// untransformed is a in the standard basis.
func untransformed(a ball.Matrix) transformed {
	return transformed{a, slice.Count(0, a.Rows)}
}

// transform encloses X⁻¹AX. It fails if X is not proved regular. The columns of X
// are approximate eigenvectors, and no proof depends on how good they are.
func transform(ctx context.Context, a, x ball.Matrix, mate pairing) (transformed, bool) {
	t, ok := ball.SolveContext(ctx, x, a.MulContext(ctx, x))
	return transformed{t, mate}, ok && t.Finite()
}

// multipliers returns the entries of the matrix that multiplies each vector by its value.
func (mate pairing) multipliers(values []complex128) (entries []ball.Entry) {
	for i, z := range values {
		if entries = append(entries, ball.Entry{Row: i, Col: i, Value: real(z)}); mate[i] != i {
			entries = append(entries, ball.Entry{Row: i, Col: mate[i], Value: imag(z)})
		}
	}
	return entries
}

// at returns an entry of C, which is A in the basis of the complex vectors.
func (m transformed) at(i, j int) ball.Complex {
	if m.mate[i] == i {
		return m.realRowAt(i, j)
	}
	re, im, conjugated := m.mate.parts(i)
	u, v := m.realRowAt(re, j), m.realRowAt(im, j)
	if conjugated {
		v = v.Neg()
	}
	return ball.Complex{Re: u.Re.Add(v.Im), Im: u.Im.Sub(v.Re)}.Scale(ball.Float(0.5))
}

// realRowAt returns the coordinate, along real column i, of A times vector j.
func (m transformed) realRowAt(i, j int) ball.Complex {
	if m.mate[j] == j {
		return ball.Complex{Re: m.t.At(i, j)}
	}
	re, im, conjugated := m.mate.parts(j)
	z := ball.Complex{Re: m.t.At(i, re), Im: m.t.At(i, im)}
	if conjugated {
		return z.Conj()
	}
	return z
}
