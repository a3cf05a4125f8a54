package analysis

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"lacheck/dynamics"
	"lacheck/internal/matfile"
	"lacheck/internal/slice"
)

// IsCheckpoint reports whether a value of Options.At names a file.
func IsCheckpoint(at string) bool { return strings.HasSuffix(strings.ToLower(at), ".npz") }

// checkPoint refuses what is neither a checkpoint nor a list of variables, such as a CSV file. "" passes.
func checkPoint(flag, point string) error {
	if point != "" && !IsCheckpoint(point) && !strings.Contains(point, "=") {
		return fmt.Errorf("%s needs the variables by name, as in x=0,y=[1,2] or in an .npz file, not %q", flag, point)
	}
	return nil
}

// A checkpoint is a point read from an .npz file, with any optimizer state beside it.
type checkpoint struct {
	path   string
	x      []float64
	arrays map[string]matfile.Array
}

// CheckpointVersion is the version of the format that [Run.WriteCheckpoint] writes.
const CheckpointVersion = 1

// The arrays of a checkpoint besides the variables, whose names cannot hold a dot.
const (
	versionKey      = "lacheck.version"
	bufferKey       = "optimizer.buffer."           // then the method's name, on which its meaning depends
	secondMomentKey = "optimizer.second_moment"     // Adam's, with bias correction
	rawMomentKey    = "optimizer.raw_second_moment" // and without
	updatesKey      = "optimizer.updates"
)

func (m *model) readCheckpoint(path string) (*checkpoint, error) {
	if err := m.protect(path); err != nil {
		return nil, err
	}
	program := m.game.Program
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
	c := &checkpoint{path: path, arrays: arrays}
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
		c.x = append(c.x, a.Data...)
	}
	return c, nil
}

// freezeFromCheckpoint gives Adam the second moment that a run reached, unless the method states its own.
func (m *model) freezeFromCheckpoint() error {
	if m.saved == nil || !m.method.NeedsFreeze() {
		return nil
	}
	moment, found := m.saved.arrays[secondMomentKey]
	if !found {
		return nil
	}
	frozen, err := m.method.Freeze(moment.Data)
	if err != nil {
		return fmt.Errorf("%s: %w", m.saved.path, err)
	}
	m.method = frozen
	return nil
}

// state returns what the checkpoint holds of a method's optimizer state, or nil if it is another method's.
func (c *checkpoint) state(method *dynamics.Method) (*dynamics.State, error) {
	s := &dynamics.State{}
	if method.States() > 0 {
		if s.Buffer = c.arrays[bufferKey+method.Name()].Data; s.Buffer == nil {
			return nil, nil
		}
	}
	if method.Adaptive() {
		if s.SecondMoment = c.arrays[rawMomentKey].Data; s.SecondMoment == nil {
			return nil, nil
		}
		s.Updates = slice.Map(c.arrays[updatesKey].Data, func(n float64) int { return int(min(n, 1<<53)) })
	}
	if err := method.Start(nil, c.x, nil).Restore(*s); err != nil {
		return nil, fmt.Errorf("%s: %w", c.path, err)
	}
	return s, nil
}

// WriteCheckpoint writes where the run ended as an .npz file, which Options.At and
// SimulateOptions.From read: the variables by name, and the optimizer's state.
func (r *Run) WriteCheckpoint(w io.Writer) error {
	if r.Ending == Stopped {
		return fmt.Errorf("the %s run stopped after %d steps, so it has no checkpoint", r.Name(), r.Steps)
	}
	arrays := map[string]matfile.Array{versionKey: {Data: []float64{CheckpointVersion}}}
	for _, v := range r.model.game.Program.Variables {
		arrays[v.Name] = matfile.Array{Shape: v.Shape, Data: r.Final[v.Offset : v.Offset+v.Size]}
	}
	state := r.run.State()
	for key, data := range map[string][]float64{
		bufferKey + r.model.method.Name(): state.Buffer,
		secondMomentKey:                   r.run.SecondMoment(),
		rawMomentKey:                      state.SecondMoment,
		updatesKey:                        slice.Map(state.Updates, func(n int) float64 { return float64(n) }),
	} {
		if len(data) > 0 {
			arrays[key] = matfile.Array{Shape: []int{len(data)}, Data: data}
		}
	}
	return matfile.WriteNPZ(w, arrays)
}
