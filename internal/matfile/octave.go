package matfile

import (
	"errors"
	"slices"
	"strings"
)

// checkOctave refuses a file of Octave's own text format whose lines are not the rows of one matrix.
// Only comments tell it from a table: a diagonal or sparse matrix, or two variables, would read as other data.
func checkOctave(text string) error {
	const advice = "; save one full matrix, as in csvwrite(\"A.csv\", full(A))"
	variables := 0
	for line := range strings.Lines(text) {
		kind, typed := strings.CutPrefix(line, "# type: ")
		switch kind = strings.TrimSpace(kind); {
		case strings.HasPrefix(line, "# name: "):
			variables++
		case variables == 0:
		case typed && variables > 1:
			return errors.New("it holds several Octave variables" + advice)
		case typed && !slices.Contains([]string{"scalar", "matrix"}, strings.TrimPrefix(kind, "float ")):
			return errors.New("it holds an Octave value of type " + excerpt(kind) + advice)
		case strings.HasPrefix(line, "# ndims: "):
			return errors.New("it holds an Octave array by its dimensions" + advice)
		}
	}
	return nil
}
