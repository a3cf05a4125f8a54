package analysis

import (
	"math"

	"lacheck/dynamics"
)

// A Heading says which game and method an experiment is about, as a [Report] does.
type Heading struct {
	Schema    int              `json:"schema"`
	Players   []string         `json:"players"`
	Variables []Variable       `json:"variables"`
	Method    string           `json:"method"`
	About     string           `json:"-"`
	State     *dynamics.Policy `json:"state"`
	Notes     []string         `json:"notes"`

	dim int
}

func (m *model) heading() Heading {
	r := m.newReport(nil)
	return Heading{r.Schema, r.Players, r.Variables, r.Method, r.About, r.State, r.Notes, m.dim()}
}

// Describe writes a point of the game for a sentence, as in "(x, y) = (0, 1.5)".
// It returns "" for none, for one of another size, and for one too long to spell out.
func (h *Heading) Describe(x []float64) string {
	if len(x) == 0 || len(x) > mostCoordinates || len(x) != h.dim {
		return ""
	}
	return describePoint(h.Variables, mapSlice(x, PlainNumber))
}

// finiteOrNil returns nil for what JSON cannot hold.
func finiteOrNil(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
