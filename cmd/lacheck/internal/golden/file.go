package golden

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lacheck/analysis"
)

// version is that of the golden file format.
const version = 1

type file[Report any] struct {
	Golden  int               `json:"golden"`
	Options *analysis.Options `json:"options"`
	Report  Report            `json:"report"`
}

// An object is a JSON object whose numbers are [json.Number].
type object = map[string]any

func goldenPath(game string) string { return strings.TrimSuffix(game, ".game") + ".golden.json" }

var errMissing = errors.New("no golden file")

// read returns a file whose version and options are sound. Its report may be anything.
func read(path string) (f file[object], err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, errMissing
	} else if err != nil {
		return f, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return f, err
	}
	switch err = decode(data, &f); {
	case f.Golden > version:
		return f, fmt.Errorf("%s has format %d, which needs a later lacheck", path, f.Golden)
	case err == nil && (f.Golden < 1 || f.Options == nil):
		err = errors.New("it lacks its version or its options")
	}
	if err != nil {
		return f, fmt.Errorf("%s is not a golden file: %w; mend it, or remove it and write it again with --update", path, err)
	}
	return f, nil
}

// decode reads one JSON value, with nothing after it.
func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	switch err := decoder.Decode(into).(type) {
	case nil:
	case *json.SyntaxError:
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(int(err.Offset), len(data))], []byte("\n")), err)
	case *json.UnmarshalTypeError:
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(err.Field, "it"), err.Value)
	default:
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			return errors.New("it is empty or truncated")
		}
		return err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errors.New("there is more text after its end")
	}
	return nil
}

// toObject returns a struct as JSON has it.
func toObject(value any) (o object, err error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return o, decode(data, &o)
}

const (
	rangesFields  = "radius goal theorem4 theorem5 ranges k_max windows undecided_k alpha best setting"
	theoremFields = "verdict beta1 beta2 k"
	settingFields = "k alpha radius rate verdict"
)

// required lists the results that every file of format 1 records, by the name of the field that holds them.
// A field that a later release adds does not belong here.
var required = map[string]string{
	"report":      "points verdict complete schema variables method state",
	"variables":   "name shape",
	"points":      "x nash evidence scope eigenvalues neutral " + rangesFields + " corollary7 corollary8 transverse verdict",
	"eigenvalues": "re im",
	"transverse":  rangesFields,
	"theorem4":    theoremFields,
	"theorem5":    theoremFields,
	"corollary7":  theoremFields,
	"corollary8":  theoremFields,
	"alpha":       "k min max verdict best",
	"best":        settingFields,
	"setting":     settingFields,
}

// lacking returns the path of the first required field that is not in the value of a field, or "".
func lacking(name string, value any) string {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if path := lacking(name, item); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
	case object:
		for _, key := range strings.Fields(required[name]) {
			inner, found := value[key]
			if path := lacking(key, inner); !found || path != "" {
				return "." + key + path
			}
		}
	}
	return ""
}

// dropped lists, as flags, the recorded options for which the new ones have no value.
func dropped(recorded, given analysis.Options) ([]string, error) {
	constant := func(assignment string) string { return strings.TrimSpace(strings.Split(assignment, "=")[0]) }
	var flags []string
	for _, old := range recorded.Set {
		if !slices.ContainsFunc(given.Set, func(s string) bool { return constant(s) == constant(old) }) {
			flags = append(flags, "--set "+old)
		}
	}
	before, errBefore := toObject(recorded)
	after, errAfter := toObject(given)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if key == "set" || after[key] != nil {
			continue
		}
		flag := "--" + strings.ReplaceAll(key, "_", "-")
		switch value := before[key].(type) {
		case bool:
		case []any:
			flag += " " + strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", ",")
		default:
			flag += fmt.Sprint(" ", value)
		}
		flags = append(flags, flag)
	}
	return flags, errors.Join(errBefore, errAfter)
}
