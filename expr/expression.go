package expr

import "lacheck/expr/graph"

// Expression reads a formula in the game's variables, names and functions.
// source is shown in errors.
func (p *Program) Expression(source, text string) (_ *graph.Node, err error) {
	defer catch(&err)
	return p.compiler().eval(only(source, text, (*parser).expression)).Node, nil
}
