package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/diagnose"
	"lacheck/analysis/internal/source"
	"lacheck/internal/matfile"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/progress"
)

// A Log is a record of a training run, with a row for each logged step: a file, or a matrix in memory.
type Log struct {
	File string // .npy, .npz or delimited text; FILE.npz:NAME picks one array

	Matrix mat.Matrix // in place of File; NaN marks a missing number
	Names  []string   // of its columns, if they have any; that named step holds the steps
}

// DiagnoseOptions direct [DiagnoseContext]. The zero value is ready to use.
type DiagnoseOptions struct {
	Every   int      // the steps from one row to the next, if no column holds them; 1 by default
	Run     string   // the run to examine, if a column named run tells several apart; the first by default
	Outputs []string // files that the caller will write; it is an error if the log is among them
}

// DiagnoseContext estimates from a log whether the run turns, with what periods, and which setting to try.
func DiagnoseContext(ctx context.Context, log Log, o DiagnoseOptions) (*Diagnosis, error) {
	const mostEvery = 1_000_000_000
	if o.Every < 0 || o.Every > mostEvery {
		return nil, option.Errorf(ctx, "{DiagnoseOptions.Every} must be from 1 to the limit of %d, not %d", mostEvery, o.Every)
	}
	progress.Tell(ctx, "reading the log")
	table, err := log.read(o.Outputs)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(log.File, "the log")
	d, err := diagnose.Diagnose(ctx, table, diagnose.Options{Every: o.Every, Run: o.Run})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d.Log.Name = name
	wording.ExplainDiagnosis(ctx, d)
	return d, nil
}

// Diagnose is [DiagnoseContext] without a context.
func Diagnose(log Log, o DiagnoseOptions) (*Diagnosis, error) {
	return DiagnoseContext(context.Background(), log, o)
}

func (l Log) read(outputs source.Outputs) (matfile.Log, error) {
	if dense, is := l.Matrix.(*mat.Dense); (l.File == "") == (l.Matrix == nil) || is && (dense == nil || dense.IsEmpty()) || l.File != "" && l.Names != nil {
		return matfile.Log{}, errors.New("give one log: a file, or a matrix that is not empty with any names of its columns")
	}
	if l.Matrix == nil {
		path, key := source.SplitKey(l.File)
		if err := outputs.Protect(path); err != nil {
			return matfile.Log{}, err
		}
		return matfile.ReadLog(path, key, diagnose.IsStep)
	}
	rows, width := l.Matrix.Dims()
	if l.Names != nil && len(l.Names) != width {
		return matfile.Log{}, fmt.Errorf("the log has %d names for %d columns", len(l.Names), width)
	}
	columns, err := matfile.Array{Shape: []int{rows, width}, Data: mat.DenseCopyOf(l.Matrix).RawMatrix().Data}.Columns("")
	for j, name := range l.Names {
		columns[j].Name = name
	}
	return matfile.Log{Columns: columns}, err
}
