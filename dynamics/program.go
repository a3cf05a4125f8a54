package dynamics

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/expr"
)

// A base step, with its loops unrolled, has at most MaxInstructions for any one player, and maxUnrolled in all.
// An instruction is a sum of two vectors, or one v, jvp or vjp.
const MaxInstructions, maxUnrolled = 10_000, 5_000_000

var (
	errUndefined = errors.New("a coefficient divides by 0, or is outside a function's domain")
	errCount     = errors.New("repeat needs a positive integer")
	errCounts    = errors.New("the count of repeat can differ among players only within each player")
	errNested    = errors.New("each player cannot hold another each player")
	errTooLong   = fmt.Errorf("one step is past the limit of %d instructions for a player, or %d in all", MaxInstructions, maxUnrolled)

	hints = map[error]string{
		errUndefined: "give the options other values",
		errCount:     "write a count as in repeat 5 { … }, or as an option with one whole value",
		errCounts:    "give the option one value, or put the loop into each player { … }",
		errNested:    "close the first loop before the second begins",
		errTooLong:   "repeat fewer times; for a loop that solves x⁺ = x − lr v(x⁺), use the method pp",
	}
)

// allPlayers is the player of an operation outside each player.
const allPlayers = -1

// An operation is an instruction bound to a method's options. Vectors are indices into Method.registers, with
// z at 0, and coefficients are rows of Method.exact.
type operation struct {
	kind      kind
	dst, u, w int
	a, b      int
	player    int // whose rows are written

	aIsOne, bIsOne, sumIsOne bool // for all players, in a combination
	unfinished               bool
	line                     *expr.Line
}

