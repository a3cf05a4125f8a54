// Package report holds the results of package analysis as plain values.
// docs/reference/json.md describes their JSON form.
package report

import (
	"fmt"
	"math/big"
	"slices"

	"lacheck/dynamics"
	"lacheck/theorems"
)

// Schema is the version of a Report's JSON form.
const Schema = 1

// A Report is the whole answer for one game and one base method.
type Report struct {
	Heading
	Search   string           `json:"search"`        // how the points were found
	Box      [][2]float64     `json:"box,omitempty"` // that was searched: a range for each variable
	Complete bool             `json:"complete"`
	Left     *Leftover        `json:"left"` // nil unless a search of a box is unfinished
	Points   []Point          `json:"points"`
	Verdict  theorems.Verdict `json:"verdict"` // what lacheck verify answers
	Reason   string           `json:"reason"`

	// With Options.For, Verdict and Reason are about every value in the ranges, and the points are at one of them.
	Counterexample map[string]float64 `json:"counterexample,omitempty"` // For has the values exactly
}

// A Heading says which game and method a result is about.
type Heading struct {
	Schema      int              `json:"schema"`
	Players     []string         `json:"players"`               // who minimizes what
	Set         []string         `json:"set,omitempty"`         // the constants that Options.Set replaced, as in "gamma = 1.5"
	Constraints string           `json:"constraints,omitempty"` // as written
	Variables   []Variable       `json:"variables"`
	Method      string           `json:"method"`
	About       string           `json:"about"`            // the method in a few words
	State       *dynamics.Policy `json:"state"`            // nil for a method without state
	Digits      int              `json:"digits,omitempty"` // that were asked for
	Notes       []string         `json:"notes"`
	Noise       *NoiseLevel      `json:"noise_level,omitempty"` // nil for exact gradients
	For         *Cover           `json:"for,omitempty"`         // only with Options.For
}

// A Variable is a scalar, vector or matrix; a point lists its entries by row.
type Variable struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
}

// Coordinates names each scalar of a point, as in x, b[0] and W[0,1].
func (h *Heading) Coordinates() []string {
	var names []string
	for _, v := range h.Variables {
		switch len(v.Shape) {
		case 0:
			names = append(names, v.Name)
		case 1:
			for i := range v.Shape[0] {
				names = append(names, fmt.Sprintf("%s[%d]", v.Name, i))
			}
		default:
			for i := range v.Shape[0] * v.Shape[1] {
				names = append(names, fmt.Sprintf("%s[%d,%d]", v.Name, i/v.Shape[1], i%v.Shape[1]))
			}
		}
	}
	return names
}

// A Leftover is the part of a box that may hold further stationary points.
type Leftover struct {
	Share float64      `json:"share"` // of the box's volume
	Hull  [][2]float64 `json:"hull"`  // a range for each variable
}

// Evidence says what a point's verdicts rest on.
type Evidence string

// The kinds of evidence.
const (
	Proved    Evidence = "proved"    // rigorous error bounds from the formula on
	Numerical Evidence = "numerical" // float64 with estimated errors
	Partial   Evidence = "partial"   // as Numerical, on part of the spectrum
	Sampled   Evidence = "sampled"   // of ranges, from samples of α; of a recommendation, from samples of the margin

	// Outline is float64 bounds on where the eigenvalues lie. What holds does so within all of those bounds,
	// and what fails does so at an eigenvalue that is known to be there. Only some known ones are listed.
	Outline Evidence = "outline"

	// Extrapolated is for a recommendation only: its worst rate takes each λ − 1 to grow in proportion to the field.
	Extrapolated Evidence = "extrapolated"

	// FromLog is for a [Diagnosis] only: statistics of one run, with no bound on their error.
	FromLog Evidence = "estimated"
)

// Weaker returns the evidence that promises less.
func (e Evidence) Weaker(other Evidence) Evidence {
	order := []Evidence{Proved, Numerical, Outline, Sampled, Partial}
	return order[max(slices.Index(order, e), slices.Index(order, other))]
}

