package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lacheck/analysis"
	"lacheck/internal/matfile"
)

// These files are of format 1. Every later release must pass them as they are.
func TestStoredGoldenFiles(t *testing.T) {
	games, err := Games([]string{"../../../../testdata/games"})
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range Run(games, false, nil, nil) {
		if o.Result != Same {
			t.Errorf("%+v", o)
		}
	}
}

func TestTolerances(t *testing.T) {
	for _, c := range []struct {
		golden, now string
		digits      int
		moved       string
	}{
		{`{"radius": 1.5}`, `{"radius": 1.5000000001, "added": 1}`, 0, ""},
		{`{"radius": 1.5}`, `{"radius": 1.50000001}`, 0, "radius"},
		{`{"radius": 1.5}`, `{"radius": 1.5000000001}`, 30, "radius"},
		{`{"max": 1e-500}`, `{"max": 2e-500}`, 0, "max"},
		{`{"evidence": "numerical", "radius": 1.5}`, `{"evidence": "numerical", "radius": 1.5000001}`, 0, ""},
		{`{"k": [2, 18849418628]}`, `{"k": [2, 18849418629]}`, 0, "k[1]"},
		{`{"windows": [[1, 2]]}`, `{"windows": []}`, 0, "windows"},
		{`{"best": null, "reason": "a"}`, `{"best": {"k": 1}, "reason": "b"}`, 0, "best"},
		{`{"goal": "stabilize"}`, `{}`, 0, "goal"},
		{`{"x": [0]}`, `{"x": [1e-17]}`, 0, ""},
		{`{"p": {"eigenvalues": [{"re": 1, "im": 0}, {"re": -1, "im": 0}]}}`, `{"p": {"eigenvalues": [{"re": -1, "im": 0}, {"re": 1, "im": 0}]}}`, 0, ""},
		{`{"p": {"eigenvalues": [{"re": 1, "im": 0}, {"re": 1, "im": 0}]}}`, `{"p": {"eigenvalues": [{"re": 1, "im": 0}, {"re": 2, "im": 0}]}}`, 0, "p.eigenvalues[1].re"},
	} {
		differences, err := compare([]byte(c.golden), []byte(c.now), c.digits)
		var moved []string
		for _, d := range differences {
			moved = append(moved, d.Field)
		}
		if err != nil || strings.Join(moved, " ") != c.moved {
			t.Errorf("%s against %s: %v, %v; want %q", c.golden, c.now, differences, err, c.moved)
		}
	}
}

func TestAFolderWithACheckpointCanMoveAndBeSavedOnWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var point strings.Builder
	must(matfile.WriteNPZ(&point, map[string]matfile.Array{"x": {Data: []float64{3}}}))
	must(os.Mkdir("a", 0o700))
	must(os.WriteFile(filepath.Join("a", "start.npz"), []byte(point.String()), 0o600))
	must(os.WriteFile(filepath.Join("a", "g.game"), []byte("min x: cos(x)"), 0o600))
	must(Update(filepath.Join("a", "g.game"), &analysis.Options{At: filepath.Join("a", "start.npz")}))
	must(os.Rename("a", "b"))

	game := filepath.Join("b", "g.game")
	text, err := os.ReadFile(Path(game))
	must(err)
	must(os.WriteFile(Path(game), []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600))
	if differences, err := Check(game); err != nil || differences != nil || !strings.Contains(string(text), "3.14159265358979") {
		t.Errorf("%v, %v in %s", err, differences, text)
	}
}
