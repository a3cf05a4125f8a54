package main

import (
	"errors"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/internal/render"
)

// A request is the input and options of an analysis, as flags give them.
type request struct {
	inputFlags
	options analysis.Options
}

// newRequest registers every flag of an analysis on cmd.
func newRequest(cmd *cobra.Command) *request {
	r := new(request)
	r.addGame(cmd)
	r.addImports(cmd)
	addAnalysisFlags(cmd, &r.options)
	return r
}

func (r *request) analyze(cmd *cobra.Command, args []string) (*analysis.Report, error) {
	in, err := r.input(cmd, args)
	if err != nil {
		return nil, err
	}
	return withProgress(&r.options, func() (*analysis.Report, error) { return analysis.Analyze(in, r.options) })
}

// checkSetting is for commands that have no α table, where --k alone would be lost.
func (r *request) checkSetting() error {
	if r.options.K != nil && r.options.Alpha == "" {
		return errors.New("a setting needs both --k and --alpha")
	}
	return nil
}

// runExperiment reads the input, does the work with progress, and writes the result.
func runExperiment[R any](r *request, f *format, work func(analysis.Input) (R, error), layout func(R) render.Document) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		in, err := r.input(cmd, args)
		if err != nil {
			return err
		}
		result, err := withProgress(&r.options, func() (R, error) { return work(in) })
		if err != nil {
			return err
		}
		return render.Write(cmd.OutOrStdout(), f.Format, result, layout)
	}
}
