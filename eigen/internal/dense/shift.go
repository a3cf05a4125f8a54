package dense

import (
	"math"
	"slices"

	"lacheck/internal/slice"
)

// apart is the factor by which a distance must exceed a shift for other values not to matter.
const apart = 16

// Shift estimates how far a change in the balanced matrix moves Values[i], which is a gap from the
// next. That is the change times the condition number, with two exceptions. First order says too
// little once the shift nears the gap, and too much of values that came out all but equal.
func (e *Eigenvalues) Shift(i int, gap, condition, change float64) float64 {
	shift := 2*e.Norm + change // no eigenvalue exceeds the norm
	if first := condition * change; first < shift {
		if apart*first <= gap {
			return first
		}
		shift = min(max(first, min(shift, 4*gap)), apart*first)
	}
	if gap <= 0x1p-22*e.Norm && shift > e.Reach(2, change) {
		shift = min(shift, e.clusterShift(i, condition, change))
	}
	return shift
}

// clusterShift is the Reach of the m values nearest to Values[i], for the least m that leaves the
// others far. Their distances d explain a condition of Π(Norm/d); any more enlarges the change.
func (e *Eigenvalues) clusterShift(i int, condition, change float64) (shift float64) {
	distances := slice.Map(e.Values, func(z complex128) float64 { return size(z - e.Values[i]) })
	slices.Sort(distances)
	unexplained := min(condition, math.MaxFloat64)
	for m := 2; m == 2 || m <= len(distances) && distances[m-1] <= apart*shift; m++ {
		unexplained *= distances[m-1] / e.Norm
		shift = max(shift, change, e.Reach(m, max(1, unexplained)*change))
	}
	return shift
}

// Reach is how far a change in the balanced matrix can move an m-fold defective eigenvalue.
func (e *Eigenvalues) Reach(m int, change float64) float64 {
	return 2 * e.Norm * math.Pow(change/e.Norm, 1/float64(m))
}
