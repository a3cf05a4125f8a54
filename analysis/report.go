package analysis

import (
	"math/big"

	"lacheck/theorems"
)

// Schema is the version of a Report's JSON form.
const Schema = 1

// A Report is the whole answer for one game and one base method.
type Report struct {
	Heading
	Search   string           `json:"search"` // how the points were found
	Complete bool             `json:"complete"`
	Left     *Leftover        `json:"left"` // nil unless a search of a box is unfinished
	Points   []Point          `json:"points"`
	Verdict  theorems.Verdict `json:"verdict"` // what lacheck verify answers
	Reason   string           `json:"reason"`
}

// A Variable is a scalar, vector or matrix; a point lists its entries by row.
type Variable struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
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
	Sampled   Evidence = "sampled"   // for ranges only: from samples of α
)

// A Point is the analysis at one stationary point.
type Point struct {
	X           []Number     `json:"x"`        // nil for imported data
	Residual    *float64     `json:"residual"` // max |v(x)|, for a point taken as given
	Nash        *string      `json:"nash"`     // "strict", "no" or "degenerate"; nil without losses
	Evidence    Evidence     `json:"evidence"`
	Scope       string       `json:"scope"`  // "global" for an affine field, else "local"
	Digits      int          `json:"digits"` // significant digits that are right in the radius, β, α and rate
	Eigenvalues []Eigenvalue `json:"eigenvalues"`
	Neutral     int          `json:"neutral"` // eigenvalues that cannot be told from 1
	Ranges
	Corollary7 Theorem          `json:"corollary7"`
	Corollary8 Theorem          `json:"corollary8"`
	Transverse *Ranges          `json:"transverse"` // the analysis without the neutral eigenvalues
	Verdict    theorems.Verdict `json:"verdict"`    // this point's part in Report.Verdict
	Notes      []string         `json:"notes"`

	stationary theorems.Verdict
	nashOpen   bool
}

// Focus returns the ranges that a user acts on: the transverse ones, if there are any.
func (p *Point) Focus() *Ranges {
	if p.Transverse != nil {
		return p.Transverse
	}
	return &p.Ranges
}

// An Eigenvalue of J. Points list them by falling modulus, with multiplicity.
type Eigenvalue struct {
	Re       Number           `json:"re"`
	Im       Number           `json:"im"`
	Error    *Number          `json:"error"` // from Re + i·Im, as written in JSON, to a true eigenvalue
	Modulus  Number           `json:"-"`
	Angle    Number           `json:"-"`
	Critical theorems.Verdict `json:"-"`
	Neutral  bool             `json:"-"`
}

// Ranges says for which k and α Lookahead meets its goal on one spectrum.
type Ranges struct {
	Radius     *Number       `json:"radius"`
	Goal       theorems.Goal `json:"goal"`
	Theorem4   Theorem       `json:"theorem4"`
	Theorem5   Theorem       `json:"theorem5"`
	Basis      Evidence      `json:"ranges"` // what Windows and Alpha rest on
	KMax       int           `json:"k_max"`
	Windows    [][2]int      `json:"windows"`     // runs of k that have an α
	UndecidedK [][2]int      `json:"undecided_k"` // runs of k left out of the windows in doubt
	Alpha      []AlphaRow    `json:"alpha"`
	Best       *Setting      `json:"best"`
	Setting    *Setting      `json:"setting"` // the one given in Options
	Summary    []string      `json:"summary"` // the answer in sentences

	solver      solver
	capped      bool   // the work allowed ran out before the wanted KMax
	stride      int    // between the periods that were sampled
	unconfirmed bool   // error bounds did not confirm the best setting
	obstacle    string // the real positive eigenvalue that rules out every setting, if there is one
}

// A Theorem is the verdict on a theorem's assumptions and, if they hold, its interval.
type Theorem struct {
	Verdict     theorems.Verdict `json:"verdict"`
	Reason      string           `json:"reason"`
	Assumptions []Assumption     `json:"assumptions"`
	Beta1       *Number          `json:"beta1"`
	Beta2       *Number          `json:"beta2"`
	K           *[2]*big.Int     `json:"k"` // the first and last integer in (β1, β2)

	narrowed bool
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

// A Setting is one choice of k and α, and what it achieves.
type Setting struct {
	K       int              `json:"k"`
	Alpha   Number           `json:"alpha"`
	Radius  *Number          `json:"radius"` // per cycle of K base steps
	Rate    *Number          `json:"rate"`   // per base step
	Verdict theorems.Verdict `json:"verdict"`

	// Eigenvalues estimates the cycle's spectrum as (re, im), by falling
	// modulus. Only Ranges.Setting has it.
	Eigenvalues [][2]float64 `json:"eigenvalues,omitempty"`
}
