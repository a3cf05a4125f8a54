package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lacheck/analysis"
)

// addOutputFlag registers -o, and refuses a file that could not be written before any work is done.
func addOutputFlag(cmd *cobra.Command, o *analysis.Options, usage string, extensions ...string) *string {
	path := cmd.Flags().StringP("output", "o", "", usage)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *path == "" {
			return errors.New("name the file to write, as in -o " + cmd.Name() + extensions[0])
		}
		o.Outputs = []string{*path}
		return checkOutput("-o", *path, extensions...)
	}
	return path
}

// checkOutput refuses a path with another extension, in a folder that is missing, or that is a folder. "" passes.
func checkOutput(flag, path string, extensions ...string) error {
	if path == "" {
		return nil
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%s needs a file that ends in %s, not %s", flag, strings.Join(extensions, " or "), path)
	}
	if _, err := os.Stat(filepath.Dir(path) + string(filepath.Separator)); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	if old, err := os.Stat(path); err == nil && old.IsDir() {
		return fmt.Errorf("%s: %s is a folder", flag, path)
	}
	return nil
}
