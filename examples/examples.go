// Package examples holds the built-in games.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"lacheck/internal/slice"
)

//go:embed *.game
var files embed.FS

// An Example is a built-in game.
type Example struct {
	Name  string `json:"name"`
	About string `json:"about"` // the first line of its opening comment
	Text  string `json:"text"`
}

// Names lists the built-in games in alphabetical order.
func Names() []string {
	entries, _ := files.ReadDir(".") // an embedded folder is always readable
	return slice.Map(entries, func(entry fs.DirEntry) string { return strings.TrimSuffix(entry.Name(), ".game") })
}

// Get returns the built-in game of that name.
func Get(name string) (Example, error) {
	text, err := files.ReadFile(name + ".game")
	if err != nil {
		return Example{}, fmt.Errorf("there is no example %q; the examples are %s", name, strings.Join(Names(), ", "))
	}
	first, _, _ := strings.Cut(string(text), "\n")
	return Example{name, strings.TrimSpace(strings.TrimPrefix(first, "#")), string(text)}, nil
}
