package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"lacheck/internal/matfile"
)

// WriteCSV writes both trajectories, a point a row: the run's name, the step, and the variables.
func (s *Simulation) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w) // it keeps the first error for Error
	row := append([]string{"run", "step"}, s.Coordinates()...)
	for i, name := range row[2:] {
		if slices.Contains(row[:2], name) {
			row[2+i] = "variable." + name // no variable's name holds a dot
		}
	}
	_ = out.Write(row)
	for _, r := range s.Runs() {
		for i, step := range r.Trajectory.Steps {
			row = append(row[:0], r.Name(), strconv.Itoa(step))
			for _, x := range r.Trajectory.At(i) {
				row = append(row, strconv.FormatFloat(x, 'g', -1, 64))
			}
			_ = out.Write(row)
		}
	}
	out.Flush()
	return out.Error()
}

// WriteNPY writes the rows of [Simulation.WriteCSV] as a matrix, with 0 for the base run and 1 for Lookahead.
func (s *Simulation) WriteNPY(w io.Writer) error {
	rows, columns := 0, 2+len(s.Start)
	for _, r := range s.Runs() {
		rows += len(r.Trajectory.Steps)
	}
	data := make([]float64, 0, rows*columns)
	for run, r := range s.Runs() {
		for i, step := range r.Trajectory.Steps {
			data = append(append(data, float64(run), float64(step)), r.Trajectory.At(i)...)
		}
	}
	return matfile.WriteNPY(w, matfile.Array{Shape: []int{rows, columns}, Data: data})
}

// An Array is one member of an .npz file.
type Array struct {
	Name  string
	Shape []int
	Data  []float64 // by row
}

// WriteCheckpoint writes where the run ended as an .npz file, which Options.At and
// SimulateOptions.From read: the variables by name, and the optimizer's state.
func (r *Run) WriteCheckpoint(w io.Writer) error {
	if r.Arrays == nil {
		return fmt.Errorf("the %s run stopped after %d steps, so it has no checkpoint", r.Name(), r.Steps)
	}
	members := map[string]matfile.Array{}
	for _, a := range r.Arrays {
		members[a.Name] = matfile.Array{Shape: a.Shape, Data: a.Data}
	}
	return matfile.WriteNPZ(w, members)
}
