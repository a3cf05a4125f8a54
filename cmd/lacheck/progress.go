package main

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"lacheck/cmd/lacheck/internal/printable"
	"lacheck/internal/progress"
)

// stopSpinner, once set, ends the display of progress and clears its line.
var stopSpinner atomic.Pointer[func()]

// withProgress runs work. If that takes over a second and standard error is a
// terminal, it shows there the stage that work last told its context.
func withProgress[R any](ctx context.Context, work func(context.Context) (R, error)) (R, error) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return work(ctx)
	}
	var stage atomic.Pointer[string]
	stage.Store(new("working"))
	ctx = progress.With(ctx, func(s string) { stage.Store(&s) })
	done := make(chan struct{})
	var spinner sync.WaitGroup
	spinner.Go(func() { spin(&stage, done) })
	stop := sync.OnceFunc(func() {
		close(done)
		spinner.Wait()
	})
	stopSpinner.Store(&stop)
	defer stop()
	return work(ctx)
}

func spin(stage *atomic.Pointer[string], done <-chan struct{}) {
	select {
	case <-done:
		return
	case <-time.After(time.Second):
	}
	bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSpinnerType(14),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
	defer bar.Finish()
	for {
		bar.Describe(printable.Line(*stage.Load()))
		_ = bar.Add(1) // a lost frame changes nothing
		select {
		case <-done:
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
}
