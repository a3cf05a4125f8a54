package dynamics

import (
	"cmp"
	"slices"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/expr"
	"lacheck/internal/slice"
)

// On a face whose bounds all have multipliers other than 0, a projection is linear. J is then block triangular:
// what points have off the face moves the rest, and what states have off the face moves nothing.

// OnFace returns the method, without projections, on coordinates along a face. Each takes its player and Adam's
// gain from one of the variables, which ascend. A player who has none is left out.
func (m *Method) OnFace(variables []int) (*Method, error) {
	var players, sizes []int
	var frozen []float64
	for _, variable := range variables {
		if player := m.owner(variable); len(players) == 0 || players[len(players)-1] != player {
			players, sizes = append(players, player), append(sizes, 0)
		}
		if sizes[len(sizes)-1]++; m.frozen != nil {
			frozen = append(frozen, m.frozen[variable])
		}
	}
	return m.rebuilt(slice.Map(m.Options(), func(o Option) Option {
		return Option{o.Name, ofPlayers(o.Values, players), ofPlayers(o.Upper, players), ofPlayers(o.Irrational, players)}
	}), sizes, frozen, false)
}

func ofPlayers[T any](values []T, players []int) []T {
	if len(values) <= 1 {
		return values
	}
	return slice.Map(players, func(player int) T { return values[player] })
}

// HeldBlock is the block of a variable that the projections of a [Method.Projected] hold at a bound, with those of its
// states that are points. The others reach no variable, so no run shows their rates.
func (m *Method) HeldBlock(variable int, p ball.Prec) (Block, error) {
	player := m.owner(variable)
	d, shown, err := m.smallIncrement(&tangents[ball.Real]{h: []ball.Real{ball.Int(0).At(p)}, owner: []int{player}, seeds: 1, held: true}, p)
	if err != nil {
		return Block{}, err
	}
	points := slices.DeleteFunc(slice.Count(0, len(m.kept)), func(k int) bool { return !m.isPoint(m.kept[k]) })
	values, err := eigen.EncloseSmall(d.Pick(points, points))
	return Block{D: shown.Pick(points, points), Params: 1, Values: values}, err
}

// isPoint reports that a register begins each step as a point.
func (m *Method) isPoint(register int) bool {
	return m.startWeight(m.registers[register]) == ofPoint
}

// KeepsBounds proves that, near an equilibrium, every projection finds a variable with a positive multiplier
// strictly past its bound. That holds all the way from the states' start to where they settle, and so for
// any average of them that a sync takes.
func (m *Method) KeepsBounds() bool {
	for player := range m.sizes {
		if (player == 0 || !m.uniform) && !m.newPressed(player).keepsBound() {
			return false
		}
	}
	return true
}

// pressed is the machine of one variable at the lower bound 0, where the field is 1. Points are 0, and the other states
// follow s ← A s + c.
type pressed struct {
	*Method
	player int
	moving []int      // the registers of s
	lifts  *expr.Line // the first that was seen to take a point off the bound
}

func (m *Method) newPressed(player int) *pressed {
	return &pressed{Method: m, player: player, moving: slices.DeleteFunc(slices.Clone(m.kept), m.isPoint)}
}

// run returns the next s, and whether each projection had to act.
func (p *pressed) run(program []operation, s []ball.Real, field int) (next []ball.Real, pushes bool) {
	values, numbers := make([]ball.Real, len(p.registers)), p.balls(ball.Double)
	for i, r := range p.moving {
		values[r] = s[i]
	}
	pushes = true
	for _, op := range program {
		if op.player != allPlayers && op.player != p.player {
			continue
		}
		var result ball.Real // of a projection, or an implicit step, which lr > 0 presses to the bound
		switch op.kind {
		case combineKind, normalizeKind: // Adam's gain is positive
			result = numbers[op.a][p.player].Mul(values[op.u]).Add(numbers[op.b][p.player].Mul(values[op.w]))
		case fieldKind:
			result = ball.Int(field).At(ball.Double)
		case projectKind:
			if pushes = pushes && values[op.u].Negative(); values[op.u].Positive() {
				p.lifts = cmp.Or(p.lifts, op.line)
			}
		}
		values[op.dst] = result
	}
	return slice.Map(p.moving, func(r int) ball.Real { return values[r] }), pushes
}

func (p *pressed) keepsBound() bool {
	n := len(p.moving)
	c, pushes := p.run(p.program, make([]ball.Real, n), 1)
	if n == 0 {
		return pushes
	}
	transposed, sums := ball.Identity(n), make([]ball.Real, n) // Aᵀ, and the row sums of |A|
	for unit := range slices.Chunk(transposed.Data, n) {
		column, _ := p.run(p.program, unit, 0)
		for i, x := range column {
			unit[i], sums[i] = x, sums[i].Add(x.Abs())
		}
	}
	steady, regular := ball.Solve(ball.Identity(n).Sub(transposed.T()), ballMatrix(c, n))
	if !regular || slices.ContainsFunc(sums, func(sum ball.Real) bool { return !sum.LessEq(ball.Int(1)) }) {
		return false
	}
	// With ‖A‖∞ ≤ 1, no later s is farther from the steady one.
	const mostSteps = 1000
	s := p.start()
	for range mostSteps {
		var distance ball.Real
		for i, x := range s {
			distance = ball.Max(distance, x.Sub(steady.Data[i]).Abs())
		}
		if _, always := p.run(p.program, slice.Map(steady.Data, func(x ball.Real) ball.Real { return x.Widen(distance) }), 1); always {
			return true
		}
		if s, pushes = p.run(p.program, s, 1); !pushes {
			break
		}
	}
	return false
}

func (p *pressed) start() []ball.Real {
	s, _ := p.run(p.restart, make([]ball.Real, len(p.moving)), 1)
	return s
}
