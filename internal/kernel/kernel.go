// Package kernel multiplies float64 matrices with AVX2, AVX-512 or NEON on all cores, and
// with gonum's BLAS on other processors.
//
// Everything is safe for concurrent use. Sums are classical, in some order and with
// fused multiply-adds, so the usual bound |error| ≤ γₖ |A||B| holds. On one machine a
// result does not depend on the number of threads or on their timing.
package kernel

import (
	"math/bits"
	"sync"

	"lacheck/internal/memory"
	"lacheck/internal/slice"

	"gonum.org/v1/gonum/blas/gonum"
)

//go:generate go run -C generate . -out ../simd_amd64.s -arm64 ../simd_arm64.s -stubs ../simd.go -pkg kernel

// lanes is the number of float64s in a vector: 8 for AVX-512, 4 for AVX2 and for a pair of NEON
// registers, 0 for no assembly.
var lanes = widestLanes()

var stock gonum.Implementation

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// A buffer is reusable scratch space.
type buffer struct{ data []float64 }

// borrow returns a buffer of n arbitrary numbers.
func borrow(n int) *buffer {
	b := buffers.Get().(*buffer)
	if cap(b.data) < n {
		const page = 1 << 12 // a power of two or whole pages, so aligned for vectors
		b.data = memory.Zeros[float64](min(1<<bits.Len(uint(n-1)), slice.Chunks(n, page)*page))
	}
	b.data = b.data[:n]
	return b
}

func (b *buffer) release() { buffers.Put(b) }

// mustFit keeps a caller's mistake from reaching the assembly, which checks nothing.
func mustFit(ok bool) {
	if !ok {
		panic("kernel: mismatched dimensions")
	}
}
