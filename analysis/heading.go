package analysis

import (
	"math"

	"lacheck/dynamics"
	"lacheck/internal/slice"
)

// A Heading says which game and method a result is about.
type Heading struct {
	Schema    int              `json:"schema"`
	Players   []string         `json:"players"` // who minimizes what
	Variables []Variable       `json:"variables"`
	Method    string           `json:"method"`
	About     string           `json:"-"`     // the method in a few words
	State     *dynamics.Policy `json:"state"` // nil for a method without state
	Notes     []string         `json:"notes"`

	dim int
}

func (m *model) heading() Heading {
	h := Heading{Schema: Schema, Players: m.describePlayers(), Variables: m.variables(), Notes: append([]string{}, m.notes...), dim: m.dim()}
	h.Method, h.About = m.describeMethod()
	if m.method.States() > 0 {
		h.State = new(m.policy())
	}
	if m.method.Adaptive() {
		h.Notes = append(h.Notes, frozenNote)
	}
	return h
}

// Describe writes a point of the game for a sentence, as in "(x, y) = (0, 1.5)".
// It returns "" for none, for one of another size, and for one too long to spell out.
func (h *Heading) Describe(x []float64) string {
	if len(x) == 0 || len(x) > mostCoordinates || len(x) != h.dim {
		return ""
	}
	return describePoint(h.Variables, slice.Map(x, PlainNumber))
}

// finiteOrNil returns nil for what JSON cannot hold.
func finiteOrNil(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
