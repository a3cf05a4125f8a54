package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// integerOf returns a new register that holds a copy of from.
func integerOf(from operand.Op) reg.Register {
	r := target.integer()
	target.move(from, r)
	return r
}

func argument(name string) reg.Register { return integerOf(target.parameter(name)) }

// byteStep loads an argument that counts float64s, as a number of bytes.
func byteStep(name string) reg.Register {
	r := argument(name)
	target.shiftLeft(3, r)
	return r
}

func at(base reg.Register, bytes int) operand.Mem { return operand.Mem{Base: base, Disp: bytes} }

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		target.addConstant(bytes, p)
	}
}

func advanceBy(bytes, pointer reg.Register) { target.add(pointer, bytes, pointer) }

// rowPointers returns pointers to the first count rows of the arguments a and step.
func rowPointers(count int) []reg.Register {
	rows, step := []reg.Register{argument("a")}, byteStep("step")
	for i := 1; i < count; i++ {
		rows = append(rows, target.integer())
		target.add(rows[i-1], step, rows[i])
	}
	return rows
}

var labels int

func newLabel() operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint("l", labels))
}

// unless emits body, which runs when the test fails.
func unless(t test, body func()) {
	end := newLabel()
	target.jumpIf(t, end)
	target.scope(body)
	target.place(end)
}

// repeat emits: for ; count >= step; count -= step { body }.
func repeat(count reg.Register, step int, body func()) {
	unless(test{count, less, step}, func() {
		top := newLabel()
		target.place(top)
		body()
		target.addConstant(-step, count)
		target.jumpIf(test{count, atLeast, step}, top)
	})
}

// cases emits one version of the rest of the function for each value of an argument.
func cases(name string, values []int, body func(value int)) {
	last := len(values) - 1
	for _, v := range values[:last] {
		unless(test{argument(name), unequal, v}, func() { body(v) })
	}
	body(values[last])
}
