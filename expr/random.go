package expr

import "math"

// normals returns n standard normal numbers, by Marsaglia's polar method on
// SplitMix64. Games depend on these very bits: the sequence must never change.
//
// It is the same on every machine because it uses only +, −, ×, ÷ and √, and
// because a conversion rounds each product, which forbids a fused multiply-add.
func normals(seed uint64, n int) []float64 {
	values := make([]float64, n+n%2)
	state := mix(seed)
	uniform := func() float64 { // in [−1, 1), exactly
		state += 0x9e3779b97f4a7c15
		return float64(float64(int64(mix(state))>>11) * 0x1p-52)
	}
	// Drawing a batch before scaling it keeps rejections from stalling the arithmetic.
	const batch = 512
	for rest := values; len(rest) > 0; rest = rest[min(batch, len(rest)):] {
		pairs := rest[:min(batch, len(rest))]
		for i := 0; i < len(pairs); {
			u, v := uniform(), uniform()
			pairs[i], pairs[i+1] = u, v
			if s := float64(u*u) + float64(v*v); math.Float64bits(s)-1 < math.Float64bits(1)-1 { // 0 < s < 1
				i += 2
			}
		}
		for i := 0; i+1 < len(pairs); i += 2 {
			u, v := pairs[i], pairs[i+1]
			s := float64(u*u) + float64(v*v)
			scale := math.Sqrt(-2 * portableLog(s) / s)
			pairs[i], pairs[i+1] = u*scale, v*scale
		}
	}
	return values[:n]
}

// mix is the output function of SplitMix64.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// portableLog is log x for a positive normal x, to about 1e-12: with x = 2^k m
// and m within √2 of 1, it sums the series of log m = 2 atanh((m − 1)/(m + 1)).
func portableLog(x float64) float64 {
	bits := math.Float64bits(x)
	k := int64(bits-math.Float64bits(math.Sqrt2/2)) >> 52
	m := math.Float64frombits(bits - uint64(k)<<52)
	t := (m - 1) / (m + 1)
	t2 := t * t
	t4 := t2 * t2
	even := 2 + float64(t4*(2.0/5+float64(t4*(2.0/9+float64(t4*(2.0/13))))))
	odd := 2.0/3 + float64(t4*(2.0/7+float64(t4*(2.0/11))))
	return float64(float64(k)*math.Ln2) + float64(t*(even+float64(t2*odd)))
}
