package expr

import "lacheck/expr/graph"

// Expression reads a formula in the game's variables, names and functions. With a sample it is the mean over the rows.
// source is shown in errors.
func (p *Program) Expression(source, text string) (_ *graph.Node, err error) {
	defer catch(&err)
	mean, _ := p.compiler().meanOverRows(p.sample, only(source, text, (*parser).expression))
	return mean.Node, nil
}

// compiler returns a compiler for further text in the scope of p, which it leaves unchanged.
func (p *Program) compiler() *compiler { return newCompiler(p.Graph.Extend(), p.names).withRows() }
