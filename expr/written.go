package expr

import (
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
	p := &parser{scanner: scanner{place: at}, used: map[string]bool{}, transcript: new(strings.Builder)}
	p.tok = p.next()
	p.ahead = p.next()
	return p
}
