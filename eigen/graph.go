package eigen

import (
	"slices"

	"lacheck/internal/slice"
)

// A relation tells whether a graph on 0..n-1 has an edge from i to j.
type relation func(i, j int) bool

// components returns the connected components of an undirected graph, each in
// ascending order. A dense graph costs only about n calls of linked.
func components(n int, linked relation) [][]int {
	var all [][]int
	order := make([]int, 0, n)
	for left := slice.Count(0, n); len(left) > 0; {
		start := len(order)
		order, left = append(order, left[0]), left[1:]
		for next := start; next < len(order); next++ {
			unreached := left[:0]
			for _, j := range left {
				if linked(order[next], j) {
					order = append(order, j)
				} else {
					unreached = append(unreached, j)
				}
			}
			left = unreached
		}
		slices.Sort(order[start:])
		all = append(all, slices.Clip(order[start:]))
	}
	return all
}

// diagonalBlocks returns the strongly connected components of a matrix's
// pattern (Tarjan), each in ascending order. The matrix is block triangular in
// them, so its spectrum is that of the blocks together.
func diagonalBlocks(n int, nonzero relation) [][]int {
	var blocks [][]int
	stack := make([]int, 0, n)
	depth := make([]int, n) // 0: unseen; n+1: in a finished block; else the place on the stack, from 1
	var visit func(i int) (lowest int)
	visit = func(i int) int {
		stack = append(stack, i)
		depth[i] = len(stack)
		lowest := depth[i]
		for j := range depth {
			switch {
			case depth[j] >= lowest || !nonzero(i, j):
			case depth[j] == 0:
				lowest = min(lowest, visit(j))
			default:
				lowest = depth[j]
			}
		}
		if lowest == depth[i] {
			block := slices.Clone(stack[lowest-1:])
			stack = stack[:lowest-1]
			for _, j := range block {
				depth[j] = n + 1
			}
			slices.Sort(block)
			blocks = append(blocks, block)
		}
		return lowest
	}
	for i := range depth {
		if depth[i] == 0 {
			visit(i)
		}
	}
	return blocks
}

// A rectangle picks rows and columns of a matrix.
type rectangle struct{ rows, cols []int }

// independentBlocks splits an r×c matrix into blocks that share no row or
// column, leaving out rows and columns of zeros.
func independentBlocks(r, c int, nonzero relation) []rectangle {
	linked := func(i, j int) bool {
		row, col := min(i, j), max(i, j)-r
		return row < r && col >= 0 && nonzero(row, col)
	}
	var blocks []rectangle
	for _, members := range components(r+c, linked) {
		if len(members) == 1 {
			continue
		}
		split, _ := slices.BinarySearch(members, r)
		for k := split; k < len(members); k++ {
			members[k] -= r
		}
		blocks = append(blocks, rectangle{members[:split], members[split:]})
	}
	return blocks
}

// bipartition splits the indices of a strongly connected pattern in two so that
// every entry off the diagonal joins the two sides, if that can be done.
func bipartition(n int, nonzero relation) (sides rectangle, ok bool) {
	side := make([]int8, n)
	side[0] = 1
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		for j := range side {
			switch {
			case j == i || side[j] == -side[i] || !nonzero(i, j):
			case side[j] == side[i]:
				return rectangle{}, false
			default:
				side[j] = -side[i]
				queue = append(queue, j)
			}
		}
	}
	for i, s := range side {
		if s > 0 {
			sides.rows = append(sides.rows, i)
		} else {
			sides.cols = append(sides.cols, i)
		}
	}
	return sides, true
}

// everyPair reports whether holds(i, j) for all j < i < n.
func everyPair(n int, holds relation) bool {
	for i := range n {
		for j := range i {
			if !holds(i, j) {
				return false
			}
		}
	}
	return true
}
