package expr

import "testing"

func TestRewrittenChangesOnlyTheDefinitions(t *testing.T) {
	const rest = "\nmin x max y: a*x*y + ab # a = 1"
	for text, want := range map[string]string{
		"a=1; ab = 2 # two" + rest:                  "a = 1.5; ab = 2 # two" + rest,
		"\ufeffγ = 2²\r\na = 1/3 # one" + rest:      "γ = [1, 2]\na = 1.5 # one" + rest,
		"γ = [3, # first\n  4]; ab = γ[0]" + rest:   "γ = [1, 2]; ab = γ[0]" + rest,
		"method m() { a = z; z = a - v(a) }" + rest: "method m() { a = z; z = a - v(a) }" + rest,
	} {
		if got, err := Rewritten(text, []string{"γ = [1, 2]", "a = 1.5"}); got != want || err != nil {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	}
}
