// Package parallel runs jobs on other goroutines, and turns their panics into errors.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"lacheck/internal/progress"
)

// Map returns job(0), …, job(n − 1), computed on all cores. Its error is that of the first
// job that fails, whatever the number of cores. Progress counts the jobs by their noun.
func Map[R any](ctx context.Context, noun string, n int, job func(ctx context.Context, i int) (R, error)) ([]R, error) {
	results, failures := make([]R, n), make([]error, n)
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	own := ctx
	if n > 1 {
		own = progress.With(ctx, nil)
	}
	others.Add(-1) // the caller waits
	defer others.Add(1)
	for i := 0; i < n && failed.Err() == nil; i++ {
		progress.Tell(ctx, "%s %d of %d", noun, i+1, n)
		group.Go(func() error {
			others.Add(1)
			defer others.Add(-1)
			results[i], failures[i] = recovered(func() (R, error) { return job(own, i) })
			return failures[i]
		})
	}
	_ = group.Wait() // its error is the earliest in time
	for _, err := range failures {
		if err != nil {
			return nil, err
		}
	}
	return results, ctx.Err()
}

// others counts the jobs of [Map] that are at work, less the one whose core their callers had.
var others atomic.Int32

// Cores returns how many the caller can use without taking one from a job of [Map].
func Cores() int { return max(1, runtime.GOMAXPROCS(0)-max(0, int(others.Load()))) }

// Await returns the result of work, or ctx's error as soon as ctx ends. Work then stops
// by itself at its next look at ctx.
func Await[R any](ctx context.Context, work func() (R, error)) (none R, _ error) {
	var result R
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = recovered(work)
		done <- err
	}()
	select {
	case <-ctx.Done():
	case err := <-done:
		if ctx.Err() == nil {
			return result, err
		}
	}
	return none, ctx.Err()
}

func recovered[R any](work func() (R, error)) (_ R, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in lacheck itself: %v", cause)
		}
	}()
	return work()
}
