//go:build linux || darwin

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
)

// A comparison is a row with a peer.
type comparison struct {
	name     string
	input    input
	evidence string // that lacheck must report
	peer     string
	script   string
	target   float64 // the least ratio of the peer's time to lacheck's
}

func comparisons() []comparison {
	return []comparison{
		{"Two variables with `at`, proved", twoVariables, "proved", "NumPy, Jacobian typed in", "two_numpy.py", 5},
		{"Two variables with `at`, proved", twoVariables, "proved", "JAX", "two_jax.py", 50},
		{"Choosing k and α, 200 variables, proved", quadratic(100), "proved", "NumPy, vectorized search", "choose.py", 2},
		{"Bilinear, n = 1900", bilinear(1900), "numerical", "NumPy `svd`", "bilinear.py", 4},
		{"Bilinear, n = 2000", bilinear(2000), "numerical", "NumPy `svd`", "bilinear.py", 4},
		{"Dense game, 500 + 500, at its point", dense(500, 0), "numerical", "JAX `jacfwd`, NumPy `eigvals`", "dense.py", 10},
		{"Dense game, 500 + 500, by Newton", dense(500, 0.3), "numerical", "JAX `jacfwd`, NumPy `eigvals`", "dense.py", 10},
		{"Imported Jacobian, n = 1200", jacobian(1200), "numerical", "NumPy `eigvals`", "jacobian.py", 3},
		{"Imported Jacobian, n = 2000", jacobian(2000), "numerical", "NumPy `eigvals`", "jacobian.py", 2.5},
		{"Proved, n = 110", jacobian(110), "proved", "python-flint", "proved.py", 50},
		{"Proved, n = 200", jacobian(200), "proved", "python-flint", "proved.py", 50},
		{"Top 20 of a GAN, 50,068 parameters", gan(155, 256), "partial", "jitted JAX, ARPACK", "gan.py", 5},
	}
}

func (b *workspace) printComparisons(comparisons []comparison) error {
	python, err := exec.LookPath(b.python)
	if err == nil {
		b.python, err = filepath.Abs(python)
	}
	if err != nil {
		return err
	}
	versions, err := b.measure(new(costs), b.python, "peers/versions.py")
	if err != nil {
		return fmt.Errorf("%w\ndocs/performance.md says how to install the peers", err)
	}
	fmt.Print(string(versions))
	printHeader("Work", "Peer", "lacheck", "Peer's time", "Ratio", "Target", "Memory", "Peer's memory", "Runs", "Met")
	for _, r := range comparisons {
		var ours, theirs costs
		if err := repeat(b.time, func() error { return b.runComparison(r, &ours, &theirs) }); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		ratio := theirs.median().Seconds() / ours.median().Seconds()
		printRow(r.name, r.peer, duration(ours.median()), duration(theirs.median()), fmt.Sprintf("%.3g×", ratio), fmt.Sprint(r.target, "×"),
			megabytes(ours.peak()), megabytes(theirs.peak()), fmt.Sprint(len(ours)), met(ratio >= r.target, ours.peak() <= theirs.peak()))
	}
	return nil
}

// runComparison runs lacheck and then the peer on one new input.
func (b *workspace) runComparison(r comparison, ours, theirs *costs) error {
	ourArgs, theirArgs, err := r.input(b)
	if err != nil {
		return err
	}
	ourOutput, err := b.measure(ours, slices.Concat([]string{b.lacheck, "analyze", "--format", "json"}, ourArgs)...)
	if err != nil {
		return err
	}
	theirOutput, err := b.measure(theirs, slices.Concat([]string{b.python, "peers/" + r.script}, theirArgs)...)
	if err != nil {
		return err
	}
	return agree(ourOutput, theirOutput, r.evidence)
}
