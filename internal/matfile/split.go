package matfile

import (
	"iter"
	"slices"
	"strings"
)

// A separator parts the cells of a line.
type separator byte

// blanks stands for any run of spaces and tabs.
const blanks separator = ' '

// A cell is a field of a line, without the space around it but with its quotes.
type cell string

func (c cell) quoted() bool { return len(c) >= 2 && c[0] == '"' && c[len(c)-1] == '"' }

func (c cell) text() string {
	if c.quoted() {
		return strings.TrimSpace(string(c[1 : len(c)-1]))
	}
	return string(c)
}

func (c cell) isEmpty() bool { return c.text() == "" }
func (c cell) isWord() bool  { return isWord(c.text()) }

func (c cell) isNumber() bool {
	_, err := parseNumeral(c.text())
	return err == nil
}

// isValue reports whether a cell is a number, finite or not.
func (c cell) isValue() bool { return c.isNumber() || !c.isEmpty() && isNotFinite(c.text()) }

// cells yields the cells of a line.
func (s separator) cells(line string) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for rest := line; ; {
			if s == blanks {
				if rest = strings.TrimLeft(rest, " \t"); rest == "" {
					return
				}
			}
			end := s.cellEnd(rest)
			if !yield(cell(strings.TrimSpace(rest[:end]))) || end == len(rest) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// cellEnd finds the first separator that is neither in quotes nor inside a number such as 1 + 2i.
func (s separator) cellEnd(text string) int {
	from := quotedLength(text)
	if s != blanks {
		if i := strings.IndexByte(text[from:], byte(s)); i >= 0 {
			return from + i
		}
		return len(text)
	}
	end := wordEnd(text, from)
	if rest := text[end:]; strings.HasPrefix(rest, " + ") || strings.HasPrefix(rest, " - ") {
		further := wordEnd(text, end+len(" + "))
		if _, ok := cutImaginaryUnit(text[:further]); ok {
			return further
		}
	}
	return end
}

func wordEnd(text string, from int) int {
	for from < len(text) && !isBlank(text[from]) {
		from++
	}
	return from
}

// quotedLength is the length of the quoted string that starts text, or 0. Two quotes inside it stand for one.
func quotedLength(text string) int {
	start := 0
	for start < len(text) && text[start] == ' ' {
		start++
	}
	end := 0
	for start < len(text) && text[start] == '"' {
		closing := strings.IndexByte(text[start+1:], '"')
		if closing < 0 {
			break
		}
		end = start + closing + 2
		start = end
	}
	return end
}

// The separator is chosen on the first sampleCells cells of the first sampleLines lines.
const sampleLines, sampleCells = 200, 50

// chooseSeparator takes the separator that yields the most numbers and the fewest lines with anything else.
func chooseSeparator(text string) separator {
	candidates := []separator{'\t', ';', ',', '|', blanks}
	scores, lines := make([]int, len(candidates)), 0
	for _, line := range contentLines(text) {
		for i, s := range candidates {
			scores[i] += s.score(line)
		}
		if lines++; lines == sampleLines {
			break
		}
	}
	return candidates[slices.Index(scores, slices.Max(scores))]
}

func (s separator) score(line string) int {
	seen, numbers, others := 0, 0, 0
	for c := range s.cells(line) {
		if c.isValue() {
			numbers++
		} else if !c.isEmpty() {
			others = 1
		}
		if seen++; seen == sampleCells {
			break
		}
	}
	return 2*numbers - others
}
