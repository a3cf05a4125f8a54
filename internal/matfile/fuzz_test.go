package matfile

import (
	"strings"
	"testing"
)

// FuzzDecode checks that any file gives one line of error, or a finite array that agrees with its exact values.
func FuzzDecode(f *testing.F) {
	for _, files := range readable {
		for _, file := range files {
			f.Add(file)
		}
	}
	for _, files := range []map[string]string{refused, refusedBinary} {
		for file := range files {
			f.Add(file)
		}
	}
	f.Add(square)
	f.Fuzz(func(t *testing.T, file string) {
		a, err := decodeString(file)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\n\r") || strings.Contains(err.Error(), "%!w") {
				t.Fatalf("a malformed message: %q", err)
			}
			return
		}
		if count, err := countElements(a.Shape, MaxElements); err != nil || count != len(a.Data) || a.checkFinite() != nil {
			t.Fatalf("got %s", describe(a))
		}
		for i := 0; a.Exact != nil && i < min(len(a.Data), 100); i++ {
			if x, _ := a.Exact(i).Float64(); x != a.Data[i] {
				t.Fatalf("element %d is %g, but exactly %v", i, a.Data[i], a.Exact(i))
			}
		}
	})
}
