package main

import (
	"slices"

	"github.com/mmcloughlin/avo/reg"
)

// strip emits a kernel that reads 1 or 4 rows once, to take their dot products with x,
// or else to add a combination of them to y.
func strip(name, doc string, dot bool) {
	parameters := "lanes, rows, n int, a *float64, step int"
	if dot {
		parameters += ", x, sums *float64"
	} else {
		parameters += ", weights, y *float64"
	}
	target.function(name, parameters, doc+", for 1 or 4 rows of n elements")
	eachUnit(func(u unit) {
		cases("rows", []int{4, 1}, func(rows int) { stripOfHeight(u, rows, dot) })
	})
}

func stripOfHeight(u unit, height int, dot bool) {
	unroll := max(2, 4/height)
	rows := rowPointers(height)
	pointers := slices.Clone(rows)
	entry, xs, ys := u.register(), u.register(), u.register()
	var x, y reg.Register
	var sums, weights []reg.VecPhysical
	if dot {
		x, sums = argument("x"), u.zeros(height*unroll)
		pointers = append(pointers, x)
	} else {
		y, weights = argument("y"), u.registers(height)
		pointers = append(pointers, y)
		from := argument("weights")
		for i, w := range weights {
			target.loadFactor(at(from, 8*i), w)
		}
	}
	u.sweep(unroll, pointers, func(index int, partial bool) {
		offset := index * u.bytes()
		if dot {
			target.load(at(x, offset), xs, partial)
		} else {
			target.load(at(y, offset), ys, partial)
		}
		for i, row := range rows {
			target.load(at(row, offset), entry, partial)
			if dot {
				target.addProduct(entry, xs, sums[i*unroll+index])
			} else {
				target.addScaled(entry, weights[i], ys)
			}
		}
		if !dot {
			target.store(ys, at(y, offset), partial)
		}
	})
	if dot {
		storeSums(sums, unroll, entry)
	}
	target.finish()
}

// storeSums writes the total of each run of unroll registers to the argument sums.
func storeSums(sums []reg.VecPhysical, unroll int, spare reg.VecPhysical) {
	to := at(argument("sums"), 0)
	for run := range slices.Chunk(sums, unroll) {
		for _, r := range run[1:] {
			target.addVector(r, run[0])
		}
		target.storeSum(run[0], spare, to)
		to = to.Offset(8)
	}
}