// A Point is the analysis at one stationary point.
type Point struct {
	X           []Number     `json:"x"`                 // nil for imported data
	XRange      []*Range     `json:"x_range,omitempty"` // parallel to X, if any of it has a range
	Residual    *float64     `json:"residual"`          // max |v(x)|, or max |x − P(x − v)| with constraints, for a point taken as given
	Active      []Bound      `json:"active,omitzero"`   // nil without constraints
	Nash        *string      `json:"nash"`              // "strict", "no" or "degenerate"; nil without losses
	Minimax     *string      `json:"minimax"`           // likewise, for a local minimax point; nil unless there are two players and a zero sum
	Evidence    Evidence     `json:"evidence"`
	Scope       string       `json:"scope"`  // Global or Local
	Digits      int          `json:"digits"` // significant digits that are right in the radius, β, α and rate
	Eigenvalues []Eigenvalue `json:"eigenvalues"`
	Neutral     int          `json:"neutral"` // eigenvalues that are 1, or cannot be told from it although their error is small
	Guidance
	Ranges
	Corollary7 Theorem          `json:"corollary7"`
	Corollary8 Theorem          `json:"corollary8"`
	Transverse *Ranges          `json:"transverse"`     // the analysis without the null directions of H
	Equilibria *Equilibria      `json:"equilibria"`     // nil if H has none
	From       *Starts          `json:"from,omitempty"` // only with Options.From
	Advice     *Advice          `json:"advice,omitempty"`
	Verdict    theorems.Verdict `json:"verdict"` // this point's part in Report.Verdict
	Notes      []string         `json:"notes"`
	Stationary theorems.Verdict `json:"stationary"` // in doubt only for a point taken as given
	Doubts     []Doubt          `json:"doubts,omitempty"`
}

// The scopes of a point's verdicts.
const (
	Global = "global" // the step is an affine map, so they hold from every start
	Local  = "local"  // they hold from starts near the point
)

// Equilibria says whether the null directions of H are those of a manifold of equilibria.
// If so, the transverse results are the point's, and convergence means reaching that manifold.
type Equilibria struct {
	Dimension int              `json:"dimension"`
	Verdict   theorems.Verdict `json:"verdict"` // holds or undecided
	Assumed   bool             `json:"assumed"` // it holds only by Options.Transverse
}

// Advice is another base method that was checked to do better, where no setting helps.
type Advice struct {
	Method  string   `json:"method"`
	Radius  Number   `json:"radius"`
	Setting *Setting `json:"setting"` // nil if it needs no Lookahead
}

// A Doubt is a reason why an answer says less than it might. Notes puts each into words.
type Doubt string

// The doubts.
const (
	NashOpen    Doubt = "nash"      // a player's own Hessian cannot be told from a singular one
	MinimaxOpen Doubt = "minimax"   // nor can the first player's, once the second responds
	Unproved    Doubt = "unproved"  // the point could not be proved to exist
	Estimated   Doubt = "estimated" // no proof was tried at this size
	PastLimit   Doubt = "large"     // J is too large for a proof, yet all its eigenvalues were found
	NoMemory    Doubt = "memory"    // a proof might not fit in the memory
	Memory      Doubt = "precision" // the precision was not raised, as the next would not fit the memory
	MuchData    Doubt = "data"      // the precision was not raised, as the game has much data
	Rounding    Doubt = "rounding"  // some verdicts would not survive the rounding of the data's type
	Unlisted    Doubt = "unlisted"  // nothing bounds the eigenvalues that were not given
	Frozen      Doubt = "frozen"    // Adam's second moment is held still, which no run does
)

// Focus returns the ranges that a user acts on: the transverse ones, if there are any.
func (p *Point) Focus() *Ranges {
	if p.Transverse != nil {
		return p.Transverse
	}
	return &p.Ranges
}

// Deciding returns the ranges whose verdicts are the point's.
func (p *Point) Deciding() *Ranges {
	if p.Equilibria != nil && p.Equilibria.Verdict == theorems.Holds {
		return p.Focus()
	}
	return &p.Ranges
}

// LeftOut returns how many directions [Point.Focus] leaves out.
func (p *Point) LeftOut() int {
	if p.Transverse == nil {
		return 0
	}
	return p.Equilibria.Dimension
}

// WhyNoRadius completes "the point cannot be analyzed: ", where Radius is nil.
func (p *Point) WhyNoRadius() string {
	if len(p.Eigenvalues) > 0 && !p.Noise.Multiplies() {
		return "the spectral radius is past the range of the arithmetic"
	}
	return p.Theorem4.Reason
}

// SpeaksOfRuns reports that the spectrum is that of a real step at a fixed point.
func (p *Point) SpeaksOfRuns() bool {
	return p.Stationary == theorems.Holds && !slices.Contains(p.Doubts, Frozen)
}

// AllRanges returns the whole ranges and, if there are any, the transverse ones.
func (p *Point) AllRanges() []*Ranges { return slices.Compact([]*Ranges{&p.Ranges, p.Focus()}) }

