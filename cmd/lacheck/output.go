package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// addOutputFlag registers -o, and refuses a file that could not be written before any work is done.
func addOutputFlag(cmd *cobra.Command, usage string, extensions ...string) *string {
	path := cmd.Flags().StringP("output", "o", "", usage)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *path == "" {
			return errors.New("name the file to write, as in -o " + cmd.Name() + extensions[0])
		}
		return checkOutput("-o", *path, extensions...)
	}
	return path
}

// checkOutput refuses a path with another extension, or in a folder that is missing. "" passes.
func checkOutput(flag, path string, extensions ...string) error {
	if path == "" {
		return nil
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%s needs a file that ends in %s, not %s", flag, strings.Join(extensions, " or "), path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}
