// Generate writes the assembly of package kernel, each kernel for amd64 and for arm64 from one
// description. It is a module of its own so that building lacheck does not need avo. Run
// go generate in the parent folder.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

var arm64Path = flag.String("arm64", "", "assembly output for arm64")

func main() {
	build.ConstraintExpr("amd64 arm64") // of the declarations; an assembly file's name narrows it
	emitKernels(newAMD64())
	build.Generate()

	neon := newARM64()
	emitKernels(neon)
	if err := os.WriteFile(*arm64Path, neon.text.Bytes(), 0o666); err != nil {
		log.Fatal(err)
	}
}

func emitKernels(p processor) {
	target, labels = p, 0
	tile()
	strip("dotRows", "sets sums[i] = a[i]·x", true)
	strip("addRows", "adds Σ weights[i] a[i] to y", false)
	multiplyElements()
	mixRows()
	mixColumns()
	chaseRows()
	transposeRows()
	copyRows()
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