// Theorems returns the corollaries, and then the theorems of [Point.AllRanges].
func (p *Point) Theorems() []*Theorem {
	list := []*Theorem{&p.Corollary7, &p.Corollary8}
	for _, r := range p.AllRanges() {
		list = append(list, &r.Theorem4, &r.Theorem5)
	}
	return list
}

// Ranges says for which k and α Lookahead meets its goal on one spectrum.
type Ranges struct {
	Radius      *Number          `json:"radius"`
	RadiusRange *Range           `json:"radius_range,omitempty"`
	Stable      theorems.Verdict `json:"stable"` // whether the base method converges, within the point's scope
	Goal        theorems.Goal    `json:"goal"`
	Theorem4    Theorem          `json:"theorem4"`
	Theorem5    Theorem          `json:"theorem5"`
	Basis       Evidence         `json:"ranges"` // what Windows and Alpha rest on
	KMax        int              `json:"k_max"`
	Windows     [][2]int         `json:"windows"`     // runs of k that have an α
	UndecidedK  [][2]int         `json:"undecided_k"` // runs of k that may have one
	Alpha       []AlphaRow       `json:"alpha"`
	Best        *Setting         `json:"best"`
	Setting     *Setting         `json:"setting"`            // the one given in Options
	Noise       *Noise           `json:"noise,omitempty"`    // nil for exact gradients
	Summary     []string         `json:"summary"`            // the answer in sentences
	Capped      bool             `json:"capped,omitempty"`   // the work allowed ran out at KMax
	Stride      int              `json:"stride,omitempty"`   // if not 0, only its multiples were tried for k
	Obstacle    *Eigenvalue      `json:"obstacle,omitempty"` // a critical eigenvalue that is real and positive
}

// A Theorem is the verdict on a theorem's assumptions and, if they hold, its interval.
type Theorem struct {
	Verdict     theorems.Verdict `json:"verdict"`
	Reason      string           `json:"reason"`
	Assumptions []Assumption     `json:"assumptions"`
	Beta1       *Number          `json:"beta1"`
	Beta2       *Number          `json:"beta2"`
	K           *[2]*big.Int     `json:"k"`                  // the first and last integer in (β1, β2)
	Narrowed    bool             `json:"narrowed,omitempty"` // doubt was settled on the safe side: the true interval may be wider
}

// Applicable returns Theorem 5 if its assumptions hold, and else Theorem 4.
func (r *Ranges) Applicable() Theorem {
	if r.Theorem5.Verdict == theorems.Holds {
		return r.Theorem5
	}
	return r.Theorem4
}

// Periods writes the integers in (β1, β2), as in "1 to 176", or says that there are none.
func (t Theorem) Periods() string {
	switch {
	case t.K == nil && t.Beta1 != nil && t.Beta2 != nil && t.Beta2.value.LessEq(t.Beta1.value):
		return "empty interval"
	case t.K == nil:
		return "none"
	case t.K[0].Cmp(t.K[1]) == 0:
		return t.K[0].String()
	}
	return t.K[0].String() + " to " + t.K[1].String()
}

// An Assumption is one hypothesis of a theorem.
type Assumption struct {
	Statement string           `json:"statement"`
	Verdict   theorems.Verdict `json:"verdict"`
	Reason    string           `json:"reason,omitempty"` // names the eigenvalue that breaks it
}

// An AlphaRow is one piece of the set of α that meets the goal at period K.
// Min and Max are nil if the set is empty (Verdict fails) or in doubt.
type AlphaRow struct {
	K       int              `json:"k"`
	Min     *Number          `json:"min"`
	Max     *Number          `json:"max"`
	Verdict theorems.Verdict `json:"verdict"`
	Best    *Setting         `json:"best"` // at this K, on the piece that holds it
}

// A Setting is a plan, and what it achieves.
type Setting struct {
	Plan
	Radius  *Number          `json:"radius"` // per cycle of K base steps
	Rate    *Number          `json:"rate"`   // per base step
	Verdict theorems.Verdict `json:"verdict"`
	Noise   *Moments         `json:"noise,omitempty"` // nil for exact gradients

	RadiusRange *Range `json:"radius_range,omitempty"`
	RateRange   *Range `json:"rate_range,omitempty"`

	// Eigenvalues estimates the cycle's spectrum as (re, im), by falling
	// modulus. Only Ranges.Setting has it.
	Eigenvalues [][2]float64 `json:"eigenvalues,omitempty"`
}
