package view

import (
	"errors"

	"lacheck/dynamics"
	"lacheck/internal/slice"
)

// A Plane is the rate and the goal over a grid of k and α.
type Plane struct {
	Periods  []Period
	Alpha    [2]float64  // the part of (0, 1) that is covered
	Middles  []float64   // of equal cells of Alpha
	LogRates [][]float64 // at each period and middle, an estimate of ln of the rate a step
}

// The size of a Plane. With optimizer state each cell is an eigenvalue problem,
// so the grid shrinks to fit a budget, in the units of the search for windows.
const (
	planeColumns, fewestColumns = 360, 36
	planeBudget                 = 1500
	costliestCell               = 300
)

func (v *View) cells() int { return int(planeBudget / max(v.Surface.RateCost(), 0.01)) }

// Spread returns up to most periods, evenly from 1 to lastK: every one where the work allows.
func (v *View) Spread(lastK, most int) ([]int, error) {
	switch state := v.Heading.State; {
	case v.Surface != nil && v.Surface.RateCost() <= costliestCell:
	case state != nil && *state != dynamics.Pullback:
		return nil, errors.New("with state kept or reset, the (k, α) plane needs the whole Jacobian, within a limit of size")
	default:
		return nil, errors.New("the (k, α) plane needs the eigenvalues themselves, but only bounds on them are known")
	}
	columns := min(lastK, most, planeColumns, max(fewestColumns, v.cells()/48))
	return slice.Map(slice.Count(0, columns), func(i int) int { return 1 + i*(lastK-1)/max(1, columns-1) }), nil
}

// Plane covers the periods up to lastK, and the α at which some of them help.
func (v *View) Plane(lastK int) (*Plane, error) {
	periods, err := v.Spread(lastK, planeColumns)
	if err != nil {
		return nil, err
	}
	p := &Plane{Periods: slice.Map(periods, v.Period), Middles: make([]float64, min(200, max(16, v.cells()/len(periods))))}
	p.Alpha = v.zoomAlpha(p.Periods)
	for i := range p.Middles {
		p.Middles[i] = p.Alpha[0] + (p.Alpha[1]-p.Alpha[0])*(float64(i)+0.5)/float64(len(p.Middles))
	}
	p.LogRates = slice.Map(periods, func(k int) []float64 { return v.Surface.LogRates(k, p.Middles) })
	return p, nil
}

// zoomAlpha returns all of (0, 1), unless all that is to be seen lies close to one end.
func (v *View) zoomAlpha(periods []Period) [2]float64 {
	const near, room, narrowest = 0.25, 1.5, 1e-9
	lo, hi := 1.0, 0.0
	for _, p := range periods {
		for _, piece := range p.Helps {
			lo, hi = min(lo, piece[0]), max(hi, piece[1])
		}
	}
	if v.Setting != nil && v.Setting.Stages != nil {
		return [2]float64{0, 1}
	} else if v.Setting != nil && lo <= hi {
		lo, hi = min(lo, v.Setting.Alpha.Float64()), max(hi, v.Setting.Alpha.Float64())
	}
	switch {
	case lo <= hi && hi < near:
		return [2]float64{0, max(room*hi, narrowest)}
	case lo <= hi && 1-lo < near:
		return [2]float64{1 - max(room*(1-lo), narrowest), 1}
	}
	return [2]float64{0, 1}
}
