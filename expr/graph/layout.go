package graph

import (
	"slices"

	cores "lacheck/internal/kernel"
	"lacheck/internal/memory"
	"lacheck/internal/slice"
)

// layout assigns memory to the nodes of a machine and writes its tapes. A matrix
// gives its memory to a later one after its last use, so work stays in cache.
type layout[T any] struct {
	machine      *Machine[T]
	order, roots []*Node
	slots        map[*Node]*slot[T]
	free         map[shelf][][]T
	tracks       [][]instruction // of the nodes that are to run side by side next
}

// A shelf holds free memory of one length for one track, so that tracks never write to the same.
type shelf struct {
	track  uint8
	length int
}

// slot is the memory of a node, and of its reshapes.
type slot[T any] struct {
	data     []T
	register int32
	track    uint8
	uses     int  // still to come
	kept     bool // never given away: a root, an input, a shared constant, or needed by a later stage
	deferred bool // a product that its only user adds straight into a sum
}

func newLayout[T any](m *Machine[T], order, roots []*Node) *layout[T] {
	l := &layout[T]{m, order, roots, make(map[*Node]*slot[T], len(order)), map[shelf][][]T{}, nil}
	slots := make([]slot[T], len(order))
	for i, n := range order {
		if n.Op == Reshape {
			l.slots[n] = l.slots[n.Args[0]]
			continue
		}
		l.slots[n], slots[i].track = &slots[i], n.track
		for _, arg := range n.Args {
			s := l.slots[arg]
			s.uses++
			s.kept = s.kept || arg.Stage < n.Stage
		}
	}
	for _, n := range roots {
		l.slots[n].kept = true
	}
	for _, n := range order {
		l.deferProduct(n)
	}
	return l
}

// deferProduct marks a term of the sum n that can be computed into n itself.
func (l *layout[T]) deferProduct(n *Node) {
	if n.Op != Add || n.Size() == 1 || n.Stage == Constant {
		return
	}
	for _, p := range [...]*Node{n.Args[1], n.Args[0]} {
		product := p.Op == MatMul || p.Op == Mul && p.Args[0].Shape == p.Args[1].Shape
		if s := l.slots[p]; product && p.Shape == n.Shape && p.track == n.track && s.uses == 1 && !s.kept {
			s.deferred = true
			return
		}
	}
}

// build returns the memory of the roots.
func (l *layout[T]) build() [][]T {
	for i, n := range l.order {
		if s := l.slots[n]; n.Op != Reshape && !s.deferred {
			l.place(n, s)
		}
		if rest := l.order[i+1:]; len(rest) == 0 || rest[0].track == 0 || rest[0].Stage > n.Stage {
			l.joinTracks(n.Stage)
		}
	}
	return l.values(l.roots)
}

// joinTracks emits the call that runs the tracks so far.
func (l *layout[T]) joinTracks(stage Stage) {
	m, tracks := l.machine, slices.DeleteFunc(l.tracks, func(tape []instruction) bool { return tape == nil })
	if l.tracks = nil; len(tracks) > 0 {
		run := func(i int) { m.arithmetic.run(tracks[i], m.registers, m.calls) }
		l.emit(&Node{Stage: stage}, func() { cores.Parallel(len(tracks), run) })
	}
}

// write puts an instruction on the tape that runs n.
func (l *layout[T]) write(n *Node, in instruction) {
	tape := &l.machine.tapes[n.Stage]
	if n.track > 0 {
		if l.tracks == nil {
			l.tracks = make([][]instruction, mostTracks)
		}
		tape = &l.tracks[n.track-1]
	}
	*tape = append(*tape, in)
}

func (l *layout[T]) place(n *Node, s *slot[T]) {
	m := l.machine
	if n.Op == Input {
		s.data, s.kept = m.inputs[n.Stage][n.View.Offset:][:n.Size()], true
		s.register = int32(n.View.Offset + len(m.inputs[n.Stage-1]))
		return
	}
	if known := m.arithmetic.known(n); known != nil {
		if s.data, s.kept = known, true; len(known) == 1 {
			l.allocate(s, 1)
			s.data[0] = known[0]
		}
		return
	}
	switch {
	case n.Op == Gather && n.Size() > 1 && n.View.contiguous() && l.slots[n.Args[0]].kept:
		s.data, s.kept = l.slots[n.Args[0]].data[n.View.Offset*n.View.Width:][:n.Size()], true
	case n.Op.Elementwise() && n.Size() == 1:
		l.allocate(s, 1)
		l.write(n, instruction{n.Op, s.register, l.slots[n.Args[0]].register, l.slots[n.Last()].register})
	case n.Op == Add && l.slots[n.Args[1]].deferred:
		l.accumulate(n, n.Args[0], n.Args[1])
	case n.Op == Add && l.slots[n.Args[0]].deferred:
		l.accumulate(n, n.Args[1], n.Args[0])
	case n.Op.Elementwise(): // may overwrite an argument
		l.release(n.Args...)
		l.allocate(s, n.Size())
		l.emit(n, kernel(m.arithmetic, n, s.data, l.values(n.Args)))
	default:
		l.allocate(s, n.Size())
		l.emit(n, kernel(m.arithmetic, n, s.data, l.values(n.Args)))
		l.release(n.Args...)
	}
}

// accumulate computes n = term + product, in the memory of term if that is free.
func (l *layout[T]) accumulate(n, term, product *Node) {
	ar, s := l.machine.arithmetic, l.slots[n]
	l.release(term)
	l.allocate(s, n.Size())
	dst, src, factors := s.data, l.slots[term].data, l.values(product.Args)
	if &dst[0] != &src[0] {
		l.emit(n, func() { gather(dst, src, BroadcastView(term.Shape, n.Shape)) })
	}
	if product.Op == MatMul {
		l.emit(n, func() { ar.matMul(product, dst, factors[0], factors[1], true) })
	} else {
		l.emit(n, inRuns(product, ar.folds(), dst, factors[0], factors[1], ar.addProducts))
	}
	l.release(product.Args...)
}

func (l *layout[T]) emit(n *Node, kernel func()) {
	m := l.machine
	l.write(n, instruction{op: call, a: int32(len(m.calls))})
	m.calls = append(m.calls, kernel)
}

// allocate takes a new register for a scalar, and else the memory last released.
func (l *layout[T]) allocate(s *slot[T], size int) {
	m := l.machine
	switch from := (shelf{s.track, size}); {
	case size == 1:
		s.register = int32(len(m.registers))
		m.registers = m.registers[:s.register+1]
		s.data = m.registers[s.register:]
	case len(l.free[from]) > 0:
		last := len(l.free[from]) - 1
		s.data, l.free[from] = l.free[from][last], l.free[from][:last]
	default:
		s.data = memory.Zeros[T](size)
		m.numbers += size
	}
}

func (l *layout[T]) release(nodes ...*Node) {
	for _, n := range nodes {
		s := l.slots[n]
		if s.uses--; s.uses == 0 && !s.kept && len(s.data) > 1 {
			to := shelf{s.track, len(s.data)}
			l.free[to] = append(l.free[to], s.data)
		}
	}
}

func (l *layout[T]) values(nodes []*Node) [][]T {
	return slice.Map(nodes, func(n *Node) []T { return l.slots[n].data })
}
