package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Zeros is make([]T, n) for an array that will be written whole. It maps the pages of a mid-sized one at once, which
// is quicker than a fault for each. A larger one is left to the cores that fill it, and may not be used in full.
func Zeros[T any](n int) []T {
	const least, most = 128 << 10, 4 << 20
	x := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(x[0]); least <= size && size < most {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), size), unix.MADV_POPULATE_WRITE) // a refusal costs only time
	}
	return x
}
