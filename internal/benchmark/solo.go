//go:build linux || darwin

package main

import (
	"bytes"
	"fmt"
	"time"
)

// A solo is a row without a peer.
type solo struct {
	name   string
	args   []string
	shows  string        // text in the output, which shows that the work was done
	time   time.Duration // the targets
	memory int64         // 0 for none
}

func solos() []solo {
	return []solo{
		{"Two variables with `at`, as a table", []string{"analyze", "--example", "nonlinear", "--at", "x=0.1,y=0.1"}, "1 to 176", 20 * time.Millisecond, 0},
		{"The bilinear example, n = 1000", []string{"analyze", "--example", "bilinear"}, "Lookahead converges", time.Second, 200e6},
	}
}

func (b *bench) printSolos(solos []solo) error {
	if len(solos) > 0 {
		printHeader("Work", "Time", "Memory", "Target", "Runs", "Met")
	}
	for _, s := range solos {
		var c costs
		if err := repeat(b.time/5, func() error { return b.runSolo(s, &c) }); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		target := duration(s.time)
		if s.memory > 0 {
			target += ", " + megabytes(s.memory)
		}
		printRow(s.name, duration(c.median()), megabytes(c.peak()), target, fmt.Sprint(len(c)), met(c.median() <= s.time, s.memory == 0 || c.peak() <= s.memory))
	}
	return nil
}

func (b *bench) runSolo(s solo, c *costs) error {
	output, err := b.measure(c, append([]string{b.lacheck}, s.args...)...)
	if err == nil && !bytes.Contains(output, []byte(s.shows)) {
		err = fmt.Errorf("the output lacks %q:\n%.1000s", s.shows, output)
	}
	return err
}
