package cycle

import (
	"slices"

	"lacheck/theorems"
)

// Spread returns the periods from first to last that rise by about a constant ratio, so that a search over them is free of scale.
func Spread(first, last int, ratio float64) (periods []int) {
	for k := first; k <= last; k = max(k+1, int(float64(k)*ratio)) {
		periods = append(periods, k)
	}
	return periods
}

// Narrow returns the fastest of some spread periods, after closing in on it between its neighbours, up to last.
func Narrow(periods []int, ratio float64, last int, fastest func([]int) (theorems.Optimum, bool)) (theorems.Optimum, bool) {
	best, found := fastest(periods)
	for span := int(float64(best.K) * (ratio - 1)); found && span > best.K>>20 && span > 1; {
		step := max(1, span/4&^1) // even, as a negative eigenvalue tells odd periods from even ones
		var near []int
		for k := best.K - (span/step)*step; k <= min(best.K+span, last); k += step {
			near = append(near, k)
		}
		if next, ok := fastest(slices.DeleteFunc(near, func(k int) bool { return k < 1 })); ok {
			best = next
		}
		span = step
	}
	return best, found
}
