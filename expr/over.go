package expr

import (
	"maps"
	"slices"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// Over returns the same game with constants replaced, on top of Config.Set, which must not set them too.
// No text is parsed and no file is loaded again. Each is exact, or any number of an interval.
// Enclosures of the game then hold for all those numbers, and float64 takes the middle.
func (p *Program) Over(constants map[string]ball.Real) (_ *Program, err error) {
	defer catch(&err)
	r, at := p.parsed, dataPlace(p.Name)
	r.with = slices.DeleteFunc(slices.Clone(r.with), func(b binding) bool {
		_, replaced := constants[b.name]
		return replaced
	})
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		var value term = &rangeTerm{at, constants[name]}
		if exact, ok := constants[name].Exact(); ok {
			value = &numberTerm{at, exact}
		}
		r.with = append(r.with, binding{nameTerm{place: at, name: name}, value})
	}
	return r.compile(func(path, key string) (Array, error) { return p.names.files[file{path, key}], nil }), nil
}

// Ranges returns the constants that are not one number: see [Program.Over].
func (p *Program) Ranges() map[string]ball.Real {
	ranges := map[string]ball.Real{}
	for _, b := range p.parsed.with {
		if t, is := b.value.(*rangeTerm); is {
			ranges[b.name] = t.value
		}
	}
	return ranges
}

// ranges reports that the constant n depends on one that is not one number.
func ranges(n *graph.Node) bool {
	return n.Op != graph.Number && slices.ContainsFunc(graph.Order(n), func(n *graph.Node) bool { return n.Op == graph.Range })
}
