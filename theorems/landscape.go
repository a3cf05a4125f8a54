package theorems

import "math"

// LogRates estimates ln of the radius per base step at period k for each α in
// (0, 1). It is plain float64 arithmetic, fast enough to colour a picture.
func (p *Problem) LogRates(k int, alphas []float64) []float64 {
	s, period := newSearch(p), float64(k)
	for _, m := range s.modes {
		s.parabolas = append(s.parabolas, s.parabola(m, period))
	}
	exponent := math.Abs(s.log) * period
	logRates := make([]float64, len(alphas))
	for i, step := range alphas {
		if s.accelerate {
			step = 1 - step
		}
		if t := step * math.Exp(exponent); t < 1e100 {
			logRates[i] = s.logRate(k, t)
		} else { // the radius is αρ0ᵏ, or 1 − α when accelerating
			logRates[i] = max(s.log, 0) + math.Log(step)/period
		}
	}
	return logRates
}
