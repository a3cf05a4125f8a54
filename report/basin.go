package report

import (
	"slices"

	"lacheck/internal/slice"
	"lacheck/theorems"
)

// A Basin says from where a setting converges to one stationary point.
type Basin struct {
	Heading
	X   []Number     `json:"x"`
	Box [][2]float64 `json:"box"` // of starts: a range for each variable; nil if none was given
	Region
	Base *Region `json:"base,omitempty"` // only with BasinOptions.Base
}

// Ranging lists the variables of a box of starts that have more than one value.
func Ranging(box [][2]float64) []int {
	return slices.DeleteFunc(slice.Count(0, len(box)), func(i int) bool { return box[i][0] == box[i][1] })
}

// A Region is the starts from which one setting converges. The optimizer's state begins as in any run.
type Region struct {
	Setting    *Plan   `json:"setting"`    // nil for the base method
	Everywhere bool    `json:"everywhere"` // the field is affine; Radius is then the largest float64
	Radius     float64 `json:"radius"`     // of a proved Euclidean ball around the point; 0 if there is none
	Unproved   Gap     `json:"unproved,omitempty"`

	// Shares of the box, nil without one. Sampled is Proved, plus the share of the rest in which the samples converge.
	Proved  *float64       `json:"proved"`
	Sampled *float64       `json:"sampled"`
	Samples int            `json:"samples"`
	Steps   int            `json:"steps"`          // that a sample was given
	Others  []Fate         `json:"others"`         // where the other starts go, the most common first
	Cells   [][][2]float64 `json:"cells,omitzero"` // only with BasinOptions.Cells: proved boxes, which share at most faces
	Summary []string       `json:"summary"`

	Runs []Sample `json:"-"` // of a [Basin]: the samples outside the proved cells
}

// A Gap is the reason why no start is proved to converge.
type Gap string

// The reasons.
const (
	PointUnproved Gap = "point"       // it is not proved to be stationary, with a smooth field around it
	NotEnclosed   Gap = "method"      // it is pp or Adam
	Constrained   Gap = "constraints" // projections are not enclosed
	NotStable     Gap = "unstable"    // the setting does not converge from every start near the point
	NoContraction Gap = "contraction" // none could be proved around the point
)

// A Sample is a start, and how its run ends in float64.
type Sample struct {
	Start  []float64
	Ending Ending
}

// A Fate is one way in which samples fail to converge.
type Fate struct {
	Ending Ending    `json:"ending"`
	At     []float64 `json:"at,omitempty"` // where they come to rest
	Share  float64   `json:"share"`        // of the box
	Start  []float64 `json:"start"`        // one of them
}

// Starts says whether a setting converges from the starts of Options.From.
type Starts struct {
	Box [][2]float64 `json:"box"`
	// Claim decides the point's verdict. It is about the given setting, or else the recommended one, or else the best that was tried.
	Claim *Claim `json:"claim"`

	Recommended *Claim `json:"recommended"`           // about Point.Recommended
	Schedule    *Claim `json:"schedule,omitempty"`    // about the schedule of Options.Stages, which is dropped if a sample fails
	PassedOver  *Claim `json:"passed_over,omitempty"` // about the setting that is best near the point, if it is not recommended
	Tried       int    `json:"tried"`                 // settings that were run in search of a recommendation
}

// A Claim is that one setting converges from every start of a box. Its Summary has one sentence.
type Claim struct {
	Region
	Verdict        theorems.Verdict `json:"verdict"`
	Counterexample *Fate            `json:"counterexample,omitempty"` // a start that is proved not to converge
	Refutation     Refutation       `json:"refutation,omitempty"`
}

// A Refutation is a way to prove that a claim fails.
type Refutation string

// The ways.
const (
	Trapped      Refutation = "trapped"    // the run ends in a tiny ellipsoid away from the point, which it never leaves
	LeavesDomain Refutation = "undefined"  // it takes the field outside the game's domain
	Grows        Refutation = "grows"      // the field is affine, and the run is unbounded
	AlmostAll    Refutation = "almost all" // the field is affine, and the starts that converge fill no box
)
