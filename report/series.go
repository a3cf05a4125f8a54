package report

import "lacheck/theorems"

// A Series is the analysis of one stationary point as one quantity varies or, in a grid, two.
type Series struct {
	Heading
	Name     string   `json:"name"`            // of what varies
	Log      bool     `json:"log"`             // the values are spaced by a constant factor
	Name2    string   `json:"name2,omitempty"` // of the second quantity of a grid
	Log2     bool     `json:"log2,omitempty"`
	Evidence Evidence `json:"evidence"` // the weakest among the rows
	Rows     []Row    `json:"rows"`     // by ascending Value, and then Value2
	Changes  []Change `json:"changes"`  // by ascending value; nil for a grid, where none are looked for
}

// IsGrid reports that two quantities vary. Every row then has a Cell.
func (s *Series) IsGrid() bool { return s.Name2 != "" }

// Given returns the setting that every row checks, or nil.
func (s *Series) Given() *Plan {
	for _, r := range s.Rows {
		if r.Ranges != nil && r.Ranges.Setting != nil {
			return &r.Ranges.Setting.Plan
		}
	}
	return nil
}

// A Row is the analysis at one value.
type Row struct {
	Value float64 `json:"value"`
	*Cell
	X       []float64 `json:"x"`                 // the stationary point; nil for imported data, and where it is lost
	Active  []Bound   `json:"active,omitzero"`   // nil without constraints
	Neutral int       `json:"neutral"`           // directions that Ranges leaves out
	Ranges  *Ranges   `json:"analysis"`          // nil if there is a Problem
	Problem string    `json:"problem,omitempty"` // why there is no analysis at this value
}

// A Cell is what a row of a grid adds.
type Cell struct {
	Value2    float64     `json:"value2"`
	Base      Convergence `json:"base"`
	Lookahead Convergence `json:"lookahead"` // with the given setting or, without one, with any
}

// A Convergence says whether a method converges, whatever the goal. Where the
// spectrum does not speak of real runs, it is about stability, and Summary says so.
type Convergence struct {
	Verdict theorems.Verdict `json:"verdict"`
	Summary string           `json:"summary"` // as in "converges from nearby"
	Rate    *Number          `json:"rate"`    // a base step; nil if no setting is at hand
}

// A Question is one that a sweep asks at each value.
type Question string

// The questions, with their answers.
const (
	AskAnalysis Question = "analysis"           // possible, impossible
	AskActive   Question = "active bounds"      // as in "upper a, lower b", or none
	AskGoal     Question = "goal"               // stabilize, accelerate; or already stable, where the goal is to converge
	AskLeading  Question = "leading eigenvalue" // complex, real
	AskTheorem4 Question = "Theorem 4"          // holds, fails
	AskTheorem5 Question = "Theorem 5"          // holds, fails
	AskWindows  Question = "windows"            // some, none
	AskSetting  Question = "given setting"      // holds, fails
)

// A Change is a place where the answer to a question changes. The answer is
// certainly Below at Low, and Above at High.
type Change struct {
	Question Question `json:"question"`
	At       float64  `json:"at"` // the shortest decimal from Low to High
	Low      float64  `json:"low"`
	High     float64  `json:"high"`
	Sharp    bool     `json:"sharp"` // Low and High agree to about seven digits
	Below    string   `json:"below"`
	Above    string   `json:"above"`
}
