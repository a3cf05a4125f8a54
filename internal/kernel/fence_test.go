//go:build linux || darwin

package kernel

import (
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"lacheck/internal/slice"
)

// fenced returns room for n numbers or more, and a page on either side whose use is a fault.
func fenced(t *testing.T, n int) (room, after []float64) {
	page := os.Getpagesize()
	size := slice.Chunks(8*n, page) * page
	memory, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { syscall.Munmap(memory) })
	if err := syscall.Mprotect(memory[page:page+size], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	numbers := unsafe.Slice((*float64)(unsafe.Pointer(&memory[page])), (size+page)/8)
	return numbers[:size/8], numbers[size/8:]
}

// faultOf returns the function in which call touches a fence, if it does.
func faultOf(call func()) (at runtime.Frame) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if _, fault := cause.(interface{ Addr() uintptr }); !fault {
			panic(cause)
		}
		callers := make([]uintptr, 16)
		frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
		for at, _ = frames.Next(); strings.HasPrefix(at.Function, "runtime."); {
			at, _ = frames.Next()
		}
	}()
	call()
	return at
}

func TestOperationsReachTheAssembly(t *testing.T) {
	if lanes == 0 && runtime.GOARCH != "arm64" {
		t.Skip("there is no assembly for this processor")
	}
	_, forbidden := fenced(t, 1)
	for _, op := range operations {
		at := faultOf(func() { op.apply(Shape(forbidden, 16, 16), newSource().integers) })
		if !strings.HasSuffix(at.Function, "."+op.kernel) || !strings.HasSuffix(at.File, "simd_"+runtime.GOARCH+".s") {
			t.Errorf("%s first reads its matrix in %q of %q, not in %s", op.name, at.Function, at.File, op.kernel)
		}
	}
}

func TestOperationsStayWithinTheirOperands(t *testing.T) {
	const rows, cols = 13, 70 // past two tiles, and past each unrolled loop
	var rooms [4][]float64
	for i := range rooms {
		rooms[i], _ = fenced(t, cols*cols)
	}
	onEachUnit(t, func(t *testing.T, r source) {
		numbers := r.integers(cols * cols)
		for _, op := range operations {
			for size := range 2 * rows * cols {
				atEnd, m, n := size%2 == 0, 1+size/2%rows, 1+size/2/rows
				free := rooms[:]
				operand := func(count int) []float64 {
					room := free[0]
					if free = free[1:]; atEnd {
						room = room[len(room)-count:]
					}
					return room[:copy(room, numbers[:count])]
				}
				if at := faultOf(func() { op.apply(Shape(operand(m*n), m, n), operand) }); at.PC != 0 {
					t.Fatalf("%s, %d×%d: %s leaves an operand, at %s:%d", op.name, m, n, at.Function, at.File, at.Line)
				}
			}
		}
	})
}
