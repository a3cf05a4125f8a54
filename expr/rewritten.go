package expr

import (
	"slices"
	"strings"
)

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
