package source

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lacheck/expr"
	"lacheck/internal/matfile"
	"lacheck/internal/slice"
)

// Outputs are the files that the caller will write. To read one of them is an error, since it would be lost.
type Outputs []string

// Protect refuses an input file that is among the outputs, under any name.
func (o Outputs) Protect(input string) error {
	for _, output := range o {
		written, err := os.Stat(output)
		if err != nil {
			continue // a new file
		}
		if read, err := os.Stat(input); err == nil && os.SameFile(read, written) {
			return fmt.Errorf("%s is an input, which would be lost; write to another file", output)
		}
	}
	return nil
}

// Read reads FILE, or FILE.npz:NAME, which picks one array of several.
func (o Outputs) Read(argument string) (matfile.Array, error) {
	return o.read(SplitKey(argument))
}

// SplitKey parts FILE.npz:NAME into the path and the array's name. Anything else is a path alone.
func SplitKey(argument string) (path, key string) {
	if before, key, found := strings.Cut(argument, ".npz:"); found {
		return before + ".npz", key
	}
	return argument, ""
}

func (o Outputs) read(path, key string) (matfile.Array, error) {
	if err := o.Protect(path); err != nil {
		return matfile.Array{}, err
	}
	return matfile.Read(path, key)
}

// loader serves a game's load calls from a folder, and collects the notes on them.
func (o Outputs) loader(dir string, notes *[]string) expr.Loader {
	return func(path, key string) (expr.Array, error) {
		name := path
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		a, err := o.read(path, key)
		if err == nil {
			err = refuseComplex(path, a)
		}
		*notes = append(*notes, notesOn(name, a)...)
		return expr.Array{Shape: a.Shape, Data: a.Data, Exact: a.Exact}, err
	}
}

func refuseComplex(name string, a matfile.Array) error {
	if slices.ContainsFunc(a.Imag, func(im float64) bool { return im != 0 }) {
		return fmt.Errorf("%s holds complex numbers, but real ones are needed here", name)
	}
	return nil
}

func notesOn(name string, a matfile.Array) []string {
	return slice.Map(a.Notes, func(note string) string { return name + ": " + note })
}

// ReadText reads a file in the game language, as [ReadTextFrom] does.
func ReadText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return ReadTextFrom(f)
}

// ReadTextFrom stops reading where the text is past the language's limit, which compiling it then reports.
func ReadTextFrom(r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(r, expr.MaxText+1))
	return string(text), err
}
