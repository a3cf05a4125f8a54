package graph

import "slices"

// Machine evaluates some roots of a graph, again and again, on memory that it
// lays out once. Operations on scalars are a flat tape over registers; each
// operation on matrices is one call from that tape.
type Machine[T any] struct {
	arithmetic Arithmetic[T]
	registers  []T // the point, the direction, then the scalars
	inputs     [Direction + 1][]T
	tapes      [Direction + 1][]instruction
	calls      []func()
	roots      [][]T
	numbers    int // in the registers and in the matrices that it has allocated
}

// instruction sets registers[dst] = op(registers[a], registers[b]), or runs calls[a].
type instruction struct {
	op        Op
	dst, a, b int32
}

// call is the op of an instruction that runs a kernel.
const call = opCount

// NewMachine prepares the evaluation of roots, and evaluates the constants.
// The inputs of the Point and Direction stages have the given lengths.
func NewMachine[T any](ar Arithmetic[T], roots []*Node, point, direction int) *Machine[T] {
	m, _ := prepare(ar, roots, point, direction)
	m.Run(Constant, nil)
	return m
}

// prepare lays a machine out, and also returns its nodes.
func prepare[T any](ar Arithmetic[T], roots []*Node, point, direction int) (*Machine[T], []*Node) {
	order := Order(roots...)
	reserve(ar, order, roots, point, direction)
	if inPieces := split(order, roots, ar.folds()); !slices.Equal(inPieces, roots) {
		roots, order = inPieces, Order(inPieces...)
	}
	var staged [Direction + 1][]*Node
	scalars := 0
	for _, n := range order {
		if staged[n.Stage] = append(staged[n.Stage], n); n.Size() == 1 {
			scalars++
		}
	}
	order = slices.Concat(staged[:]...)
	m := &Machine[T]{arithmetic: ar, registers: make([]T, point+direction, point+direction+scalars)}
	m.inputs[Point], m.inputs[Direction] = m.registers[:point], m.registers[point:]
	m.roots = newLayout(m, order, roots).build()
	m.numbers += len(m.registers)
	return m, order
}

// Evaluate returns the value of the constant n in fresh memory.
func Evaluate[T any](ar Arithmetic[T], n *Node) []T {
	return slices.Clone(NewMachine(ar, []*Node{n}, 0, 0).Value(0))
}

// Run evaluates one stage on its input. The earlier stages keep their values.
func (m *Machine[T]) Run(stage Stage, input []T) {
	if len(input) != len(m.inputs[stage]) {
		panic("graph: input of the wrong length")
	}
	m.arithmetic.load(m.inputs[stage], input)
	m.arithmetic.run(m.tapes[stage], m.registers, m.calls)
}

// Input returns the input on which a stage last ran.
func (m *Machine[T]) Input(stage Stage) []T { return m.inputs[stage] }

// Value returns root i. It must not be modified, and the next Run overwrites it.
func (m *Machine[T]) Value(i int) []T { return m.roots[i] }

// Read copies the first count roots to dst, end to end.
func (m *Machine[T]) Read(dst []T, count int) { concat(dst, m.roots[:count]) }
