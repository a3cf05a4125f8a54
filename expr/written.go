package expr

import (
	"slices"
	"strings"

	"lacheck/internal/slice"
)

// Replaced lists the constants that Config.Set replaced, each as "name = value" with the value as it was written.
func (p *Program) Replaced() []string {
	return slice.Map(p.parsed.set, func(b binding) string {
		reader := transcriber(b.place)
		reader.binding()
		_, value, _ := strings.Cut(reader.transcript.String(), "=")
		return b.name + " = " + strings.TrimSpace(value)
	})
}

// transcriber returns a parser that starts at a place and records what it reads, on one line and without comments.
func transcriber(at place) *parser {
	p := parserAt(at)
	p.transcript = new(strings.Builder)
	return p
}

// Rewritten returns the text of a game with other definitions of some constants, given as [Program.Replaced] lists them.
func Rewritten(text string, definitions []string) (_ string, err error) {
	defer catch(&err)
	p := newParser("", text)
	text = p.src.text
	for _, d := range slices.Backward(p.script().definitions) {
		if i := slices.IndexFunc(definitions, func(s string) bool { return strings.HasPrefix(s, d.name+" = ") }); i >= 0 {
			reader := transcriber(d.place)
			reader.definition()
			text = text[:d.offset] + definitions[i] + text[reader.last.end:]
		}
	}
	return text, nil
}
