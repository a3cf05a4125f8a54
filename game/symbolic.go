package game

import (
	"math/big"
	"slices"

	"lacheck/expr"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// A product is a rational multiple of a product of a game's constants, which
// are never evaluated. Equal products are equal matrices; unequal ones may be too.
type product struct {
	coefficient *big.Rat
	scalars     []*graph.Node // irrational factors, by ascending ID
	factors     []factor      // left to right; none for the identity
}

// A factor is a constant matrix, a diagonal one, or the selection that a view makes.
type factor struct {
	node                 *graph.Node
	view                 graph.View
	diagonal, transposed bool
}

func identity() product { return product{coefficient: big.NewRat(1, 1)} }

func productOf(f factor) product { return product{coefficient: big.NewRat(1, 1), factors: []factor{f}} }

func (p product) times(q product) product {
	scalars := slices.Concat(p.scalars, q.scalars)
	slices.SortFunc(scalars, func(a, b *graph.Node) int { return a.ID() - b.ID() })
	return product{new(big.Rat).Mul(p.coefficient, q.coefficient), scalars, slices.Concat(p.factors, q.factors)}
}

func (p product) scaled(k int64) product { return p.times(product{coefficient: big.NewRat(k, 1)}) }

func (p product) transpose() product {
	p.factors = slice.Map(p.factors, func(f factor) factor {
		f.transposed = !f.transposed && !f.diagonal
		return f
	})
	slices.Reverse(p.factors)
	return p
}

// like reports whether p and q differ at most in their coefficients.
func (p product) like(q product) bool {
	return slices.Equal(p.scalars, q.scalars) && slices.Equal(p.factors, q.factors)
}

// constantProduct reads the constant n as a matrix or as a diagonal, with its scalar factors taken out.
func constantProduct(n *graph.Node, diagonal bool) product {
	switch {
	case n.Op == graph.Number:
		return product{coefficient: n.Rat()}
	case n.Scaled():
		return constantProduct(n.Args[0], true).times(constantProduct(n.Args[1], diagonal))
	case n.Op == graph.Gather && diagonal && n.Args[0].Size() == 1:
		return constantProduct(n.Args[0], true)
	case n.Op == graph.Gather && !diagonal && n.View == graph.TransposeView(n.Args[0].Shape):
		return constantProduct(n.Args[0], false).transpose()
	case n.Size() == 1:
		return product{coefficient: big.NewRat(1, 1), scalars: []*graph.Node{n}}
	}
	return productOf(factor{node: n, diagonal: diagonal})
}

// An entry is a term of the block of H whose rows and columns belong to two variables.
type entry struct {
	row, col int
	product
}

// symbolicMatrix is a sum of entries, of which no two are alike and none is 0.
type symbolicMatrix []entry

func (h symbolicMatrix) plus(e entry) symbolicMatrix {
	if i := slices.IndexFunc(h, func(f entry) bool { return e.row == f.row && e.col == f.col && e.like(f.product) }); i >= 0 {
		e.coefficient = new(big.Rat).Add(e.coefficient, h[i].coefficient)
		h = slices.Delete(h, i, i+1)
	}
	if e.coefficient.Sign() == 0 {
		return h
	}
	return append(h, e)
}

// equalsTranspose reports whether H = sign·H' term by term.
func (h symbolicMatrix) equalsTranspose(sign int64) bool {
	difference := slices.Clone(h)
	for _, e := range h {
		difference = difference.plus(entry{e.col, e.row, e.transpose().scaled(-sign)})
	}
	return len(difference) == 0
}

// symbolicJacobian writes H in the game's own constants, at a cost that does not
// grow with their size. It covers quadratic losses and linear field and step statements.
func symbolicJacobian(p *expr.Program) (h symbolicMatrix, ok bool) {
	for _, player := range p.Players {
		body, ok := leadingForm(p, player.Body)
		if !ok {
			return nil, false
		}
		entries, ok := playerRows(player, body)
		if !ok || len(h)+len(entries) > 4*maxTerms {
			return nil, false
		}
		for _, e := range entries {
			h = h.plus(e)
		}
	}
	return h, true
}

// playerRows lists the entries in a player's rows of H.
func playerRows(player expr.Player, body form) (entries []entry, ok bool) {
	from, to := player.Variables.From, player.Variables.To
	sign := int64(1)
	if player.Kind == expr.Max || player.Kind == expr.Step {
		sign = -1
	}
	if player.Kind == expr.Field || player.Kind == expr.Step {
		if player.Kind == expr.Step {
			entries = []entry{{from, from, identity()}}
		}
		for _, t := range body.terms {
			entries = append(entries, entry{from, t[0].variable, t[0].scaled(sign)})
		}
		return entries, body.degree <= 1 && to == from+1
	}
	if body.degree < 2 {
		return nil, true
	}
	for _, t := range body.terms { // the gradient of (L u)'(R w) is L'R w in u, and R'L u in w
		for i, own := range t {
			if other := t[1-i]; from <= own.variable && own.variable < to {
				entries = append(entries, entry{own.variable, other.variable, own.transpose().times(other.product).scaled(sign)})
			}
		}
	}
	return entries, true
}
