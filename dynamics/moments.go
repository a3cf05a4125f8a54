package dynamics

import "math"

// moments is what a run of Adam keeps besides its first moment.
type moments struct {
	starts       []int
	coefficients []coefficients[float64]
	second       []float64
	counts       []updateCount // for each player
}

// An updateCount is a number of updates t, with Adam's bias corrections 1 − β1^t and 1 − β2^t.
type updateCount struct {
	t            int
	bias1, bias2 float64
}

func newMoments(v *vectors) *moments {
	return &moments{v.starts, v.coefficients, make([]float64, len(v.x)), make([]updateCount, len(v.coefficients))}
}

// normalize adds a player's gradient g to the second moment s, and sets u = û/(√ŝ + ε), where a hat
// is the bias correction.
func (m *moments) normalize(u, g []float64, player int) {
	c, count := &m.coefficients[player], &m.counts[player]
	count.t++
	count.bias1 = c[beta1]*count.bias1 + c[oneLessBeta1]
	count.bias2 = c[beta2]*count.bias2 + c[oneLessBeta2]
	for i := m.starts[player]; i < m.starts[player+1]; i++ {
		m.second[i] = c[beta2]*m.second[i] + c[oneLessBeta2]*g[i]*g[i]
		u[i] /= count.bias1 * (math.Sqrt(m.second[i]/count.bias2) + c[eps])
	}
}

func (m *moments) setCount(player, t int) {
	c := &m.coefficients[player]
	m.counts[player] = updateCount{t, 1 - math.Pow(c[beta1], float64(t)), 1 - math.Pow(c[beta2], float64(t))}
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
