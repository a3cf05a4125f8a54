package eigen

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

// A correction improves a basis, given the matrix C that it leads to. Diagonal
// entries that are close, next to their coupling, form a group. Newton's method
// decouples the groups. Each group is then shifted and magnified until float64
// can resolve it, however small it is.
type correction struct {
	transformed
	prec    ball.Prec // of Newton's step
	n       int
	c       []ball.Complex // C, by rows
	size    []int          // the exponents of C
	centres []ball.Complex // points on its diagonal
	rounded []ball.Complex // the centres at prec
}

func newCorrection(m transformed, p ball.Prec) correction {
	n := len(m.mate)
	c := correction{m, p, n, make([]ball.Complex, n*n), make([]int, n*n), make([]ball.Complex, n), make([]ball.Complex, n)}
	for k := range c.c {
		c.c[k] = m.at(k/n, k%n)
		c.size[k] = complexExponent(c.c[k])
	}
	for i := range c.centres {
		c.centres[i] = c.mid(i, i)
		c.rounded[i] = complexAt(c.centres[i], p)
	}
	return c
}

func (c correction) mid(i, j int) ball.Complex {
	z := c.c[i*c.n+j]
	return ball.Complex{Re: point(z.Re), Im: point(z.Im)}
}

// gap returns C_jj − C_ii.
func (c correction) gap(i, j int) ball.Complex {
	const apart = -12 // an exponent above which rounding the centres first loses little
	if gap := c.rounded[j].Sub(c.rounded[i]); complexExponent(gap) > apart {
		return gap
	}
	return complexAt(c.centres[j].Sub(c.centres[i]), c.prec)
}

func complexAt(z ball.Complex, p ball.Prec) ball.Complex {
	return ball.Complex{Re: z.Re.At(p), Im: z.Im.At(p)}
}

// stronglyCoupled reports whether i and j are too strongly coupled for Newton's method.
func (c correction) stronglyCoupled(i, j int) bool {
	coupling := max(c.size[i*c.n+j], c.size[j*c.n+i])
	return complexExponent(c.gap(i, j)) <= coupling+bits.Len(uint(c.n))+3
}

// factors returns the better basis as X·across·within, and its pairing.
func (c correction) factors(ctx context.Context) (within ball.Matrix, mate pairing, across ball.Matrix) {
	within, across, mate = ball.Identity(c.n), ball.Identity(c.n), slices.Clone(c.mate)
	linked := func(i, j int) bool { return c.stronglyCoupled(i, j) || c.stronglyCoupled(c.mate[i], c.mate[j]) }
	for _, group := range components(c.n, linked) {
		if slices.ContainsFunc(group, func(i int) bool { return c.mate[i] < group[0] }) {
			continue // the mirror image of an earlier group
		}
		if ctx.Err() != nil {
			break
		}
		neglected := c.decouple(across, group)
		if len(group) > 1 {
			c.resolve(ctx, within, mate, group, neglected)
		}
	}
	return within, mate, across
}

// decouple writes Newton's step, C_ij/(C_jj − C_ii), for the columns j of a
// group. It returns the exponent of the change this makes in the group's block.
func (c correction) decouple(across ball.Matrix, group []int) (change int) {
	change = zeroExponent
	for _, j := range group {
		column := make([]ball.Complex, c.n)
		column[j].Re = ball.Int(1)
		for i := range column {
			if _, member := slices.BinarySearch(group, i); !member {
				column[i] = c.mid(i, j).Div(c.gap(i, j))
				change = max(change, complexExponent(column[i])+c.largestInColumn(group, i))
			}
		}
		c.mate.setVector(across, j, column)
	}
	return change + bits.Len(uint(c.n))
}

func (c correction) largestInColumn(rows []int, j int) int {
	size := zeroExponent
	for _, i := range rows {
		size = max(size, c.size[i*c.n+j])
	}
	return size
}

// setVector packs vector j of a new basis into w, given its coordinates in the
// complex vectors of the old one.
func (mate pairing) setVector(w ball.Matrix, j int, coordinates []ball.Complex) {
	re, im, conjugated := mate.parts(j)
	for i, z := range coordinates {
		switch partner := coordinates[mate[i]]; {
		case i < mate[i]:
			z = z.Add(partner)
		case i > mate[i]:
			z = ball.Complex{Re: z.Im.Sub(partner.Im), Im: partner.Re.Sub(z.Re)}
		}
		if conjugated {
			z = z.Conj()
		}
		w.Set(i, im, point(z.Im))
		w.Set(i, re, point(z.Re))
	}
}

// resolve writes eigenvectors of a group's block, unless the block is a
// multiple of I to within its uncertainty, whose exponent is at least noise.
func (c correction) resolve(ctx context.Context, within ball.Matrix, mate pairing, group []int, noise int) {
	m := len(group)
	selfConjugate := slices.Contains(group, c.mate[group[0]])
	entry := func(i, j int) ball.Complex { return c.c[i*c.n+j] }
	if selfConjugate {
		entry = func(i, j int) ball.Complex { return ball.Complex{Re: c.t.At(i, j)} }
	}
	block, size := make([]ball.Complex, m*m), zeroExponent
	for k := range block {
		z := entry(group[k/m], group[k%m])
		if k/m == k%m {
			z = z.Sub(entry(group[0], group[0]))
		}
		block[k], size = z, max(size, complexExponent(z))
		noise = max(noise, exponent(width(z.Re)), exponent(width(z.Im)))
	}
	if size <= noise+3 {
		return
	}
	re, im := mat.NewDense(m, m, nil), mat.NewDense(m, m, nil)
	for k, z := range block {
		z = complexTimesPow2(z, -size)
		re.Set(k/m, k%m, z.Re.Float64())
		im.Set(k/m, k%m, z.Im.Float64())
	}
	perturb(re, max(math.Ldexp(1, noise-size), leastPerturbation*float64(m)))
	if selfConjugate {
		setRealEigenvectors(ctx, within, mate, group, re)
	} else {
		setComplexEigenvectors(ctx, within, mate, group, re, im)
	}
}

func setRealEigenvectors(ctx context.Context, w ball.Matrix, mate pairing, group []int, block *mat.Dense) {
	_, x, local, ok := eigenvectors(ctx, block)
	if !ok {
		return
	}
	for j, col := range group {
		mate[col] = group[local[j]]
		for i, row := range group {
			w.Set(row, col, ball.Float(x.At(i, j)))
		}
	}
}

// setComplexEigenvectors finds the eigenvectors v of M = re + √−1 im, with
// entries up to 1, as those (v, −√−1 v) of the real form of M + 2m√−1 I. The
// shift keeps the eigenvalues of M apart from their conjugates.
func setComplexEigenvectors(ctx context.Context, w ball.Matrix, mate pairing, group []int, re, im *mat.Dense) {
	m := len(group)
	realForm := mat.NewDense(2*m, 2*m, nil)
	for i := range m {
		im.Set(i, i, im.At(i, i)+float64(2*m))
		for j := range m {
			realForm.Set(i, j, re.At(i, j))
			realForm.Set(i, m+j, -im.At(i, j))
			realForm.Set(m+i, j, im.At(i, j))
			realForm.Set(m+i, m+j, re.At(i, j))
		}
	}
	_, x, _, ok := eigenvectors(ctx, realForm)
	if !ok {
		return
	}
	for j, col := range group {
		column := make([]ball.Complex, len(mate))
		for i, row := range group {
			column[row] = ball.Complex{Re: ball.Float(x.At(i, 2*j)), Im: ball.Float(x.At(i, 2*j+1))}
		}
		mate.setVector(w, col, column)
	}
}
