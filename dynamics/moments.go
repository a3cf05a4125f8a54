package dynamics

import "math"

// moments is what a run of Adam keeps besides its first moment.
type moments struct {
	starts []int

	beta1, beta2, oneLessBeta1, oneLessBeta2, eps []float64 // for each player

	second []float64
	counts []updateCount // for each player
}

// An updateCount is a number of updates t, with Adam's bias corrections 1 − β1^t and 1 − β2^t.
type updateCount struct {
	t            int
	bias1, bias2 float64
}

func (m *Method) newMoments() *moments {
	numbers := m.floats()
	of := func(c coefficient) []float64 { return numbers[m.index(c)] }
	return &moments{m.starts, of(beta1), of(beta2), of(oneLessBeta1), of(oneLessBeta2), of(eps),
		make([]float64, m.dim()), make([]updateCount, len(m.sizes))}
}

// normalize adds a player's gradient g to the second moment s, and sets dst = û/(√ŝ + ε), where a hat
// is the bias correction. The vectors hold that player's rows.
func (m *moments) normalize(dst, u, g []float64, player int) {
	count, second := &m.counts[player], m.second[m.starts[player]:]
	beta2, oneLessBeta2, eps := m.beta2[player], m.oneLessBeta2[player], m.eps[player]
	count.t++
	count.bias1 = m.beta1[player]*count.bias1 + m.oneLessBeta1[player]
	count.bias2 = beta2*count.bias2 + oneLessBeta2
	for i := range dst {
		second[i] = beta2*second[i] + oneLessBeta2*g[i]*g[i]
		dst[i] = u[i] / (count.bias1 * (math.Sqrt(second[i]/count.bias2) + eps))
	}
}

func (m *moments) setCount(player, t int) {
	m.counts[player] = updateCount{t, 1 - math.Pow(m.beta1[player], float64(t)), 1 - math.Pow(m.beta2[player], float64(t))}
}

// corrected returns ŝ, which is 0 before a player's first update.
func (m *moments) corrected() []float64 {
	out := make([]float64, len(m.second))
	for player, count := range m.counts {
		for i := m.starts[player]; i < m.starts[player+1] && count.t > 0; i++ {
			out[i] = m.second[i] / count.bias2
		}
	}
	return out
}
