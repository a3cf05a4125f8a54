package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"lacheck/internal/slice"
)

// Count writes "no point", "one point" or "2 points".
func Count(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun
	case 1:
		return "one " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// list writes the first items, and counts the others, as in "a, b, and 3 more". It writes "none" for none.
func list[T any](items []T, most int, text func(T) string) string {
	texts := slice.Map(items[:min(len(items), most)], text)
	if len(items) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(items)-most))
	}
	return cmp.Or(strings.Join(texts, ", "), "none")
}

// Runs writes runs of k as "1 to 176, 202 to 359", cut after the given number of them.
func Runs(runs [][2]int, most int) string {
	return list(runs, most, func(run [2]int) string {
		if run[0] == run[1] {
			return strconv.Itoa(run[0])
		}
		return fmt.Sprintf("%d to %d", run[0], run[1])
	})
}

// Plain writes a number without an exponent.
func Plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
