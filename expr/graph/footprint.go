package graph

// A Footprint counts the numbers that a Machine holds.
type Footprint struct {
	Own    float64 // by that machine alone
	Shared float64 // in the graph's constants, as float64
}

// Measure returns the footprint of a machine for roots, without allocating or evaluating any of it.
func Measure[T any](ar Arithmetic[T], roots []*Node, point, direction int) Footprint {
	m, order := prepare[struct{}](counting{folded: ar.folds()}, roots, point, direction)
	f := Footprint{Own: float64(m.numbers)}
	for _, n := range order {
		switch {
		case n.Op == Reshape:
		case n.Stage == Constant && ar.folds():
			f.Shared += float64(n.Size())
		case n.Op == Data:
			f.Own += float64(n.Size())
		case n.Op == Solve, n.Op == Softmax, n.Op == LogSumExp, n.Op == Norm: // their kernels copy
			f.Own += float64(n.Args[0].Size() + n.Size())
		}
	}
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
