package cycle

import (
	"math"
	"slices"

	"lacheck/theorems"
)

// A spotCheck serves the search for a step size of a method with state, where a proof at every period
// would take too long. It proves a few periods, bisects between those that differ, and
// takes the rest to be like their neighbours. Its windows are a guess, and only feed Fastest.
type spotCheck struct {
	withState
	base *theorems.Problem
}

// spotPeriods is about how many periods a spotCheck begins with.
const spotPeriods = 12

func (s spotCheck) Periods(kMax int) Periods {
	var admissible, doubtful []int
	verdicts := make([]theorems.Verdict, kMax+1)
	previous := 0
	for _, k := range s.firstPeriods(kMax) {
		_, verdicts[k] = s.Alpha(k)
		s.fill(verdicts, previous, k)
		previous = k
	}
	for k, v := range verdicts {
		switch v {
		case theorems.Holds:
			admissible = append(admissible, k)
		case theorems.Undecided:
			doubtful = append(doubtful, k)
		}
	}
	if admissible == nil {
		return s.withState.Periods(kMax)
	}
	return Periods{Admissible: admissible, Doubtful: doubtful, Reached: kMax}
}

// firstPeriods returns, in order, 1, kMax, evenly spaced periods, and those in which an
// eigenvalue that has not died away makes whole turns. That is where windows have their gaps.
func (s spotCheck) firstPeriods(kMax int) []int {
	stride := kMax/spotPeriods | 1 // odd, as a negative eigenvalue tells odd periods from even ones
	periods := []int{kMax}
	for k := 1; k < kMax; k += min(k, stride) {
		periods = append(periods, k)
	}
	for _, e := range s.base.Eigenvalues() {
		turn, decay := 2*math.Pi/e.Angle.Float64(), e.Modulus.Float64()/min(1, s.base.Radius.Float64())
		for k := turn; k >= 1 && k < float64(kMax) && math.Pow(decay, k) > 0.01; k += turn {
			periods = append(periods, int(k), int(k)+1)
		}
	}
	slices.Sort(periods)
	return slices.Compact(periods)
}

// fill sets the verdicts between two periods that have theirs.
func (s spotCheck) fill(verdicts []theorems.Verdict, from, to int) {
	if verdicts[from] == verdicts[to] || to-from == 1 {
		for k := from + 1; k < to; k++ {
			verdicts[k] = verdicts[from]
		}
		return
	}
	middle := (from + to) / 2
	_, verdicts[middle] = s.Alpha(middle)
	s.fill(verdicts, from, middle)
	s.fill(verdicts, middle, to)
}

// Fastest tries evenly spaced periods, and then all those around the best of them.
func (s spotCheck) Fastest(periods []int) (theorems.Optimum, bool) {
	stride := max(1, int(math.Sqrt(float64(len(periods)))))
	var spaced []int
	for i := 0; i < len(periods); i += stride {
		spaced = append(spaced, periods[i])
	}
	rough, found := s.Problem.Fastest(spaced)
	if !found || stride == 1 {
		return rough, found
	}
	i := slices.Index(periods, rough.K)
	return s.Problem.Fastest(periods[max(0, i-stride+1):min(len(periods), i+stride)])
}

func (spotCheck) Sampled() bool { return true }
