package simulate

import (
	"cmp"

	"lacheck/analysis/internal/source"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// The default length of a run. Its work is estimated from the graph, and never timed, so that the output repeats.
const (
	defaultSteps, defaultCycles = 1000, 20
	longerWithNoise             = 10 // so that the run shows its floor

	runWork       = 4e9 // in about nanoseconds
	leastStepWork = 200
	variableWork  = 4  // of a step, for each variable and each of its states
	solveWork     = 20 // of an implicit step, in evaluations of the field
)

// chooseSteps sets the length of the runs, and notes what it leaves out.
func (e *experiment) chooseSteps(asked int) {
	k, steps, cycles := theorems.Steps(e.stages), defaultSteps, defaultCycles
	if e.job.Noisy() {
		steps, cycles = longerWithNoise*steps, longerWithNoise*cycles
	}
	cycles = max(cycles, slice.Chunks(steps, k))
	most := max(1, int(runWork/e.stepWork()))
	e.Steps = cmp.Or(asked, k*min(cycles, most/k), most)
	if asked == 0 && most/k < cycles {
		e.note(wording.Shortened, e.Steps, int64(k)*int64(cycles))
	}
	switch {
	case e.Steps < k:
		e.note(wording.BeforeSync, e.Steps, k)
	case e.Steps%k != 0:
		e.note(wording.WithinCycle, e.Steps, k)
	}
}

// stepWork estimates the time of one base step.
func (e *experiment) stepWork() float64 {
	method, field := e.job.Method, e.game.Work()
	if batch := e.job.Level().Batch; batch > 0 { // a row by itself costs more than its share of the mean
		field *= 3 * float64(batch) / float64(max(source.Rows(e.game), 1))
	}
	if method.Implicit() {
		field *= solveWork
	}
	return max(leastStepWork, float64(method.Evaluations())*field+float64(variableWork*e.game.Dim()*(1+method.States())))
}
