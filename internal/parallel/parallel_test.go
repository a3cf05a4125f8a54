package parallel

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"testing"
)

func TestCoresLeavesOutThoseOfOtherJobs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for jobs := 1; jobs <= 4; jobs++ {
		var started, counted sync.WaitGroup
		started.Add(jobs)
		counted.Add(jobs)
		nested, _ := Map(t.Context(), "", 1, func(ctx context.Context, _ int) ([]int, error) {
			return Map(ctx, "", jobs, func(context.Context, int) (int, error) {
				started.Done()
				started.Wait()
				defer counted.Wait()
				defer counted.Done()
				return Cores(), nil
			})
		})
		if want := slices.Repeat([]int{5 - jobs}, jobs); !slices.Equal(nested[0], want) || Cores() != 4 {
			t.Errorf("%d jobs see %v cores, want %v; afterwards there are %d", jobs, nested[0], want, Cores())
		}
	}
}
