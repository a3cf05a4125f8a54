//go:build linux || darwin

// Benchmark times lacheck beside short Python scripts that give the same answer,
// as whole processes on fresh random input, and fails if the answers differ.
// docs/performance.md describes the method.
//
//	go run ./benchmark -python PATH [-rows REGEXP] [-time DURATION] [-seed N]
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"time"
)

// settings are the flags.
type settings struct {
	python, rows string
	time         time.Duration
	seed         uint64
}

func main() {
	var s settings
	flag.StringVar(&s.python, "python", "python3", "the `interpreter` that has NumPy, SciPy, JAX and python-flint")
	flag.StringVar(&s.rows, "rows", "", "run only the rows whose name matches this `regexp`")
	flag.DurationVar(&s.time, "time", 5*time.Second, "repeat a row with a peer for this long, and one without for a fifth of it")
	flag.Uint64Var(&s.seed, "seed", rand.Uint64N(1e9), "the seed of the inputs, new for each run")
	launching := flag.Bool(launchFlag, false, "only measure the command that follows (used by the benchmark itself)")
	flag.Parse()
	var err error
	if *launching {
		err = launch(flag.Args())
	} else {
		err = s.run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func (s settings) run() error {
	wanted, err := regexp.Compile(s.rows)
	if err != nil {
		return err
	}
	comparisons := slices.DeleteFunc(comparisons(), func(r comparison) bool { return !wanted.MatchString(r.name) })
	timings := slices.DeleteFunc(timings(), func(s timing) bool { return !wanted.MatchString(s.name) })
	if len(comparisons)+len(timings) == 0 {
		return fmt.Errorf("no row matches %q", s.rows)
	}
	dir, err := os.MkdirTemp("", "lacheck-benchmark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b, err := newWorkspace(s, dir)
	if err != nil {
		return err
	}
	fmt.Printf("%s; seed %d.\n", describeMachine(), s.seed)
	if len(comparisons) > 0 {
		if err := b.printComparisons(comparisons); err != nil {
			return err
		}
	}
	return b.printTimings(timings)
}
