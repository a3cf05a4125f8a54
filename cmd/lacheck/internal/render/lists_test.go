package render

import (
	"strings"
	"testing"

	"lacheck/cmd/lacheck/internal/golden"
)

func TestExcerptsShowWhereLongValuesDiffer(t *testing.T) {
	for _, c := range [][4]string{
		{"1.0440306508910550179757754", "1.0440306508910550179757755", "1.0440306508910550179757754", "1.0440306508910550179757755"},
		{"3.14159265358979323846264338327950288", "3.14159265358979323846264338327950289", "…4338327950288", "…4338327950289"},
		{"αβγδεζηθικλμνξοπρστυφχψω0123456789", "null", "αβγδεζηθικλμνξοπρστυφχψω0123456…", "null"},
	} {
		if before, now := excerpts(c[0], c[1]); before != c[2] || now != c[3] {
			t.Errorf("%s and %s are shown as %s and %s", c[0], c[1], before, now)
		}
	}
}

func TestOnlyPeopleGetExcerpts(t *testing.T) {
	long := strings.Repeat("123456789", 5)
	outcomes := []golden.Outcome{{Game: "a.game", Differences: []golden.Difference{{Field: "radius", Golden: long + "1", Now: long + "2"}}}}
	for format, whole := range map[Format]bool{"csv": true, "table": false} {
		var out strings.Builder
		if err := Write(&out, format, outcomes, Tests); err != nil || strings.Contains(out.String(), long+"2") != whole || !strings.Contains(out.String(), "7892") {
			t.Errorf("as %s, with the error %v:\n%s", format, err, &out)
		}
	}
}
