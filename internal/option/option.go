// Package option lets a message name an option without knowing who asked. The library
// writes {Options.KMax}, a Go program reads Options.KMax, and the command reads --k-max.
package option

import (
	"context"
	"fmt"
	"strings"
)

// An Error is bad input that one option is at fault for.
type Error struct {
	Option string // the Go name, such as "Options.KMax"
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

type namesKey struct{}

// WithNames returns a context whose messages call each option rename(its Go name).
func WithNames(ctx context.Context, rename func(goName string) string) context.Context {
	return context.WithValue(ctx, namesKey{}, rename)
}

// Spell replaces each {Go name} in the library's own text. Users' text must not pass through it.
func Spell(ctx context.Context, text string) string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return text
	}
	name, after, _ := strings.Cut(rest, "}")
	if rename, ok := ctx.Value(namesKey{}).(func(string) string); ok {
		name = rename(name)
	}
	return before + name + Spell(ctx, after)
}

// Errorf is [fmt.Errorf] on the spelled format. The first option that it names is the one at fault.
func Errorf(ctx context.Context, format string, args ...any) error {
	_, rest, _ := strings.Cut(format, "{")
	name, _, _ := strings.Cut(rest, "}")
	return &Error{name, fmt.Errorf(Spell(ctx, format), args...)}
}
