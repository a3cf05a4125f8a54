package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"lacheck/cmd/lacheck/internal/render"
)

func TestNoControlCharacterReachesTheTerminal(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs file names of any bytes")
	}
	const controls = "\x1b\a\r\t\x7f\u009b\u202e\u2066"
	const name = "a" + controls + "\x9b\nFORGED"
	folder := t.TempDir()
	for file, content := range map[string]string{
		name + ".csv":        "0,1\n-1,0\n",
		name + ".game":       "min x max y: x*y # " + controls,
		name + "broken.game": "min x: \u202e",
		"cell.csv":           "1,2\n3,4" + controls,
		"load.game":          "A = load(\"\x1b\t\u009b\u202e\")",
	} {
		if err := os.WriteFile(filepath.Join(folder, file), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	commands := [][]string{
		{name}, {"--" + name}, {"help", "\u009b\u202e"}, {"examples", name}, {"analyze", name}, {"analyze", name + "broken.game"},
		{"analyze", "load.game"}, {"analyze", "--bilinear", "cell.csv"}, {"analyze", "--example", "xy", "--lr", name},
		{"report", "--example", "xy", "-o", name},
	}
	for _, format := range render.Formats() {
		commands = append(commands, []string{"analyze", "--jacobian", name + ".csv", "--of", "field", "--format", format},
			[]string{"test", ".", "--update", "--format", format},
			[]string{"simulate", name + ".game", "--show", "x\t+ y # \x1b\u202e", "--format", format})
	}
	for _, args := range commands {
		cmd := exec.Command("lacheck", args...)
		cmd.Dir = folder
		output, _ := cmd.CombinedOutput()
		text := string(output)
		if text == "" || strings.ContainsAny(text, controls) || strings.Contains(text, "\nFORGED") || strings.ToValidUTF8(text, "") != text {
			t.Errorf("%q prints %q", args, text)
		}
	}
}
