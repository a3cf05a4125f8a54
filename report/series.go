package report

// A Series is the analysis of one stationary point as one quantity varies.
type Series struct {
	Heading
	Name     string   `json:"name"`     // of what varies
	Log      bool     `json:"log"`      // the values are spaced by a constant factor
	Evidence Evidence `json:"evidence"` // the weakest among the rows
	Rows     []Row    `json:"rows"`     // by ascending value
	Changes  []Change `json:"changes"`  // by ascending value
}

// A Row is the analysis at one value.
type Row struct {
	Value   float64   `json:"value"`
	X       []float64 `json:"x"`                 // the stationary point; nil for imported data, and where it is lost
	Neutral int       `json:"neutral"`           // directions that Ranges leaves out
	Ranges  *Ranges   `json:"analysis"`          // nil if there is a Problem
	Problem string    `json:"problem,omitempty"` // why there is no analysis at this value
}

// A Question is one that a sweep asks at each value.
type Question string

// The questions, with their answers.
const (
	AskAnalysis Question = "analysis"           // possible, impossible
	AskGoal     Question = "goal"               // stabilize, accelerate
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
