package analysis

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/source"
	"lacheck/internal/matfile"
	"lacheck/internal/option"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
)

// Input names what to analyze: exactly one of a game, the three data files, and their twins in memory.
type Input struct {
	Text string // a game, in the language of docs/reference/language.md
	Name string // what messages call the game, or the data in memory
	Dir  string // the folder that its load calls are relative to

	Bilinear    string // a file with the matrix A of min_x max_y xᵀAy
	Jacobian    string // with a square matrix
	Eigenvalues string // with a list of real or complex numbers

	Coupling mat.Matrix   // in place of Bilinear
	Matrix   mat.Matrix   // of Jacobian
	Spectrum []complex128 // of Eigenvalues

	Of      Of    // what the Jacobian or the eigenvalues describe
	Players []int // each player's number of variables in the Jacobian
	Partial bool  // the eigenvalues are not the whole spectrum
}

func (in Input) isBilinear() bool { return in.Bilinear != "" || in.Coupling != nil }
func (in Input) isMatrix() bool   { return in.Jacobian != "" || in.Matrix != nil }
func (in Input) isList() bool     { return in.Eigenvalues != "" || in.Spectrum != nil }

// Of says which map an imported Jacobian or spectrum belongs to.
type Of string

// The two maps.
const (
	OfField Of = "field" // H, of the stacked gradients; the method is applied to it
	OfStep  Of = "step"  // J, of one whole step of the base method
)

// ReadGame returns the Input for a game file, whose load calls are relative to its folder.
func ReadGame(path string) (Input, error) {
	text, err := source.ReadText(path)
	return Input{Name: path, Text: text, Dir: filepath.Dir(path)}, err
}

// ReadGameFrom returns the Input for a game's text. It stops reading where the
// text is past the language's limit, which the analysis then reports.
func ReadGameFrom(name string, r io.Reader) (Input, error) {
	text, err := source.ReadTextFrom(r)
	return Input{Name: name, Text: text}, err
}

// IsCheckpoint reports whether a value of Options.At names a file.
func IsCheckpoint(at string) bool { return source.IsCheckpoint(at) }

// check refuses fields and options that do not go with the kind of input.
func (in Input) check(ctx context.Context, o Options) error {
	var refusal string
	given := []bool{in.Text != "", in.Bilinear != "", in.Jacobian != "", in.Eigenvalues != "", in.Coupling != nil, in.Matrix != nil, in.Spectrum != nil}
	switch isData := in.isMatrix() || in.isList(); {
	case len(slices.DeleteFunc(given, func(is bool) bool { return !is })) > 1:
		return errors.New("give one input only: a game, a file, a matrix or a spectrum")
	case !isData && (in.Of != "" || in.Players != nil || in.Partial):
		refusal = "{Input.Of}, {Input.Players} and {Input.Partial} go with {Input.Jacobian} or {Input.Eigenvalues}"
	case !isData && in.isBilinear() && o.Set != nil:
		refusal = "{Options.Set} needs a game, not {Input.Bilinear}"
	case !isData:
	case in.Of != OfField && in.Of != OfStep:
		refusal = "say what the data describes: {Input.Of} field (H, of the gradients) or {Input.Of} step (J, of one update)"
	case o.Set != nil || o.At != "" || o.NoRefine:
		refusal = "{Options.Set}, {Options.At} and {Options.NoRefine} need a game, not {Input.Jacobian} or {Input.Eigenvalues}"
	case in.isMatrix() && in.Partial:
		refusal = "{Input.Partial} goes with {Input.Eigenvalues}"
	case in.isList() && (in.Players != nil || o.Top > 0):
		refusal = "{Input.Players} and {Options.Top} go with {Input.Jacobian}, not with {Input.Eigenvalues}"
	case in.Of == OfStep && in.Players != nil:
		refusal = "{Input.Players} cannot apply to {Input.Of} step, as no method needs to tell them apart"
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
	if !in.isBilinear() && !in.isMatrix() && !in.isList() {
		return source.Compile(ctx, cmp.Or(in.Name, "game"), in.Text, in.Dir, c)
	}
	name := cmp.Or(in.Jacobian, in.Eigenvalues, in.Bilinear, in.Name, "the data")
	switch a, err := in.array(ctx, c.Outputs); {
	case err != nil:
		return nil, err
	case in.isMatrix():
		return source.Matrix(ctx, name, a, in.Of == OfStep, in.Players)
	case in.isList():
		return source.Spectrum(name, a, in.Of == OfStep, in.Partial)
	default:
		return source.Bilinear(ctx, name, a, c)
	}
}

// array reads the data file, or copies the data in memory. Those are float64, and count as a file of that type does.
func (in Input) array(ctx context.Context, outputs source.Outputs) (a matfile.Array, _ error) {
	if file := cmp.Or(in.Jacobian, in.Eigenvalues, in.Bilinear); file != "" {
		return outputs.Read(file)
	}
	field, m := "{Input.Matrix}", in.Matrix
	if in.Coupling != nil {
		field, m = "{Input.Coupling}", in.Coupling
	}
	if m == nil {
		field, a.Shape = "{Input.Spectrum}", []int{len(in.Spectrum)}
		for _, z := range in.Spectrum {
			a.Data, a.Imag = append(a.Data, real(z)), append(a.Imag, imag(z))
		}
	} else if dense, is := m.(*mat.Dense); !is || dense != nil && !dense.IsEmpty() {
		rows, cols := m.Dims()
		a.Shape, a.Data = []int{rows, cols}, mat.DenseCopyOf(m).RawMatrix().Data
	}
	if a.Rounding = 0x1p-53; len(a.Data) == 0 || !slice.Finite(a.Data) || !slice.Finite(a.Imag) {
		return a, option.Errorf(ctx, field+" must hold at least one number, and only finite ones")
	}
	return a, nil
}
