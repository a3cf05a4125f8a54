package report

import (
	"fmt"
	"strings"

	"lacheck/ball"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// A Plan is one choice of k and α, or a schedule. Then K is the base steps of its whole cycle, and Alpha has no value.
type Plan struct {
	K      int     `json:"k"`
	Alpha  Number  `json:"alpha"`
	Stages []Stage `json:"stages,omitempty"` // of a schedule
}

// A Stage is K base steps, or K passes through inner stages, and then a sync.
type Stage struct {
	K     int     `json:"k"`
	Alpha Number  `json:"alpha"`
	Inner []Stage `json:"stages,omitempty"`
}

// Plan returns the plan of some stages.
func (w Notation) Plan(stages []theorems.Stage) Plan {
	if len(stages) == 1 && stages[0].Inner == nil {
		return Plan{K: stages[0].K, Alpha: w.Exact(stages[0].Alpha)}
	}
	return Plan{K: theorems.Steps(stages), Alpha: w.Value(ball.Undefined()), Stages: w.Stages(stages)}
}

// Stages returns the stages as a report has them.
func (w Notation) Stages(stages []theorems.Stage) (list []Stage) {
	for _, s := range stages {
		list = append(list, Stage{s.K, w.Exact(s.Alpha), w.Stages(s.Inner)})
	}
	return list
}

// Exact returns the plan as stages to compute with.
func (p Plan) Exact() []theorems.Stage {
	if p.Stages == nil {
		return exact([]Stage{{K: p.K, Alpha: p.Alpha}})
	}
	return exact(p.Stages)
}

func exact(stages []Stage) (list []theorems.Stage) {
	for _, s := range stages {
		list = append(list, theorems.Stage{K: s.K, Alpha: s.Alpha.value, Inner: exact(s.Inner)})
	}
	return list
}

// Name writes "k = 5, α = 0.5" or "the schedule 30:0.45,140:0.4".
func (p Plan) Name() string {
	if p.Stages == nil {
		return fmt.Sprintf("k = %d, α = %s", p.K, p.Alpha)
	}
	return "the schedule " + p.Schedule()
}

// Schedule writes the stages as Options.Schedule takes them.
func (p Plan) Schedule() string {
	return strings.Join(slice.Map(p.Stages, func(s Stage) string {
		if s.Inner != nil {
			return fmt.Sprintf("%d*(%s):%s", s.K, Plan{Stages: s.Inner}.Schedule(), s.Alpha.Decimal())
		}
		return fmt.Sprintf("%d:%s", s.K, s.Alpha.Decimal())
	}), ",")
}
