package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Zeros is make([]T, n) for an array that may be large and will be written whole. Linux takes longer to
// hand out new pages one by one than a pass over the array takes, so it asks for huge ones, or for all at once.
func Zeros[T any](n int) []T {
	const many, huge = 128 << 10, 4 << 20
	x := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(x[0]); size >= many {
		advice := unix.MADV_POPULATE_WRITE
		if size >= huge {
			advice = unix.MADV_HUGEPAGE
		}
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), size), advice) // a refusal costs only time
	}
	return x
}
