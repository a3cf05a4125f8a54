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
	shows  string        // a pattern in the output, or in the file after -o, which shows that the work was done
	time   time.Duration // the targets
	memory int64         // 0 for none
}

const fortyPoints = `field x: sin(x + 0.2*sin(y)); field y: sin(y + 0.2*cos(x)); search x in [-11, 14], y in [-8, 8]`

func timings() []timing {
	const ms = time.Millisecond
	words := strings.Fields
	return []timing{
		{"Two variables with `at`, as a table", words("analyze --example nonlinear --at x=0.1,y=0.1"), `1 to 176`, 20 * ms, 0},
		{"The bilinear example, n = 1000", words("analyze --example bilinear"), `Lookahead converges`, 1000 * ms, 200e6},
		{"A complete search, 40 points analyzed", []string{"analyze", "-e", fortyPoints}, `40 stationary points .* the only ones`, 1000 * ms, 0},
		{"`simulate`, two runs of a million steps", words("simulate --example forsaken --method gd --from x=1,y=1 --steps 1000000 --k 5 --alpha 0.5"),
			`Steps +1000000 +1000000`, 1000 * ms, 0},
		{"`compare`", words("compare --example nonlinear"), `best step sizes`, 2000 * ms, 0},
		{"`sweep`, 1,000 values", words("sweep --example dirac-gan --vary gamma=0:2 --values 1000"), `complex +real`, 2000 * ms, 0},
		{"`plot plane`, SVG", words("plot plane --example nonlinear -o plane.svg"), `</svg>`, 300 * ms, 0},
		{"`plot plane`, PNG", words("plot plane --example nonlinear -o plane.png"), `IEND`, 300 * ms, 0},
		{"`report`", words("report --example nonlinear -o report.html"), `</html>`, 1000 * ms, 0},
	}
}

func (b *workspace) printTimings(timings []timing) error {
	if len(timings) > 0 {
		printHeader("Work", "Time", "Memory", "Target", "Runs", "Met")
	}
	for _, s := range timings {
		var c costs
		if err := repeat(b.time/5, func() error { return b.runTiming(s, &c) }); err != nil {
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

func (b *workspace) runTiming(s timing, c *costs) error {
	output, err := b.measure(c, append([]string{b.lacheck}, s.args...)...)
	if i := slices.Index(s.args, "-o"); err == nil && i >= 0 {
		output, err = os.ReadFile(filepath.Join(b.dir, s.args[i+1]))
	}
	if err == nil && !regexp.MustCompile(s.shows).Match(output) {
		err = fmt.Errorf("the output lacks %q: %.1000q", s.shows, output)
	}
	return err
}
