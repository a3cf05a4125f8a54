package linearize

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/eigen/sparse"
	"lacheck/internal/memory"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A sparseJacobian is H by its entries, with the 2-norm of what those lack. It is nil if H is not sparse.
type sparseJacobian struct {
	*sparse.Matrix
	rest float64
}

// Bytes at the peak of the work on a sparse H.
const bytesPerEntry, bytesPerRow = 200, 300

// trySparse looks for the entries of H, and returns the step that goes on: with them, unless it is to form H after all.
func (s step) trySparse(l *Linearization) (_ step, err error) {
	with := s
	with.entries, err = s.point.sparse.Get(struct{}{}, func() (h sparseJacobian, _ error) {
		progress.Tell(s.ctx, "finding the entries of the Jacobian")
		field, x := s.jacobian().Field()
		most := min((memory.Budget(s.ctx)-bytesPerRow*float64(s.dim))/bytesPerEntry, float64(s.dim)*float64(s.dim)/16)
		h.Matrix, h.rest = sparse.Probe(s.ctx, func(dst, u []float64) { field.Product(dst, x, u) }, s.dim, int(most))
		if h.Matrix != nil && s.jacobian().Symmetric() { // so that rounding does not hide that its eigenvalues are real
			h.Matrix = h.SymmetricPart()
		}
		return h, s.ctx.Err()
	})
	if err != nil || with.entries.Matrix == nil {
		return s, err
	}
	found, err := with.sparseBlocks(l)
	if found {
		with.kind = fromEntries
	} else if s.kind != leading {
		return s, err
	}
	return with, err
}

// sparseBlocks takes the spectrum of a sparse H from its components, or outlines it. It reports whether it could.
// Where J can be formed, an outline serves only if it is tight, and leaves no doubt of a theorem or of a null direction.
func (s step) sparseBlocks(l *Linearization) (found bool, err error) {
	h, noise := s.entries.Matrix, s.noise()
	progress.Tell(s.ctx, "outlining the spectrum")
	var blocks []Block
	if scale, scalable := s.Method.RowScale(ball.Plain); scalable && !s.bilinear {
		scaled := h
		if scale != nil {
			factors := slice.Map(scale, ball.Real.Float64)
			scaled, noise.Absolute = h.Scaled(factors), noise.Absolute*slices.Max(factors)
		}
		if l.Blocks, err = s.spectralComponents(scaled, noise); l.Blocks != nil || err != nil {
			return true, err
		}
		blocks, err = s.eigenOutline(scaled, noise.Absolute+noise.Relative*scaled.Norm())
	} else if blocks, err = s.saddleOutline(h, noise.Absolute+noise.Relative*h.Norm()); err == nil && !s.bilinear && !isTight(blocks) {
		if l.Blocks, err = s.wholeComponents(); l.Blocks != nil || err != nil {
			return true, err
		}
	}
	if err = cmp.Or(s.ctx.Err(), err); blocks == nil || err != nil {
		return false, err
	}
	if s.kind != leading && (!isTight(blocks) || leavesDoubt(Spectrum(blocks, false))) {
		return false, nil
	}
	possible, known := slices.DeleteFunc(slices.Clone(blocks), func(b Block) bool { return !b.Possible }), slices.DeleteFunc(blocks, isPossible)
	l.Evidence, l.Blocks, l.Possible = report.Outline, append(possible, known...), len(Spectrum(possible, false))
	if len(known) == 0 {
		s.boundFromBelow(l)
	}
	return true, s.ctx.Err()
}

func isPossible(b Block) bool { return b.Possible }

func isTight(outline []Block) bool {
	return outline != nil && !slices.ContainsFunc(outline, isPossible)
}

func leavesDoubt(spectrum eigen.Spectrum) bool {
	p := theorems.New(spectrum, ball.Plain)
	return slices.ContainsFunc(spectrum, eigen.Value.HasZero) || p.Theorem4().Verdict == theorems.Undecided || p.Theorem5().Verdict == theorems.Undecided
}

// eigenOutline returns a block for each box of the outline of a row-scaled H, and for its conjugate.
func (s step) eigenOutline(h *sparse.Matrix, noise float64) (blocks []Block, _ error) {
	first := 0
	if len(s.sizes) == 2 {
		first = s.sizes[0]
	}
	boxes, exact := h.Outline(s.ctx, first, noise, s.kind == leading)
	for _, box := range boxes {
		if !exact && s.Method.Implicit() && box.Re.Lo()*s.largestStep() < -0.5 {
			return nil, nil // the boundary may surround a pole of the step
		}
		values := eigen.Spectrum{box.Value}
		if box.Im.Positive() {
			values = append(values, box.Conjugate())
		}
		own, err := s.boxBlocks(values, box.Known)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, own...)
	}
	return blocks, nil
}

func (s step) boxBlocks(boxes eigen.Spectrum, known bool) ([]Block, error) {
	blocks, err := eigenBlocks(s.Method, boxes)
	for i := range blocks {
		b := &blocks[i]
		b.Possible, b.mostNull, b.Halves = !known, 0, func() ([]Block, error) {
			first, second := b.mu.Complex, b.mu.Complex
			if first.Re.Radius() > first.Im.Radius() {
				first.Re, second.Re = halve(first.Re)
			} else {
				first.Im, second.Im = halve(first.Im)
			}
			return s.boxBlocks(eigen.Spectrum{eigen.NewValue(first), eigen.NewValue(second)}, false)
		}
	}
	return blocks, err
}

