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

// elementwise makes one pass, or one a row where a row or column is broadcast.
func elementwise[T any](ar Arithmetic[T], n *Node, dst, a, b []T) func() {
	whole := func(x []T) bool { return len(x) == len(dst) || len(x) == 1 }
	if whole(a) && whole(b) {
		return shared(ar, n, len(dst), func(from, to int) { ar.each(n.Op, dst[from:to], span(a, from, to), span(b, from, to)) })
	}
	shapeA, shapeB := n.Args[0].Shape, n.Last().Shape
	strideA, strideB := BroadcastView(shapeA, n.Shape).RowStride, BroadcastView(shapeB, n.Shape).RowStride
	return shared(ar, n, n.Rows, func(from, to int) {
		for i := from; i < to; i++ {
			ar.each(n.Op, dst[i*n.Cols:][:n.Cols], a[i*strideA:][:shapeA.Cols], b[i*strideB:][:shapeB.Cols])
		}
	})
}

// span is x[from:to], or all of an x that is one repeated number.
func span[T any](x []T, from, to int) []T {
	if len(x) == 1 {
		return x
	}
	return x[from:to]
}

// shared returns a call of work on [0, count), which the cores share if the elementwise node n is worth that.
func shared[T any](ar Arithmetic[T], n *Node, count int, work func(from, to int)) func() {
	const grain = 1 << 10 // elements that take a few microseconds
	parts := min(cores.Parts(n.Size(), grain), count)
	if parts == 1 || ar.folds() && n.Op.Cheap() {
		return func() { work(0, count) }
	}
	part := func(i int) { work(count*i/parts, count*(i+1)/parts) }
	return func() { cores.Parallel(parts, part) }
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
