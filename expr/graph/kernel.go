package graph

import cores "lacheck/internal/kernel"

// Arithmetic is a kind of number that graphs run on: Floats or Balls.
// The zero value of T is exactly 0.
type Arithmetic[T any] interface {
	// Defined reports whether x is a number.
	Defined(x T) bool
	// One returns 1.
	One() T

	known(n *Node) []T // the value of a constant that needs no evaluation, or nil
	folds() bool       // every constant is known
	pi() T
	convert(dst []T, src []float64)
	load(dst, src []T)
	run(tape []instruction, registers []T, calls []func())
	each(op Op, dst, a, b []T) // a and b have the length of dst, or 1
	add(dst, src []T)
	addProducts(dst, a, b []T)
	sum(start T, src []T) T
	matMul(n *Node, dst, a, b []T, accumulate bool)
	solver(n *Node) func(dst, a, b []T)
	lane(op Op, dst, src []T) // Softmax, LogSumExp or Norm of one vector
}

// kernel returns the function that computes n into dst from its arguments.
func kernel[T any](ar Arithmetic[T], n *Node, dst []T, args [][]T) func() {
	switch n.Op {
	case Pi:
		return func() { dst[0] = ar.pi() }
	case dataPiece:
		return func() {
			for i, v := 0, n.View; i < v.Rows; i++ {
				ar.convert(dst[i*v.Cols:][:v.Cols], n.floats[v.at(i, 0):][:v.Cols])
			}
		}
	case Gather:
		return func() { gather(dst, args[0], n.View) }
	case Scatter:
		return func() { scatter(ar, dst, args[0], n.View) }
	case Concat:
		return func() { concat(dst, args) }
	case MatMul:
		return func() { ar.matMul(n, dst, args[0], args[1], false) }
	case Solve:
		solve := ar.solver(n)
		return func() { solve(dst, args[0], args[1]) }
	case Softmax, LogSumExp, Norm:
		return lanes(ar, n, dst, args[0])
	}
	return elementwise(ar, n, dst, args[0], args[len(args)-1])
}

// elementwise applies the operation of n.
func elementwise[T any](ar Arithmetic[T], n *Node, dst, a, b []T) func() {
	return inRuns(n, ar.folds() && n.Op.Cheap(), dst, a, b, func(dst, a, b []T) { ar.each(n.Op, dst, a, b) })
}

// inRuns returns a call of work on the elements of n and those of its arguments: in one run, or in one a row where a row or column
// is broadcast. The cores share a large node as they share a product of its shape, so that each finds its part in its own cache.
func inRuns[T any](n *Node, cheap bool, dst, a, b []T, work func(dst, a, b []T)) func() {
	grain := 1 << 10 // elements that take a few microseconds
	if cheap {
		grain = 1 << 13
	}
	whole := func(x []T) bool { return len(x) == len(dst) || len(x) == 1 }
	shapeA, shapeB := n.Args[0].Shape, n.Last().Shape
	strideA, strideB := BroadcastView(shapeA, n.Shape).RowStride, BroadcastView(shapeB, n.Shape).RowStride
	piece := func(i0, i1, j0, j1 int) {
		if from, to := i0*n.Cols+j0, (i1-1)*n.Cols+j1; whole(a) && whole(b) && to-from == (i1-i0)*(j1-j0) {
			work(dst[from:to], span(a, from, to), span(b, from, to))
			return
		}
		for i := i0; i < i1; i++ {
			work(dst[i*n.Cols:][j0:j1], span(a[i*strideA:][:shapeA.Cols], j0, j1), span(b[i*strideB:][:shapeB.Cols], j0, j1))
		}
	}
	if n.Size() < 2*grain {
		return func() { piece(0, n.Rows, 0, n.Cols) }
	}
	return func() { cores.Share(n.Rows, n.Cols, n.Size()/grain, piece) }
}

// span is x[from:to], or all of an x that is one repeated number.
func span[T any](x []T, from, to int) []T {
	if len(x) == 1 {
		return x
	}
	return x[from:to]
}

// byRows turns a column view into the equal row view, whose inner loop is long.
func (v View) byRows() View {
	if v.Cols == 1 {
		v.Shape, v.ColStride = v.T(), v.RowStride
	}
	return v
}

func gather[T any](dst, src []T, v View) {
	v = v.byRows()
	length := v.Cols * v.Width
	switch {
	case v.ColStride == 1:
		for i := range v.Rows {
			copy(dst[i*length:][:length], src[v.at(i, 0)*v.Width:])
		}
	case v.Width == 1:
		gatherStrided(dst, src, v)
	default:
		for i := range v.Rows {
			for j := range v.Cols {
				copy(dst[i*length+j*v.Width:][:v.Width], src[v.at(i, j)*v.Width:])
			}
		}
	}
}

// gatherStrided works in strips of columns, so that a transpose stays in cache.
func gatherStrided[T any](dst, src []T, v View) {
	const strip = 64
	for from := 0; from < v.Cols; from += strip {
		for i := range v.Rows {
			row, k := dst[i*v.Cols:][from:min(from+strip, v.Cols)], v.at(i, from)
			for j := range row {
				row[j] = src[k]
				k += v.ColStride
			}
		}
	}
}

func scatter[T any](ar Arithmetic[T], dst, src []T, v View) {
	v = v.byRows()
	length := v.Cols * v.Width
	clear(dst)
	for i := range v.Rows {
		row := src[i*length:][:length]
		switch {
		case v.ColStride == 1:
			ar.add(dst[v.at(i, 0)*v.Width:][:length], row)
		case v.ColStride == 0 && v.Width == 1:
			dst[v.at(i, 0)] = ar.sum(dst[v.at(i, 0)], row)
		default:
			for j := range v.Cols {
				ar.add(dst[v.at(i, j)*v.Width:][:v.Width], row[j*v.Width:][:v.Width])
			}
		}
	}
}

func concat[T any](dst []T, parts [][]T) {
	for _, part := range parts {
		if len(part) == 1 { // a call to copy costs as much as a small field
			dst[0] = part[0]
		} else {
			copy(dst, part)
		}
		dst = dst[len(part):]
	}
}

// lanes applies n to each row or column of src that it reduces, or to all of it.
func lanes[T any](ar Arithmetic[T], n *Node, dst, src []T) func() {
	reduced := n.Shape
	if n.Op == Softmax {
		reduced = n.Reduced
	}
	count := reduced.Size()
	rows := func(dst, src []T) {
		in, out := len(src)/count, len(dst)/count
		for i := range count {
			ar.lane(n.Op, dst[i*out:][:out], src[i*in:][:in])
		}
	}
	if reduced.Cols == 1 {
		return func() { rows(dst, src) }
	}
	in, out := make([]T, len(src)), make([]T, len(dst))
	return func() {
		gather(in, src, TransposeView(n.Args[0].Shape))
		rows(out, in)
		gather(dst, out, TransposeView(n.Shape.T()))
	}
}
