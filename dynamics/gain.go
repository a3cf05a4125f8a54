package dynamics

import "slices"

// LargestGain returns the largest factor by which a frozen second moment scales
// a step, 1/(√s + ε). It is 1 for a method other than Adam.
func (m *Method) LargestGain() float64 { return slices.Max(m.floatGains()) }
