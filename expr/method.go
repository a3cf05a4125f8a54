package expr

import (
	"fmt"
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// A Method is a base method that a text defines. Its lines are linear in its vectors, and read none before
// it has a value. Whether it leaves a stationary point alone depends on its options, and is for the caller to say.
type Method struct {
	Place
	Name    string
	LR      *Option   // its own default for lr, or nil
	Options []Default // besides lr
	States  []State
	Lines   []Line
}

// A Default declares an option. Its value may use lr and the options before it.
type Default struct {
	Name  string
	Value Coefficient
}

// A State is a vector that lasts from step to step.
type State struct {
	Name  string
	Start Start
}

// A Start is the value of a state when a run begins.
type Start int

// The starts.
const (
	AtZero  Start = iota
	AtZ           // z
	AtField       // v(z)
)

// A Line sets the vector Target to Value. Without a target it runs Body: Count times or, if that is nil, for each player.
type Line struct {
	Place
	Target string
	Value  Sum
	Count  *Coefficient
	Body   []Line
}

// A Sum is a linear combination of vectors. An empty one is 0.
type Sum []Term

// A Term is Factor times a named vector, or times a function of a sum.
type Term struct {
	Factor Coefficient
	Name   string // of the vector, if Of is nil; otherwise "v", "jvp", "vjp", or "" for the sum itself
	Of     *Sum
}

// A Coefficient is a number made of constants and a method's options, of which lr is number 0.
type Coefficient struct{ node *graph.Node }

// Rational returns c, which must not be changed, if it is a rational constant, and else nil.
func (c Coefficient) Rational() *big.Rat { return c.node.Rat() }

// Option returns the number of the option that c is, or −1.
func (c Coefficient) Option() int {
	if c.node.Op != graph.Input {
		return -1
	}
	return c.node.View.Offset
}

// Options lists the numbers of the options in c.
func (c Coefficient) Options() (numbers []int) {
	for _, n := range graph.Order(c.node) {
		if n.Op == graph.Input {
			numbers = append(numbers, n.View.Offset)
		}
	}
	return numbers
}

// Split returns c as x + y, x − y, x * y or x / y. If it is none of these, the operator is 0.
func (c Coefficient) Split() (x Coefficient, operator rune, y Coefficient) {
	operator = map[graph.Op]rune{graph.Add: '+', graph.Sub: '-', graph.Mul: '*', graph.Sqr: '*', graph.Div: '/'}[c.node.Op]
	if operator == 0 {
		return x, 0, y
	}
	return Coefficient{c.node.Args[0]}, operator, Coefficient{c.node.Last()}
}

// Enclose evaluates c, and asks for the options in it.
func (c Coefficient) Enclose(p ball.Prec, option func(number int) ball.Real) ball.Real {
	numbers := c.Options()
	options := make([]ball.Real, 1+slices.Max(append(numbers, 0)))
	for _, i := range numbers {
		options[i] = option(i)
	}
	m := graph.NewMachine(graph.Balls(p), []*graph.Node{c.node}, 0, len(options))
	m.Run(graph.Direction, options)
	return m.Value(0)[0]
}

// CompileMethods returns the methods of a text, which may use its constants and functions. It needs no players.
func CompileMethods(name, text string, load Loader) (_ []*Method, err error) {
	if isBinary(text) {
		return nil, fmt.Errorf("%s: this is a binary file, not the text of a method", name)
	}
	defer catch(&err)
	parser := newParser(name, text)
	s := parser.script()
	if s.methods == nil {
		place{src: parser.src}.refuse("a method reads `method mine() { z = z - lr*v(z) }`", "this file defines no method")
	}
	return newCompiler(graph.New(), newScope(s, load)).defineMethods(s.methods), nil
}

func (c *compiler) defineMethods(blocks []*methodBlock) (methods []*Method) {
	first := map[string]place{}
	for _, b := range blocks {
		if other, twice := first[b.name]; twice {
			b.refuse("rename one of them", "the method `%s` is defined twice, first on line %d", b.name, other.line())
		}
		first[b.name], methods = b.place, append(methods, c.defineMethod(b))
	}
	return methods
}
