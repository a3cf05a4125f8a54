package analysis

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/matfile"
)

// A Trajectory is a run's points at evenly spaced steps, with its first and its last.
type Trajectory struct {
	Steps []int // ascending, from 0

	points []float64 // end to end
}

// At returns the point after Steps[i] steps. Callers must not change it.
func (t Trajectory) At(i int) []float64 {
	n := len(t.points) / len(t.Steps)
	return t.points[i*n : (i+1)*n]
}

// Distances returns each point's Euclidean distance from x.
func (t Trajectory) Distances(x []float64) []float64 {
	distances := make([]float64, len(t.Steps))
	for i := range distances {
		distances[i] = floats.Distance(t.At(i), x, 2)
	}
	return distances
}

func newTrajectory(points, dim int) Trajectory {
	return Trajectory{make([]int, 0, points), make([]float64, 0, points*dim)}
}

func (t *Trajectory) add(step int, x []float64) {
	t.Steps, t.points = append(t.Steps, step), append(t.points, x...)
}

// What a trajectory holds by default, at most.
const (
	defaultPoints  = 10_000
	defaultNumbers = 1_000_000
)

// stride returns the steps between the points that are kept.
func stride(every, steps, dim int) (int, error) {
	if every == 0 {
		return ceilDiv(steps, max(1, min(defaultPoints, defaultNumbers/dim))), nil
	}
	if most := max(1, MaxTrajectory/(dim+1)); steps/every > most {
		return 0, fmt.Errorf("a trajectory of %d points is past the limit of %d numbers: thin it with --every %d", steps/every+1, MaxTrajectory, ceilDiv(steps, most))
	}
	return every, nil
}

// WriteCSV writes both trajectories, a point a row: the run's name, the step, and the variables.
func (s *Simulation) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w) // it keeps the first error for Error
	row := append([]string{"run", "step"}, s.Coordinates()...)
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

// Coordinates names each scalar of a point, as in x, b[0] and W[0,1].
func (h *Heading) Coordinates() []string {
	var names []string
	for _, v := range h.Variables {
		switch len(v.Shape) {
		case 0:
			names = append(names, v.Name)
		case 1:
			for i := range v.Shape[0] {
				names = append(names, fmt.Sprintf("%s[%d]", v.Name, i))
			}
		default:
			for i := range v.Shape[0] * v.Shape[1] {
				names = append(names, fmt.Sprintf("%s[%d,%d]", v.Name, i/v.Shape[1], i%v.Shape[1]))
			}
		}
	}
	return names
}
