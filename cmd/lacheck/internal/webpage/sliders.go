package webpage

import (
	"cmp"
	"errors"
	"math/big"
	"slices"

	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// mostRows is the largest matrix whose eigenvalues a browser finds while a slider moves.
const mostRows = 64

// fewNumbers cost less than a point's words, so every point may have them.
const fewNumbers = 100

// sliders is what sliders.js reads for one point. It looks verdicts up, and computes none.
type sliders struct {
	wording.Rulings
	K         []int          `json:"k"`        // ascending
	Helps     [][][2]float64 `json:"helps"`    // at each, as in a [view.Period]
	Possible  [][][2]float64 `json:"possible"` // likewise
	IsSampled bool           `json:"isSampled"`
	Start     start          `json:"start"`

	// The rest serves only the picture and the estimates.
	Cycle     *view.Blocks `json:"cycle"` // nil if it is too large
	Base      [][2]float32 `json:"base"`  // the eigenvalues of one base step
	LogTarget float64      `json:"logTarget"`
}

// start is the setting that the sliders open with.
type start struct {
	K      int             `json:"k"`
	Alpha  string          `json:"alpha"`
	Ruling *wording.Ruling `json:"ruling"` // of error bounds on this setting; nil if they do not decide
}

// newSliders covers one point's share of the periods, and those of the settings that the page names.
func newSliders(r *report.Report, p *report.Point, v *view.View, lastK, sharing int) (*sliders, error) {
	if p.Equilibria != nil && p.Transverse == nil {
		return nil, errors.New("every direction is neutral")
	}
	periods, err := v.Spread(cmp.Or(lastK, figure.LastPeriod(v)), max(2, allPeriods/sharing))
	if err != nil {
		return nil, err
	}
	s := &sliders{Rulings: wording.RulingsFor(r, p), IsSampled: v.Basis == report.Sampled, LogTarget: v.LogTarget()}
	if s.Start, err = startOf(r, *v, &s.Rulings); err != nil {
		return nil, err
	}
	if periods = append(periods, s.Start.K); v.Best != nil {
		periods = append(periods, v.Best.K)
	}
	if v.Recommended != nil {
		periods = append(periods, v.Recommended.K)
	}
	s.K = slices.Compact(slices.Sorted(slices.Values(periods)))
	for _, period := range slice.Map(s.K, v.Period) {
		s.Helps, s.Possible = append(s.Helps, append([][2]float64{}, period.Helps...)), append(s.Possible, append([][2]float64{}, period.Possible...))
	}
	if blocks, ok := v.Surface.Blocks(mostRows); ok && numbersIn(blocks)+2*len(v.Spectrum) <= max(fewNumbers, allNumbers/sharing) {
		s.Cycle = &blocks
		s.Base = slice.Map(v.Spectrum, func(z complex128) [2]float32 { return [2]float32{onPicture(real(z)), onPicture(imag(z))} })
	}
	return s, nil
}

func numbersIn(b view.Blocks) int {
	n := 2 * len(b.Shifted)
	for _, block := range b.Blocks {
		n += len(block.Increment) * len(block.Increment)
	}
	return n
}

// onPicture keeps a coordinate within float32.
func onPicture(x float64) float32 { return float32(max(-1e30, min(x, 1e30))) }

// startOf returns the featured setting among those of one stage.
func startOf(r *report.Report, v view.View, rulings *wording.Rulings) (start, error) {
	ranges := *v.Ranges
	if v.Ranges, v.Schedule = &ranges, nil; v.Setting != nil && v.Setting.Stages != nil {
		v.Setting = nil
	}
	featured, err := v.Featured()
	if err != nil {
		return start{}, err
	}
	s := start{K: featured.K, Alpha: featured.Alpha.Decimal()}
	alpha, _ := featured.Alpha.Enclosure().Exact()
	switch written, ok := new(big.Rat).SetString(s.Alpha); {
	case featured.Alpha.Float64() == 0 || featured.Alpha.Float64() == 1: // the box would refuse it
		s.Alpha = "0.5"
	case !ok || alpha == nil || written.Cmp(alpha) != 0: // the box cannot hold the α that was judged
	case v.Setting != nil && (r.Points[0].From != nil || r.For != nil && r.Verdict == theorems.Holds):
		s.Ruling = new(wording.WholeRuling(r))
	case featured.Verdict == theorems.Holds:
		s.Ruling = &rulings.Meets
	case featured.Verdict == theorems.Fails:
		s.Ruling = &rulings.Misses
	}
	return s, nil
}
