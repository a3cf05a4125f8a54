package analysis

import (
	"errors"
	"fmt"
	"math/big"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/slice"
	"lacheck/internal/stateful"
	"lacheck/theorems"
)

// A View is one point of a Report, open to further questions about k and α, as
// figures ask them. Where there are neutral directions it is the transverse
// part. It is not safe for concurrent use.
type View struct {
	*Ranges
	Title    string           // the method and the point
	State    *dynamics.Policy // nil for a method without state
	Spectrum []complex128     // of J
	LeftOut  int              // neutral eigenvalues that Spectrum does not have
	Partial  bool             // only part of the spectrum is known
}

// View returns the view of r.Points[i]. r must come from [Analyze], not from JSON.
func (r *Report) View(i int) (*View, error) {
	switch {
	case len(r.Points) == 0:
		return nil, errors.New("there is nothing to draw: " + r.Reason)
	case i < 0 || i >= len(r.Points):
		return nil, fmt.Errorf("there is no point %d: the analysis has %s", i+1, count(len(r.Points), "point"))
	case r.Points[i].Radius == nil:
		return nil, errors.New("there is nothing to draw: " + r.Points[i].Theorem4.Reason)
	}
	p := &r.Points[i]
	v := &View{Ranges: p.Focus(), Title: r.Method, State: r.State, Partial: p.Evidence == Partial}
	if p.X != nil {
		v.Title += " at " + describePoint(r.Variables, p.X)
	}
	for _, e := range p.Eigenvalues {
		if e.Neutral && p.Transverse != nil {
			v.LeftOut++
		} else {
			v.Spectrum = append(v.Spectrum, complex(e.Re.Float64(), e.Im.Float64()))
		}
	}
	return v, nil
}

// LogTarget returns ln of the rate a step that Lookahead must beat: ρ0 to accelerate, else 1.
func (v *View) LogTarget() float64 {
	if v.Goal != theorems.Accelerate {
		return 0
	}
	const standsForZero = 1e-300
	return ball.Max(v.Radius.value.Upper(), ball.Float(standsForZero)).Log().Float64()
}

// Featured returns the setting to show, with its eigenvalues: the one given, else
// the best, else the customary k = 5, α = 0.5.
func (v *View) Featured() (*Setting, error) {
	if v.Setting != nil {
		return v.Setting, nil
	}
	k, alpha := 5, exactRate(big.NewRat(1, 2), ball.Plain)
	if v.Best != nil {
		k, alpha = v.Best.K, v.Best.Alpha.value
	}
	setting, images, err := (&attempt{notation: notation{v.Radius.digits}}).setting(v.solver, k, alpha)
	if err != nil {
		return nil, err
	}
	setting.Eigenvalues = byFallingModulus(images())
	return setting, nil
}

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

// A surface estimates the rate at any setting.
type surface interface {
	solver
	LogRates(k int, alphas []float64) []float64
}

// Plane covers the periods up to lastK, and the α at which some of them help.
func (v *View) Plane(lastK int) (*Plane, error) {
	s, drawable := v.solver.(surface)
	columns, rows := min(lastK, planeColumns), 200
	if withState, ok := s.(statefulSolver); ok {
		withState.Problem = withState.Coarse()
		cells := int(planeBudget / max(withState.RateCost(), 0.01))
		columns = min(columns, max(fewestColumns, cells/48))
		s, rows, drawable = withState, min(rows, max(16, cells/columns)), withState.RateCost() <= costliestCell
	}
	if !drawable {
		return nil, errors.New("with state kept or reset, the (k, α) plane needs the whole Jacobian, within a limit of size; --state pullback does not")
	}
	p := new(Plane)
	for i := range columns {
		k := 1 + i*(lastK-1)/max(1, columns-1)
		pieces, verdict := s.alpha(k)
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
	if v.Setting != nil && lo <= hi {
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

// A Cycle holds what another program needs to compute the eigenvalues of a
// Lookahead cycle at any k and α: either Shifted or Blocks.
type Cycle struct {
	Shifted [][2]float64 `json:"shifted"` // λ − 1 as (re, im); the cycle has 1 − α + αλᵏ
	Blocks  []CycleBlock `json:"blocks"`  // the sync moves only the parameters of each
	Reset   bool         `json:"reset"`   // the sync zeroes the blocks' state
}

// A CycleBlock is one summand of J.
type CycleBlock struct {
	Increment [][]float64 `json:"increment"` // J − I by row, parameters first
	Params    int         `json:"params"`
	Neutral   int         `json:"neutral"` // eigenvalues at 1 to leave out
}

// Cycle returns false if J was never formed, or has a block of more than mostRows.
func (v *View) Cycle(mostRows int) (_ Cycle, ok bool) {
	c := Cycle{Shifted: [][2]float64{}, Blocks: []CycleBlock{}, Reset: v.State != nil && *v.State == dynamics.Reset}
	switch s := v.solver.(type) {
	case spectralSolver:
		for _, z := range s.spectrum {
			c.Shifted = append(c.Shifted, [2]float64{z.Re.Float64(), z.Im.Float64()})
		}
	case statefulSolver:
		for _, b := range s.Blocks() {
			if b.D.Rows > mostRows {
				return c, false
			}
			c.Blocks = append(c.Blocks, newCycleBlock(b))
		}
	}
	return c, len(c.Shifted)+len(c.Blocks) > 0
}

func newCycleBlock(b stateful.Block) CycleBlock {
	rows := make([][]float64, b.D.Rows)
	for i := range rows {
		rows[i] = slice.Map(b.D.Slice(i, i+1, 0, b.D.Cols).Data, ball.Real.Float64)
	}
	return CycleBlock{rows, b.Params, b.Neutral}
}
