package render

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func written(t *testing.T, f Format, d Document) string {
	t.Helper()
	var out strings.Builder
	if err := writers[f](&out, d); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCSVKeysEveryCell(t *testing.T) {
	table := &Table{
		Name: "t", Header: []string{"@a", "b"},
		Rows:    [][]Cell{{text("=1+1"), estimate(-1.0/3, 2)}, {text(" -x, \"y\"\nz"), {}}},
		Details: &Table{Header: []string{"b"}, Rows: [][]Cell{{{Text: "7 (edge)", Number: "7"}}}},
	}
	d := Document{{Facts: []Fact{{"Game", "x-y"}, {"", "+y"}}, Lines: []string{"\t@sum"}, Table: table}, {Lines: []string{"α"}}}
	got, err := csv.NewReader(strings.NewReader(written(t, "csv", d))).ReadAll()
	want := [][]string{
		{"table", "row", "column", "number", "text"},
		{"facts", "1", "Game", "", "x-y"},
		{"facts", "2", "Game", "", "'+y"},
		{"sentences", "1", "Sentence", "", "'\t@sum"},
		{"t", "1", "'@a", "", "'=1+1"},
		{"t", "1", "b", "-0.3333333333333333", ""},
		{"t", "1", "b (2)", "7", "7 (edge)"},
		{"t", "2", "'@a", "", "' -x, \"y\"\nz"},
		{"sentences", "2", "Sentence", "", "α"},
	}
	if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	for in, want := range map[string]string{
		"x*y*z a_b_ <b> `c`": "x\\*y\\*z a\\_b\\_ \\<b\\> \\`c\\`",
		`\| &amp; $x^2$ ~`:   `\\\| \&amp; \$x\^2\$ \~`,
		"![a](b)\n# c":       `!\[a\](b) \# c`,
		"    - x":            `\- x`,
		"12. x":              `12\. x`,
		"1.5 - α":            "1.5 - α",
	} {
		if got := written(t, "markdown", Document{{Lines: []string{in}}}); got != want+"\n" {
			t.Errorf("%q is written %q, want %q", in, got, want)
		}
	}
	table := &Table{Header: []string{"|λ|", "k_1"}, Rows: [][]Cell{{text("a|b\nc"), {}}}}
	want := "| \\|λ\\|  | k\\_1 |\n|:-------|:-----|\n| a\\|b c |      |\n"
	if got := written(t, "markdown", Document{{Table: table}}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestLaTeXKeepsTextAsText(t *testing.T) {
	for in, want := range map[string]string{
		`\input{a}%&#$_`: `\textbackslash{}input\{a\}\%\&\#\$\_`,
		"^~<>|":          `\textasciicircum{}\textasciitilde{}\textless{}\textgreater{}\textbar{}`,
		"[1]*''\n!`":     "{[}1{]}{*}{'}{'} !{`}",
		"zero-sum --k":   "zero-sum $-$$-$k",
		"αβ ≤ ∞…":        `$\alpha$$\beta$ $\leq$ $\infty$\dots{}`,
		"éçß µ 𝑥":        `\'{e}\c{c}\ss{} $\mu$ x`,
		"x₁² Aᵀ":         `x\textsubscript{1}\textsuperscript{2} A\textsuperscript{T}`,
		"a ≠ b":          `a $\neq$ b`,
		"ж\u0301":        `\'{\texttt{<U+0436>}}`,
	} {
		if got := latexText(in); got != want {
			t.Errorf("%q is written %s, want %s", in, got, want)
		}
	}
}

func TestLaTeXSpellsEveryCharacter(t *testing.T) {
	for r := range rune(0x20000) {
		got := latexText(string(r))
		groups := strings.NewReplacer(`\{`, "", `\}`, "", `\$`, "").Replace(got)
		if strings.ContainsFunc(got, func(c rune) bool { return c > unicode.MaxASCII || unicode.IsControl(c) }) ||
			strings.Count(groups, "{") != strings.Count(groups, "}") || strings.Count(groups, "$")%2 != 0 {
			t.Fatalf("%U is written %q", r, got)
		}
	}
}

func TestLaTeXFitsTablesToThePage(t *testing.T) {
	table := &Table{Header: []string{"k", "Why"}}
	for k := range latexRows + 1 {
		table.Rows = append(table.Rows, []Cell{integer(k), text(strings.Repeat("word ", 20))})
	}
	got := written(t, "latex", Document{{Table: table}})
	opening := `\begin{tabular}{@{}rl@{}}` + "\n\\toprule\nk & Why \\\\\n\\midrule\n"
	if strings.Count(got, opening) != 2 || strings.Count(got, ` & \parbox[t]{20em}{\raggedright word`) != len(table.Rows) {
		t.Errorf("want two wrapping tables that hold every row, got\n%s", got)
	}
}
