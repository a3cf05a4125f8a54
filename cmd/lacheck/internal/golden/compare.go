package golden

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lacheck/cmd/lacheck/internal/printable"
)

// A Difference is one field of a report that moved.
type Difference struct {
	Field  string `json:"field"` // such as points[0].theorem4.beta2
	Golden string `json:"golden"`
	Now    string `json:"now"`
}

// ignored lists the fields that are wording or error estimates, not results.
var ignored = []string{"players", "set", "search", "reason", "statement", "assumptions", "notes", "summary", "about", "advice", "doubts", "headline", "schedule_gain", "base_worst_rate",
	"error", "digits", "unknown", "left", "pieces", "residual"}

// rangeSuffix ends the name of the sibling [lo, hi] of a number that is null because no digit of it is certain.
const rangeSuffix = "_range"

// An entry is a JSON value and its range, if it has one.
type entry struct{ value, bounds any }

type absent struct{}

func entryOf(o object, key string) entry {
	value, found := o[key]
	if !found {
		value = absent{}
	}
	return entry{value, o[key+rangeSuffix]}
}

// item returns item i of a list, whose range is a list of ranges.
func (e entry) item(i int) entry {
	item := entry{value: e.value.([]any)[i]}
	if bounds, _ := e.bounds.([]any); i < len(bounds) {
		item.bounds = bounds[i]
	}
	return item
}

func (e entry) String() string {
	if e.value == (absent{}) {
		return "absent"
	}
	if e.value == nil && e.bounds != nil {
		return "within " + entry{value: e.bounds}.String()
	}
	var text strings.Builder
	if err := printable.JSON(&text, e.value); err != nil {
		return err.Error()
	}
	var compact string
	for line := range strings.Lines(text.String()) {
		if len(compact) > 120 {
			return strings.ToValidUTF8(compact[:120], "") + "…"
		}
		compact += strings.TrimSpace(line)
	}
	return compact
}

// A comparison walks two reports. Only what the golden file has is compared, so that a later release can add fields.
type comparison struct {
	differences *[]Difference
	accuracy    accuracy
}

// compare returns what moved between two reports, verdicts first. The golden one was written with Options.Digits = digits.
func compare(golden, now object, digits int) (differences []Difference) {
	comparison{&differences, newAccuracy(digits)}.objects("", golden, now)
	slices.SortStableFunc(differences, func(a, b Difference) int { return a.rank() - b.rank() })
	return differences
}

// rank puts the report's verdict first, and then the verdicts on its parts.
func (d Difference) rank() int {
	switch {
	case d.Field == "verdict":
		return 0
	case strings.HasSuffix(d.Field, ".verdict"):
		return 1
	}
	return 2
}

func (c comparison) report(field, golden, now string) {
	*c.differences = append(*c.differences, Difference{strings.TrimPrefix(field, "."), golden, now})
}

func (c comparison) walk(field string, golden, now entry) {
	switch before := golden.value.(type) {
	case object:
		if after, ok := now.value.(object); ok {
			c.objects(field, before, after)
			return
		}
	case []any:
		if after, ok := now.value.([]any); ok && len(before) == len(after) {
			for i := range before {
				c.walk(fmt.Sprintf("%s[%d]", field, i), golden.item(i), now.item(i))
			}
			return
		}
	default:
		if before == now.value && (golden.bounds == nil || now.bounds == nil) || c.accuracy.agree(field, golden, now) {
			return
		}
	}
	c.report(field, golden.String(), now.String())
}

func (c comparison) objects(field string, golden, now object) {
	if golden["evidence"] != nil {
		c.accuracy = c.accuracy.ofPoint(golden, now)
	}
	for _, key := range slices.Sorted(maps.Keys(golden)) {
		before, after := entryOf(golden, key), entryOf(now, key)
		switch {
		case slices.Contains(ignored, key), strings.HasSuffix(key, rangeSuffix):
		case key == "noise" && strings.HasSuffix(field, "setting"): // the point's noise repeats it, beside its evidence
		case key == "eigenvalues" && strings.HasSuffix(field, "setting"):
		case key == "radius" && strings.HasSuffix(field, "best"): // it is the rate to the power k
		case key == "eigenvalues":
			c.spectra(field+"."+key, before, after)
		default:
			c.walk(field+"."+key, before, after)
		}
	}
}

// toFloat gives 0 for what is no number. Beyond float64's range, ±Inf or 0 serves.
func toFloat(value any) float64 {
	n, _ := value.(json.Number)
	f, _ := n.Float64()
	return f
}
