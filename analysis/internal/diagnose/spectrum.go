package diagnose

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"

	"lacheck/internal/parallel"
	"lacheck/internal/slice"
)

// A spectrum is the periodogram of the steps, summed over the columns. Bin i has i cycles in length rows.
type spectrum struct {
	power    []float64    // bin 0 is the steady drift
	cross    []complex128 // Σ z(i)·conj z(i + 2) over the columns' coefficients z, in the same unit
	rounding float64      // the most power that rounding can give a peak
	length   int
}

func newSpectrum(length int) *spectrum {
	return &spectrum{power: make([]float64, length/2+1), cross: make([]complex128, length/2+1), length: length}
}

func (s *spectrum) add(other *spectrum, weight float64) {
	floats.AddScaled(s.power, weight, other.power)
	cmplxs.AddScaled(s.cross, complex(weight, 0), other.cross)
	s.rounding += weight * other.rounding
}

// normalized returns the spectrum with powers that sum to 1.
func (s *spectrum) normalized() *spectrum {
	shares := newSpectrum(s.length)
	shares.add(s, 1/max(floats.Sum(s.power), 1e-300))
	return shares
}

// A motion is all that is measured on the steps of a grid.
type motion struct {
	alike, sized *spectrum // with every column counting the same, and with its squared size
	jolts        []float64 // for each step, the squared distance from the mean of its neighbours
	growths      []float64 // of the columns that move
}

func newMotion(steps, length int) *motion {
	return &motion{alike: newSpectrum(length), sized: newSpectrum(length), jolts: make([]float64, steps)}
}

const mostGroups = 8

// measure shares the columns among a fixed number of jobs, so that the sums do not depend on the number of cores.
func measure(ctx context.Context, g *grid) (*motion, error) {
	steps := g.Rows - 1
	length, e := fastLength(steps), newEqualizer(steps)
	taper := window.Tukey{Alpha: 0.2}.Transform(slices.Repeat([]float64{1}, steps))
	taperSum, perSquare := floats.Sum(taper), floats.Dot(taper, taper)*float64(length)/2 // the power of steps whose mean square is 1
	unit := 0.0                                                                          // keeps the squared sizes within float64
	for _, c := range g.series {
		unit = max(unit, math.Abs(c.Values[0]), math.Abs(c.Values[steps/2]), math.Abs(c.Values[steps]), 1e-280)
	}
	groups := slices.Collect(slices.Chunk(g.series, slice.Chunks(len(g.series), mostGroups)))
	parts, err := parallel.Map(ctx, "part", len(groups), func(ctx context.Context, i int) (*motion, error) {
		m, fft := newMotion(steps, length), fourier.NewFFT(length)
		padded, z, one := make([]float64, length), make([]complex128, length/2+1), newSpectrum(length)
		d := padded[:steps]
		for _, c := range groups[i] {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			s := e.steps(d, c.Values)
			if s.size == 0 {
				continue
			}
			m.growths = append(m.growths, s.growth)
			for t := 1; t+1 < steps; t++ {
				jolt := d[t] - (d[t-1]+d[t+1])/2
				m.jolts[t] += jolt * jolt
			}
			drift := floats.Dot(d, taper) / taperSum
			floats.AddConst(-drift, d)
			floats.Mul(d, taper)
			for f, x := range fft.Coefficients(z, padded) {
				one.power[f] = real(x)*real(x) + imag(x)*imag(x)
				one.cross[f] = x * cmplx.Conj(z[min(f+2, len(z)-1)])
			}
			one.power[0], one.rounding = drift*drift*perSquare, s.rounding/float64(steps)*perSquare
			m.alike.add(one, 1)
			m.sized.add(one, math.Pow(min(s.size/unit, 1e100), 2))
		}
		return m, nil
	})
	if err != nil {
		return nil, err
	}
	all := newMotion(steps, length)
	for _, m := range parts {
		all.alike.add(m.alike, 1)
		all.sized.add(m.sized, 1)
		floats.Add(all.jolts, m.jolts)
		all.growths = append(all.growths, m.growths...)
	}
	all.alike, all.sized = all.alike.normalized(), all.sized.normalized()
	return all, nil
}

// fastLength returns the least even number from n on that has no prime factor above 5.
func fastLength(n int) int {
	for n += n % 2; ; n += 2 {
		rest := n
		for _, p := range []int{2, 3, 5} {
			for rest%p == 0 {
				rest /= p
			}
		}
		if rest == 1 {
			return n
		}
	}
}
