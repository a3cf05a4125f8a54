package ball

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestLooseFunctionsEnclose(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	points := []float64{0, 1, -1, 0.41, -0.29, math.Ln2 / 2, math.Ln2 / 4, math.Sqrt2, 300, -300, 700, -750, 1e-310, looseLeast, 1 / looseLeast}
	for range 400 {
		points = append(points, random.NormFloat64(), math.Ldexp(random.NormFloat64(), random.IntN(40)-32))
	}
	for name, f := range map[string][2]func(Real) Real{
		"exp": {Real.LooseExp, Real.Exp}, "sigmoid": {Real.LooseSigmoid, Real.Sigmoid}, "softplus": {Real.LooseSoftplus, Real.Softplus},
		"tanh": {Real.LooseTanh, Real.Tanh}, "sinh": {Real.LooseSinh, Real.Sinh}, "cosh": {Real.LooseCosh, Real.Cosh},
		"sech2": {Real.LooseSech2, Real.Sech2}, "log": {Real.LooseLog, Real.Log}, "log1p": {Real.LooseLog1p, Real.Log1p},
	} {
		for i, at := range points {
			point := Float(at)
			got, want := f[0](point), f[1](point.At(128)).At(Plain)
			if got.Defined() != want.Defined() || got.Defined() && !got.Contains(want) {
				t.Fatalf("%s(%v) = %v, want %v", name, at, got, want)
			}
			clipped := math.Abs(got.lo) == 1 || math.Abs(got.hi) == 1
			// The formulas err by far less than the bound allows, and what is exact stays so.
			if point.loose(looseReach) && got.Defined() && (!clipped && math.Abs(got.Float64()-want.Float64()) > looseError/4*want.magnitude() ||
				got.hi-got.lo > 3*looseError*want.magnitude() || want.IsExact() && !got.IsExact()) {
				t.Fatalf("%s(%v) = %v is too far from %v", name, at, got, want)
			}
			box := Hull(point, Float(points[(i+1)%len(points)]))
			if over, tight := f[0](box), f[1](box); over.Defined() != tight.Defined() || over.Defined() && !over.Contains(f[0](Float(box.Float64()))) ||
				over.Defined() && !over.Contains(want) {
				t.Fatalf("%s(%v) = %v, want %v", name, box, over, tight)
			}
		}
		if f[0](Undefined()).Defined() {
			t.Errorf("%s is defined at Undefined", name)
		}
	}
}
