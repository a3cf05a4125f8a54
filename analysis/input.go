package analysis

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"lacheck/analysis/internal/source"
	"lacheck/expr"
	"lacheck/internal/option"
	"lacheck/internal/progress"
)

// Input names what to analyze: a game, or exactly one of the three data files.
type Input struct {
	Text string // a game, in the language of docs/language.md
	Name string // what messages call the game
	Dir  string // the folder that its load calls are relative to

	Bilinear    string // the matrix A of min_x max_y xᵀAy
	Jacobian    string // a square matrix
	Eigenvalues string // a list of real or complex numbers
	Of          Of     // what Jacobian or Eigenvalues describes
	Players     []int  // each player's number of variables in Jacobian
	Partial     bool   // Eigenvalues is not the whole spectrum
}

// Of says which map an imported Jacobian or spectrum belongs to.
type Of string

// The two maps.
const (
	OfField Of = "field" // H, of the stacked gradients; the method is applied to it
	OfStep  Of = "step"  // J, of one whole step of the base method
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

// IsCheckpoint reports whether a value of Options.At names a file.
func IsCheckpoint(at string) bool { return source.IsCheckpoint(at) }

// check refuses fields and options that do not go with the kind of input.
func (in Input) check(ctx context.Context, o Options) error {
	var refusal string
	switch isData := in.Jacobian != "" || in.Eigenvalues != ""; {
	case !isData && (in.Of != "" || in.Players != nil || in.Partial):
		refusal = "{Input.Of}, {Input.Players} and {Input.Partial} go with {Input.Jacobian} or {Input.Eigenvalues}"
	case !isData && in.Bilinear != "" && o.Set != nil:
		refusal = "{Options.Set} needs a game, not {Input.Bilinear}"
	case !isData:
	case in.Of != OfField && in.Of != OfStep:
		refusal = "say what the data describes: {Input.Of} field (H, of the gradients) or {Input.Of} step (J, of one update)"
	case o.Set != nil || o.At != "" || o.NoRefine:
		refusal = "{Options.Set}, {Options.At} and {Options.NoRefine} need a game, not {Input.Jacobian} or {Input.Eigenvalues}"
	case in.Jacobian != "" && in.Partial:
		refusal = "{Input.Partial} goes with {Input.Eigenvalues}"
	case in.Jacobian == "" && (in.Players != nil || o.Top > 0):
		refusal = "{Input.Players} and {Options.Top} go with {Input.Jacobian}, not with {Input.Eigenvalues}"
	}
	if refusal != "" {
		return option.Errorf(ctx, refusal)
	}
	return nil
}

func (in Input) read(ctx context.Context, c source.Config) (source.Source, error) {
	if err := c.Outputs.Protect(in.Name); err != nil {
		return nil, err
	}
	progress.Tell(ctx, "reading the input")
	file := cmp.Or(in.Jacobian, in.Eigenvalues, in.Bilinear)
	if file == "" {
		return source.Compile(ctx, cmp.Or(in.Name, "game"), in.Text, in.Dir, c)
	}
	switch a, err := c.Outputs.Read(file); {
	case err != nil:
		return nil, err
	case in.Jacobian != "":
		return source.Matrix(ctx, file, a, in.Of == OfStep, in.Players)
	case in.Eigenvalues != "":
		return source.Spectrum(file, a, in.Of == OfStep, in.Partial)
	default:
		return source.Bilinear(ctx, file, a, c)
	}
}
