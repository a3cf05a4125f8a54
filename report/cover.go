package report

import "lacheck/theorems"

// A Cover is the work on a claim for every value of some constants or options.
type Cover struct {
	Parameters []Parameter     `json:"parameters"`
	Pieces     int             `json:"pieces"`   // into which the ranges were cut, and on which it holds
	Evidence   Evidence        `json:"evidence"` // the weakest on those pieces
	Goals      []theorems.Goal `json:"goals"`    // that are met on them; an undecided one stands for both
	Assumed    bool            `json:"assumed"`  // on some it holds only by Options.Transverse
	Left       [][][2]float64  `json:"left"`     // for an undecided claim, boxes outside which it holds: a range for each parameter
}

// A Parameter is a constant or an option that ranges.
type Parameter struct {
	Name string  `json:"name"`
	From float64 `json:"from"`
	To   float64 `json:"to"`
	At   string  `json:"at"` // the value, exactly, at which the report's points are shown
}
