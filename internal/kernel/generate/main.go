// Generate writes the assembly of package kernel. It is a module of its own so
// that building lacheck does not need avo. Run go generate in the parent folder.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("amd64")
	laneMasks = maskTable()
	tile()
	strip("dotRows", "sets sums[i] = a[i]·x", true, false)
	strip("addRows", "adds Σ weights[i] a[i] to y", false, true)
	strip("dotAddRows", "does the work of dotRows and addRows in one pass", true, true)
	mixRows()
	mixColumns()
	transposeRows()
	copyRows()
	build.Generate()
}

func function(name, parameters, doc string) {
	build.TEXT(name, build.NOSPLIT, "func("+parameters+")")
	build.Doc(name + " " + doc + ".")
	build.Pragma("noescape")
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// byteStep loads an argument that counts float64s, as a number of bytes.
func byteStep(name string) reg.Register {
	r := argument(name)
	build.SHLQ(operand.U8(3), r)
	return r
}

func at(base reg.Register, bytes int) operand.Mem { return operand.Mem{Base: base, Disp: bytes} }

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		build.ADDQ(operand.U32(bytes), p)
	}
}

// rowPointers returns pointers to the first count rows of the arguments a and step.
func rowPointers(count int) []reg.Register {
	rows, step := []reg.Register{argument("a")}, byteStep("step")
	for i := 1; i < count; i++ {
		rows = append(rows, build.GP64())
		build.LEAQ(operand.Mem{Base: rows[i-1], Index: step, Scale: 1}, rows[i])
	}
	return rows
}

var labels int

func newLabel() operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint("l", labels))
}

func place(l operand.LabelRef) { build.Label(string(l)) }

// unless emits body, which runs when the given jump is not taken.
func unless(jump func(operand.Op), body func()) {
	end := newLabel()
	jump(end)
	body()
	place(end)
}

// repeat emits: for ; count >= step; count -= step { body }.
func repeat(count reg.Register, step int, body func()) {
	build.CMPQ(count, operand.U8(step))
	unless(build.JL, func() {
		top := newLabel()
		place(top)
		body()
		build.SUBQ(operand.U8(step), count)
		build.CMPQ(count, operand.U8(step))
		build.JGE(top)
	})
}

// cases emits one version of the rest of the function for each value of an argument.
func cases(name string, values []int, body func(value int)) {
	last := len(values) - 1
	for _, v := range values[:last] {
		build.CMPQ(argument(name), operand.U8(v))
		unless(build.JNE, func() { body(v) })
	}
	body(values[last])
}
