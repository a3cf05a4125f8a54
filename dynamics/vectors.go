package dynamics

import (
	"gonum.org/v1/gonum/floats"

	"lacheck/internal/slice"
)

// A Field is the vector field v that the methods descend.
type Field interface {
	Eval(dst, x []float64)                 // dst = v(x)
	Product(dst, x, u []float64)           // dst = ∇v(x) u
	TransposedProduct(dst, x, u []float64) // dst = ∇v(x)ᵀ u
}

// A RowField is a linear field that can give the rows of one player for less than all.
type RowField interface {
	ProductRows(dst, u []float64, lo, hi int) // dst[lo:hi] = (∇v u)[lo:hi]
}

// vectors is the machine that runs on a field in float64. It allocates nothing once it is made.
type vectors struct {
	f                 Field
	rows              RowField  // nil unless f is one
	set               Projector // nil without projections
	starts            []int
	point             []float64 // x, then the states that matter
	x                 []float64
	step, restart     []vectorOperation
	moments           *moments  // Adam's, in a run
	gain              []float64 // in their place, in the linear view
	coupled, implicit *solver
}

// A vectorOperation works on the rows of one player, or of all. Where the field cannot write straight to
// them, dst is scratch space, and a copy follows.
type vectorOperation struct {
	kind      kind
	dst, u, w []float64
	a, b      float64
	player    int
	lo, hi    int // the rows of a projection, or those wanted of scratch
}

func (m *Method) newVectors(f Field) *vectors {
	n, numbers := m.dim(), m.floats()
	v := &vectors{f: f, point: make([]float64, n*len(m.kept)), starts: m.starts}
	if m.projected {
		v.set, _ = f.(Projector) // that of the linear view is none
	}
	registers, scratch := make([][]float64, len(m.registers)), make([]float64, n)
	for i, r := range m.kept {
		registers[r] = v.point[i*n:][:n:n]
	}
	for r := range registers {
		if registers[r] == nil {
			registers[r] = make([]float64, n)
		}
	}
	load := func(program []operation) (loaded []vectorOperation) {
		for _, op := range program {
			dst, u, w := registers[op.dst], registers[op.u], registers[op.w]
			switch {
			case op.kind == combineKind || op.kind == normalizeKind:
			case op.kind == projectKind:
				if first, end := m.writers(op); v.set != nil {
					loaded = append(loaded, vectorOperation{kind: op.kind, dst: dst, lo: m.starts[first], hi: m.starts[end]})
				}
				continue
			case op.kind == coupledKind || op.kind == implicitKind || op.player == allPlayers && op.dst != op.u && op.dst != 0:
				loaded = append(loaded, vectorOperation{kind: op.kind, dst: dst, u: u})
				continue
			default:
				first, end := m.writers(op)
				loaded = append(loaded, vectorOperation{kind: op.kind, dst: scratch, u: u, lo: m.starts[first], hi: m.starts[end]})
				op.kind, u, w = combineKind, scratch, scratch // a is 1 and b is 0
			}
			for player, end := m.writers(op); player < end; player++ {
				lo, hi, a, b := m.starts[player], m.starts[player+1], numbers[op.a][player], numbers[op.b][player]
				if m.uniform && op.kind == combineKind {
					hi, player = m.starts[end], end
				}
				loaded = append(loaded, vectorOperation{op.kind, dst[lo:hi], u[lo:hi], w[lo:hi], a, b, player, lo, hi})
			}
		}
		return loaded
	}
	v.x, v.step, v.restart = registers[0], load(m.program), load(m.restart)
	solverOf := func(k kind) *solver {
		if !m.has(k) {
			return nil
		}
		rates := numbers[m.index(lr)]
		return newSolver(f, v.set, m.starts, slice.Map(m.owners(), func(player int) float64 { return rates[player] }), k == coupledKind)
	}
	v.coupled, v.implicit = solverOf(coupledKind), solverOf(implicitKind)
	return v
}

func (v *vectors) run(program []vectorOperation) (err error) {
	for k := range program {
		switch op := &program[k]; op.kind {
		case combineKind:
			dst, a, b := op.dst, op.a, op.b
			u, w := op.u[:len(dst)], op.w[:len(dst)]
			for i := range dst {
				dst[i] = a*u[i] + b*w[i]
			}
		case fieldKind:
			if v.rows != nil && op.hi > 0 {
				v.rows.ProductRows(op.dst, op.u, op.lo, op.hi)
			} else {
				v.f.Eval(op.dst, op.u)
			}
		case productKind:
			v.f.Product(op.dst, v.x, op.u)
		case transposedKind:
			v.f.TransposedProduct(op.dst, v.x, op.u)
		case projectKind:
			v.set.Project(op.dst, op.lo, op.hi)
		case normalizeKind:
			v.normalize(op)
		case coupledKind:
			err = v.coupled.linear(op.dst, v.x)
		case implicitKind:
			err = v.implicit.newton(op.dst, v.x)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *vectors) normalize(op *vectorOperation) {
	if v.moments != nil {
		v.moments.normalize(op.dst, op.u, op.w, op.player)
		return
	}
	floats.MulTo(op.dst, op.u, v.gain[v.starts[op.player]:v.starts[op.player+1]])
}
