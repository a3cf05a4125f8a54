package render

import "testing"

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
