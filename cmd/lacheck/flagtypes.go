package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"lacheck/analysis"
	"lacheck/internal/slice"
)

// A count is a flag that must be positive if it is given.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }

func (c *count) Type() string { return "int" }

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if errors.Is(err, strconv.ErrRange) && n > 0 {
		return errors.New("it is far past the limit")
	}
	if err != nil || n < 1 {
		return errors.New("it must be a whole number, 1 or more")
	}
	*c = count(n)
	return nil
}

// counts is a flag of several counts, with commas between them. FROM:TO stands for all of those.
type counts []int

func (c *counts) String() string { return strings.Trim(fmt.Sprint(*c), "[]") }

func (c *counts) Type() string { return "ints" }

func (c *counts) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, ":")
		var first, last count
		if !isRange {
			to = from
		}
		switch err := cmp.Or(first.Set(from), last.Set(to)); {
		case err != nil:
			return err
		case last < first:
			return errors.New("a range must rise, as in 1:10")
		case int(last-first) >= analysis.MaxRows-len(*c):
			return fmt.Errorf("it is past the limit of %d numbers", analysis.MaxRows)
		}
		*c = append(*c, slice.Count(int(first), int(last-first)+1)...)
	}
	return nil
}

// A period is a list of one count.
type period struct{ *counts }

func (p period) Set(text string) error {
	var k count
	err := k.Set(text)
	*p.counts = counts{int(k)}
	return err
}
