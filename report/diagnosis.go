package report

// A Diagnosis says whether a logged run turns, and what to try. Periods are in base steps.
type Diagnosis struct {
	Schema      int         `json:"schema"`
	Evidence    Evidence    `json:"evidence"`
	Log         Logged      `json:"log"`
	Finding     Finding     `json:"finding"`
	Modes       []Mode      `json:"modes"`       // the strongest first
	Recommended *Trial      `json:"recommended"` // nil unless the finding is Turns
	Schedule    *Trials     `json:"schedule"`    // only for several periods
	Lookahead   *Sync       `json:"lookahead"`   // that the run already uses; the modes are then those of its slow weights
	Periods     [2]float64  `json:"periods"`     // the shortest and the longest that the log could show
	Within      *[2]float64 `json:"within"`      // the steps in which the modes show, if the whole log has no steady period
	Growth      float64     `json:"growth"`      // the size of a step at the end of the log, over that at its start
	Scaled      bool        `json:"scaled"`      // shares count every column alike, as a few large ones would hide the rest
	Summary     []string    `json:"summary"`
	Notes       []string    `json:"notes"`

	Spectrum []Power `json:"-"` // by falling period
	Trace    Trace   `json:"-"`
}

// Logged describes the part of a log that was examined.
type Logged struct {
	Name    string  `json:"name"`
	Rows    int     `json:"rows"` // evenly spaced
	Columns int     `json:"columns"`
	First   float64 `json:"first_step"`
	Every   float64 `json:"every"`
	Losses  bool    `json:"losses"` // its columns are named as losses or other measures, and not as weights

	NaNFrom *float64 `json:"nan_from"` // the step from which it holds NaN or infinity to its end
}

// Last is the step of the last row.
func (l Logged) Last() float64 { return l.First + float64(l.Rows-1)*l.Every }

// A Finding is the answer to whether a run turns.
type Finding string

// The findings.
const (
	Turns        Finding = "turns"
	NoRotation   Finding = "does not turn"
	TooShort     Finding = "too short"
	TooSparse    Finding = "too sparse"
	Alternates   Finding = "alternates" // back and forth with every step
	HasLookahead Finding = "has lookahead"
)

// A Mode is a peak in the periodogram of the steps.
type Mode struct {
	Period float64 `json:"period"`
	Share  float64 `json:"share"`  // of the squared length of the steps
	Height float64 `json:"height"` // over the background at both longer and shorter periods
}

// A Sync is the period of the Lookahead that a run shows, or a multiple of it if not every step is logged.
type Sync struct {
	K int `json:"k"`
}

// A Trial is a setting with no guarantee.
type Trial struct {
	K     int     `json:"k"`
	Alpha float64 `json:"alpha"`
}

// Trials are a schedule with no guarantee.
type Trials struct {
	Stages []Trial `json:"stages"`
}

// A Power is one value of a periodogram, as a share of the squared length of the steps.
type Power struct{ Period, Share float64 }

// A Trace is one column of a log, on the rows of [Logged]: that which shows the strongest mode best, or the first.
type Trace struct {
	Name   string
	Values []float64
}
