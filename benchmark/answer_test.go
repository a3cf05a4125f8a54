//go:build linux || darwin

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func output(evidence string, beta2 float64, values ...complex128) []byte {
	var list []string
	for _, z := range values {
		list = append(list, fmt.Sprintf(`{"re": %v, "im": %v}`, real(z), imag(z)))
	}
	return fmt.Appendf(nil, `{"points": [{"evidence": %q, "eigenvalues": [%s], "theorem4": {"beta1": 1, "beta2": %v}}]}`,
		evidence, strings.Join(list, ","), beta2)
}

func setting(evidence string, worstRate float64) []byte {
	return fmt.Appendf(nil, `{"points": [{"evidence": "proved", "recommended": {"evidence": %q, "worst_rate": %v}}]}`, evidence, worstRate)
}

func TestAgree(t *testing.T) {
	for _, c := range []struct {
		name, evidence string
		ours, theirs   []byte
		agrees         bool
	}{
		{"another order and rounding", "proved", output("proved", 9, 1+1i, 1-1i, 0.5), output("", 9+1e-9, 0.5+1e-12, 1-1i, 1+1i), true},
		{"a moved eigenvalue", "proved", output("proved", 9, 1, 0.5), output("", 9, 1, 0.500001), false},
		{"another multiplicity", "proved", output("proved", 9, 1, 1, 0.5), output("", 9, 1, 0.5, 0.5), false},
		{"a missing eigenvalue", "proved", output("proved", 9, 1), output("", 9, 1, 0.5), false},
		{"another β", "proved", output("proved", 9, 1), output("", 9.001, 1), false},
		{"no proof", "proved", output("numerical", 9, 1), output("", 9, 1), false},
		{"no eigenvalues", "proved", output("proved", 9), output("", 9), false},
		{"a bound near the sampled rate", "proved", setting("proved", 0.901), setting("", 0.9), true},
		{"a slower setting", "proved", setting("proved", 0.91), setting("", 0.9), false},
		{"a setting without a proof", "proved", setting("sampled", 0.9), setting("", 0.9), false},
		{"no setting", "proved", output("proved", 9, 1), setting("", 0.9), false},
		{"a split last pair", "partial", output("partial", 0, 2, 1+1i, 1-1i), output("", 9, 2, 1-1i), true},
		{"an overlooked eigenvalue", "partial", output("partial", 0, 2, 1), output("", 0, 3, 2), false},
	} {
		if err := agree(c.ours, c.theirs, c.evidence); (err == nil) != c.agrees {
			t.Errorf("%s: error %v, want agreement = %v", c.name, err, c.agrees)
		}
	}
}

func TestCosts(t *testing.T) {
	c := costs{{9 * time.Second, 0, 1}, {time.Second, 0, 7}, {2 * time.Second, 0, 3}, {4 * time.Second, 0, 2}}
	if c.median() != 3*time.Second || c[:3].median() != 2*time.Second || c.peak() != 7 {
		t.Errorf("medians %v and %v, peak %d; want 3s, 2s and 7", c.median(), c[:3].median(), c.peak())
	}
}