// bind unrolls instructions into operations. size counts those of one player.
func (m *Method) bind(body []instruction, player int) (program []operation, size int, err error) {
	program = make([]operation, 0, len(body))
	for _, in := range body {
		part, added := []operation(nil), 1
		switch {
		case player != allPlayers && in.kind == eachPlayerKind:
			err = errNested
		case player != allPlayers && (in.kind == coupledKind || in.kind == implicitKind):
			err = errors.New("each player cannot hold a solve")
		case (in.kind == coupledKind || in.kind == implicitKind) && in.dst == z:
			err = errors.New("a solve cannot write z")
		case in.kind == eachPlayerKind:
			for own := 0; own < len(m.sizes) && err == nil && len(program) <= maxUnrolled; own++ {
				var ownSize int
				part, ownSize, err = m.bind(in.body, own)
				program, added = append(program, part...), max(added, ownSize)
			}
		case in.kind == repeatKind:
			part, added, err = m.bindRepeat(in, player)
			program = append(program, part...)
		default:
			if err = m.use(in.a, in.b); err == nil {
				program = append(program, m.bindOne(in, player))
			}
		}
		if size += added; err == nil && (size > MaxInstructions || len(program) > maxUnrolled) {
			err = errTooLong
		}
		if _, placed := errors.AsType[*expr.Error](err); err != nil && !placed && in.line != nil {
			err = in.line.Refuse(hints[err], "%v", err)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	return program, size, nil
}

func (m *Method) bindRepeat(in instruction, player int) (_ []operation, size int, err error) {
	body, size, err := m.bind(in.body, player)
	if err = cmp.Or(err, m.use(in.a)); err != nil {
		return nil, 0, err
	}
	counts := m.exact[m.index(in.a)]
	count := counts[max(player, 0)]
	if !isCount(count) || !m.fixed(m.index(in.a)) {
		return nil, 0, errCount
	} else if player == allPlayers && !allEqual(counts, count) {
		return nil, 0, errCounts
	}
	if most := min(MaxInstructions/max(size, 1), maxUnrolled/max(len(body), 1)); count.Cmp(big.NewRat(int64(most), 1)) > 0 {
		return nil, 0, errTooLong
	}
	return slices.Repeat(body, int(count.Num().Int64())), size * int(count.Num().Int64()), nil
}

// bindOne binds an instruction without a body, whose coefficients are in use.
func (m *Method) bindOne(in instruction, player int) operation {
	op := operation{kind: in.kind, dst: m.register(in.dst), u: m.register(in.u), w: m.register(in.w),
		a: m.index(in.a), b: m.index(in.b), player: player, unfinished: in.unfinished, line: in.line}
	if in.everyRow {
		op.player = allPlayers
	}
	if in.kind != combineKind {
		return op
	}
	a, b := m.exact[op.a], m.exact[op.b]
	// A vector with the coefficient 0 is not read: it may hold anything.
	if m.always(op.a, zero) {
		op.u = op.w
	} else if m.always(op.b, zero) {
		op.w = op.u
	}
	op.aIsOne, op.bIsOne, op.sumIsOne = m.always(op.a, one), m.always(op.b, one), m.fixed(op.a) && m.fixed(op.b)
	var sum big.Rat
	for i := 0; i < len(a) && op.sumIsOne && (i == 0 || !m.uniform); i++ {
		op.sumIsOne = equal(sum.Add(a[i], b[i]), one.Rat)
	}
	return op
}

func (m *Method) register(name string) int {
	if !slices.Contains(m.registers, name) {
		m.registers = append(m.registers, name)
	}
	return slices.Index(m.registers, name)
}

// use gives each coefficient a row in m.exact.
func (m *Method) use(coefficients ...coefficient) error {
	for _, c := range coefficients {
		if m.index(c) >= 0 {
			continue
		}
		values := slices.Repeat([]*big.Rat{c.value(m, 0)}, len(m.sizes))
		for player := 1; player < len(values) && !m.uniform; player++ {
			values[player] = c.value(m, player)
		}
		if slices.Contains(values, nil) {
			return errUndefined
		}
		varies := false
		for player := 0; (m.spans != nil || m.typed != nil) && player < len(values) && (player == 0 || !m.uniform); player++ {
			x := m.enclose(c, player, ball.Double)
			if varies = varies || !x.IsExact(); !x.Finite() && !m.Ranged() {
				return errUndefined
			}
		}
		m.coefficients, m.exact, m.varies = append(m.coefficients, c), append(m.exact, values), append(m.varies, varies)
	}
	return nil
}

// bindStates finds the states that matter, and how they start. A state matters if its value before a step
// reaches z or a state that matters. A temporary that does so is cleared first.
func (m *Method) bindStates() {
	m.kept = []int{0}
	var read []bool
	for count := 0; count != len(m.kept); {
		count = len(m.kept)
		read, _ = m.readFirst()
		m.kept = m.kept[:1]
		for _, s := range m.states {
			if r := m.register(s.name); read[r] {
				m.kept = append(m.kept, r)
			}
		}
	}
	for r, name := range m.registers {
		if read[r] && !slices.Contains(m.kept, r) {
			m.program = slices.Insert(m.program, 0, m.bindOne(scaled(name, zero, z), allPlayers))
		}
	}
	for _, s := range m.states {
		if s.start == startAtZero || !read[m.register(s.name)] {
			continue
		}
		start := scaled(s.name, one, z)
		if s.start == startAtField {
			start = field(s.name, z)
		}
		m.restart = append(m.restart, m.bindOne(start, allPlayers))
	}
}

// readFirst tells, for each register, whether it is kept or its value before a step reaches one that is;
// and whether a value of the field does.
func (m *Method) readFirst() (read []bool, usesField bool) {
	players := len(m.sizes)
	live := make([]bool, len(m.registers)*players) // for each player's rows of each register
	mark := func(r, lo, hi int) {
		for player := lo; player < hi; player++ {
			live[r*players+player] = true
		}
	}
	for _, r := range m.kept {
		mark(r, 0, players)
	}
	for _, op := range slices.Backward(m.program) {
		lo, hi := m.writers(op)
		written := live[op.dst*players:][lo:hi]
		if op.kind != combineKind && op.kind != normalizeKind {
			needed := slices.Contains(written, true)
			if clear(written); needed {
				mark(op.u, 0, players)
				if usesField = usesField || op.kind == fieldKind; op.kind != fieldKind {
					mark(0, 0, players) // where ∇v is taken
				}
			}
			continue
		}
		for player := lo; player < hi; player++ {
			needed := written[player-lo]
			written[player-lo] = false
			if needed && !m.vanishes(op.a, player) {
				mark(op.u, player, player+1)
			}
			if needed && !m.vanishes(op.b, player) || op.kind == normalizeKind {
				mark(op.w, player, player+1)
			}
		}
	}
	read = make([]bool, len(m.registers))
	for r := range read {
		read[r] = slices.Contains(m.kept, r) || slices.Contains(live[r*players:][:players], true)
	}
	return read, usesField
}

// writers returns the range of players whose rows an operation writes.
func (m *Method) writers(op operation) (lo, hi int) {
	if op.player == allPlayers {
		return 0, len(m.sizes)
	}
	return op.player, op.player + 1
}

func (m *Method) has(k kind) bool {
	return slices.ContainsFunc(m.program, func(op operation) bool { return op.kind == k })
}

func (m *Method) alternates() bool {
	return slices.ContainsFunc(m.program, func(op operation) bool { return op.player != allPlayers })
}
