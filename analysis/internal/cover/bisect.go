package cover

import (
	"cmp"
	"context"
	"slices"

	"lacheck/internal/parallel"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

const (
	budget   = 60_000 // of work, for one claim
	batch    = 32     // pieces between two looks at the budget
	stubborn = 8      // of the boxes that are left, this many have their simplest rational tried
)

// A bisection is the state of the work on a claim. Outside its pending and left boxes the claim holds.
type bisection struct {
	*family
	report.Cover
	pending, left []box
	work          float64

	first, failing, doubtful *finding // the earliest sample that could be analyzed, that fails, and that is undecided
}

// bisect proves the claim on ever smaller boxes, the largest first, until a sample refutes it or the work is spent.
func (f *family) bisect(ctx context.Context) (*bisection, error) {
	b := &bisection{family: f, pending: []box{f.whole()}, Cover: report.Cover{Evidence: report.Proved}}
	err := b.try(ctx, append([]box{f.whole().middle()}, f.corners()...))
	for err == nil && b.failing == nil && len(b.pending) > 0 && b.work < budget {
		err = b.step(ctx)
	}
	if b.left = joined(append(b.left, b.pending...)); err == nil && b.failing == nil {
		simplest := slice.Map(b.left[:min(len(b.left), stubborn)], box.simplest)
		err = b.try(ctx, slices.DeleteFunc(simplest, func(values box) bool { return !f.contains(values) }))
	}
	return b, err
}

func (b *bisection) verdict() theorems.Verdict {
	switch {
	case b.failing != nil:
		return theorems.Fails
	case len(b.left) > 0:
		return theorems.Undecided
	}
	return theorems.Holds
}

func (b *bisection) try(ctx context.Context, values []box) error {
	samples, err := parallel.Map(ctx, "value", len(values), func(ctx context.Context, i int) (finding, error) { return b.sample(ctx, values[i]) })
	for _, s := range samples {
		b.record(s)
	}
	return err
}

func (b *bisection) record(s finding) {
	b.work += s.work
	if s.problem == nil {
		b.first = cmp.Or(b.first, &s)
	}
	switch s.verdict {
	case theorems.Fails:
		b.failing = cmp.Or(b.failing, &s)
	case theorems.Undecided:
		b.doubtful = cmp.Or(b.doubtful, &s)
	}
}

// step settles or splits the oldest boxes.
func (b *bisection) step(ctx context.Context) error {
	boxes := b.pending[:min(len(b.pending), batch)]
	progress.Tell(ctx, "%d pieces hold, %d are open", b.Pieces, len(b.pending))
	type pair struct{ sample, piece finding }
	pairs, err := parallel.Map(progress.With(ctx, nil), "piece", len(boxes), func(ctx context.Context, i int) (p pair, err error) {
		if p.sample, err = b.sample(ctx, boxes[i].middle()); err == nil && p.sample.verdict == theorems.Holds {
			p.piece = b.prove(ctx, boxes[i], p.sample)
		}
		return p, err
	})
	b.pending = b.pending[len(boxes):]
	for i, p := range pairs {
		b.record(p.sample)
		if b.work += p.piece.work; p.piece.verdict == theorems.Holds {
			b.accept(p.piece)
		} else if halves := boxes[i].split(b.whole()); halves != nil {
			b.pending = append(b.pending, halves...)
		} else {
			b.left = append(b.left, boxes[i])
		}
	}
	return err
}

func (b *bisection) accept(piece finding) {
	b.Pieces++
	for _, a := range piece.answers {
		if b.Evidence = b.Evidence.Weaker(a.Evidence); !slices.Contains(b.Goals, a.Deciding().Goal) {
			b.Goals = append(b.Goals, a.Deciding().Goal)
		}
		b.Assumed = b.Assumed || a.Equilibria != nil && a.Equilibria.Assumed
	}
}
