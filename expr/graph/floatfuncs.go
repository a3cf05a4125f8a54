package graph

import "math"

// pow squares and multiplies for a small integer b, several times as fast as math.Pow.
func pow(a, b float64) float64 {
	k := int(b)
	if float64(k) != b || k < -16 || k > 16 {
		return math.Pow(a, b)
	}
	if k < 0 {
		a, k = 1/a, -k
	}
	result := 1.0
	for ; k > 0; a, k = a*a, k/2 {
		if k%2 == 1 {
			result *= a
		}
	}
	return result
}

func ramp(a, b float64) float64 {
	if a < 0 {
		return 0
	}
	return pow(a, b)
}

// step is 1 above 0, NaN at NaN, and else 0. It does not branch on the sign,
// which in a network cannot be predicted.
func step(a float64) float64 {
	if math.IsNaN(a) {
		return a
	}
	positive := 0
	if a > 0 {
		positive = 1
	}
	return float64(positive)
}

func softplus(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) }

func share(a, b float64) float64 { return 1 / (1 + b*math.Exp(-a)) }

// tanhSlope avoids 1 − t² where that cancels.
func tanhSlope(a, t float64) float64 {
	if math.Abs(a) < 3 {
		return (1 - t) * (1 + t)
	}
	e := math.Exp(-2 * math.Abs(a))
	return 4 * e / ((1 + e) * (1 + e))
}

// sigmoidSlope avoids 1 − s where that cancels.
func sigmoidSlope(a, s float64) float64 {
	if a < 3 {
		return s * (1 - s)
	}
	return s * s * math.Exp(-a)
}

func cosine(a, norm float64) float64 {
	if norm == 0 {
		return 0
	}
	return a / norm
}
