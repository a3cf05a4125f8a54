package stateful

import (
	"lacheck/ball"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// Possible returns ranges of α outside which the goal is certainly missed at period k. Samples rule out none.
func (p *Problem) Possible(k int) []theorems.Range {
	if p.Sampled() {
		return []theorems.Range{{Min: ball.Int(0), Max: ball.Int(1)}}
	}
	r, _ := p.proved(only(k), 0)
	return slice.Map(r.joined(), func(s span) theorems.Range { return p.scale(k).alphaRange(s.from, s.to) })
}
