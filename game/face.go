package game

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/expr"
	"lacheck/internal/slice"
)

// A side says where a variable is in its range.
type side int8

const (
	between side = iota
	atLower
	atUpper
	fixed // its bounds are equal
)

// A Bound is one end of the range of a scalar variable. An entry of a simplex has the lower bound 0.
type Bound struct {
	Variable int // its place in a point
	Upper    bool
}

// A Face is the part of a game's set on which some variables are at a bound. Its points are x₀ + Q y, where y
// lists the variables Free. Q has a column eᵢ for each, or eᵢ − e_last in a simplex, whose last
// positive entry follows from the others. The field along the face is (QᵀQ)⁻¹Qᵀv, and its Jacobian (QᵀQ)⁻¹QᵀHQ.
type Face struct {
	Free []int   // ascending
	Held []Bound // likewise

	whole    *Game
	sides    []side
	supports []support // one for each simplex
}

// A support is the positive entries of a simplex: Face.Free[from:to], and last.
type support struct{ from, to, last int }

func (s support) size() int { return s.to - s.from + 1 }

// onFace returns the game along a face, which has no constraints. Each simplex needs an entry that is between.
func (g *Game) onFace(sides []side) *Game {
	f := &Face{whole: g, sides: sides}
	for i, side := range sides {
		if side == between {
			f.Free = append(f.Free, i)
		} else if side != fixed {
			f.Held = append(f.Held, Bound{i, side == atUpper})
		}
	}
	for _, v := range g.set.Simplices {
		to := f.freeBefore(v.Offset+v.Size) - 1
		f.supports = append(f.supports, support{f.freeBefore(v.Offset), to, f.Free[to]})
		f.Free = slices.Delete(f.Free, to, to+1)
	}
	along := &Game{g.Program, g.ctx, g.precise, &shared{face: f, field: g.field, restricted: g.restricted,
		mayBeRough: g.mayBeRough, operations: g.operations, size: g.size, affine: g.affine}}
	along.bilinear.value = new(false)
	along.float = along.NewField()
	along.float.float.Poll(along.pollHolder)
	if g.exactAt != nil {
		at := pick(f, g.exactAt())
		along.exactAt = func() box { return at }
	}
	return along
}

// whole returns the game of which g is a face, or else g.
func (g *Game) whole() *Game {
	if g.face == nil {
		return g
	}
	return &Game{g.Program, g.ctx, g.precise, g.face.whole.shared}
}

// freeBefore counts the coordinates among the variables before i.
func (f *Face) freeBefore(i int) int {
	count, _ := slices.BinarySearch(f.Free, i)
	return count
}

// Orthonormal reports that QᵀQ = I, so that a symmetric H stays so. A nil face is the whole space.
func (f *Face) Orthonormal() bool {
	return f == nil || !slices.ContainsFunc(f.supports, func(s support) bool { return s.size() > 1 })
}

// Simplices returns the first row of each simplex, and the one after its last.
func (f *Face) Simplices() [][2]int {
	return slice.Map(f.whole.set.Simplices, func(v expr.Variable) [2]int { return [2]int{v.Offset, v.Offset + v.Size} })
}

// movesWithRanges reports that a bound which the face lies on may depend on a constant that ranges.
func (f *Face) movesWithRanges() bool {
	return f != nil && !f.origin(ball.Double).all(ball.Real.IsExact)
}

// centre returns the middle of the face, given the range of its coordinates.
func (f *Face) centre(within box) []float64 {
	y := within.floats()
	for _, s := range f.supports {
		for j := s.from; j < s.to; j++ {
			y[j] = 1 / float64(s.size())
		}
	}
	return y
}

// pick returns the coordinates of x on a face, or x for a nil one.
func pick[T any, S ~[]T](f *Face, x S) S {
	if f == nil {
		return x
	}
	return slice.Map(f.Free, func(i int) T { return x[i] })
}

// originOf returns x₀, given the bounds.
func originOf[T any](f *Face, lo, hi []T, one T) []T {
	x := make([]T, len(f.sides))
	for i, side := range f.sides {
		if side == atUpper {
			x[i] = hi[i]
		} else if side != between {
			x[i] = lo[i]
		}
	}
	for _, s := range f.supports {
		x[s.last] = one
	}
	return x
}

func (f *Face) origin(p ball.Prec) box {
	lo, hi := f.whole.set.ends(p)
	return originOf(f, lo, hi, ball.Int(1))
}

// embed returns x₀ + Q y at precision p or more, or y unless g is on a face.
func (g *Game) embed(y box, p ball.Prec) box {
	if g.face == nil {
		return y
	}
	x := g.face.origin(p)
	onBalls.move(g.face, x, y.at(max(p, y.column().Prec())))
	return x
}

// embedErrors returns the errors of all the variables, given those of the coordinates.
func (f *Face) embedErrors(errors []float64) []float64 {
	if f == nil {
		return errors
	}
	all := make([]float64, len(f.sides))
	onFloats.move(f, all, errors)
	return slice.Map(all, math.Abs)
}

