package dense

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

// Vectors returns the eigenvalues of the square matrix a, with conjugates as in Eigen, and
// its right eigenvectors, of length 1. Column j of x belongs to a real values[j]; for a pair at j and
// j+1, the vector of values[j] is column j plus i times column j+1. It keeps a.
func Vectors(ctx context.Context, a *mat.Dense) (values []complex128, x *mat.Dense, err error) {
	original, err := square(a)
	if err != nil || original.Rows == 0 {
		return nil, &mat.Dense{}, err
	}
	q, t, zt := withBasis(original)
	b, err := balance(t)
	if err != nil {
		return nil, nil, err
	}
	if err := q.decompose(ctx, func() {}); err != nil {
		return nil, nil, err
	}
	values, n := q.values(), t.Rows
	rows, columns := q.triangularVectors(ctx, values), kernel.New(n, n)
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	kernel.Mul(columns, 1, zt.T(), rows.T(), 0)
	b.undo(columns)
	kernel.Copy(rows, columns.T())
	normalizeVectors(rows, values)
	kernel.Copy(columns, rows.T())
	return values, mat.NewDense(n, n, columns.Data), restoreComplex(values, b.exponent)
}

// triangularVectors returns the eigenvectors of the Schur form as rows, of length 1.
func (q *qr) triangularVectors(ctx context.Context, values []complex128) matrix {
	n := len(values)
	rows, parts := kernel.New(n, n), kernel.Parts(n, 32)
	kernel.Parallel(parts, func(part int) {
		zero := make([]float64, n)
		for j := part; j < n && ctx.Err() == nil; j += parts {
			if imag(values[j]) == 0 {
				q.substitute(complexVector{rows.Row(j)[:j+1], zero[:j+1]}, values[j])
			} else if imag(values[j]) > 0 {
				q.substitute(complexVector{rows.Row(j)[:j+2], rows.Row(j + 1)[:j+2]}, values[j])
			}
		}
	})
	normalizeVectors(rows, values)
	return rows
}

// substitute solves (T - zI) x = 0, where z belongs to the block at which x ends.
func (q *qr) substitute(x complexVector, z complex128) {
	end := len(x.re)
	i := end - q.sizeBefore(end)
	if i == end-1 {
		x.set(i, 1)
	} else {
		a, b, _, _ := q.block(i)
		scale := complex(math.Abs(b)+size(z-complex(a, 0)), 0)
		x.set(i, complex(b, 0)/scale)
		x.set(i+1, (z-complex(a, 0))/scale)
	}
	floor := max(epsilon*size(z), negligible)
	for i > 0 {
		known := x.from(i)
		rhs := func(r int) complex128 {
			row := q.h.Row(r)[end-len(known.re) : end]
			return -complex(kernel.Dot(row, known.re), kernel.Dot(row, known.im))
		}
		if i -= q.sizeBefore(i); q.sizeAt(i) == 1 {
			x.set(i, rhs(i)/atLeast(complex(q.h.At(i, i), 0)-z, floor))
		} else {
			upper, lower := q.solveBlock(i, z, rhs(i), rhs(i+1), floor)
			x.set(i, upper)
			x.set(i+1, lower)
			x.limitGrowth(i + 1)
		}
		x.limitGrowth(i)
	}
}

// solveBlock solves (B - zI)(x, y) = (r, s) for the 2×2 block B at i, with complete pivoting.
func (q *qr) solveBlock(i int, z, r, s complex128, floor float64) (x, y complex128) {
	b00, b01, b10, b11 := q.block(i)
	a, b, c, d := complex(b00, 0)-z, complex(b01, 0), complex(b10, 0), complex(b11, 0)-z
	if max(size(c), size(d)) > max(size(a), size(b)) {
		a, b, r, c, d, s = c, d, s, a, b, r
	}
	swapped := size(b) > size(a)
	if swapped {
		a, b, c, d = b, a, d, c
	}
	a = atLeast(a, floor)
	f := c / a
	y = (s - f*r) / atLeast(d-f*b, floor)
	if x = r/a - b/a*y; swapped {
		return y, x
	}
	return x, y
}

// normalizeVectors gives length 1 to each real row, and to each pair of rows.
func normalizeVectors(rows matrix, values []complex128) {
	n := len(values)
	for j := 0; j < n; j++ {
		start := j
		if imag(values[j]) > 0 {
			j++
		}
		v := rows.Data[start*n : (j+1)*n]
		floats.Scale(1/floats.Norm(v, 2), v)
	}
}
