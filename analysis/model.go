package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"

	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/game"
	"lacheck/internal/matfile"
)

// A model is an Input and its Options, read and checked.
type model struct {
	Options
	alpha    *big.Rat   // Options.Alpha
	game     *game.Game // nil for imported data
	imported *imported  // nil for a game
	sizes    []int      // of the players
	isMap    bool       // the input is the base map itself, which is run as gd with lr 1
	rounding float64    // unit roundoff of the data file
	method   *dynamics.Method
	saved    *checkpoint // Options.At, if that is a file
	skim     bool        // check only some periods of a method with state
	notes    []string
}

func load(in Input, o Options) (*model, error) {
	if err := cmp.Or(o.validate(), o.protect(in.files()...)); err != nil {
		return nil, err
	}
	m := &model{Options: o}
	var err error
	if m.alpha, err = o.parseAlpha(); err != nil {
		return nil, err
	}
	o.progress("reading the input")
	switch {
	case in.Jacobian != "" || in.Eigenvalues != "":
		err = m.loadImported(in)
	case in.Of != "" || in.Players != nil || in.Partial:
		err = errors.New("--of, --players and --partial go with --jacobian or --eigenvalues")
	case in.Bilinear != "":
		err = m.loadBilinear(in.Bilinear)
	default:
		err = m.loadGame(cmp.Or(in.Name, "game"), in.Text, o.fileLoader(in.Dir))
	}
	if err != nil {
		return nil, err
	}
	return m, m.chooseMethod()
}

// fileLoader serves a game's load calls from a folder.
func (o Options) fileLoader(dir string) expr.Loader {
	return func(path, key string) (expr.Array, error) {
		path = relativeTo(dir, path)
		if err := o.protect(path); err != nil {
			return expr.Array{}, err
		}
		a, err := readReal(path, key)
		return expr.Array{Shape: a.Shape, Data: a.Data, Exact: a.Exact}, err
	}
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func readReal(path, key string) (matfile.Array, error) {
	a, err := matfile.Read(path, key)
	if err == nil && slices.ContainsFunc(a.Imag, func(im float64) bool { return im != 0 }) {
		err = fmt.Errorf("%s holds complex numbers, but real ones are needed here", path)
	}
	return a, err
}

// splitKey separates FILE.npz:NAME, which picks one array of several.
func splitKey(argument string) (path, key string) {
	if before, after, found := strings.Cut(argument, ".npz:"); found {
		return before + ".npz", after
	}
	return argument, ""
}

func (m *model) loadGame(name, text string, loader expr.Loader) error {
	config := expr.Config{Load: loader, Set: m.Set, OptionNames: dynamics.OptionNames()}
	if !IsCheckpoint(m.At) {
		config.At = m.At
	}
	program, err := expr.Compile(name, text, config)
	if err != nil {
		return err
	}
	if m.game, err = game.New(program); err != nil {
		return err
	}
	m.sizes, m.isMap = m.game.Sizes(), m.game.IsMap()
	if IsCheckpoint(m.At) {
		m.saved, err = m.readCheckpoint(m.At)
	}
	return err
}

func (m *model) loadBilinear(argument string) error {
	if m.Set != nil {
		return errors.New("--set needs a game, not --bilinear")
	}
	a, err := readReal(splitKey(argument))
	if err != nil {
		return err
	}
	if len(a.Shape) > 2 {
		return fmt.Errorf("%s has %d dimensions, but --bilinear needs a matrix", argument, len(a.Shape))
	}
	shape := append(a.Shape, 1, 1)[:2]
	m.rounding = a.Rounding
	text := fmt.Sprintf("A = load(\"A\")\nmin x[%d] max y[%d]: x' * A * y", shape[0], shape[1])
	return m.loadGame(argument, text, func(string, string) (expr.Array, error) {
		return expr.Array{Shape: shape, Data: a.Data, Exact: a.Exact}, nil
	})
}

func (m *model) dim() int {
	n := 0
	for _, size := range m.sizes {
		n += size
	}
	return n
}

// proving reports whether results get rigorous error bounds.
func (m *model) proving() bool {
	return m.Top == 0 && (m.Prove || m.Digits > 0 || m.dim() <= provedByDefault)
}
