package graph

import (
	"maps"
	"slices"

	"lacheck/internal/slice"
)

// A machine takes a long sum, such as a mean over data, in pieces: all that leads to the sum runs on a few
// hundred terms, and then on the next. Its memory then does not grow with the data, and stays in cache.
const (
	longSum      = 1 << 11 // terms, at least…
	largeSum     = 1 << 17 // …from a node of so many numbers
	pieceNumbers = 1 << 13 // in the widest node of a piece…
	pieceTerms   = 1 << 8  // …unless that leaves fewer terms than this,
	pieceNodes   = 1 << 17 // or makes more nodes than this in all pieces
	mostKept     = 1 << 23 // past so many numbers in a node, each product computes its pieces anew
	mostRepeats  = 4       // a node that more passes than this would compute is kept whole
)

// A pass computes the long sums of one length that do not wait for one another.
type pass struct {
	level, terms int
	stage        Stage
}

// A cut reads the numbers of a node as an array of outer × terms × inner, and takes a range of the middle index.
type cut struct {
	node  *Node
	outer int // 0 takes the whole node
}

// A splitter rewrites a graph for one machine. IDs of new nodes give the order in which they run.
type splitter struct {
	folded bool  // constants come with their values
	floor  Stage // of a piece of a constant within a sum that varies, so that it is not kept
	nextID int

	sums     map[pass][]*Node
	unbroken map[*Node]bool // needed whole, so its pieces are copied from it
	widest   map[pass]int   // numbers in a term of any node
	wholes   map[*Node]*Node
}

// split returns roots with the same values, but for rounding, whose long sums are taken in pieces.
func split(order, roots []*Node, folded bool) []*Node {
	if !slices.ContainsFunc(order, func(n *Node) bool { return n.Size() >= largeSum }) {
		return roots
	}
	s := &splitter{folded: folded, nextID: order[len(order)-1].id + 1, sums: map[pass][]*Node{},
		unbroken: map[*Node]bool{}, widest: map[pass]int{}, wholes: map[*Node]*Node{}}
	if slices.ContainsFunc(order, func(n *Node) bool { return n.Stage == Point }) {
		s.floor = Point
	}
	s.plan(order, roots)
	for _, p := range slices.SortedFunc(maps.Keys(s.sums), func(p, q pass) int {
		return slices.Compare([]int{p.level, s.sums[p][0].id}, []int{q.level, s.sums[q][0].id})
	}) {
		s.run(p, max(1, pieceNodes/len(order)))
	}
	return slice.Map(roots, s.whole)
}

// plan goes from the roots down, and finds which nodes can be computed piece by piece.
func (s *splitter) plan(order, roots []*Node) {
	type demand struct {
		pass
		outer int
	}
	demands, levels := map[*Node][]demand{}, map[*Node]int{}
	for _, n := range order {
		for _, arg := range n.Args {
			levels[n] = max(levels[n], levels[arg])
		}
		levels[n] += min(n.terms(), 1)
	}
	ask := func(p pass, cuts []cut) {
		for _, c := range cuts {
			if d := (demand{p, c.outer}); c.outer == 0 {
				s.unbroken[c.node] = true
			} else if !slices.Contains(demands[c.node], d) {
				demands[c.node] = append(demands[c.node], d)
				s.widest[p] = max(s.widest[p], c.node.Size()/p.terms)
			}
		}
	}
	for _, n := range roots {
		s.unbroken[n] = true
	}
	for _, n := range slices.Backward(order) {
		known := s.folded && n.Stage == Constant
		for _, d := range demands[n] {
			_, _, ok := cut{n, d.outer}.rule(d.terms, d.terms)
			if !ok || n.terms() > 0 || known && n.Op != Gather && n.Op != Reshape || len(demands[n]) > mostRepeats && len(n.Args) > 0 {
				s.unbroken[n] = true
			}
		}
		switch {
		case !s.unbroken[n]:
			for _, d := range demands[n] {
				_, cuts, _ := cut{n, d.outer}.rule(d.terms, d.terms)
				ask(d.pass, cuts)
			}
		case n.terms() > 0 && !known:
			p := pass{levels[n], n.terms(), n.Stage}
			_, cuts := n.partialSum(p.terms)
			s.sums[p] = append(s.sums[p], n)
			ask(p, cuts)
		default:
			for _, arg := range n.Args {
				s.unbroken[arg] = true
			}
		}
	}
}

// run makes the nodes of a pass, in at most so many pieces.
func (s *splitter) run(p pass, most int) {
	if s.widest[p]*p.terms < largeSum {
		return
	}
	sums := slices.DeleteFunc(s.sums[p], func(n *Node) bool { // pieces would gain nothing
		return !slices.ContainsFunc(n.Args, func(arg *Node) bool { return !s.unbroken[arg] })
	})
	length := max(pieceTerms, pieceNumbers/s.widest[p], slice.Chunks(p.terms, most))
	earliest := min(p.stage, s.floor)
	if s.widest[p]*p.terms > mostKept {
		earliest = p.stage
	}
	totals := make([]*Node, len(sums))
	for from, count := 0, 0; from < p.terms; from += count {
		if count = length; p.terms-from < 2*length {
			count = p.terms - from
		}
		b := piece{s, p, earliest, from, count, map[cut]*Node{}}
		for i, n := range sums {
			term := b.make(n.partialSum(count))
			if from > 0 {
				term = s.add(Node{Op: Add, Shape: n.Shape, Stage: n.Stage}, totals[i], term)
			}
			totals[i] = term
		}
	}
	for i, n := range sums {
		s.wholes[n] = totals[i]
	}
}

// whole returns the node that takes the place of n.
func (s *splitter) whole(n *Node) *Node {
	if s.wholes[n] == nil {
		s.wholes[n] = n
		if args := slice.Map(n.Args, s.whole); !slices.Equal(args, n.Args) {
			s.wholes[n] = s.add(n.operation(), args...)
		}
	}
	return s.wholes[n]
}

func (s *splitter) add(proto Node, args ...*Node) *Node {
	proto.Args, proto.id = args, s.nextID
	s.nextID++
	return &proto
}

// A piece is count terms of a pass.
type piece struct {
	*splitter
	pass
	earliest    Stage // what an earlier stage computes is kept
	from, count int
	made        map[cut]*Node
}

func (b piece) make(proto Node, args []cut) *Node {
	proto.Stage = max(proto.Stage, b.earliest)
	return b.add(proto, slice.Map(args, b.of)...)
}

func (b piece) of(c cut) *Node {
	n := c.node
	if c.outer == 0 {
		return b.whole(n)
	} else if b.made[c] != nil {
		return b.made[c]
	}
	proto, args, _ := c.rule(b.terms, b.count)
	if b.unbroken[n] {
		proto, args = Node{Op: Gather, Stage: n.Stage, Shape: proto.Shape}, []cut{{node: n}}
	}
	if b.unbroken[n] || proto.Op == dataPiece {
		inner := n.Size() / c.outer / b.terms
		proto.View = View{Shape{c.outer, b.count * inner}, b.from * inner, b.terms * inner, 1, 1}
	}
	b.made[c] = b.make(proto, args)
	return b.made[c]
}
