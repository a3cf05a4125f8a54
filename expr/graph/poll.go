package graph

// Polled is ar with a call of poll before each piece of work. poll may panic to
// abandon a Run, after which the Machine must be run again from the Point stage.
func Polled[T any](ar Arithmetic[T], poll func()) Arithmetic[T] {
	return polled[T]{ar, poll, productPiece}
}

// The largest pieces of work, in operations on elements and in multiplications of a product.
const (
	elementsPiece = 1 << 14
	productPiece  = 1 << 31
)

type polled[T any] struct {
	Arithmetic[T]
	poll  func()
	piece int64 // of a product
}

func (ar polled[T]) run(tape []instruction, registers []T, calls []func()) {
	for from := 0; from < len(tape); from += elementsPiece {
		ar.poll()
		ar.Arithmetic.run(tape[from:min(from+elementsPiece, len(tape))], registers, calls)
	}
}

func (ar polled[T]) each(op Op, dst, a, b []T) {
	for from := 0; from < len(dst); from += elementsPiece {
		ar.poll()
		to := min(from+elementsPiece, len(dst))
		ar.Arithmetic.each(op, dst[from:to], span(a, from, to), span(b, from, to))
	}
}

func (ar polled[T]) sum(start T, src []T) T {
	if len(src) >= pieceTerms {
		ar.poll()
	}
	return ar.Arithmetic.sum(start, src)
}

// matMul takes a large a in panels of its stored rows. Each gives rows of a b, or a term of a' b.
func (ar polled[T]) matMul(n *Node, dst, a, b []T, accumulate bool) {
	left := n.Args[0].Shape
	height := int(max(ar.piece/(int64(left.Cols)*int64(n.Cols)), 64))
	if height >= left.Rows || n.TransA && n.TransB {
		ar.poll()
		ar.Arithmetic.matMul(n, dst, a, b, accumulate)
		return
	}
	for from := 0; from < left.Rows; from += height {
		ar.poll()
		rows, panel := min(height, left.Rows-from), *n
		of := func(x []T, cols int) []T { return x[from*cols:][:rows*cols] }
		panel.Args = []*Node{{Shape: Shape{rows, left.Cols}}, n.Args[1]}
		if n.TransA {
			panel.Args[1] = &Node{Shape: Shape{rows, n.Cols}}
			ar.Arithmetic.matMul(&panel, dst, of(a, left.Cols), of(b, n.Cols), accumulate || from > 0)
		} else {
			panel.Rows = rows
			ar.Arithmetic.matMul(&panel, of(dst, n.Cols), of(a, left.Cols), b, accumulate)
		}
	}
}
