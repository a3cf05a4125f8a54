package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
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

// newSettingRequest registers the flags of a command that runs one setting on a game.
func newSettingRequest(cmd *cobra.Command) *request {
	r := new(request)
	r.addGame(cmd)
	addMethodFlags(cmd, &r.options)
	addSettingFlags(cmd, &r.options)
	return r
}

// checkSetting is for commands that have no α table, where --k alone would be lost.
func (r *request) checkSetting() error {
	if r.options.K != nil && r.options.Alpha == "" {
		return errors.New("a setting needs both --k and --alpha")
	}
	return nil
}

// A work is a call of the library.
type work[R any] = func(context.Context, analysis.Input, analysis.Options) (R, error)

// perform reads the request's input, and does the work on it with progress.
func perform[R any](r *request, cmd *cobra.Command, args []string, do work[R]) (result R, err error) {
	in, err := r.input(cmd, args)
	if err != nil {
		return result, err
	}
	return withProgress(cmd.Context(), func(ctx context.Context) (R, error) { return do(ctx, in, r.options) })
}

// runAndWrite returns a command's body that performs the work and writes its result.
func runAndWrite[R any](r *request, f *render.Format, do work[R], layout func(R) render.Document) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		result, err := perform(r, cmd, args, do)
		if err != nil {
			return err
		}
		return render.Write(cmd.OutOrStdout(), *f, result, layout)
	}
}
