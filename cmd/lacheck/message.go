package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"lacheck/cmd/lacheck/internal/printable"
	"lacheck/expr"
	"lacheck/internal/slice"
)

func printError(w io.Writer, err error) { fmt.Fprintln(w, "lacheck:", message(err)) }

// message is an error's text with no control character but the program's own
// line breaks: those between joined errors, and those round a line of a game.
func message(err error) string {
	text := err.Error()
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == text {
		return strings.Join(slice.Map(joined.Unwrap(), message), "\n")
	}
	if fault, ok := errors.AsType[*expr.Error](err); ok {
		if before, after, found := strings.Cut(text, fault.Error()); found {
			safe := *fault
			safe.File, safe.Message, safe.Hint = printable.Line(fault.File), printable.Line(fault.Message), printable.Line(fault.Hint)
			return printable.Line(before) + safe.Error() + printable.Line(after)
		}
	}
	return printable.Line(text)
}
