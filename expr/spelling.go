package expr

import (
	"regexp"
	"sync"
)

// A spelling is a way to write a number that the language does not have. Its pattern
// matches a number and what follows it, and its hint is a template for [regexp.Regexp.Expand].
type spelling struct {
	pattern *regexp.Regexp
	hint    string
}

const commaHint = "write a number without commas, as in 1000 or 0.5, and a list as [1, 2]"

var spellings = sync.OnceValue(func() (all []spelling) {
	for _, s := range [][2]string{
		{`0([xX][[:xdigit:]]+|[bB][01]+|[oO][0-7]+)\b`, "write it in decimal digits"},
		{`([\d.]+)[eE]([-+]?\d*\.\d+)`, "the exponent after e is a whole number: write $1*10^$2"},
		{`[\d.]+[eE][-+]?\d+[eE][-+]?\d+`, "a number has one exponent"},
		{`\d*\.\d*\.[\d.]*`, "a number has one decimal point, and nothing between its thousands"},
		{`[\d.]+([_'’]\d+)+`, "write the digits with nothing between them, as in 1000"},
		{`\d+(,0\d+)+`, commaHint},
		{`([\d.]+)([dDfF])([-+]?\d+)\b`, "write ${1}e$3 for a power of ten, or $1*$2$3 if $2 is a name"},
		{`([\d.]+)e\^`, "write $1*exp(x) for ${1}e^x"},
		{`([\d.]+)[eE]_?\d*\b`, "write a power of ten as ${1}e3 or ${1}e-3, or as $1*10^n; Euler's number is exp(1)"},
		{`([\d.]+(?:[eE][-+]?\d+)?)([ij]|im)\b`, "a game has no complex numbers; if $2 is a name, write $1*$2"},
		{`([\d.]+(?:[eE][-+]?\d+)?)([fFL]|f32|f64|_[a-z]\w*)\b`, "a number takes no suffix for its type: write $1, or $1*$2 if $2 is a name"},
		{`([\d.]+)([kKM])\b`, "write thousands as ${1}e3 and millions as ${1}e6, or $1*$2 if $2 is a name"},
		{`([\d.]+)%`, "write a percentage as $1/100; a comment starts with #"},
	} {
		all = append(all, spelling{regexp.MustCompile("^" + s[0]), s[1]})
	}
	return all
})

// refuseSpelling catches a foreign spelling of the number just scanned from start.
func (s *scanner) refuseSpelling(start place) {
	rest := s.rest()
	digitAt := func(i int) bool { return i < len(rest) && isDigit(rune(rest[i])) }
	switch r := s.peek(); {
	case startsName(r), r == '%', r == '.' && digitAt(1), (r == '\'' || r == '’') && digitAt(len(string(r))):
	case r == ',' && digitAt(2) && rest[1] == '0':
	default:
		return
	}
	const reach = 20
	text := s.src.text[start.offset : s.offset+min(len(rest), reach)]
	for _, foreign := range spellings() {
		if match := foreign.pattern.FindStringSubmatchIndex(text); match != nil && start.offset+match[1] > s.offset {
			start.refuse(string(foreign.pattern.ExpandString(nil, foreign.hint, text, match)), "`%s` is not a number", shorten(text[:match[1]]))
		}
	}
}

// splitsNumber reports whether t is a comma with a digit on each side.
func (t token) splitsNumber() bool {
	return t.is(",") && t.offset > 0 && t.end < len(t.src.text) && isDigit(rune(t.src.text[t.offset-1])) && isDigit(rune(t.src.text[t.end]))
}
