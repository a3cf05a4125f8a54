package expr

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error is a fault at one place of a text.
type Error struct {
	File         string
	Line, Column int // from 1; a column is one character. Both are 0 for a game or a number given as data
	Message      string
	Source       string // the line
	Hint         string // how to say what was probably meant; may be empty
}

// Error returns "file:line:column: message", then the line, a caret and any hint.
func (e *Error) Error() string {
	text := e.File + ": " + e.Message
	if excerpt, caret := e.excerpt(); e.Line > 0 {
		text = fmt.Sprintf("%s:%d:%d: %s\n    %s\n    %s^", e.File, e.Line, e.Column, e.Message, excerpt, strings.Repeat(" ", caret))
	}
	if e.Hint != "" {
		text += "\nhint: " + e.Hint
	}
	return text
}

// excerpt returns the printable part of the line around the fault, and the caret's place in it.
func (e *Error) excerpt() (string, int) {
	const reach = 60
	line := []rune(strings.Map(printable, e.Source))
	caret := min(max(e.Column-1, 0), len(line))
	if len(line) > caret+reach {
		line = append(line[:caret+reach], '…')
	}
	if caret > reach {
		line, caret = append([]rune{'…'}, line[caret-reach:]...), reach+1
	}
	return string(line), caret
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return ' '
}

// place is a byte offset in a source.
type place struct {
	src    *source
	offset int
}

// dataPlace is the place of what was given as data.
func dataPlace(name string) place { return place{src: &source{name: name, isData: true}} }

func (p place) line() int { return 1 + strings.Count(p.src.text[:p.offset], "\n") }

func (p place) errorf(hint, format string, args ...any) *Error {
	if p.src.isData {
		return &Error{File: p.src.name, Message: fmt.Sprintf(format, args...), Hint: hint}
	}
	start := strings.LastIndexByte(p.src.text[:p.offset], '\n') + 1
	line, _, _ := strings.Cut(p.src.text[start:], "\n")
	return &Error{
		File:    p.src.name,
		Line:    p.line(),
		Column:  1 + utf8.RuneCountInString(p.src.text[start:p.offset]),
		Message: fmt.Sprintf(format, args...),
		Source:  line,
		Hint:    hint,
	}
}

// fail ends the compilation. Each entry point turns it into an error with catch.
func (p place) fail(format string, args ...any) { p.refuse("", format, args...) }

// refuse is fail with a hint.
func (p place) refuse(hint, format string, args ...any) { panic(p.errorf(hint, format, args...)) }

// catch recovers from fail, and from nothing else.
func catch(err *error) {
	switch e := recover().(type) {
	case nil:
	case *Error:
		*err = e
	default:
		panic(e)
	}
}

// A Place is where a call or a part of a method is written.
type Place struct{ at place }

// Refuse returns an *Error at the place. The hint may be empty.
func (p Place) Refuse(hint, format string, args ...any) error {
	return p.at.errorf(hint, format, args...)
}
