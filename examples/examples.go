// Package examples holds the built-in games.
package examples

import (
	"embed"
	"fmt"
	"strings"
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
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".game")
	}
	return names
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
