package expr

import (
	"math/big"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// term is a parsed expression: one of the types below.
type term interface{ start() place }

func (p place) start() place { return p }

type (
	numberTerm struct {
		place
		value *big.Rat
	}
	// rangeTerm is any one number of an interval. No text has it.
	rangeTerm struct {
		place
		value ball.Real
	}
	stringTerm struct {
		place
		text string
	}
	nameTerm struct {
		place
		name    string
		library bool // written np.name, so never the user's own
	}
	// chainTerm applies its links from left to right. A long sum is one chain, not a deep tree.
	chainTerm struct {
		place
		first term
		links []link
	}
	negationTerm struct {
		place
		operand term
	}
	transposeTerm struct {
		place
		operand term
		numpy   bool // written .T, which in NumPy leaves a vector as it is
	}
	listTerm struct {
		place
		items []term
	}
	// tupleTerm is (a, b), which only gives the sizes in np.zeros((2, 3)).
	tupleTerm listTerm
	indexTerm struct {
		place
		operand    term
		subscripts []subscript
	}
	callTerm struct {
		nameTerm
		args     []term
		keywords []binding
	}
)

// partsOf returns the terms directly within t, without the name of a call.
func partsOf(t term) (parts []term) {
	switch t := t.(type) {
	case *chainTerm:
		return append([]term{t.first}, slice.Map(t.links, func(l link) term { return l.operand })...)
	case *negationTerm:
		return []term{t.operand}
	case *transposeTerm:
		return []term{t.operand}
	case *listTerm:
		return t.items
	case *tupleTerm:
		return t.items
	case *indexTerm:
		parts = []term{t.operand}
		for _, s := range t.subscripts {
			parts = append(parts, s.from, s.to) // an end may be nil
		}
	case *callTerm:
		return slices.Concat(t.args, slice.Map(t.keywords, func(k binding) term { return k.value }))
	}
	return parts
}

func isName(t term, name string) bool {
	named, is := t.(*nameTerm)
	return is && named.name == name
}

// prefix is the F of F.relu, or "".
func (t nameTerm) prefix() string {
	written := t.src.text[t.offset:]
	rest := strings.TrimLeftFunc(written, continuesName)
	if !t.library || !strings.HasPrefix(rest, ".") {
		return ""
	}
	return written[:len(written)-len(rest)]
}

// link is a binary operator with its right operand.
type link struct {
	place
	operator string
	operand  term
}

// subscript is from, or the range from:to, whose ends may be nil.
type subscript struct {
	place
	from, to term
	isRange  bool
}

// binding is "name = value", or "name in value".
type binding struct {
	nameTerm
	value term
}

// definition is a named expression, or a function.
type definition struct {
	binding
	isFunction bool
	parameters []string
}

// declaration introduces a variable.
type declaration struct {
	nameTerm
	sizes []term
}

// side is a keyword with its variables: "min x, b[3]".
type side struct {
	place
	kind      Kind
	variables []declaration
}

// playerStatement has two sides if it is zero-sum.
type playerStatement struct {
	sides []side
	body  term
	text  string
}

// script is a parsed game.
type script struct {
	definitions []*definition
	players     []playerStatement
	at, search  []binding
	constraints []binding
	sample      []binding
	methods     []*methodBlock
	using       *callTerm
	used        map[string]bool // the names that occur in an expression
}
