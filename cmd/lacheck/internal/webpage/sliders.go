package webpage

import (
	"cmp"
	"fmt"

	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/theorems"
)

// mostRows is the largest matrix whose eigenvalues a browser finds while a slider moves.
const mostRows = 64

// sliders is what sliders.js reads for one point.
type sliders struct {
	view.Blocks
	Base      [][2]float64  `json:"base"` // the eigenvalues of one base step
	Goal      theorems.Goal `json:"goal"`
	LogTarget float64       `json:"logTarget"`
	Terms     wording.Terms `json:"terms"`
	Partial   bool          `json:"partial"`
	LeftOut   int           `json:"leftOut"`
	K         int           `json:"-"`
	LastK     int           `json:"-"`
	Alpha     float64       `json:"-"`
}

func newSliders(v *view.View, lastK int) (*sliders, error) {
	var blocks view.Blocks
	ok := v.Surface != nil
	if ok {
		blocks, ok = v.Surface.Blocks(mostRows)
	}
	if !ok {
		return nil, fmt.Errorf("with optimizer state they need all of the Jacobian, in blocks within the limit of %d rows", mostRows)
	}
	featured, err := v.Featured()
	if err != nil {
		return nil, err
	}
	start := featured.Exact()[0] // the sliders move one stage
	for start.Inner != nil {
		start = start.Inner[0]
	}
	s := &sliders{Blocks: blocks, Goal: v.Goal, LogTarget: v.LogTarget(), Terms: v.Terms, LeftOut: v.LeftOut, Partial: v.Partial,
		K: start.K, LastK: max(start.K, cmp.Or(lastK, figure.LastPeriod(v))), Alpha: min(start.Alpha.Float64(), 1-1e-9)}
	for _, z := range v.Spectrum {
		s.Base = append(s.Base, [2]float64{real(z), imag(z)})
	}
	return s, nil
}
