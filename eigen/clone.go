package eigen

import "slices"

// Clone returns a copy for another goroutine. It shares the decomposition, and
// measures errors on its own from here on.
func (e *Estimated) Clone() *Estimated {
	c := &Estimated{values: e.values, structured: e.structured}
	for _, block := range e.general {
		own := *block
		own.conditions = slices.Clone(block.conditions)
		c.general = append(c.general, &own)
	}
	return c
}
