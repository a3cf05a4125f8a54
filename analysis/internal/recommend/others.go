package recommend

import (
	"cmp"
	"math"
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/schedule"
	"lacheck/internal/slice"
)

// Others returns settings that qualify on the samples, spread over k and α, by rising worst rate.
func (p *Problem) Others() (choices []Choice) {
	const periods = 40
	for _, k := range cycle.Spread(1, p.last, max(1.08, math.Pow(float64(p.last), 1.0/periods))) {
		var powers []power
		alphas := []int{50, 100, 200, 350, 500, 650, 800, 900}
		if _, best := p.minimize(k, math.Inf(1), &powers); best > 0 && !slices.Contains(alphas, best) {
			alphas = append(alphas, best)
		}
		shares := slice.Map(alphas, func(alpha int) float64 { return float64(alpha) / thousand })
		logRates := slice.Map(shares, func(alpha float64) float64 { return logRateOf(worstExcess(powers, alpha), k) })
		if !p.isPolynomial() && p.ctx.Err() == nil {
			logRates = p.cycleOf(p.samples...).Surface().LogRates(k, shares)
		}
		for i, logRate := range logRates {
			if logRate < p.target() {
				choices = append(choices, Choice{[]schedule.Stage{stage(k, alphas[i])}, logRate})
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(a.LogRate, b.LogRate) })
	return choices
}
