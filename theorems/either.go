package theorems

import (
	"math"

	"lacheck/ball"
)

// EitherTheorem reports, where ρ0 cannot be told from 1, that Theorem 4 or 5 applies, whichever
// speaks of the true ρ0, and that its interval holds an integer. Both have the same β1 and β2.
func (p *Problem) EitherTheorem() bool {
	thetaMin, thetaMax := ball.Int(4), ball.Int(0)
	for _, m := range p.modes {
		if m.log.Less(p.log) { // so below both 1 and ρ0
			continue
		} else if m.value.Im.HasZero() {
			return false
		}
		thetaMin, thetaMax = ball.Min(thetaMin, m.angle), ball.Max(thetaMax, m.angle)
	}
	beta1, beta2 := Betas(p.log.Abs(), thetaMin, thetaMax)
	k := ball.Float(math.Floor(beta1.Hi()) + 1)
	return p.Goal == UnknownGoal && p.unseen == 0 && beta1.Less(k) && k.Less(beta2)
}
