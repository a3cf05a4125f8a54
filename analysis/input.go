package analysis

import (
	"io"
	"os"
	"path/filepath"

	"lacheck/expr"
)

// ReadGame returns the Input for a game file, whose load calls are relative to its folder.
func ReadGame(path string) (Input, error) {
	f, err := os.Open(path)
	if err != nil {
		return Input{}, err
	}
	defer f.Close()
	in, err := ReadGameFrom(path, f)
	in.Dir = filepath.Dir(path)
	return in, err
}

// ReadGameFrom returns the Input for a game's text. It stops reading where the
// text is past the language's limit, which the analysis then reports.
func ReadGameFrom(name string, r io.Reader) (Input, error) {
	text, err := io.ReadAll(io.LimitReader(r, expr.MaxText+1))
	return Input{Name: name, Text: string(text)}, err
}
