package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A unit emits vector code for one instruction set, and hands out its registers in order.
type unit struct {
	lanes int          // 4 for AVX2, 8 for AVX-512
	used  int          // vector registers handed out
	mask  reg.Register // the lanes of a partial vector
}

// eachUnit emits the rest of the function for both values of the argument lanes.
func eachUnit(body func(u unit)) {
	cases("lanes", []int{8, 4}, func(lanes int) { body(unit{lanes: lanes}) })
}

func (u *unit) wide() bool { return u.lanes == 8 }
func (u *unit) bytes() int { return 8 * u.lanes }

func (u *unit) register() reg.VecPhysical {
	spec := reg.S256
	if u.wide() {
		spec = reg.S512
	}
	u.used++
	return reg.Vector.Lookup(reg.Index(u.used-1), spec).(reg.VecPhysical)
}

func (u *unit) registers(n int) []reg.VecPhysical {
	rs := make([]reg.VecPhysical, n)
	for i := range rs {
		rs[i] = u.register()
	}
	return rs
}

func (u *unit) zeros(n int) []reg.VecPhysical {
	rs := u.registers(n)
	for _, r := range rs {
		build.VXORPD(r, r, r)
	}
	return rs
}

// laneMasks holds four words of ones, then four of zeros.
var laneMasks operand.Mem

func maskTable() operand.Mem {
	table := build.GLOBL("laneMasks", build.RODATA|build.NOPTR)
	for i := range 4 {
		build.DATA(8*i, operand.I64(-1))
	}
	for i := range 4 {
		build.DATA(32+8*i, operand.I64(0))
	}
	return table
}

// setMask makes partial loads and stores reach the first count lanes.
func (u *unit) setMask(count reg.Register) {
	r := build.GP64()
	if u.wide() {
		u.mask = reg.K1
		build.MOVQ(operand.U32(0xff), r)
		build.BZHIQ(count, r, r)
		build.KMOVW(r.As32(), u.mask)
		return
	}
	u.mask = u.register()
	back := build.GP64()
	build.MOVQ(count, back)
	build.NEGQ(back)
	build.LEAQ(laneMasks, r)
	build.VMOVUPD(operand.Mem{Base: r, Index: back, Scale: 8, Disp: 32}, u.mask)
}

func (u *unit) load(from operand.Mem, to reg.Register, partial bool) {
	switch {
	case !partial:
		build.VMOVUPD(from, to)
	case u.wide():
		build.VMOVUPD_Z(from, u.mask, to)
	default:
		build.VMASKMOVPD(from, u.mask, to)
	}
}

func (u *unit) store(from reg.Register, to operand.Mem, partial bool) {
	switch {
	case !partial:
		build.VMOVUPD(from, to)
	case u.wide():
		build.VMOVUPD(from, u.mask, to)
	default:
		build.VMASKMOVPD(from, u.mask, to)
	}
}

// sweep emits body for each vector of the argument n's worth of elements behind the
// pointers. Body reaches its elements at the given index, in vectors, from each pointer.
func (u *unit) sweep(unroll int, pointers []reg.Register, body func(index int, partial bool)) {
	n := argument("n")
	run := func(vectors int) {
		repeat(n, vectors*u.lanes, func() {
			for i := range vectors {
				body(i, false)
			}
			advance(vectors*u.bytes(), pointers...)
		})
	}
	if unroll > 1 {
		run(unroll)
	}
	run(1)
	build.TESTQ(n, n)
	unless(build.JZ, func() {
		u.setMask(n)
		body(0, true)
	})
}

// storeSum adds up the lanes of r, using spare. Both are among the first 16 registers.
func (u *unit) storeSum(r, spare reg.VecPhysical, to operand.Mem) {
	if u.wide() {
		build.VEXTRACTF64X4(operand.U8(1), r, spare.AsY())
		build.VADDPD(spare.AsY(), r.AsY(), r.AsY())
	}
	build.VEXTRACTF128(operand.U8(1), r.AsY(), spare.AsX())
	build.VADDPD(spare.AsX(), r.AsX(), r.AsX())
	build.VUNPCKHPD(r.AsX(), r.AsX(), spare.AsX())
	build.VADDSD(spare.AsX(), r.AsX(), r.AsX())
	build.VMOVSD(r.AsX(), to)
}

// multiplyAdd emits sum += x y, or sum = x y for the first term.
func multiplyAdd(x, y, sum reg.Register, first bool) {
	if first {
		build.VMULPD(x, y, sum)
	} else {
		build.VFMADD231PD(x, y, sum)
	}
}
