// Package slice holds the few operations on slices that the standard library lacks.
package slice

import "math"

// Map returns f(x) for each x of s. The result is never nil.
func Map[From, To any](s []From, f func(From) To) []To {
	out := make([]To, len(s))
	for i, x := range s {
		out[i] = f(x)
	}
	return out
}

// Count returns the n integers from first on.
func Count(first, n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = first + i
	}
	return all
}

// Chunks returns how many chunks of the given size hold n items, ⌈n/size⌉.
func Chunks(n, size int) int { return (n + size - 1) / size }

// Finite reports that no entry is infinite or NaN.
func Finite(xs []float64) bool {
	for _, x := range xs {
		if !(math.Abs(x) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

// MaxAbs returns max |x|, or NaN if any entry is. It is several times as fast as floats.Norm.
func MaxAbs(xs []float64) float64 {
	var largest uint64 // without its sign, a float orders like its bits, and NaN comes last
	for _, x := range xs {
		largest = max(largest, math.Float64bits(x)<<1)
	}
	return math.Float64frombits(largest >> 1)
}
