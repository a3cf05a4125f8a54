// Package linearize turns H, the Jacobian of the field at a point, into J, that of a
// base step. It chooses the route once, and returns blocks of J with their evidence.
package linearize

import (
	"context"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/option"
)

// Limits and defaults.
const (
	MaxDense        = 10_000 // rows of a Jacobian that is formed; past it only the top is computed
	ProvedByDefault = 200    // variables
	defaultTop      = 20
	quickRows       = 3000 // that are decomposed in a few seconds

	// Up to SmallRows, precision costs little, and a rational J is decomposed itself,
	// which finds every exact tie and not only those that H shows.
	SmallRows = 24
)

type kind int

const (
	leading     kind = iota // the largest eigenvalues of J, from its products
	fromEntries             // blocks from the entries of a sparse H
	listed                  // a block for each given eigenvalue of H
	singular                // a block for each singular value of a bilinear game
	spectral                // a block for each eigenvalue of a row-scaled H
	whole                   // J as one block
	vertex                  // no block but those of the variables that are held at a bound
)

// A Route is the way from one source to the J of one method.
type Route struct {
	Method *dynamics.Method
	Prove  bool // with rigorous error bounds
	Top    int  // if not 0, only this many eigenvalues are computed
	Rows   int  // of the matrix whose spectrum is computed
	Ranged bool // a constant or an option is any number of an interval

	kind     kind
	sizes    []int // of the players
	dim      int
	large    bool // it pays to look for the entries of a sparse H first
	hasState bool // the method has, though on a face the players with state may have no variable left
}

// Choose returns the cheapest route that the source and the method allow.
// Unless prove is set, it turns to the top of the spectrum where J would not fit.
func Choose(ctx context.Context, s source.Source, method *dynamics.Method, prove bool, top int) (Route, error) {
	info := s.Info()
	r := Route{Method: method, Prove: prove, Top: top, Rows: info.Dim * (1 + method.States()), kind: whole, sizes: info.Sizes, dim: info.Dim}
	r.Ranged, r.hasState = info.Ranged || method.Ranged(), method.States() > 0
	_, scalable := method.RowScale(ball.Plain)
	switch {
	case top > 0:
		r.kind, r.Prove = leading, false
	case info.Listed:
		r.kind, r.Rows = listed, info.Dim
	case s.Bilinear() && method.SplitsBilinear():
		r.kind, r.Rows = singular, min(info.Sizes[0], info.Sizes[1])
	case scalable:
		r.kind, r.Rows = spectral, info.Dim
	}
	r.large = top == 0 && !prove && !info.Listed && r.Rows > quickRows
	if r.kind < spectral || r.Rows <= MaxDense {
		return r, nil
	}
	if prove {
		return r, option.Errorf(ctx, "the Jacobian has %d rows, past the limit of %d for {Options.Prove} and {Options.Digits}", r.Rows, MaxDense)
	}
	r.kind, r.Top = leading, defaultTop
	return r, nil
}
