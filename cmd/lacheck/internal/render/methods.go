package render

import (
	"strings"

	"lacheck/dynamics"
)

// Methods lays out the list of built-in methods.
func Methods(list []dynamics.Description) Document {
	t := &Table{Name: "methods", Header: []string{"Name", "Method", "Options", "Can be printed"},
		Labels: map[string]string{"Options": "Options and their defaults", "Can be printed": "Prints as a method block"}}
	for _, d := range list {
		t.Rows = append(t.Rows, []Cell{text(d.Name), text(d.About), text(strings.Join(d.Options, ", ")), text(map[bool]string{true: "yes", false: "no"}[d.Text != ""])})
	}
	return Document{{Table: t}}
}
