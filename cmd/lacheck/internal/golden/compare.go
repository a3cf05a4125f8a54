package golden

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// A Difference is one field of a report that moved.
type Difference struct {
	Field  string `json:"field"` // such as points[0].theorem4.beta2
	Golden string `json:"golden"`
	Now    string `json:"now"`
}

// Tolerances, relative. They lie far above the rounding differences between processors.
const (
	provedTolerance    = 1e-9
	estimatedTolerance = 1e-6 // for evidence other than proved, and for rates
	optimumTolerance   = 1e-3 // for a best α, at which the rate is flat
)

// ignored lists the fields that are wording or error estimates, not results.
var ignored = []string{"players", "search", "reason", "statement", "assumptions", "notes", "summary", "error", "digits", "left", "residual"}

// A comparison walks two JSON values. Only what the golden file has is compared,
// so that a later release can add fields.
type comparison struct {
	differences []Difference
	tolerance   *big.Float
}

func compare(golden, now json.RawMessage, digits int) ([]Difference, error) {
	c := comparison{tolerance: big.NewFloat(provedTolerance)}
	if digits > 0 {
		c.tolerance, _ = new(big.Float).SetString(fmt.Sprintf("1e%d", 2-digits))
	}
	err := c.walk("", golden, now)
	return c.differences, err
}

func (c *comparison) walk(field string, golden, now json.RawMessage) error {
	switch {
	case len(golden) == 0:
		return nil
	case len(now) == 0:
		now = json.RawMessage("absent")
	case golden[0] == '{' && now[0] == '{':
		return c.objects(field, golden, now)
	case golden[0] == '[' && now[0] == '[':
		return c.lists(field, golden, now)
	case bytes.Equal(golden, now) || c.near(field, string(golden), string(now)):
		return nil
	}
	c.report(field, golden, now)
	return nil
}

func (c *comparison) report(field string, golden, now json.RawMessage) {
	brief := func(value json.RawMessage) string {
		var compact bytes.Buffer
		if json.Compact(&compact, value) != nil {
			return string(value)
		}
		if compact.Len() > 120 && (value[0] == '[' || value[0] == '{') {
			return strings.ToValidUTF8(compact.String()[:120], "") + "…"
		}
		return compact.String()
	}
	c.differences = append(c.differences, Difference{strings.TrimPrefix(field, "."), brief(golden), brief(now)})
}

func (c *comparison) objects(field string, golden, now json.RawMessage) error {
	var before, after map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(golden, &before), json.Unmarshal(now, &after)); err != nil {
		return err
	}
	if evidence, found := before["evidence"]; found && string(evidence) != `"proved"` {
		defer func(outer *big.Float) { c.tolerance = outer }(c.tolerance)
		c.tolerance = big.NewFloat(estimatedTolerance)
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		var err error
		switch {
		case key == "eigenvalues" && strings.HasSuffix(field, "setting"), slices.Contains(ignored, key):
		case key == "eigenvalues":
			err = c.spectra(field+"."+key, before[key], after[key])
		default:
			err = c.walk(field+"."+key, before[key], after[key])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) lists(field string, golden, now json.RawMessage) error {
	var before, after []json.RawMessage
	if err := errors.Join(json.Unmarshal(golden, &before), json.Unmarshal(now, &after)); err != nil {
		return err
	}
	if len(before) != len(after) {
		c.report(field, golden, now)
		return nil
	}
	for i := range before {
		if err := c.walk(fmt.Sprintf("%s[%d]", field, i), before[i], after[i]); err != nil {
			return err
		}
	}
	return nil
}

// near compares two JSON numbers. Counts and periods must be equal.
func (c *comparison) near(field, golden, now string) bool {
	name := strings.TrimRight(field[strings.LastIndex(field, ".")+1:], "[]0123456789")
	tolerance, floor := c.tolerance, 0.0
	switch {
	case slices.Contains([]string{"k", "k_max", "windows", "undecided_k", "neutral", "shape", "schema"}, name):
		return false
	case strings.HasSuffix(field, "best.alpha"):
		tolerance = big.NewFloat(optimumTolerance)
	case strings.HasSuffix(field, "best.radius"):
		return true // it is the rate to the power k
	case strings.HasSuffix(field, "best.rate"):
		tolerance, floor = big.NewFloat(estimatedTolerance), 1
	case name == "x" || name == "re" || name == "im":
		floor = 1e-3 // these may be zero but for rounding
	}
	a, _, errA := big.ParseFloat(golden, 10, 4000, big.ToNearestEven)
	b, _, errB := big.ParseFloat(now, 10, 4000, big.ToNearestEven)
	if errA != nil || errB != nil || a.IsInf() || b.IsInf() {
		return false
	}
	allowed := new(big.Float).Abs(a)
	allowed.Add(allowed, big.NewFloat(floor)).Mul(allowed, tolerance)
	return a.Abs(a.Sub(a, b)).Cmp(allowed) <= 0
}
