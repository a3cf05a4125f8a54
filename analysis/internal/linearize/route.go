// Package linearize turns H, the Jacobian of the field at a point, into J, that of a
// base step. It chooses the route once, and returns blocks of J with their evidence.
package linearize

import (
	"context"
	"fmt"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/memory"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
)

// Limits and defaults.
const (
	MaxDense        = 10_000 // rows of a Jacobian that is formed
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
	fromEntries             // the eigenvalues of the components of a sparse H, or their outline
	listed                  // a block for each given eigenvalue of H
	singular                // a block for each singular value of a bilinear game
	spectral                // a block for each eigenvalue of a row-scaled H
	whole                   // J as one block
	vertex                  // no block but those of the variables that are held at a bound
)

// A Route is the way from one source to the J of one method.
type Route struct {
	Method *dynamics.Method
	Prove  bool   // with rigorous error bounds
	Top    int    // if not 0, J is not formed, and unless H is sparse only this many eigenvalues are computed
	Rows   int    // of the matrix whose spectrum is computed
	Ranged bool   // a constant or an option is any number of an interval
	Note   string // what was given up to stay within a limit, if anything

	kind       kind
	sizes      []int // of the players
	dim        int
	hasState   bool // the method has, though on a face the players with state may have no variable left
	bilinear   bool // the source is, and J splits by its singular values
	large      bool // it pays to look for the entries of a sparse H first
	byProducts bool // J is not kept, so a cycle with state is known only by its products
}

// Choose returns the cheapest route that the source and the method allow. Unless prove is set, it
// turns to the products of J where that has too many rows or would not fit the memory.
func Choose(ctx context.Context, s source.Source, method *dynamics.Method, prove bool, top int) (Route, error) {
	info := s.Info()
	r := Route{Method: method, Prove: prove, Top: top, Rows: info.Dim * (1 + method.States()), kind: whole, sizes: info.Sizes, dim: info.Dim}
	r.Ranged, r.hasState = info.Ranged || method.Ranged(), method.States() > 0
	_, scalable := method.RowScale(ball.Plain)
	switch {
	case top > 0:
		r.kind, r.Prove = leading, false
		return r, eigen.AdmitLeading(ctx, r.Rows, r.Top)
	case info.Listed:
		r.kind, r.Rows = listed, info.Dim
		return r, memory.Admit(ctx, fmt.Sprintf("a list of %d eigenvalues", r.dim), r.peak(info))
	case s.Bilinear() && method.SplitsBilinear():
		r.kind, r.Rows, r.bilinear = singular, min(info.Sizes[0], info.Sizes[1]), true
	case scalable:
		r.kind, r.Rows = spectral, info.Dim
	}
	peak, rows, tooMany := r.peak(info), r.rowsOfJ(), r.kind != singular && r.Rows > MaxDense
	switch {
	case prove && tooMany:
		return r, option.Errorf(ctx, "the Jacobian has %d rows, past the limit of %d for {Options.Prove} and {Options.Digits}", r.Rows, MaxDense)
	case prove:
		return r, nil // see [Route.AdmitProof]
	case tooMany:
		r.Note = wording.Note(ctx, wording.TooManyRows, r.Rows, MaxDense, defaultTop)
	case !memory.Fits(ctx, peak):
		r.Note = wording.Note(ctx, wording.TooMuchMemory, peak/memory.GB, defaultTop)
	default:
		if peak += bytesInCycle * float64(rows) * float64(rows); r.kind == whole && r.hasState && !memory.Fits(ctx, peak) {
			r.byProducts, r.Note = true, wording.Note(ctx, wording.StateByProducts, peak/memory.GB)
		}
		r.large = r.Rows > quickRows
		return r, nil
	}
	r.kind, r.Top, r.Rows, r.large = leading, defaultTop, rows, true
	return r, eigen.AdmitLeading(ctx, r.Rows, r.Top)
}

// Bytes at the peak, garbage included.
const (
	bytesInGame       = 44   // for each entry of a game's H: it, a Newton step, the Nash class and the decomposition
	bytesImported     = 24   // for each entry of an H that is given
	bytesInCoupling   = 32   // for each entry of a bilinear game's matrix
	bytesInStep       = 20   // for each entry of the parameters' rows of J, while it is formed
	bytesInJ          = 16   // for each entry of J, while it is decomposed
	bytesInCycle      = 150  // for each entry of J, in a cycle with state
	bytesInEigenvalue = 2000 // for each eigenvalue, with its block and its place in the report
)

// peak estimates the bytes that a route in float64 takes to the eigenvalues of J.
func (r Route) peak(info *source.Info) float64 {
	n := float64(r.dim)
	rows, entry := float64(r.rowsOfJ()), float64(bytesInGame)
	if len(info.Variables) == 0 {
		entry = bytesImported
	}
	switch listing := bytesInEigenvalue * rows; r.kind {
	case listed:
		return listing
	case singular:
		return listing + bytesInCoupling*float64(r.sizes[0])*float64(r.sizes[1])
	case spectral:
		return listing + entry*n*n
	default:
		return listing + entry*n*n + bytesInStep*n*rows + bytesInJ*rows*rows
	}
}

func (r Route) rowsOfJ() int { return r.dim * (1 + r.Method.States()) }
