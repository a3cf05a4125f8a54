package analysis

import (
	"cmp"
	"fmt"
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

// protect refuses an input file that is among the outputs, under any name.
func (o Options) protect(inputs ...string) error {
	for _, output := range o.Outputs {
		written, err := os.Stat(output)
		if err != nil {
			continue // a new file
		}
		for _, input := range inputs {
			if read, err := os.Stat(input); err == nil && os.SameFile(read, written) {
				return fmt.Errorf("%s is an input, which would be lost; write to another file", output)
			}
		}
	}
	return nil
}

// files lists what the input may name as a file, besides a game's load calls.
func (in Input) files() []string {
	data, _ := splitKey(cmp.Or(in.Bilinear, in.Jacobian, in.Eigenvalues))
	return []string{in.Name, data}
}

// ReadGameFrom returns the Input for a game's text. It stops reading where the
// text is past the language's limit, which the analysis then reports.
func ReadGameFrom(name string, r io.Reader) (Input, error) {
	text, err := io.ReadAll(io.LimitReader(r, expr.MaxText+1))
	return Input{Name: name, Text: string(text)}, err
}
