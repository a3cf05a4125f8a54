package theorems

import (
	"math"
	"math/big"

	"lacheck/ball"
)

// ShortestAlpha rounds an optimal x to the shortest decimal, of five digits or
// more, that gives up no more than a part in 10⁷ of logRate(x). It returns that
// decimal as an exact α, taking x for 1 − α if complement is set, or 0 where α
// would be too close to an end of (0, 1) to write down.
func ShortestAlpha(x ball.Real, complement bool, logRate func(x ball.Real) float64) (alpha ball.Real, reached float64) {
	point, _ := x.Bounds()
	if !x.Positive() || !x.Finite() || point.MantExp(nil) < -maxComplementBits {
		return ball.Int(0), 0
	}
	optimum := logRate(x)
	allowed := optimum + 1e-7*min(1, 100*math.Abs(optimum))
	prec := ball.Prec(128 - 4*point.MantExp(nil))
	digits := 5
	if complement && x.Hi() > 0.5 {
		digits -= int(math.Floor(math.Log10(max(1-x.Hi(), 1e-11)))) + 1 // leading nines are not digits of α
	}
	for ; ; digits++ {
		rounded, _ := new(big.Rat).SetString(point.Text('e', digits-1))
		if alpha = ball.Rat(rounded, prec); !alpha.Less(ball.Int(1)) {
			if digits < 15 {
				continue
			}
			return ball.Int(0), 0
		}
		if reached = logRate(alpha); reached <= allowed || digits >= 15 {
			break
		}
	}
	if complement {
		alpha = ball.Int(1).Sub(alpha)
	}
	return alpha, reached
}
