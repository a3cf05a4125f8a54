package dynamics

import "lacheck/expr"

// A definition is a method as data. All else that is known of a method is derived from it.
//
// Its instructions name vectors with one entry for each variable: z holds the parameters, a state lasts from
// step to step, and any other name is a temporary, which is 0 when a step begins. They must leave a stationary
// point, with the states at their start, where it is. There the field must be taken at that point, and the
// products with ∇v be of vectors that are 0.
type definition struct {
	name, summary string
	options       []*option // besides lr
	states        []state
	body          []instruction
	typed         *expr.Method  // nil for a built-in one
	factors       []coefficient // of its lines, with the counts of its loops
}

const z = "z"

// A state is a vector that lasts from step to step. A run begins, and a reset begins again, with its start.
type state struct {
	name  string
	start expr.Start
}

const startAtZero, startAtZ, startAtField = expr.AtZero, expr.AtZ, expr.AtField

// A kind tells what an instruction does. The function that makes the instruction gives its equation.
type kind int

const (
	combineKind kind = iota
	fieldKind
	productKind
	transposedKind
	normalizeKind
	coupledKind
	implicitKind
	projectKind // dst = P(dst); only Method.Projected adds it
	eachPlayerKind
	repeatKind
)

// needsField reports that an instruction of this kind takes v or ∇v.
func (k kind) needsField() bool { return k != combineKind && k != normalizeKind && k != projectKind }

// An instruction writes the vector dst, or runs a body. Coefficients act row by row, each row with the value
// of the player who owns it.
type instruction struct {
	kind      kind
	dst, u, w string
	a, b      coefficient
	body      []instruction

	unfinished bool       // it is part of a sum, so its result is not projected
	everyRow   bool       // it is part of the argument of v or of a product, which each player needs whole
	line       *expr.Line // of a typed method
}

// combine is dst = a u + b w.
func combine(dst string, a coefficient, u string, b coefficient, w string) instruction {
	return instruction{kind: combineKind, dst: dst, u: u, w: w, a: a, b: b}
}

// scaled is dst = a u.
func scaled(dst string, a coefficient, u string) instruction { return combine(dst, a, u, zero, u) }

// move is z = z + a u.
func move(a coefficient, u string) instruction { return combine(z, one, z, a, u) }

// field is dst = v(u).
func field(dst, u string) instruction { return apply(fieldKind, dst, u, u) }

// product is dst = ∇v(z) u.
func product(dst, u string) instruction { return apply(productKind, dst, u, u) }

// transposedProduct is dst = ∇v(z)ᵀ u.
func transposedProduct(dst, u string) instruction { return apply(transposedKind, dst, u, u) }

// normalize lets Adam's second moment s see g, and is then dst = u/(√s + eps), with bias correction.
func normalize(dst, u, g string) instruction { return apply(normalizeKind, dst, u, g) }

// solveCoupled is u = (I + Λ B)⁻¹ u, where B is ∇v(z) less each player's own block.
func solveCoupled(u string) instruction { return apply(coupledKind, u, u, u) }

// implicit sets dst to the solution d of d = −Λ v(z + d).
func implicit(dst string) instruction { return apply(implicitKind, dst, z, z) }

func apply(k kind, dst, u, w string) instruction {
	return instruction{kind: k, dst: dst, u: u, w: w, a: one, b: zero}
}

// eachPlayer runs the body once for each player, in order, and writes only that player's rows.
func eachPlayer(body ...instruction) instruction {
	return instruction{kind: eachPlayerKind, body: body}
}

// repeat runs the body count times.
func repeat(count coefficient, body ...instruction) instruction {
	return instruction{kind: repeatKind, a: count, body: body}
}
