package matfile

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A literal is a value in Python's syntax, of the kinds that an .npy header can hold.
type literal struct {
	kind  byte      // its opening bracket, or one of the two below
	text  string    // of a word or a string
	items []literal // of a tuple or a list; of a dict, its keys and values by turns
}

const (
	wordLiteral   = 'w' // such as True or 2L
	stringLiteral = 's'
)

var pythonToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)#[^\n]*|\\\r?\n|[uUrR]?(?:'''.*?'''|""".*?"""|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|[-+]?\w+|[^\s\x00]`)
})

// tokens is what is left of a text to parse.
type tokens []string

// parseLiteral reads a text that holds one literal.
func parseLiteral(text string) (literal, bool) {
	var t tokens
	for _, token := range pythonToken().FindAllString(text, -1) {
		if token[0] != '#' && !(token[0] == '\\' && len(token) > 1) { // a comment, or a line that goes on
			t = append(t, token)
		}
	}
	value, ok := t.literal()
	return value, ok && len(t) == 0
}

func (t *tokens) skip(token string) bool {
	found := len(*t) > 0 && (*t)[0] == token
	if found {
		*t = (*t)[1:]
	}
	return found
}

// literal = "(" items ")" | "[" items "]" | "{" items "}" | string {string} | word
func (t *tokens) literal() (value literal, ok bool) {
	for _, brackets := range []string{"()", "[]", "{}"} {
		if t.skip(brackets[:1]) {
			return t.items(brackets[0], brackets[1:])
		}
	}
	for ; len(*t) > 0 && len((*t)[0]) > 1 && strings.ContainsAny((*t)[0], `'"`); *t = (*t)[1:] {
		value.kind, value.text = stringLiteral, value.text+unquote((*t)[0])
	}
	if value.kind == 0 && len(*t) > 0 {
		value, *t = literal{kind: wordLiteral, text: (*t)[0]}, (*t)[1:]
	}
	return value, value.kind != 0
}

// items = [item {"," item} [","]], where an item of a dict is literal ":" literal
func (t *tokens) items(kind byte, closing string) (literal, bool) {
	value, comma := literal{kind: kind}, true
	for !t.skip(closing) {
		item, ok := t.literal()
		if ok && kind == '{' {
			value.items = append(value.items, item)
			if ok = t.skip(":"); ok {
				item, ok = t.literal()
			}
		}
		if !ok || !comma {
			return literal{}, false
		}
		value.items, comma = append(value.items, item), t.skip(",")
	}
	if kind == '(' && len(value.items) == 1 && !comma { // (2) is no tuple
		return value.items[0], true
	}
	return value, true
}

// unquote gives the text of a string. An escape that Go does not share stays as it is written.
func unquote(token string) string {
	text := strings.Trim(strings.TrimLeft(token, "uUrR"), `'"`)
	if plain, err := strconv.Unquote(`"` + text + `"`); err == nil && token[0] != 'r' && token[0] != 'R' {
		return plain
	}
	return text
}

// integer reads a whole number, which Python 2 may end with L.
func (l literal) integer() (int, bool) {
	n, err := strconv.ParseInt(strings.TrimRight(l.text, "Ll"), 0, 0)
	return int(n), err == nil && l.kind == wordLiteral
}
