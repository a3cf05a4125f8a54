package theorems

import (
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"lacheck/ball"
	"lacheck/eigen"
)

// spectrumOf returns the spectrum of J − I for the eigenvalues of J and their conjugates.
func spectrumOf(lambdas ...complex128) eigen.Spectrum {
	var s eigen.Spectrum
	for _, l := range lambdas {
		z := ball.Complex{Re: ball.Float(real(l)).Sub(ball.Int(1)), Im: ball.Float(imag(l))}
		if s = append(s, eigen.NewValue(z)); imag(l) != 0 {
			s = append(s, eigen.NewValue(z.Conj()))
		}
	}
	return s
}

func decimal(text string, prec ball.Prec) ball.Real {
	r, _ := new(big.Rat).SetString(text)
	return ball.Rat(r, prec)
}

// pair returns the exact eigenvalues 1 + re ± i·im.
func pair(re, im string, prec ball.Prec) eigen.Spectrum {
	z := ball.Complex{Re: decimal(re, prec), Im: decimal(im, prec)}
	return eigen.Spectrum{eigen.NewValue(z), eigen.NewValue(z.Conj())}
}

// randomSpectrum draws a few eigenvalues near the unit circle, outside it in half the draws.
func randomSpectrum(r *rand.Rand) []complex128 {
	shift, turn := 0.03*float64(r.IntN(2)), 0.02+r.Float64()*r.Float64()*3
	lambdas := make([]complex128, 1+r.IntN(4))
	for i := range lambdas {
		lambdas[i] = cmplx.Rect(1+shift-0.05*r.Float64(), turn*(0.6+0.4*r.Float64()))
	}
	if r.IntN(4) == 0 {
		lambdas = append(lambdas, complex(2.1*r.Float64()-1.1, 0))
	}
	return lambdas
}

// ratio returns the cycle's radius over its target, by repeated multiplication.
func ratio(lambdas []complex128, k int, alpha float64) float64 {
	var base, radius float64
	for _, l := range lambdas {
		power := complex(1, 0)
		for range k {
			power *= l
		}
		base = max(base, cmplx.Abs(power))
		radius = max(radius, cmplx.Abs(complex(1-alpha, 0)+complex(alpha, 0)*power))
	}
	return radius / min(base, 1)
}

func near(t *testing.T, name string, got ball.Real, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got.Float64()-want)+got.Radius() <= tolerance) {
		t.Errorf("%s = %v, want %v within %g", name, got, want, tolerance)
	}
}

func (p *Problem) setting(k int, alpha ball.Real) Outcome {
	return p.Schedule([]Stage{{K: k, Alpha: alpha}})
}
