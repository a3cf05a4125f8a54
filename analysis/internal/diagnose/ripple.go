package diagnose

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"lacheck/internal/slice"
)

// withoutRipple fills the gaps that a running mean of w rows leaves in a spectrum, as what lies between them would
// pass for peaks. The steps of such a mean are (x[t] − x[t−w])/w, so the power has the factor 1 − cos(ωw), and the
// correlation a lone dip at the lag w. That of a rotation dips again and again.
func (s *spectrum) withoutRipple() *spectrum {
	const reach = 3 // lags, between which a dip lies
	power := slice.Map(s.power, func(x float64) complex128 { return complex(x/2, 0) })
	correlation := fourier.NewFFT(s.length).Sequence(nil, power)
	dips, w, around := make([]float64, s.length), 0, []float64{}
	for lag := 2; lag+reach < s.length; lag++ {
		around = append(append(around[:0], correlation[max(1, lag-reach):lag]...), correlation[lag+1:lag+reach+1]...)
		if dips[lag] = median(around) - correlation[lag]; lag < s.length/3 && dips[lag] > dips[w] {
			w = lag
		}
	}
	if dips[w] < max(0.1, 3.5/math.Sqrt(float64(s.length))) {
		return s
	}
	if later := dips[w+2 : 2*w+reach]; floats.Norm(later, 2)/math.Sqrt(float64(len(later))) > dips[w]/3 {
		return s
	}
	filled := newSpectrum(s.length)
	filled.add(s, 1)
	for i := s.length/(2*w) + 1; i < len(s.power); i++ { // periods over 2w have no gap
		for lag := w - 1; lag <= w+1; lag++ { // the window need not be a whole number of rows
			filled.power[i] += 4 * max(0, dips[lag]) * (1 + math.Cos(2*math.Pi*float64(i*lag)/float64(s.length))) / float64(s.length)
		}
	}
	for i := range filled.cross { // keeps the coherence
		k := min(i+2, len(s.power)-1)
		filled.cross[i] *= complex(math.Sqrt(filled.power[i]/s.power[i]*filled.power[k]/s.power[k]), 0)
	}
	return filled
}
