package dynamics

import (
	"math/big"
	"slices"
)

// weights is the machine of a run that rests at a stationary point x. Each vector is then a multiple of x:
// 1 for a point, and 0 for a gradient or a step. A weight is exact for all values of what is not one rational.
type weights struct {
	*Method
	of      [][]*fraction // each register's, for each player or for all alike
	numbers map[[2]int]fraction
	unknown []coefficient // those that stand as variables
}

// The weights 0 and 1 are always these.
var ofStep, ofPoint = new(fraction), &fraction{num: unity}

// newWeights begins a step, with the states at their start.
func (m *Method) newWeights() *weights {
	w, players := &weights{Method: m, numbers: map[[2]int]fraction{}}, len(m.sizes)
	if m.uniform && !m.alternates() {
		players = 1
	}
	for _, name := range m.registers {
		w.of = append(w.of, slices.Repeat([]*fraction{m.startWeight(name)}, players))
	}
	return w
}

func (d *definition) startWeight(name string) *fraction {
	if name == z || slices.Contains(d.states, state{name, startAtZ}) {
		return ofPoint
	}
	return ofStep
}

// is reports that all rows of a register have the weight ofStep or ofPoint.
func (w *weights) is(register int, weight *fraction) bool {
	return !slices.ContainsFunc(w.of[register], func(f *fraction) bool { return f != weight })
}

func (w *weights) run(op operation) {
	lo, hi := w.writers(op)
	for player := lo; player < min(hi, len(w.of[0])); player++ {
		weight := ofStep
		if u, v := w.of[op.u][player], w.of[op.w][player]; op.kind == combineKind && (u != ofStep || v != ofStep) {
			switch sum := w.times(op.a, player, u).Add(w.times(op.b, player, v)); {
			case sum.num.equal(sum.denominator()):
				weight = ofPoint
			case !sum.isZero():
				weight = &sum
			}
		}
		w.of[op.dst][player] = weight
	}
}

func (w *weights) times(row, player int, weight *fraction) fraction {
	if weight == ofStep || w.vanishes(row, player) {
		return fraction{}
	}
	number, known := w.numbers[[2]int{row, player}]
	if !known {
		number = evaluate(w.Method, w.coefficients[row], player, constantFraction, w.variable)
		w.numbers[[2]int{row, player}] = number
	}
	return number.Mul(*weight)
}

// variable stands for a number that is not one rational. Each player's rows have their own, as they never mix.
func (w *weights) variable(c coefficient, _ int) fraction {
	if !slices.Contains(w.unknown, c) {
		w.unknown = append(w.unknown, c)
	}
	if i := slices.Index(w.unknown, c); i < len(term{}.powers) {
		return variableFraction(i)
	}
	return fraction{lost: true}
}

// multiple returns a weight as a number, or nil if it depends on what is not one rational.
func (f fraction) multiple() *big.Rat {
	switch den := f.denominator(); {
	case f.lost || len(f.num) > 1 || len(den) > 1:
	case len(f.num) == 0:
		return zero.Rat
	case f.num[0].powers == den[0].powers:
		return new(big.Rat).Quo(f.num[0].factor, den[0].factor)
	}
	return nil
}
