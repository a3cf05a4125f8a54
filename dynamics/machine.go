package dynamics

// A register names a vector with one entry for each variable.
type register int

const (
	state    register = iota // lasts from step to step, and starts at zero
	gradient                 // this one and the next two last for one update
	first
	second
	shift // private to the machine
	registerCount
)

// A machine holds a point x and the registers. Coefficients act row by row, each row with the value
// of the player who owns it. Only the products need dst to differ from their operand.
type machine interface {
	// turn confines all later writes to one player's rows.
	turn(player int)
	// field sets dst = v(x).
	field(dst register)
	// fieldAhead sets dst = v(x + c u).
	fieldAhead(dst register, c coefficient, u register)
	// product sets dst = ∇v u.
	product(dst, u register)
	// transposedProduct sets dst = ∇vᵀ u.
	transposedProduct(dst, u register)
	// combine sets dst = a u + b w.
	combine(dst register, a coefficient, u register, b coefficient, w register)
	// normalize lets Adam's second moment see g, then divides u by its root.
	normalize(u, g register)
	// solveCoupled replaces u by (I + Λ B)⁻¹ u, where B is ∇v less each player's own block.
	solveCoupled(u register) error
	// implicit sets dst to the solution d of d = −Λ v(x + d).
	implicit(dst register) error
	// move sets x = x + c u.
	move(c coefficient, u register)
}

// step takes one base step on a machine.
func (m *Method) step(on machine) error {
	if !m.alternating {
		return m.update(on)
	}
	for player, updates := range m.updates {
		on.turn(player)
		for range updates {
			if err := m.update(on); err != nil {
				return err
			}
		}
	}
	return nil
}
