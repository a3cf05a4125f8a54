package memory

import (
	"syscall"
	"unsafe"
)

// Zeros is make([]T, n) for an array that may be large and will be written whole. It asks for huge pages,
// since Linux takes longer to hand out small ones than a pass over the array takes.
func Zeros[T any](n int) []T {
	const hugePage = 2 << 20
	x := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(x[0]); size >= 2*hugePage {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), size), syscall.MADV_HUGEPAGE) // it is only advice
	}
	return x
}
