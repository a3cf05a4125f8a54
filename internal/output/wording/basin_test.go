package wording

import (
	"strings"
	"testing"

	"lacheck/report"
)

func TestUnfinishedRunsAreNotSaidToFail(t *testing.T) {
	for _, c := range []struct {
		ending report.Ending
		steps  int
		want   string
	}{
		{report.Diverging, 60, "Of 16 sampled starts, 25% converge."},
		{report.Unsettled, 60, "25% were seen to converge. Runs that were still under way after 60 steps, 75% of them all, may converge too."},
		{report.Unsettled, 0, "allowed no run, so the sampled share counts only starts that need none. The others may converge too."},
	} {
		r := &report.Region{Radius: 0.1, Proved: new(0.0), Sampled: new(0.25), Samples: 16, Steps: c.steps, Others: []report.Fate{{Ending: c.ending, Share: 0.75}}}
		if explainRegion(t.Context(), r, nil); !strings.HasSuffix(strings.Join(r.Summary, " "), c.want) {
			t.Errorf("runs that end as %s after %d steps: %q", c.ending, c.steps, r.Summary)
		}
	}
}
