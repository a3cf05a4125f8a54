// Package golden keeps regression tests of games. Beside NAME.game lies
// NAME.golden.json, which records the options of an analysis and its result.
package golden

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/printable"
	"lacheck/internal/atomicfile"
)

// Version is the version of the golden file format.
const Version = 1

type file[R any] struct {
	Golden  int              `json:"golden"`
	Options analysis.Options `json:"options"`
	Report  R                `json:"report"`
}

// Games lists the given files and the .game files below the given folders. Finding none is an error.
func Games(paths []string) ([]string, error) {
	var games []string
	for _, root := range paths {
		found := len(games)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || filepath.Ext(path) == ".game") {
				games = append(games, filepath.Clean(path))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(games) == found {
			return nil, fmt.Errorf("there is no .game file in %s", root)
		}
	}
	slices.Sort(games)
	return slices.Compact(games), nil
}

// Path returns the name of a game's golden file.
func Path(game string) string { return strings.TrimSuffix(game, ".game") + ".golden.json" }

var errMissing = errors.New("no golden file")

func read(game string) (f file[json.RawMessage], err error) {
	data, err := os.ReadFile(Path(game))
	if errors.Is(err, fs.ErrNotExist) {
		return f, errMissing
	} else if err != nil {
		return f, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return f, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	switch err = decoder.Decode(&f); {
	case f.Golden > Version:
		return f, fmt.Errorf("%s has format %d, which needs a later lacheck", Path(game), f.Golden)
	case err != nil:
		return f, fmt.Errorf("%s is not a golden file: %w", Path(game), err)
	case f.Golden < 1 || !bytes.Contains(f.Report, []byte(`"points"`)):
		return f, fmt.Errorf("%s is not a golden file: it lacks its version or its report", Path(game))
	}
	return f, nil
}

// analyze runs the recorded options. A checkpoint among them is relative to the game.
func analyze(game string, o analysis.Options) (*analysis.Report, error) {
	in, err := analysis.ReadGame(game)
	if err != nil {
		return nil, err
	}
	if analysis.IsCheckpoint(o.At) && !filepath.IsAbs(o.At) {
		o.At = filepath.Join(in.Dir, filepath.FromSlash(o.At))
	}
	return analysis.Analyze(in, o)
}

// Check replays a game's golden file and returns the fields that moved.
func Check(game string) ([]Difference, error) {
	recorded, err := read(game)
	if err != nil {
		return nil, err
	}
	report, err := analyze(game, recorded.Options)
	if err != nil {
		return nil, err
	}
	now, err := json.Marshal(report)
	if err != nil {
		return nil, err
	}
	return compare(recorded.Report, now, recorded.Options.Digits)
}

// Update writes a game's golden file with the given options or, if they are nil, the ones it records.
func Update(game string, options *analysis.Options) error {
	var o analysis.Options
	if options != nil {
		o = *options
		if err := relocate(&o.At, filepath.Dir(game)); err != nil {
			return err
		}
	} else if recorded, err := read(game); err == nil {
		o = recorded.Options
	} else if !errors.Is(err, errMissing) {
		return err
	}
	report, err := analyze(game, o)
	if err != nil {
		return err
	}
	return atomicfile.Write(Path(game), func(w io.Writer) error { return printable.JSON(w, file[*analysis.Report]{Version, o, report}) })
}

// relocate rewrites a checkpoint's path to be relative to the game's folder.
func relocate(at *string, dir string) error {
	if !analysis.IsCheckpoint(*at) {
		return nil
	}
	path, pathErr := filepath.Abs(*at)
	dir, dirErr := filepath.Abs(dir)
	relative, err := filepath.Rel(dir, path)
	*at = filepath.ToSlash(relative)
	return errors.Join(pathErr, dirErr, err)
}
