package analysis

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/expr"
	"lacheck/internal/matfile"
)

// IsCheckpoint reports whether a value of Options.At names a file.
func IsCheckpoint(at string) bool { return strings.HasSuffix(strings.ToLower(at), ".npz") }

// A checkpoint is a point read from an .npz file, with whatever else the file holds.
type checkpoint struct {
	path   string
	x      []float64
	arrays map[string]matfile.Array
}

// secondMomentKey names Adam's bias-corrected second moment, one number for each scalar variable.
const secondMomentKey = "optimizer.second_moment"

func readCheckpoint(path string, program *expr.Program) (*checkpoint, error) {
	arrays, err := matfile.ReadAll(path)
	if err != nil {
		return nil, err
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
