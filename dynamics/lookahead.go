package dynamics

import "fmt"

// A Policy says what Lookahead's sync does to the optimizer state: the momentum buffer, ogd's last gradient
// or Adam's first moment. No policy touches Adam's second moment or its count of updates.
type Policy string

// The policies. The empty Policy means Keep.
const (
	Keep     Policy = "keep"     // leave the state alone
	Reset    Policy = "reset"    // set it to zero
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

// Lookahead is the map x ← (1 − α) x + α F^K(x) around a base method F.
type Lookahead struct {
	K     int
	Alpha float64
	State Policy
}

// Validate checks that K is positive, that α lies in (0, 1] and that the policy is known.
func (la Lookahead) Validate() error {
	switch {
	case la.K < 1:
		return fmt.Errorf("k must be at least 1, not %d", la.K)
	case !(la.Alpha > 0 && la.Alpha <= 1):
		return fmt.Errorf("alpha must be above 0 and at most 1, not %g", la.Alpha)
	case la.State == "":
		return nil
	}
	_, err := ParsePolicy(string(la.State))
	return err
}

// sync ends a cycle that began at slow. Both vectors hold n parameters, then the state.
func (la Lookahead) sync(fast, slow []float64, n int) {
	switch la.State {
	case Reset:
		clear(fast[n:])
	case Pullback:
		n = len(fast)
	}
	for i := range n {
		fast[i] = slow[i] + la.Alpha*(fast[i]-slow[i])
	}
}