func halve(x ball.Real) (lower, upper ball.Real) {
	return ball.Interval(x.Lo(), x.Float64()), ball.Interval(x.Float64(), x.Hi())
}

// saddleOutline runs a method on the small matrices that outline a saddle. Unless H is their sum, that
// holds the eigenvalues of J only for plain turns, whose eigenvectors compress H as its own do.
func (s step) saddleOutline(h *sparse.Matrix, noise float64) (blocks []Block, _ error) {
	if !s.Method.SplitsBilinear() {
		return nil, nil
	}
	saddle, ok := h.Saddle(s.ctx, s.sizes[0], noise)
	if !ok || !saddle.Exact && (s.kind != leading || !s.Method.TakesPlainTurns()) {
		return nil, nil
	}
	for _, part := range saddle.Parts(2 * s.largestStep()) { // no margin doubles the field
		b, err := s.saddleBlock(part)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, b)
	}
	for player, own := range []ball.Real{saddle.P, saddle.Q} {
		if saddle.Exact && s.sizes[player] > s.sizes[1-player] {
			b, err := scalingBlock(func(t ball.Real) (dynamics.Block, error) { return s.Method.OwnBlock(player, own.Mul(t)) })
			return append(blocks, b), err
		}
	}
	return blocks, nil
}

func (s step) saddleBlock(part sparse.Part) (Block, error) {
	b, err := scalingBlock(func(t ball.Real) (dynamics.Block, error) {
		if s.bilinear { // which keeps the method's exact facts
			return s.Method.SingularBlock(part.Sigma.Mul(t))
		}
		return s.Method.SaddleBlock(part.P.Mul(t), part.Q.Mul(t), part.Sigma.Mul(t))
	})
	b.Possible, b.Halves = !part.Sigma.Known, func() ([]Block, error) {
		lower, upper := sparse.Part{P: part.P, Q: part.Q}, sparse.Part{P: part.P, Q: part.Q}
		lower.Sigma.Real, upper.Sigma.Real = halve(part.Sigma.Real)
		first, err := s.saddleBlock(lower)
		second, failure := s.saddleBlock(upper)
		return []Block{first, second}, cmp.Or(err, failure)
	}
	return b, err
}

// scalingBlock takes the block for the field times t.
func scalingBlock(at func(t ball.Real) (dynamics.Block, error)) (Block, error) {
	scaled := func(t ball.Real) (Block, error) {
		b, err := at(t)
		return Block{Block: b}, err
	}
	b, err := scaled(ball.Int(1))
	b.scaled = scaled
	return b, err
}

// boundFromBelow adds to an outline a lower bound on the radius, and the eigenvalues that a short search finds.
// Those need not be the largest: the search settles on one that stands apart long before it reaches the edge of a band.
func (s step) boundFromBelow(l *Linearization) {
	const inSearch, inBound = 3e7, 2e8 // products, times the rows or the entries that each reads
	h, origin := s.entries, make([]float64, s.dim)
	l.AtLeast = func(cycle schedule.Schedule) float64 {
		steps := min(max(int(inBound)/(h.Entries()+s.dim), 500), 3000)
		short, field, stop := s.limited(3 * steps) // an implicit step takes many products
		defer stop()
		apply, err := short.product(field, origin, cycle, new(error))
		if err != nil {
			return 0
		}
		return eigen.RadiusAtLeast(short.ctx, apply, s.rowsOfJ(), steps/theorems.Steps(cycle.Stages))
	}
	short, field, stop := s.limited(min(max(int(inSearch)/s.rowsOfJ(), 100), int(5*inBound)/h.Entries(), 1000))
	defer stop()
	short.Top = 2
	values, err := short.leadingOn(field, origin, schedule.Schedule{}, eigen.Prominent)
	if err == nil && !slices.ContainsFunc(values, Wide(values)) {
		l.Blocks = append(l.Blocks, Block{Block: dynamics.Block{Values: values}})
	}
	l.least = l.AtLeast(schedule.Schedule{})
}

// limited returns the step with a context that ends after so many products with the field.
func (s step) limited(products int) (_ step, _ sparseField, stop func()) {
	s.ctx, stop = context.WithCancel(s.ctx)
	return s, s.entries.field(func() {
		if products--; products < 0 {
			stop()
		}
	}), stop
}

// A sparseField is v(x) = Hx.
type sparseField struct {
	*sparse.Matrix
	transposed func() *sparse.Matrix
	count      func() // is called for each product
}

func (h sparseJacobian) field(count func()) sparseField {
	return sparseField{h.Matrix, sync.OnceValue(h.T), count}
}

func (f sparseField) ProductRows(dst, u []float64, lo, hi int) {
	f.count()
	f.ApplyRows(dst, u, lo, hi)
}
func (f sparseField) Eval(dst, x []float64)                 { f.ProductRows(dst, x, 0, f.Rows) }
func (f sparseField) Product(dst, _, u []float64)           { f.Eval(dst, u) }
func (f sparseField) TransposedProduct(dst, _, u []float64) { f.transposed().Apply(dst, u) }
