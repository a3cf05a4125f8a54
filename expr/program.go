// Package expr compiles the text of a game to a shape-checked expression graph
// with shared subexpressions. The language is described in docs/reference/language.md.
//
// Text is scanned, parsed and then evaluated symbolically: functions are
// expanded and every operation becomes a node of package [graph]. The package
// reads no file itself; it is handed a [Loader].
package expr

import (
	"math/big"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// Array is the content of a data file.
type Array struct {
	Shape []int
	Data  []float64            // row-major
	Exact func(i int) *big.Rat // element i as written; nil where Data is exact
}

// Loader serves load(path) and load(path, key). Its errors name the file.
type Loader func(path, key string) (Array, error)

// Config holds what a game takes from outside its text.
type Config struct {
	Load        Loader   // nil refuses every load
	Set         []string // "eps=0.05" replaces a constant; an unknown name is an error
	At          string   // "x=0,y=[1,2]" replaces the text's at and search
	OptionNames []string // an unused constant with one of these names is refused

	// Admit, if set, may refuse the memory that the graph and its constants are about to take.
	Admit func(bytes float64) error

	// SetName and AtName are what errors call Set and At, by default "Config.Set" and "Config.At".
	SetName, AtName string
	// DefineName is where errors send a file that has only methods, by default "CompileMethods".
	DefineName string
}

// Program is a compiled game. It is immutable and safe for concurrent use.
type Program struct {
	Name      string
	Graph     *graph.Graph // add nodes only to its extensions
	Variables []Variable   // in file order
	Players   []Player     // in file order; either all are of kind Step or none is
	At        *Vector      // nil unless given; at most one of At and Search is
	Search    *Box
	Set       *Set // nil without constraints
	Methods   []*Method
	Using     *Call    // nil unless given
	Constants []string // the names that Config.Set can replace, in file order

	names     *scope
	parsed    parsedGame
	sample    sample
	rowBodies [][]*graph.Node // for each row of the sample, each player's body
}

// Dim is the number of scalar variables.
func (p *Program) Dim() int {
	last := p.Variables[len(p.Variables)-1]
	return last.Offset + last.Size
}

// Variable is a scalar, vector or matrix. A point x holds it by row in
// x[Offset : Offset+Size].
type Variable struct {
	Name         string
	Shape        []int // empty for a scalar
	Offset, Size int
	Node         *graph.Node
}

// Span is the range Variables[From:To] of a program.
type Span struct{ From, To int }

// Kind says what a player's body means.
type Kind int

// The kinds of player.
const (
	Min   Kind = iota // the body is a loss
	Max               // the body is a utility
	Field             // the body is the player's part of the field v
	Step              // the body is the player's part of the base map F
)

// String returns the keyword that introduces the kind.
func (k Kind) String() string { return keywords[k] }

// Player owns consecutive variables, which fill x[Offset : Offset+Size].
type Player struct {
	Kind         Kind
	Variables    Span
	Offset, Size int
	Body         *graph.Node // one number for Min and Max, otherwise Size numbers
	Text         string      // the body as written, on one line and without comments
	Partner      int         // the other player of "min x max y:", or -1
}

// Vector is a constant with one number for each scalar variable.
type Vector struct{ node *graph.Node }

// Floats returns a fresh copy of the numbers in float64.
func (v *Vector) Floats() []float64 { return graph.Evaluate(graph.Floats(), v.node) }

// Enclose returns the numbers as balls. From ball.Double on, rationals are exact.
func (v *Vector) Enclose(p ball.Prec) []ball.Real { return graph.Evaluate(graph.Balls(p), v.node) }

// Box is the region of a search statement, with Lo < Hi in every entry.
// A variable that the statement omits ranges over ±DefaultBound.
type Box struct{ Lo, Hi *Vector }

// DefaultBound is the half-width of the range searched where none is given.
const DefaultBound = 10
