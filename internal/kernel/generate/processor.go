package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// target is the processor that code is being emitted for.
var target processor

// A processor emits the instructions that kernels are made of. Operands have avo's types on
// every processor, and the destination comes last.
type processor interface {
	integerInstructions
	vectorInstructions
}

type integerInstructions interface {
	function(name, parameters, doc string)
	finish()
	parameter(name string) operand.Mem
	place(l operand.LabelRef)
	jumpIf(t test, to operand.LabelRef)
	scope(body func()) // nothing after body uses the integers that it takes

	integer() reg.Register
	move(from operand.Op, to reg.Register) // from a register, memory or a constant
	moveIf(t test, from, to reg.Register)
	add(x, y, to reg.Register)
	addConstant(x int, to reg.Register)
	shiftLeft(bits int, r reg.Register)
	prefetch(from operand.Mem)
}

type vectorInstructions interface {
	widths() []int // the values that the argument lanes may have

	// masked emits body, in which partial loads and stores reach the first count lanes, 1 ≤ count ≤ most.
	masked(u unit, count reg.Register, most int, body func(u unit))
	slowMasks(u unit) bool
	load(from operand.Mem, to reg.VecPhysical, partial bool) // the lanes that it leaves out become 0
	store(from reg.VecPhysical, to operand.Mem, partial bool)
	storeFirst(lanes int, from reg.VecPhysical, to operand.Mem) // 2 to 4 lanes of 4; overwrites from
	storeSum(from, spare reg.VecPhysical, to operand.Mem)       // the sum of the lanes; overwrites from

	zero(r reg.VecPhysical)
	addVector(x, sum reg.VecPhysical)
	addProduct(x, y, sum reg.VecPhysical)

	// A factor is one number for all lanes. It serves only as the factor of scale and addScaled.
	loadFactor(from operand.Mem, factor reg.VecPhysical)
	scale(x, factor, to reg.VecPhysical)
	addScaled(x, factor, sum reg.VecPhysical)

	// These see four lanes as two halves. Each half of to gets lane 0 or 1 of that half of x, then of y.
	loadHalves(low, high operand.Mem, to reg.VecPhysical)
	interleave(lane int, x, y, to reg.VecPhysical)
}

// A test compares a signed integer with a small constant.
type test struct {
	r        reg.Register
	relation relation
	value    int
}

// A relation is named as in arm64's conditions.
type relation string

const (
	equal   relation = "EQ"
	unequal relation = "NE"
	less    relation = "LT"
	atLeast relation = "GE"
)
