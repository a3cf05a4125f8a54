package graph

// NodeBytes is about the memory of a node, without its value.
const NodeBytes = 500

// A Footprint counts the numbers that a Machine holds.
type Footprint struct {
	Own    float64 // by that machine alone
	Shared float64 // in the graph's constants, as float64
}

// Reserving is ar with a call of reserve before a large machine is allocated. reserve may panic to refuse it.
func Reserving[T any](ar Arithmetic[T], reserve func(Footprint)) Arithmetic[T] {
	return reserving[T]{ar, reserve}
}

type reserving[T any] struct {
	Arithmetic[T]
	reserve func(Footprint)
}

// reserve tells a reserving arithmetic of a machine, unless all its nodes together are small.
func reserve[T any](ar Arithmetic[T], order, roots []*Node, point, direction int) {
	const small = 1 << 18
	if r, ok := ar.(reserving[T]); ok && Numbers(order) > small {
		r.reserve(Measure(ar, roots, point, direction))
	}
}

// Numbers counts the elements of the nodes.
func Numbers(nodes []*Node) (count float64) {
	for _, n := range nodes {
		if n.Op != Reshape {
			count += float64(n.Size())
		}
	}
	return count
}

// Measure returns the footprint of a machine for roots, without allocating or evaluating any of it.
func Measure[T any](ar Arithmetic[T], roots []*Node, point, direction int) Footprint {
	m, order := prepare[struct{}](counting{folded: ar.folds()}, roots, point, direction)
	f := Footprint{Own: float64(m.numbers)}
	scratch := 0 // of the largest product or solve on balls, which copies its operands
	for _, n := range order {
		if !ar.folds() && (n.Op == MatMul || n.Op == Solve) {
			scratch = max(scratch, n.Args[0].Size()+n.Args[1].Size()+n.Size())
		}
		switch {
		case n.Op == Reshape:
		case n.Stage == Constant && ar.folds():
			f.Shared += float64(n.Size())
		case n.Op == Data:
			f.Own += float64(n.Size())
		case n.Op == Solve, n.Reduced.Cols > 1, (n.Op == LogSumExp || n.Op == Norm) && n.Cols > 1: // their kernels copy
			f.Own += float64(n.Args[0].Size() + n.Size())
		}
	}
	f.Own += float64(scratch)
	return f
}

// counting is an arithmetic whose numbers take no memory. It can be laid out, but not run.
type counting struct {
	Arithmetic[struct{}]
	folded bool
}

func (ar counting) folds() bool { return ar.folded }

func (ar counting) known(n *Node) []struct{} {
	if n.Op == Data || n.Op == Number || n.Op == Range || ar.folded && n.Stage == Constant {
		return make([]struct{}, n.Size())
	}
	return nil
}

func (counting) solver(*Node) func(dst, a, b []struct{}) { return nil }
