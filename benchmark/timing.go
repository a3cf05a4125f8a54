//go:build linux || darwin

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A timing is a row without a peer.
type timing struct {
	name   string
	args   []string
	input  input  // if set, it adds arguments
	shows  string // a pattern in the output, or in the file after -o, which shows that the work was done
	target target
}

// A target has limits, of which those that are 0 do not apply.
type target struct {
	cost
	times  float64  // the time is at most so many times that of the same input with other arguments,
	plain  []string // which are these
	called string
}

func (t target) String() string {
	var parts []string
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(t.time > 0, duration(t.time))
	add(t.cpu > 0, duration(t.cpu)+" of CPU")
	add(t.times > 0, fmt.Sprintf("%g× %s", t.times, t.called))
	add(t.memory > 0, megabytes(t.memory))
	return strings.Join(parts, ", ")
}

func within[T time.Duration | int64](value, limit T) bool { return limit == 0 || value <= limit }

func (b *workspace) printTimings(timings []timing) error {
	if len(timings) > 0 {
		printHeader("Work", "Time", "CPU", "Memory", "Target", "Runs", "Met")
	}
	for _, s := range timings {
		var c, plain costs
		if err := repeat(b.time/5, func() error { return b.runTiming(s, &c, &plain) }); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		t, taken := s.target, duration(c.median())
		quick := within(c.median(), t.time) && within(c.medianCPU(), t.cpu)
		if plain != nil {
			ratio := c.median().Seconds() / plain.median().Seconds()
			taken, quick = fmt.Sprintf("%s (%.2g×)", taken, ratio), quick && ratio <= t.times
		}
		printRow(s.name, taken, duration(c.medianCPU()), megabytes(c.peak()), t.String(), fmt.Sprint(len(c)), met(quick, within(c.peak(), t.memory)))
	}
	return nil
}

// runTiming runs the row, and then what its target refers to, on one new input.
func (b *workspace) runTiming(s timing, c, plain *costs) (err error) {
	var input []string
	if s.input != nil {
		if input, _, err = s.input(b); err != nil {
			return err
		}
	}
	output, err := b.measure(c, slices.Concat([]string{b.lacheck}, s.args, input)...)
	if i := slices.Index(s.args, "-o"); err == nil && i >= 0 {
		output, err = os.ReadFile(filepath.Join(b.dir, s.args[i+1]))
	}
	if err == nil && !regexp.MustCompile(s.shows).Match(output) {
		err = fmt.Errorf("the output lacks %q: %.1000q", s.shows, output)
	}
	if err == nil && s.target.plain != nil {
		_, err = b.measure(plain, slices.Concat([]string{b.lacheck}, s.target.plain, input)...)
	}
	return err
}
