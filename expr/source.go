package expr

import (
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// source is a named text with "\n" for every line break.
type source struct {
	name, text string
	isData     bool // errors show no text
}

func newSource(name, raw string) *source {
	if len(raw) > MaxText {
		place{src: &source{name: name}}.fail("the text is past the limit of %d MiB", MaxText>>20)
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		place{src: &source{name: name}}.fail("the text cannot be decoded: %v", err)
	}
	return &source{name: name, text: strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")}
}

// ErrBinary says that what was given as a game is not text.
var ErrBinary = errors.New(`this is a binary file, not the text of a game; a game reads a matrix with load("FILE")`)

// isBinary finds a PDF, and NUL bytes other than those of UTF-16 or UTF-32 text.
func isBinary(raw string) bool {
	head := raw[:min(len(raw), 1024)]
	control := func(r rune) bool { return 0 < r && r < '\t' }
	wide := strings.HasPrefix(raw, "\xff\xfe") || strings.HasPrefix(raw, "\xfe\xff") ||
		3*strings.Count(head, "\x00") >= len(head) && !strings.Contains(head, "\x00\x00\x00\x00") && !strings.ContainsFunc(head, control)
	return strings.HasPrefix(raw, "%PDF-") || !wide && strings.Contains(raw, "\x00")
}
