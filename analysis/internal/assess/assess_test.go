package assess

import (
	"slices"
	"sync"
	"testing"

	"lacheck/analysis/internal/source"
	"lacheck/internal/progress"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMethodsShareTheDecomposition(t *testing.T) {
	ctx := t.Context()
	g := must(source.Compile(ctx, "game", "field x[40]: (randn(40, 40, seed = 1)/8 + eye(40)) @ x", "", source.Config{}))
	job := Job{Source: g, Method: source.UnitDescent(g), Question: Question{Brief: true}}
	at := must(new(must(job.Find(ctx, nil))).One(ctx))
	must(job.Answer(ctx, at))
	var others sync.WaitGroup
	for _, method := range []string{"eg", "pp"} {
		others.Go(func() {
			var stages []string
			own := Job{Source: g, Method: must(source.Method(ctx, g, method, "")), Question: job.Question}
			_, err := own.Answer(progress.With(ctx, func(stage string) { stages = append(stages, stage) }), at)
			if err != nil || len(stages) == 0 || slices.Contains(stages, "computing eigenvalues") {
				t.Errorf("stages %q, error %v", stages, err)
			}
		})
	}
	others.Wait()
}
