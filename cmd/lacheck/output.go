package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lacheck/internal/atomicfile"
)

// addOutputFlag registers -o, whose file it puts in outputs. It refuses one that could not be written before any work is done.
func addOutputFlag(cmd *cobra.Command, outputs *[]string, usage string, extensions ...string) *string {
	path := cmd.Flags().StringP("output", "o", "", usage)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *path == "" {
			return errors.New("name the file to write, as in -o " + cmd.Name() + extensions[0])
		}
		*outputs = []string{*path}
		return checkOutputs(output{"-o", *path, extensions})
	}
	return path
}

// An output is a file that a flag names; its path is "" for none.
type output struct {
	flag, path string
	extensions []string
}

// checkOutputs refuses a file that has another extension, cannot be written, or would replace another output.
func checkOutputs(outputs ...output) error {
	outputs = slices.DeleteFunc(outputs, func(o output) bool { return o.path == "" })
	for i, o := range outputs {
		if !slices.Contains(o.extensions, strings.ToLower(filepath.Ext(o.path))) {
			return fmt.Errorf("%s needs a file that ends in %s, not %s", o.flag, strings.Join(o.extensions, " or "), o.path)
		}
		if err := atomicfile.Check(o.path); err != nil {
			return fmt.Errorf("%s: %w", o.flag, err)
		}
		for _, earlier := range outputs[:i] {
			if atomicfile.Same(earlier.path, o.path) {
				return fmt.Errorf("%s and %s need different files, but %s and %s are the same file", earlier.flag, o.flag, earlier.path, o.path)
			}
		}
		if isStandardOutput(o.path) {
			return fmt.Errorf("%s and standard output need different files, but both go to %s", o.flag, o.path)
		}
	}
	return nil
}

// isStandardOutput reports whether the shell sends standard output to the file, which a write would take away from it.
func isStandardOutput(path string) bool {
	file, err := os.Stat(path)
	stdout, stdoutErr := os.Stdout.Stat()
	return err == nil && stdoutErr == nil && file.Mode().IsRegular() && os.SameFile(file, stdout)
}
