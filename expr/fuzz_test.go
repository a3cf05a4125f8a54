package expr

import (
	"errors"
	"testing"
)

// FuzzCompile wants a program or ErrBinary or an *Error that prints, and never a panic.
func FuzzCompile(f *testing.F) {
	for _, expressions := range []map[string]string{constants, expressionFaults} {
		for text := range expressions {
			f.Add(prelude + "c = " + text)
		}
	}
	for text := range gameFaults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Compile("g", text, testConfig())
		if fault := (*Error)(nil); err != nil && !errors.Is(err, ErrBinary) && (!errors.As(err, &fault) || fault.Error() == "" || fault.Line < 1 || fault.Column < 1) {
			t.Fatalf("a bad error: %#v", err)
		}
		if err == nil && p.At != nil && len(p.At.Floats()) != p.Dim() {
			t.Fatalf("at has %d of %d numbers", len(p.At.Floats()), p.Dim())
		}
	})
}
