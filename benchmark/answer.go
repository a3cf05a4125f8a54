//go:build linux || darwin

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/internal/slice"
)

// Tolerances, absolute for eigenvalues of J, which lie near 1, and relative for β.
const (
	eigenvalueTolerance = 1e-7
	betaTolerance       = 1e-6
	rateTolerance       = 0.02 // relative, for ln of a worst rate, which lacheck bounds and a peer samples
)

// An answer is the part of lacheck's JSON for a point that a peer prints too.
type answer struct {
	Evidence    string
	Eigenvalues []struct{ Re, Im float64 }
	Theorem4    struct{ Beta1, Beta2 float64 } // 0 where it does not apply
	Recommended struct {
		Evidence  string
		WorstRate float64 `json:"worst_rate"` // 0 if there is none
	}
}

func parseAnswer(output []byte) (answer, error) {
	var report struct{ Points []answer }
	if err := json.Unmarshal(output, &report); err != nil {
		return answer{}, err
	}
	if len(report.Points) != 1 || len(report.Points[0].Eigenvalues) == 0 && report.Points[0].Recommended.WorstRate == 0 {
		return answer{}, fmt.Errorf("wanted one point with its eigenvalues or a setting, but got %.200s", output)
	}
	return report.Points[0], nil
}

// agree compares lacheck's output, which must rest on the given evidence, with a peer's.
func agree(ourOutput, theirOutput []byte, evidence string) error {
	ours, err := parseAnswer(ourOutput)
	if err != nil {
		return fmt.Errorf("lacheck: %w", err)
	}
	theirs, err := parseAnswer(theirOutput)
	if err != nil {
		return fmt.Errorf("the peer: %w", err)
	}
	if ours.Evidence != evidence {
		return fmt.Errorf("the evidence is %s, not %s", ours.Evidence, evidence)
	}
	if a, b := ours.Recommended, theirs.Recommended; b.WorstRate > 0 {
		if a.Evidence != evidence || !(math.Abs(math.Log(a.WorstRate)/math.Log(b.WorstRate)-1) <= rateTolerance) {
			return fmt.Errorf("the worst rate is %v (%s), but the peer has %v", a.WorstRate, a.Evidence, b.WorstRate)
		}
		return nil
	}
	if evidence == "partial" { // the unseen eigenvalues keep the theorem undecided
		return matchLeading(ours.spectrum(), theirs.spectrum())
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= betaTolerance*b }
	if a, b := ours.Theorem4, theirs.Theorem4; !near(a.Beta1, b.Beta1) || !near(a.Beta2, b.Beta2) {
		return fmt.Errorf("(β1, β2) is %v, but the peer has %v", a, b)
	}
	return match(ours.spectrum(), theirs.spectrum())
}

func (a answer) spectrum() []complex128 {
	return slice.Map(a.Eigenvalues, func(z struct{ Re, Im float64 }) complex128 { return complex(z.Re, z.Im) })
}

// matchLeading allows for the last conjugate pair, which lacheck completes and ARPACK splits.
func matchLeading(ours, theirs []complex128) error {
	for _, z := range theirs {
		if !slices.Contains(theirs, cmplx.Conj(z)) {
			return match(ours, append(theirs, cmplx.Conj(z)))
		}
	}
	return match(ours, theirs)
}

// match pairs two spectra off, one to one.
func match(ours, theirs []complex128) error {
	if len(ours) != len(theirs) {
		return fmt.Errorf("there are %d eigenvalues, but the peer has %d", len(ours), len(theirs))
	}
	for _, z := range ours {
		nearest, distance := 0, math.Inf(1)
		for i, w := range theirs {
			if d := max(math.Abs(real(z-w)), math.Abs(imag(z-w))); d < distance {
				nearest, distance = i, d
			}
		}
		if distance > eigenvalueTolerance {
			return fmt.Errorf("the eigenvalue %v is not among the peer's, whose nearest is %v", z, theirs[nearest])
		}
		theirs = slices.Delete(theirs, nearest, nearest+1)
	}
	return nil
}