// An arithmetic does the linear algebra of a face on one type of number, whose zero value is 0.
type arithmetic[T any] struct {
	add, sub func(a, b T) T
	over     func(a T, n int) T
}

var (
	onFloats = arithmetic[float64]{func(a, b float64) float64 { return a + b }, func(a, b float64) float64 { return a - b },
		func(a float64, n int) float64 { return a / float64(n) }}
	onBalls = arithmetic[ball.Real]{ball.Real.Add, ball.Real.Sub, func(a ball.Real, n int) ball.Real { return a.Div(ball.Int(n)) }}
)

func (a arithmetic[T]) sum(terms []T) (total T) {
	for _, t := range terms {
		total = a.add(total, t)
	}
	return total
}

// move adds Q y to x, which is 0 at the free variables.
func (a arithmetic[T]) move(f *Face, x, y []T) {
	for j, i := range f.Free {
		x[i] = y[j]
	}
	for _, s := range f.supports {
		x[s.last] = a.sub(x[s.last], a.sum(y[s.from:s.to]))
	}
}

// slopes sets dst to Qᵀw.
func (a arithmetic[T]) slopes(f *Face, dst, w []T) {
	for j, i := range f.Free {
		dst[j] = w[i]
	}
	for _, s := range f.supports {
		for j := s.from; j < s.to; j++ {
			dst[j] = a.sub(dst[j], w[s.last])
		}
	}
}

// tangent sets dst to (QᵀQ)⁻¹Qᵀv. Within a simplex, that is v less its mean over the support.
func (a arithmetic[T]) tangent(f *Face, dst, v []T) {
	a.slopes(f, dst, v)
	a.solveGram(f, dst)
}

// solveGram multiplies y by (QᵀQ)⁻¹, which is I − 11ᵀ/m on a support of m entries.
func (a arithmetic[T]) solveGram(f *Face, y []T) {
	for _, s := range f.supports {
		mean := a.over(a.sum(y[s.from:s.to]), s.size())
		for j := s.from; j < s.to; j++ {
			y[j] = a.sub(y[j], mean)
		}
	}
}

// reduce returns (QᵀQ)⁻¹QᵀHQ. Both matrices are stored by row.
func (a arithmetic[T]) reduce(f *Face, h []T) []T {
	n, d := len(f.sides), len(f.Free)
	hq, reduced := make([]T, n*d), make([]T, d*d)
	for i := range n {
		a.slopes(f, hq[i*d:], h[i*n:])
	}
	column, image := make([]T, n), make([]T, d)
	for j := range d {
		for i := range n {
			column[i] = hq[i*d+j]
		}
		a.tangent(f, image, column)
		for i := range d {
			reduced[i*d+j] = image[i]
		}
	}
	return reduced
}

// timesGram multiplies a square h, stored by row, by QᵀQ in place. That turns the Jacobian
// along the face into QᵀHQ, whose diagonal blocks are the players' Hessians there.
func (a arithmetic[T]) timesGram(f *Face, h []T) {
	d := len(f.Free)
	for _, s := range f.supports {
		for j := range d {
			var total T
			for i := s.from; i < s.to; i++ {
				total = a.add(total, h[i*d+j])
			}
			for i := s.from; i < s.to; i++ {
				h[i*d+j] = a.add(h[i*d+j], total)
			}
		}
	}
}

// A faceField evaluates the field along a face, in float64.
type faceField struct {
	*Face
	float           *autodiff.Evaluator[float64]
	x0, x, u, image []float64 // of the whole game
}

func newFaceField(f *Face, float *autodiff.Evaluator[float64]) *faceField {
	n, s := len(f.sides), f.whole.set
	return &faceField{f, float, originOf(f, s.Lo, s.Hi, 1), make([]float64, n), make([]float64, n), make([]float64, n)}
}

// moveTo returns x₀ + Q y, in a slice that the next call overwrites.
func (f *faceField) moveTo(y []float64) []float64 {
	copy(f.x, f.x0)
	onFloats.move(f.Face, f.x, y)
	return f.x
}

func (f *faceField) eval(dst, y []float64) {
	f.float.Eval(f.image, f.moveTo(y))
	onFloats.tangent(f.Face, dst, f.image)
}

// direction returns Q u.
func (f *faceField) direction(u []float64) []float64 {
	clear(f.u)
	onFloats.move(f.Face, f.u, u)
	return f.u
}

func (f *faceField) product(dst, y, u []float64) {
	f.float.Product(f.image, f.moveTo(y), f.direction(u))
	onFloats.tangent(f.Face, dst, f.image)
}

func (f *faceField) transposedProduct(dst, y, u []float64) {
	scaled := f.image[:len(u)]
	copy(scaled, u)
	onFloats.solveGram(f.Face, scaled)
	f.float.TransposedProduct(f.image, f.moveTo(y), f.direction(scaled))
	onFloats.slopes(f.Face, dst, f.image)
}

func (f *faceField) jacobian(y []float64) *mat.Dense {
	h := make([]float64, len(f.x)*len(f.x))
	f.float.Jacobian(h, f.moveTo(y))
	return mat.NewDense(len(y), len(y), onFloats.reduce(f.Face, h))
}
