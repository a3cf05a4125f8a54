package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lacheck/dynamics"
	"lacheck/internal/matfile"
	"lacheck/internal/option"
	"lacheck/internal/slice"
	"lacheck/report"
)

// IsCheckpoint reports whether a value of Options.At names a file.
func IsCheckpoint(at string) bool { return strings.HasSuffix(strings.ToLower(at), ".npz") }

// ValidatePoint refuses what is neither a checkpoint nor a list of variables, such as a CSV file. "" passes.
func ValidatePoint(ctx context.Context, name, point string) error {
	if point != "" && !IsCheckpoint(point) && !strings.Contains(point, "=") {
		return option.Errorf(ctx, name+" needs the variables by name, as in x=0,y=[1,2] or in an .npz file, not %q", point)
	}
	return nil
}

// A Checkpoint is a point read from an .npz file, with any optimizer state beside it.
type Checkpoint struct {
	Path   string
	X      []float64
	arrays map[string]matfile.Array
}

// CheckpointVersion is the version of the format of checkpoints.
const CheckpointVersion = 1

// The arrays of a checkpoint besides the variables, whose names cannot hold a dot.
const (
	versionKey      = "lacheck.version"
	bufferKey       = "optimizer.buffer."           // then the method's name, on which its meaning depends
	secondMomentKey = "optimizer.second_moment"     // Adam's, with bias correction
	rawMomentKey    = "optimizer.raw_second_moment" // and without
	updatesKey      = "optimizer.updates"
)

// ReadCheckpoint reads a point of the game.
func (g *Game) ReadCheckpoint(path string, outputs Outputs) (*Checkpoint, error) {
	if err := outputs.Protect(path); err != nil {
		return nil, err
	}
	program := g.Program
	wanted := map[string]bool{versionKey: true, secondMomentKey: true, rawMomentKey: true, updatesKey: true}
	for _, v := range program.Variables {
		wanted[v.Name] = true
	}
	arrays, err := matfile.ReadMembers(path, func(name string) bool { return wanted[name] || strings.HasPrefix(name, bufferKey) })
	if err != nil {
		return nil, err
	}
	if version, found := arrays[versionKey]; found && !slices.Equal(version.Data, []float64{CheckpointVersion}) {
		return nil, fmt.Errorf("%s is not a checkpoint of format %d, which this lacheck reads", path, CheckpointVersion)
	}
	c := &Checkpoint{Path: path, arrays: arrays}
	squeeze := func(shape []int) []int {
		return slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 1 })
	}
	for _, v := range program.Variables {
		a, found := arrays[v.Name]
		switch {
		case !found:
			return nil, fmt.Errorf("%s has no array named %s, which is a variable of the game", path, v.Name)
		case a.Imag != nil:
			return nil, fmt.Errorf("%s: %s holds complex numbers", path, v.Name)
		case !slices.Equal(squeeze(a.Shape), squeeze(v.Shape)):
			return nil, fmt.Errorf("%s: %s has shape %v, but the game declares %v", path, v.Name, a.Shape, v.Shape)
		}
		c.X = append(c.X, a.Data...)
	}
	return c, nil
}

// freeze gives Adam the checkpoint's second moment, if it has one.
func (c *Checkpoint) freeze(method *dynamics.Method) (*dynamics.Method, error) {
	moment, found := c.arrays[secondMomentKey]
	if !found {
		return method, nil
	}
	frozen, err := method.Freeze(moment.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Path, err)
	}
	return frozen, nil
}

// Resume sets a run's optimizer state, and reports false if the checkpoint holds another method's or none.
func (c *Checkpoint) Resume(run *dynamics.Run, method *dynamics.Method) (bool, error) {
	var s dynamics.State
	if method.States() > 0 {
		if s.Buffer = c.arrays[bufferKey+method.Name()].Data; s.Buffer == nil {
			return false, nil
		}
	}
	if method.Adaptive() {
		if s.SecondMoment = c.arrays[rawMomentKey].Data; s.SecondMoment == nil {
			return false, nil
		}
		s.Updates = slice.Map(c.arrays[updatesKey].Data, func(n float64) int { return int(min(n, 1<<53)) })
	}
	if err := run.Restore(s); err != nil {
		return false, fmt.Errorf("%s: %w", c.Path, err)
	}
	return true, nil
}

// CheckpointArrays returns the checkpoint of a run: the variables by name, and the optimizer's state.
func (g *Game) CheckpointArrays(run *dynamics.Run, method *dynamics.Method) []report.Array {
	arrays := []report.Array{{Name: versionKey, Data: []float64{CheckpointVersion}}}
	for _, v := range g.Program.Variables {
		arrays = append(arrays, report.Array{Name: v.Name, Shape: v.Shape, Data: run.Point()[v.Offset : v.Offset+v.Size]})
	}
	add := func(name string, data []float64) {
		if len(data) > 0 {
			arrays = append(arrays, report.Array{Name: name, Shape: []int{len(data)}, Data: data})
		}
	}
	state := run.State()
	add(bufferKey+method.Name(), state.Buffer)
	add(secondMomentKey, run.SecondMoment())
	add(rawMomentKey, state.SecondMoment)
	add(updatesKey, slice.Map(state.Updates, func(n int) float64 { return float64(n) }))
	return arrays
}
