package graph

import "slices"

// Constants are the values of constant matrices that many machines read, such as the data of which each takes one row.
type Constants[T any] map[*Node][]T

// EvaluateConstants returns those on which the roots depend.
func EvaluateConstants[T any](ar Arithmetic[T], roots []*Node) Constants[T] {
	nodes := slices.DeleteFunc(Order(roots...), func(n *Node) bool { return n.Stage != Constant || n.Size() == 1 })
	m, values := NewMachine(ar, nodes, 0, 0), Constants[T]{}
	for i, n := range nodes {
		values[n] = m.Value(i)
	}
	return values
}

// Knowing is ar with constants that were evaluated in it before.
func Knowing[T any](ar Arithmetic[T], c Constants[T]) Arithmetic[T] { return knowing[T]{ar, c} }

type knowing[T any] struct {
	Arithmetic[T]
	constants Constants[T]
}

func (k knowing[T]) known(n *Node) []T {
	if values, found := k.constants[n]; found {
		return values
	}
	return k.Arithmetic.known(n)
}
