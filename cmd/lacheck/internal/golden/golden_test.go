package golden

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lacheck/analysis"
	"lacheck/internal/matfile"
	"lacheck/internal/slice"
)

// These files are of format 1. Every later release must pass them as they are.
func TestStoredGoldenFiles(t *testing.T) {
	games, err := Games([]string{"../../../../testdata/games"})
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range Check(t.Context(), games) {
		if o.Result != Same {
			t.Errorf("%+v", o)
		}
	}
}

// This file of format 1 refutes what a radius of 1 leaves open. All else in it must still agree.
func TestAStoredFileShowsOnlyWhatWasCorrected(t *testing.T) {
	o := Check(t.Context(), []string{"testdata/rock-paper-scissors.game"})[0]
	want := []string{"verdict", "points[0].alpha[0].verdict", "points[0].verdict", "points[0].undecided_k"}
	if got := slice.Map(o.Differences, func(d Difference) string { return d.Field }); !slices.Equal(got, want) {
		t.Errorf("%+v", o)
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

		// Few digits hide no change that they show.
		{`{"x": [1]}`, `{"x": [2]}`, 1, "x[0]"},
		{`{"x": [1]}`, `{"x": [1.1]}`, 2, "x[0]"},
		{`{"radius": 1}`, `{"radius": 0.99}`, 2, "radius"},
		{`{"min": 0.2, "alpha": 0.5}`, `{"min": 0.21, "alpha": 0.55}`, 1, "alpha min"},
		{`{"x": [0.8, 0.9, 0.9]}`, `{"x": [0.85, 0.85, 0.8499]}`, 1, "x[2]"},

		// Near 1 the distance from 1 counts, as far as the digits go. Small numbers count by their size.
		{`{"radius": 0.9999999998}`, `{"radius": 0.9999999992}`, 0, "radius"},
		{`{"radius": 1}`, `{"radius": 1.0000000000000002}`, 0, ""},
		{`{"evidence": "numerical", "digits": 14, "radius": 1.0000000002}`, `{"evidence": "numerical", "digits": 14, "radius": 1.0000000008}`, 0, "radius"},
		{`{"evidence": "proved", "digits": 12, "radius": 1.000000000001}`, `{"evidence": "proved", "digits": 15, "radius": 1.000000000002}`, 0, ""},
		{`{"best": {"rate": 0.9999999}}`, `{"best": {"rate": 0.9999996}}`, 0, "best.rate"},
		{`{"max": 0.99999999999999999996}`, `{"max": 0.99999999999999999999}`, 0, "max"},
		{`{"x": [1e-13]}`, `{"x": [4e-13]}`, 0, "x[0]"},
		{`{"evidence": "numerical", "x": [1, 1e-17]}`, `{"evidence": "numerical", "x": [1, -3e-16]}`, 0, ""},
		{`{"eigenvalues": [{"re": 1, "im": 1e-14, "error": 1e-16}]}`, `{"eigenvalues": [{"re": 1, "im": 4e-14, "error": 1e-16}]}`, 0, "eigenvalues[0].im"},
		{`{"eigenvalues": [{"re": 0.9999999998, "im": 0}]}`, `{"eigenvalues": [{"re": 0.9999999992, "im": 0}]}`, 0, "eigenvalues[0].re"},
		{`{"eigenvalues": [{"re": 0.5, "im": 0}]}`, `{"eigenvalues": [{"re": 0.5, "im": 1e-17}]}`, 0, ""},

		// A number with no certain digit has moved only if it cannot be the same.
		{`{"radius": 0.9}`, `{"radius": null, "radius_range": [0, 30]}`, 0, ""},
		{`{"radius": 0.9}`, `{"radius": null, "radius_range": [1, 30]}`, 0, "radius"},
		{`{"radius": 0.9}`, `{"radius": null, "radius_range": [0, null]}`, 0, ""},
		{`{"radius": 0.9}`, `{"radius": null}`, 0, "radius"},
		{`{"radius": null, "radius_range": [0, 30]}`, `{"radius": 0.9}`, 0, ""},
		{`{"radius": null, "radius_range": [0, 30]}`, `{"radius": null, "radius_range": [0.1, 50]}`, 0, ""},
		{`{"radius": null, "radius_range": [0, 30]}`, `{"radius": null, "radius_range": [40, 500]}`, 0, "radius"},
		{`{"x": [1, 2]}`, `{"x": [1, null], "x_range": [null, [0, 3]]}`, 0, ""},
		{`{"eigenvalues": [{"re": 0.9, "im": 0}]}`, `{"eigenvalues": [{"re": null, "re_range": [-1, 2], "im": 0}]}`, 0, ""},

		// Wording and what is derived from an eigenvalue are not compared.
		{`{"about": "a", "advice": ["a"], "doubts": []}`, `{"about": "b", "doubts": ["b"]}`, 0, ""},
		{`{"eigenvalues": [{"re": 1, "im": 0, "modulus": 1, "angle": 0, "critical": "holds", "neutral": true}]}`, `{"eigenvalues": [{"re": 1, "im": 0}]}`, 0, ""},
	} {
		var golden, now object
		err := errors.Join(decode([]byte(c.golden), &golden), decode([]byte(c.now), &now))
		differences := compare(golden, now, c.digits)
		var moved []string
		for _, d := range differences {
			moved = append(moved, d.Field)
		}
		if err != nil || strings.Join(moved, " ") != c.moved {
			t.Errorf("%s against %s: %v, %v; want %q", c.golden, c.now, differences, err, c.moved)
		}
	}
}

// A result that a file lacks would not be compared, so the file must be refused.
func TestEveryResultIsRequired(t *testing.T) {
	games := []string{"testdata/rock-paper-scissors.game"} // those without later fields
	for _, name := range []string{"dirac-gan", "forsaken", "four-players", "nonlinear", "xy"} {
		games = append(games, "../../../../testdata/games/"+name+".game")
	}
	for _, game := range games {
		f, err := read(goldenPath(game))
		if err != nil {
			t.Fatal(err)
		}
		var visit func(value any)
		visit = func(value any) {
			list, _ := value.([]any)
			for _, item := range list {
				visit(item)
			}
			o, _ := value.(object)
			for key, inner := range maps.Clone(o) {
				if slices.Contains(ignored, key) || key == "eigenvalues" && o["rate"] != nil {
					continue
				}
				delete(o, key)
				if path := lacking("report", f.Report); !strings.HasSuffix(path, "."+key) {
					t.Errorf("%s without a field %s lacks %q", game, key, path)
				}
				o[key] = inner
				visit(inner)
			}
		}
		visit(f.Report)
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
	_, err := update(t.Context(), filepath.Join("a", "g.game"), &analysis.Options{At: filepath.Join("a", "start.npz")})
	must(err)
	must(os.Rename("a", "b"))

	game := filepath.Join("b", "g.game")
	text, err := os.ReadFile(goldenPath(game))
	must(err)
	must(os.WriteFile(goldenPath(game), []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600))
	if differences, err := check(t.Context(), game); err != nil || differences != nil || !strings.Contains(string(text), "3.14159265358979") {
		t.Errorf("%v, %v in %s", err, differences, text)
	}
}
