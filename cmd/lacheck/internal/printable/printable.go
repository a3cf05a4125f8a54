// Package printable writes control characters as escapes such as \x1b, so that
// no file name or other text of a user's can direct the terminal that shows it.
package printable

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line escapes every control character, line break and bidirectional control, and every byte that is not UTF-8.
func Line(text string) string { return escape(text, "") }

// Writer returns a writer that escapes as [Line] does, but for \n and \t. Each write must hold whole characters.
func Writer(w io.Writer) io.Writer { return writer{w} }

type writer struct{ io.Writer }

func (w writer) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.Writer, escape(string(p), "\n\t")); err != nil {
		return 0, err
	}
	return len(p), nil
}

// JSON writes a value as indented JSON. The encoder escapes what lies below U+0020,
// and the escapes of the other controls are JSON's too, so strings keep their values.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(Writer(w))
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(value)
}

func escape(text, kept string) string {
	var escaped strings.Builder
	done := 0
	for i, r := range text {
		var code string
		switch {
		case ' ' <= r && r <= '~', strings.ContainsRune(kept, r):
			continue
		case r < ' ', r == utf8.RuneError && !strings.HasPrefix(text[i:], string(r)):
			code = strings.Trim(strconv.Quote(text[i:i+1]), `"`)
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			code = fmt.Sprintf(`\u%04x`, r)
		default:
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		escaped.WriteString(text[done:i] + code)
		done = i + size
	}
	return escaped.String() + text[done:]
}
