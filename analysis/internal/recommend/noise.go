package recommend

import (
	"math"

	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/schedule"
)

// UnderNoise returns the setting with the lowest worst noise rate on the samples, if that is below the level. See [noise.Search.Fastest].
func (p *Problem) UnderNoise(search *noise.Search, first schedule.Stage, level, work float64) (Choice, bool) {
	last := p.last
	if p.baseLog <= 0 { // the noise may need a sync where exact gradients gain nothing from one
		last = max(last, first.K)
	}
	best, found := search.Fastest(first, level, last, func(k int) bool { return !p.turnsFully(k, level-0.1/float64(k)) }, work)
	return Choice{[]schedule.Stage{{K: best.K, Alpha: best.Alpha}}, max(best.LogRate, -math.MaxFloat64)}, found
}
