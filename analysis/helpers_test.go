package analysis

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"lacheck/examples"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func example(t testing.TB, name string) Input {
	t.Helper()
	e, err := examples.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	return Input{Name: name, Text: e.Text}
}

func onlyPoint(t testing.TB, in Input, o Options) *Point {
	t.Helper()
	r, err := Analyze(in, o)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Points) != 1 {
		t.Fatalf("%d points, want one", len(r.Points))
	}
	return &r.Points[0]
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantNear(t *testing.T, name string, got *Number, want, tolerance float64) {
	t.Helper()
	if got == nil || !(math.Abs(got.Float64()-want) <= tolerance) {
		t.Errorf("%s = %v, want %v within %g", name, got, want, tolerance)
	}
}
