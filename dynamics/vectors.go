package dynamics

// A Field is the vector field v that the methods descend.
type Field interface {
	Eval(dst, x []float64)                 // dst = v(x)
	Product(dst, x, u []float64)           // dst = ∇v(x) u
	TransposedProduct(dst, x, u []float64) // dst = ∇v(x)ᵀ u
}

// vectors is the machine that runs on a field in float64. It allocates nothing once it is made.
type vectors struct {
	f            Field
	starts       []int
	coefficients []coefficients[float64]
	firstPlayer  int // the players from here up to endPlayer are being written
	endPlayer    int
	lo, hi       int       // their rows
	point        []float64 // x, then the state
	x            []float64
	registers    [registerCount][]float64
	whole        []float64 // the field, where only one player's part is wanted
	moments      *moments  // Adam's, in a run
	gain         []float64 // in their place, in the linear view
	solver       *solver
}

func (m *Method) newVectors(f Field) *vectors {
	n := m.dim()
	v := &vectors{f: f, starts: m.starts, coefficients: m.floats(), endPlayer: len(m.sizes), hi: n,
		point: make([]float64, 2*n), whole: make([]float64, n)}
	v.x, v.registers[state] = v.point[:n:n], v.point[n:]
	for r := gradient; r < registerCount; r++ {
		v.registers[r] = make([]float64, n)
	}
	if m.solves {
		steps := make([]float64, n)
		for i, player := range m.owners() {
			steps[i] = v.coefficients[player][lr]
		}
		v.solver = newSolver(f, m.starts, steps, m.coupled)
	}
	return v
}

func (v *vectors) turn(player int) {
	v.firstPlayer, v.endPlayer = player, player+1
	v.lo, v.hi = v.starts[player], v.starts[player+1]
}

func (v *vectors) field(dst register) {
	v.f.Eval(v.whole, v.x)
	v.keep(dst)
}

func (v *vectors) fieldAhead(dst register, c coefficient, u register) {
	ahead := v.registers[shift]
	copy(ahead, v.x)
	v.combineRows(ahead, one, v.x, c, v.registers[u])
	v.f.Eval(v.whole, ahead)
	v.keep(dst)
}

func (v *vectors) product(dst, u register) {
	v.f.Product(v.whole, v.x, v.registers[u])
	v.keep(dst)
}

func (v *vectors) transposedProduct(dst, u register) {
	v.f.TransposedProduct(v.whole, v.x, v.registers[u])
	v.keep(dst)
}

func (v *vectors) keep(dst register) { copy(v.registers[dst][v.lo:v.hi], v.whole[v.lo:]) }

func (v *vectors) combine(dst register, a coefficient, u register, b coefficient, w register) {
	v.combineRows(v.registers[dst], a, v.registers[u], b, v.registers[w])
}

func (v *vectors) combineRows(dst []float64, a coefficient, u []float64, b coefficient, w []float64) {
	for player := v.firstPlayer; player < v.endPlayer; player++ {
		p, q := v.coefficients[player][a], v.coefficients[player][b]
		for i, end := v.starts[player], v.starts[player+1]; i < end; i++ {
			dst[i] = p*u[i] + q*w[i]
		}
	}
}

func (v *vectors) normalize(u, g register) {
	out := v.registers[u]
	if v.moments == nil {
		for i := v.lo; i < v.hi; i++ {
			out[i] *= v.gain[i]
		}
		return
	}
	for player := v.firstPlayer; player < v.endPlayer; player++ {
		v.moments.normalize(out, v.registers[g], player)
	}
}

func (v *vectors) solveCoupled(u register) error { return v.solver.linear(v.registers[u], v.x) }

func (v *vectors) implicit(dst register) error { return v.solver.newton(v.registers[dst], v.x) }

func (v *vectors) move(c coefficient, u register) { v.combineRows(v.x, one, v.x, c, v.registers[u]) }
