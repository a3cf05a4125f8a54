package kernel

import (
	"testing"

	"gonum.org/v1/gonum/blas"
)

// These reflectors permute and negate, or have short fractions, so that all sums are exact.
var exactReflectors = [][4][4]float64{
	{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	{{0, -1, 0}, {-1, 0, 0}, {0, 0, 1}},
	{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
	{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}},
	{{0, 1, -1}, {1, 0, 1}, {-1, 1, 0}}, // not orthogonal, but of the same form I + w v'
}

func TestReflect(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 200 {
			v, _ := r.matrix(pick(r, blas.NoTrans, blas.Trans), 1+r.size(20), r.size(200))
			want, chases := v.Clone(), make([]Chase, r.IntN(4))
			for k := range chases {
				for i, count := r.IntN(v.Rows), r.IntN(9); count > 0 && i < v.Rows-1; i, count = i+1, count-1 {
					m := Mixer{pick(r, exactReflectors...), 3}
					if i == v.Rows-2 {
						m = Mixer{pick(r, exactReflectors[:4]...), 2}
					}
					m.Rows(&want, i, 0, want.Cols)
					chases[k].Append(&m, i)
				}
			}
			Reflect(v, chases)
			mustEqual(t, v.Clone().Data, want.Data, v.Rows, v.Cols)
		}
	})
}
