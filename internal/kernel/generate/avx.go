package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// amd64 emits AVX2 and AVX-512 through avo, which allocates the integer registers.
type amd64 struct {
	laneMasks operand.Mem  // four words of ones, then four of zeros
	mask      reg.Register // the lanes of a partial vector
}

func newAMD64() *amd64 {
	table := build.GLOBL("laneMasks", build.RODATA|build.NOPTR)
	for i := range 8 {
		build.DATA(8*i, operand.I64(i/4-1))
	}
	return &amd64{laneMasks: table}
}

func (*amd64) function(name, parameters, doc string) {
	build.TEXT(name, build.NOSPLIT, "func("+parameters+")")
	build.Doc(name + " " + doc + ".")
	build.Pragma("noescape")
}

func (*amd64) finish() {
	build.VZEROUPPER()
	build.RET()
}

func (*amd64) parameter(name string) operand.Mem { return must(build.Param(name).Resolve()).Addr }
func (*amd64) place(l operand.LabelRef)          { build.Label(string(l)) }
func (*amd64) scope(body func())                 { body() }
func (*amd64) integer() reg.Register             { return build.GP64() }

func (*amd64) jumpIf(t test, to operand.LabelRef) {
	build.CMPQ(t.r, operand.I8(t.value))
	map[relation]func(operand.Op){equal: build.JE, unequal: build.JNE, less: build.JL, atLeast: build.JGE}[t.relation](to)
}

func (*amd64) move(from operand.Op, to reg.Register) { build.MOVQ(from, to) }

func (*amd64) moveIf(t test, from, to reg.Register) {
	build.CMPQ(t.r, operand.I8(t.value))
	map[relation]func(_, _ operand.Op){equal: build.CMOVQEQ, unequal: build.CMOVQNE, less: build.CMOVQLT, atLeast: build.CMOVQGE}[t.relation](from, to)
}

func (*amd64) add(x, y, to reg.Register) {
	if x == to {
		build.ADDQ(y, to)
	} else {
		build.LEAQ(at(x, 0).Idx(y, 1), to)
	}
}

func (*amd64) addConstant(x int, to reg.Register) { build.ADDQ(operand.I32(x), to) }
func (*amd64) shiftLeft(bits int, r reg.Register) { build.SHLQ(operand.U8(bits), r) }
func (*amd64) prefetch(from operand.Mem)          { build.PREFETCHT0(from) }

func (*amd64) widths() []int { return []int{8, 4} }

func (p *amd64) masked(u unit, count reg.Register, _ int, body func(u unit)) {
	r := build.GP64()
	if u.wide() {
		p.mask = reg.K1
		build.MOVQ(operand.U32(0xff), r)
		build.BZHIQ(count, r, r)
		build.KMOVW(r.As32(), p.mask)
	} else {
		p.mask = u.register()
		back := integerOf(count)
		build.NEGQ(back)
		build.LEAQ(p.laneMasks, r)
		build.VMOVUPD(at(r, 32).Idx(back, 8), p.mask)
	}
	body(u)
}

// slowMasks is true of AVX2, whose masked stores are slow on some processors.
func (*amd64) slowMasks(u unit) bool { return !u.wide() }

func (p *amd64) load(from operand.Mem, to reg.VecPhysical, partial bool) {
	switch {
	case !partial:
		build.VMOVUPD(from, to)
	case operand.IsZMM(to):
		build.VMOVUPD_Z(from, p.mask, to)
	default:
		build.VMASKMOVPD(from, p.mask, to)
	}
}

func (p *amd64) store(from reg.VecPhysical, to operand.Mem, partial bool) {
	switch {
	case !partial:
		build.VMOVUPD(from, to)
	case operand.IsZMM(from):
		build.VMOVUPD(from, p.mask, to)
	default:
		build.VMASKMOVPD(from, p.mask, to)
	}
}

func (*amd64) storeFirst(lanes int, from reg.VecPhysical, to operand.Mem) {
	if lanes == 4 {
		build.VMOVUPD(from, to)
	} else {
		build.VMOVUPD(from.AsX(), to)
	}
	if lanes == 3 {
		build.VEXTRACTF128(operand.U8(1), from, from.AsX())
		build.VMOVSD(from.AsX(), to.Offset(16))
	}
}

// storeSum needs both registers to be among the first 16.
func (*amd64) storeSum(from, spare reg.VecPhysical, to operand.Mem) {
	if operand.IsZMM(from) {
		build.VEXTRACTF64X4(operand.U8(1), from, spare.AsY())
		build.VADDPD(spare.AsY(), from.AsY(), from.AsY())
	}
	build.VEXTRACTF128(operand.U8(1), from.AsY(), spare.AsX())
	build.VADDPD(spare.AsX(), from.AsX(), from.AsX())
	build.VUNPCKHPD(from.AsX(), from.AsX(), spare.AsX())
	build.VADDSD(spare.AsX(), from.AsX(), from.AsX())
	build.VMOVSD(from.AsX(), to)
}

func (*amd64) zero(r reg.VecPhysical)                          { build.VXORPD(r, r, r) }
func (*amd64) addVector(x, sum reg.VecPhysical)                { build.VADDPD(x, sum, sum) }
func (*amd64) addProduct(x, y, sum reg.VecPhysical)            { build.VFMADD231PD(x, y, sum) }
func (*amd64) loadFactor(from operand.Mem, to reg.VecPhysical) { build.VBROADCASTSD(from, to) }
func (*amd64) scale(x, factor, to reg.VecPhysical)             { build.VMULPD(x, factor, to) }
func (*amd64) addScaled(x, factor, sum reg.VecPhysical)        { build.VFMADD231PD(x, factor, sum) }

func (*amd64) loadHalves(low, high operand.Mem, to reg.VecPhysical) {
	build.VMOVUPD(low, to.AsX())
	build.VINSERTF128(operand.U8(1), high, to, to)
}

func (*amd64) interleave(lane int, x, y, to reg.VecPhysical) {
	[]func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD}[lane](y, x, to)
}
