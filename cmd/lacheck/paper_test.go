package main

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Each number of the script's table must match the published one beside it to
// one unit of that one's last place.
func TestPaperScript(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "a folder")
	script := exec.Command("sh", "../../scripts/paper.sh", folder)
	script.Env, script.Stderr = append(os.Environ(), "LACHECK=lacheck"), t.Output()
	table, err := script.Output()
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for line := range strings.Lines(string(table)) {
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		if len(cells) < 3 {
			continue
		}
		ours := strings.Split(cells[len(cells)-1], ", ")
		for i, published := range strings.Split(cells[len(cells)-2], ", ") {
			want, err := strconv.ParseFloat(published, 64)
			if err != nil {
				break // a heading, or a case that was not published
			}
			unit := 0.0
			if _, decimals, found := strings.Cut(published, "."); found {
				unit = math.Pow10(-len(decimals))
			}
			if got, err := strconv.ParseFloat(ours[i], 64); err != nil || math.Abs(got-want) > unit {
				t.Errorf("%q does not match %s in %s", ours[i], published, line)
			}
			compared++
		}
	}
	if figures, _ := filepath.Glob(filepath.Join(folder, "*.svg")); compared != 22 || len(figures) != 18 {
		t.Errorf("%d numbers and %d figures, want 22 and 18", compared, len(figures))
	}
}
