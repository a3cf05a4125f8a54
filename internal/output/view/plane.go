package view

import (
	"errors"

	"lacheck/internal/slice"
	"lacheck/theorems"
)

// A Plane is the rate and the goal over a grid of k and α.
type Plane struct {
	K        []int          // evenly spread from 1 on; every period where there is room
	Helps    [][][2]float64 // at each K, the intervals of α that meet the goal
	Alpha    [2]float64     // the part of (0, 1) that is covered
	LogRates [][]float64    // at each K, ln of the rate a step, at the middles of equal cells of Alpha
}

// The size of a Plane. With optimizer state each cell is an eigenvalue problem,
// so the grid shrinks to fit a budget, in the units of the search for windows.
const (
	planeColumns, fewestColumns = 360, 36
	planeBudget                 = 1500
	costliestCell               = 300
)

// Plane covers the periods up to lastK, and the α at which some of them help.
func (v *View) Plane(lastK int) (*Plane, error) {
	s := v.Surface
	if s == nil || s.RateCost() > costliestCell {
		return nil, errors.New("with state kept or reset, the (k, α) plane needs the whole Jacobian, within a limit of size; with pullback it does not")
	}
	cells := int(planeBudget / max(s.RateCost(), 0.01))
	columns := min(lastK, planeColumns, max(fewestColumns, cells/48))
	rows := min(200, max(16, cells/columns))
	p := new(Plane)
	for i := range columns {
		k := 1 + i*(lastK-1)/max(1, columns-1)
		pieces, verdict := s.Alpha(k)
		if verdict != theorems.Holds {
			pieces = nil
		}
		p.K = append(p.K, k)
		p.Helps = append(p.Helps, slice.Map(pieces, func(r theorems.Range) [2]float64 { return [2]float64{r.Min.Float64(), r.Max.Float64()} }))
	}
	p.Alpha = v.zoomAlpha(p.Helps)
	alphas := make([]float64, rows)
	for i := range alphas {
		alphas[i] = p.Alpha[0] + (p.Alpha[1]-p.Alpha[0])*(float64(i)+0.5)/float64(rows)
	}
	p.LogRates = slice.Map(p.K, func(k int) []float64 { return s.LogRates(k, alphas) })
	return p, nil
}

// zoomAlpha returns all of (0, 1), unless all that is to be seen lies close to one end.
func (v *View) zoomAlpha(helps [][][2]float64) [2]float64 {
	const near, room, narrowest = 0.25, 1.5, 1e-9
	lo, hi := 1.0, 0.0
	for _, pieces := range helps {
		for _, piece := range pieces {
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
