package main

import "github.com/mmcloughlin/avo/reg"

// A unit hands out the vector registers of one instruction set, in order.
type unit struct {
	lanes int // 4 for AVX2 and NEON, which have 16 registers; 8 for AVX-512, which has 32
	used  int
}

// eachUnit emits the rest of the function for each value of the argument lanes.
func eachUnit(body func(u unit)) {
	cases("lanes", target.widths(), func(lanes int) { body(unit{lanes: lanes}) })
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
		target.zero(r)
	}
	return rs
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
	unless(test{n, equal, 0}, func() {
		target.masked(*u, n, u.lanes-1, func(unit) { body(0, true) })
	})
}

// multiplyAdd emits sum += x factor, or sum = x factor for the first term.
func multiplyAdd(x, factor, sum reg.VecPhysical, first bool) {
	if first {
		target.scale(x, factor, sum)
	} else {
		target.addScaled(x, factor, sum)
	}
}
