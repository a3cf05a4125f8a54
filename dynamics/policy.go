package dynamics

import "fmt"

// A Policy says what Lookahead's sync does to the optimizer state: the momentum buffer, ogd's last gradient
// or Adam's first moment. No policy touches Adam's second moment or its count of updates.
type Policy string

// The policies. The empty Policy means Keep.
const (
	Keep     Policy = "keep"     // leave the state alone
	Reset    Policy = "reset"    // set it to its start, as Run.Restart does
	Pullback Policy = "pullback" // average it like the parameters
)

// ParsePolicy returns the policy with the given name.
func ParsePolicy(name string) (Policy, error) {
	switch p := Policy(name); p {
	case Keep, Reset, Pullback:
		return p, nil
	}
	return "", fmt.Errorf("unknown state policy %q; the policies are %s, %s and %s", name, Keep, Reset, Pullback)
}
