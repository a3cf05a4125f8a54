package expr

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// source is a named text with "\n" for every line break.
type source struct {
	name, text string
	isData     bool // there is no text to show
}

func newSource(name, raw string) *source {
	if len(raw) > MaxText {
		place{src: &source{name: name}}.fail("the text is past the limit of %d MiB", MaxText>>20)
	}
	text, _, err := transform.String(xunicode.BOMOverride(xunicode.UTF8.NewDecoder()), raw)
	if err != nil {
		place{src: &source{name: name}}.fail("the text cannot be decoded: %v", err)
	}
	return &source{name: name, text: strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")}
}

// place is a byte offset in a source.
type place struct {
	src    *source
	offset int
}

// dataPlace is the place of what was given as data.
func dataPlace(name string) place { return place{src: &source{name: name, isData: true}} }

func (p place) line() int { return 1 + strings.Count(p.src.text[:p.offset], "\n") }

func (p place) errorf(format string, args ...any) *Error {
	if p.src.isData {
		return &Error{File: p.src.name, Message: fmt.Sprintf(format, args...)}
	}
	start := strings.LastIndexByte(p.src.text[:p.offset], '\n') + 1
	line, _, _ := strings.Cut(p.src.text[start:], "\n")
	return &Error{
		File:    p.src.name,
		Line:    p.line(),
		Column:  1 + utf8.RuneCountInString(p.src.text[start:p.offset]),
		Message: fmt.Sprintf(format, args...),
		Source:  line,
	}
}

// fail ends the compilation. Each entry point turns it into an error with catch.
func (p place) fail(format string, args ...any) { panic(p.errorf(format, args...)) }

// refuse is fail with a hint.
func (p place) refuse(hint, format string, args ...any) {
	e := p.errorf(format, args...)
	e.Hint = hint
	panic(e)
}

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
