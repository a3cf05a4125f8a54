package game

import (
	"context"
	"sync"
)

// cancelled is the panic by which work unwinds to its entry point once its context has ended, or it is refused its memory.
type cancelled struct{ err error }

// withContext runs work on a view of g whose evaluators and solvers poll ctx.
func withContext[R any](ctx context.Context, g *Game, work func(*Game) R) (_ R, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case cancelled:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	view := &Game{Program: g.Program, ctx: ctx, shared: g.shared}
	view.poll()
	return work(view), nil
}

// poll abandons the work if its context has ended.
func (g *Game) poll() {
	if err := g.ctx.Err(); err != nil {
		panic(cancelled{err})
	}
}

// lazy is a value computed once. Unlike sync.OnceValue, it tries again after abandoned work.
type lazy[T any] struct {
	mu    sync.Mutex
	value *T
}

func (l *lazy[T]) get(compute func() T) T {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.value == nil {
		l.value = new(compute())
	}
	return *l.value
}

// once is compute, with its first complete result kept.
func once[T any](compute func(*Game) T) func(*Game) T {
	var l lazy[T]
	return func(g *Game) T { return l.get(func() T { return compute(g) }) }
}
