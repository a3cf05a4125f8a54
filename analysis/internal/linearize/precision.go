package linearize

import (
	"context"
	"fmt"
	"math"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/internal/memory"
	"lacheck/internal/progress"
)

// Precisions lists those of a proof, in the order in which they are tried; digits is 0 unless some
// are asked for. The cost of high precision grows with the cube of the size, so large games stop earlier.
func (r Route) Precisions(digits int) []ball.Prec {
	if digits > 0 {
		bits := ball.Prec(float64(digits)*math.Log2(10)) + 80
		precisions := []ball.Prec{bits, 2*bits + 200, 4*bits + 400}[:max(1, min(3, 120/r.dim))]
		if digits <= 10 && r.Rows > SmallRows {
			return append([]ball.Prec{ball.Plain}, precisions...) // float64 often has that many
		}
		return precisions
	}
	switch {
	case r.Rows <= SmallRows:
		return []ball.Prec{ball.Plain, 128, 400}
	case r.Rows <= 64:
		return []ball.Prec{ball.Plain, ball.Double, 128}
	case r.Rows <= ProvedByDefault:
		return []ball.Prec{ball.Plain, ball.Double}
	}
	return []ball.Prec{ball.Plain}
}

// AdmitProof refuses a proof whose peak at precision p does not fit the memory.
func (r Route) AdmitProof(ctx context.Context, info *source.Info, p ball.Prec) error {
	work := fmt.Sprintf("a proof for %d variables", r.dim)
	if p > ball.Double {
		work += fmt.Sprintf(" at %d bits", p)
	}
	return memory.Admit(ctx, work, r.proofBytes(info, p))
}

// A footprint is the bytes that one item takes at the peak of a proof, garbage included.
type footprint struct{ plain, long, perBit float64 }

func (f footprint) at(p ball.Prec) float64 {
	if p == ball.Plain {
		return f.plain
	}
	return f.long + f.perBit*float64(p)
}

var (
	importedEntry = footprint{260, 600, 4}     // of an H that is given
	formedEntry   = footprint{460, 1900, 6}    // of a game's H, or of J
	couplingEntry = footprint{460, 1200, 12}   // of a bilinear game's matrix, whose square takes twice the bits
	stateEntry    = footprint{1000, 5000, 16}  // of a J with state, whose powers are kept
	eigenvalue    = footprint{4000, 20000, 30} // with its block and its place in the report
)

// entries counts those of the matrix that is decomposed.
func (r Route) entries() float64 {
	switch r.kind {
	case singular:
		return float64(r.sizes[0]) * float64(r.sizes[1])
	case spectral, whole:
		return float64(r.Rows) * float64(r.Rows)
	}
	return 0
}

func (r Route) proofBytes(info *source.Info, p ball.Prec) float64 {
	entry := formedEntry
	switch {
	case r.kind == singular:
		entry = couplingEntry
	case r.kind == whole && r.hasState:
		entry = stateEntry
	case r.kind == spectral && len(info.Variables) == 0:
		entry = importedEntry
	}
	return r.entries()*entry.at(p) + float64(r.rowsOfJ())*eigenvalue.at(p)
}

// Announce returns a context whose stages say how long a proof at precision p may take, if that is minutes.
func (r Route) Announce(ctx context.Context, p ball.Prec) context.Context {
	minutes := r.proofSeconds(p) / 60
	if minutes < 1.5 {
		return ctx
	}
	announced := progress.With(ctx, func(stage string) { progress.Tell(ctx, "%s (this proof may take %.0f minutes)", stage, minutes) })
	progress.Tell(announced, "starting")
	return announced
}

// proofSeconds is a rough time on one core. Past float64 each step gains 40 bits, and past 900 bits a step leaves float64's range.
func (r Route) proofSeconds(p ball.Prec) float64 {
	bits := float64(p)
	if r.kind == singular {
		bits *= 2
	}
	steps, longSteps := bits/40, max(0, bits-900)/40
	entry := 3e-6*steps + 15e-6*longSteps + float64(r.Rows)*(2e-9+1e-10*steps*steps)
	if r.kind == whole && r.hasState {
		entry *= 10
	}
	each := 2e-4*steps + 1e-6*steps*steps
	if r.kind == listed { // whose powers are taken in rationals
		each *= 5
	}
	return r.entries()*entry + float64(r.rowsOfJ())*each
}
