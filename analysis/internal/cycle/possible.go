package cycle

import "lacheck/theorems"

// Possible is the range of Alpha, which is the exact set.
func (c polynomial) Possible(k int) []theorems.Range {
	ranges, _ := c.Alpha(k)
	return ranges
}
