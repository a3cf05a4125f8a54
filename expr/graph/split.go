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

// In float64 the pieces run on several tracks at once, each with memory and sums of its own, so that no core waits for
// another's data. That also pays for the short sums in which a graph ends, such as those of a gradient over a batch.
const (
	mostTracks   = 8
	trackTerms   = 1 << 7  // at least, in a piece of a short sum
	trackNumbers = 1 << 13 // at least, in the widest node of such a piece
	mostAtOnce   = 1 << 19 // numbers in the widest nodes of all tracks
	trackWork    = 4       // numbers in all pieces, at least, for each in the sums of all tracks
	copyWork     = 8       // numbers in all pieces, at least, for each that is only copied there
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
	numbers  map[pass]int   // in all nodes
	wholes   map[*Node]*Node

	computed, copied int // numbers in the pieces of all passes
}

// split returns roots with the same values, but for rounding, whose long sums are taken in pieces.
func split(order, roots []*Node, folded bool) []*Node {
	if !slices.ContainsFunc(order, func(n *Node) bool { return n.Size() >= largeSum || folded && n.Size() >= 2*trackNumbers }) {
		return roots
	}
	s := newSplitter(order, roots, folded, folded)
	if folded && s.copied*copyWork > s.computed { // as in a product with a large constant
		s = newSplitter(order, roots, folded, false)
	}
	for _, p := range slices.SortedFunc(maps.Keys(s.sums), func(p, q pass) int {
		return slices.Compare([]int{p.level, s.sums[p][0].id}, []int{q.level, s.sums[q][0].id})
	}) {
		s.run(p, max(1, pieceNodes/len(order)))
	}
	return slice.Map(roots, s.whole)
}

func newSplitter(order, roots []*Node, folded, finalSums bool) *splitter {
	s := &splitter{folded: folded, nextID: order[len(order)-1].id + 1, sums: map[pass][]*Node{},
		unbroken: map[*Node]bool{}, widest: map[pass]int{}, numbers: map[pass]int{}, wholes: map[*Node]*Node{}}
	if slices.ContainsFunc(order, func(n *Node) bool { return n.Stage == Point }) {
		s.floor = Point
	}
	s.plan(order, roots, sumLengths(order, roots, finalSums))
	return s
}

// sumLengths returns the terms of each sum that may be taken in pieces.
func sumLengths(order, roots []*Node, finalSums bool) map[*Node]int {
	terms, final := map[*Node]int{}, map[*Node]bool{} // no product or sum lies between a final node and some root
	for _, n := range roots {
		final[n] = finalSums
	}
	for _, n := range slices.Backward(order) {
		if length := n.terms(final[n]); length > 0 {
			terms[n] = length
		} else if final[n] && n.Op != MatMul {
			for _, arg := range n.Args {
				final[arg] = true
			}
		}
	}
	return terms
}

// plan goes from the roots down, and finds which nodes can be computed piece by piece.
func (s *splitter) plan(order, roots []*Node, terms map[*Node]int) {
	type demand struct {
		pass
		outer int
	}
	demands, levels := map[*Node][]demand{}, map[*Node]int{}
	for _, n := range order {
		for _, arg := range n.Args {
			levels[n] = max(levels[n], levels[arg])
		}
		levels[n] += min(terms[n], 1)
	}
	ask := func(p pass, cuts []cut) {
		for _, c := range cuts {
			if d := (demand{p, c.outer}); c.outer == 0 {
				s.unbroken[c.node] = true
			} else if !slices.Contains(demands[c.node], d) {
				demands[c.node] = append(demands[c.node], d)
				s.widest[p] = max(s.widest[p], c.node.Size()/p.terms)
				s.numbers[p] += c.node.Size()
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
			if !ok || terms[n] > 0 || known && n.Op != Gather && n.Op != Reshape || len(demands[n]) > mostRepeats && len(n.Args) > 0 {
				s.unbroken[n] = true
			}
		}
		if s.unbroken[n] {
			s.copied += n.Size() * len(demands[n])
		}
		switch {
		case !s.unbroken[n]:
			s.computed += n.Size() * len(demands[n])
			for _, d := range demands[n] {
				_, cuts, _ := cut{n, d.outer}.rule(d.terms, d.terms)
				ask(d.pass, cuts)
			}
		case terms[n] > 0 && !known:
			p := pass{levels[n], terms[n], n.Stage}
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
	sums := slices.DeleteFunc(s.sums[p], func(n *Node) bool { // pieces would gain nothing
		return !slices.ContainsFunc(n.Args, func(arg *Node) bool { return !s.unbroken[arg] })
	})
	length, tracks := s.divide(p, sums, most)
	if length == 0 {
		return
	}
	earliest, pieces := min(p.stage, s.floor), max(1, p.terms/length)
	if s.widest[p]*p.terms > mostKept {
		earliest = p.stage
	}
	totals := make([][]*Node, tracks)
	for k := range pieces {
		track := k * tracks / pieces
		b := piece{s, p, earliest, 0, k * length, length, map[cut]*Node{}}
		if tracks > 1 { // or else no sum of the tracks would stand between this pass and the next
			b.track = uint8(track + 1)
		}
		if k == pieces-1 {
			b.count = p.terms - b.from
		}
		totals[track] = s.addEach(totals[track], slice.Map(sums, func(n *Node) *Node { return b.make(n.partialSum(b.count)) }), b.track)
	}
	var total []*Node
	for _, own := range totals {
		total = s.addEach(total, own, 0)
	}
	for i, n := range sums {
		s.wholes[n] = total[i]
	}
}

// divide returns the terms of a piece, or 0 if a pass is better left whole, and the number of tracks.
func (s *splitter) divide(p pass, sums []*Node, most int) (length, tracks int) {
	size := s.widest[p] * p.terms
	if s.folded {
		tracks = min(mostTracks, s.numbers[p]/trackWork/max(1, int(Numbers(sums))))
	}
	if p.terms >= longSum && size >= largeSum {
		length = max(pieceTerms, pieceNumbers/s.widest[p], slice.Chunks(p.terms, most))
		return length, max(1, min(tracks, p.terms/length, mostAtOnce/(length*s.widest[p])))
	}
	if tracks = min(tracks, most, p.terms/trackTerms, size/trackNumbers) &^ 1; tracks == 0 || size > mostAtOnce { // even, as cores are
		return 0, 0
	}
	return p.terms / tracks, tracks
}

// addEach returns the sums of totals, which may be nil, and terms.
func (s *splitter) addEach(totals, terms []*Node, track uint8) []*Node {
	for i, total := range totals {
		terms[i] = s.add(Node{Op: Add, Shape: total.Shape, Stage: total.Stage, track: track}, total, terms[i])
	}
	return terms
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
	track       uint8
	from, count int
	made        map[cut]*Node
}

func (b piece) make(proto Node, args []cut) *Node {
	proto.Stage, proto.track = max(proto.Stage, b.earliest), b.track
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
