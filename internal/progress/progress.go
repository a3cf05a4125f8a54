// Package progress carries, in a context, the listener that is told what the work is busy with.
package progress

import (
	"context"
	"fmt"
)

type listenerKey struct{}

// With returns a context whose stages go to listen, or nowhere if that is nil.
func With(ctx context.Context, listen func(stage string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Tell names the current stage. Nothing is told once ctx has ended.
func Tell(ctx context.Context, format string, args ...any) {
	if listen, _ := ctx.Value(listenerKey{}).(func(string)); listen != nil && ctx.Err() == nil {
		listen(fmt.Sprintf(format, args...))
	}
}
