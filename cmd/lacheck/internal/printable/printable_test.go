package printable

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"λ − 1, 名 \\ \" \ufffd":      "λ − 1, 名 \\ \" \ufffd",
		"a\x1b[2Jb\r\n\t\x00\a":      `a\x1b[2Jb\r\n\t\x00\a`,
		"\x7f\u009b\u0085":           `\u007f\u009b\u0085`,
		"\u202eab\u2066\u061c\u2028": `\u202eab\u2066\u061c\u2028`,
		"\x9b31m\xe2\x80":            `\x9b31m\xe2\x80`,
	} {
		if got := Line(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestJSONKeepsTheValue(t *testing.T) {
	const value = "<a>\\\x1b\n\x7f\u009b\u202e"
	var out strings.Builder
	var back string
	if err := JSON(&out, value); err != nil || out.String() != `"<a>\\\u001b\n\u007f\u009b\u202e"`+"\n" {
		t.Errorf("got %q (%v)", &out, err)
	}
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != value {
		t.Errorf("read back %q (%v)", back, err)
	}
}
