package eigen

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen/internal/krylov"
	"lacheck/internal/slice"
)

// A known matrix is built block by block along its diagonal, with the eigenvalues of each.
type known struct {
	a      *mat.Dense
	values []complex128
}

func newKnown(n int) *known { return &known{a: mat.NewDense(n, n, nil)} }

func (k *known) room() int { return k.a.RawMatrix().Rows - len(k.values) }

// band adds a tridiagonal block, with the j-th eigenvalue and the entries of row j from a function of j = 1, ….
func (k *known) band(size int, row func(j float64) (value complex128, left, middle, right float64)) *known {
	for j := range size {
		i := len(k.values)
		value, left, middle, right := row(float64(j + 1))
		k.values = append(k.values, value)
		if k.a.Set(i, i, middle); j > 0 {
			k.a.Set(i, i-1, left)
		}
		if j < size-1 {
			k.a.Set(i, i+1, right)
		}
	}
	return k
}

// toeplitz has the eigenvalues c + 2√(left·right)·cos(jπ/(size + 1)). With left = 0 it is a Jordan block.
func (k *known) toeplitz(size int, left, c, right float64) *known {
	return k.band(size, func(j float64) (complex128, float64, float64, float64) {
		return complex(c, 0) + cmplx.Sqrt(complex(left*right, 0))*complex(2*math.Cos(j*math.Pi/float64(size+1)), 0), left, c, right
	})
}

// clement has the eigenvalues −(size − 1), −(size − 3), …, size − 1, times the scale.
func (k *known) clement(size int, scale float64) *known {
	n := float64(size)
	return k.band(size, func(j float64) (complex128, float64, float64, float64) {
		return complex(scale*(2*j-n-1), 0), scale * (n - j + 1), 0, scale * j
	})
}

// fill adds normal blocks, with eigenvalues all over a disc.
func (k *known) fill(r *rand.Rand, radius float64) *known {
	for k.room() > 0 {
		z := cmplx.Rect(radius*math.Sqrt(r.Float64()), math.Pi*r.Float64())
		k.toeplitz(min(2, k.room()), -imag(z), real(z), imag(z))
	}
	return k
}

// rotate applies three random reflections.
func (k *known) rotate(r *rand.Rand) *known {
	for range 3 {
		k.reflect(gaussian(r, 1, len(k.values)))
	}
	return k
}

// reflect applies the reflection along a row vector to both sides.
func (k *known) reflect(normal *mat.Dense) *known {
	v, image := normal.RowView(0), new(mat.VecDense)
	tau := 2 / mat.Dot(v, v)
	image.MulVec(k.a, v)
	k.a.RankOne(k.a, -tau, image, v)
	image.MulVec(k.a.T(), v)
	k.a.RankOne(k.a, -tau, v, image)
	return k
}

// nonNormal plants ill-conditioned blocks among well-conditioned ones, and mostly hides them by a rotation.
func nonNormal(r *rand.Rand, n int) *known {
	k := newKnown(n)
	for range 1 + r.IntN(3) {
		size := min(k.room(), []int{2, 3, 5, 10, 25, 60, n / 2, n}[r.IntN(8)])
		c, coupling := 1.8*r.Float64()-0.9, []float64{1e-3, 0.1, 0.5, 1}[r.IntN(4)]
		switch r.IntN(5) {
		case 0, 1:
			k.toeplitz(size, 0, c, coupling)
		case 2:
			for copies := 2 + r.IntN(40); copies > 0 && size <= k.room(); copies-- {
				k.toeplitz(size, 0, c, coupling)
			}
		case 3:
			k.toeplitz(size, coupling*(r.Float64()-0.5)/2, c, coupling)
		case 4:
			k.clement(size, 1/float64(size+1))
		}
	}
	if k.fill(r, 0.2+r.Float64()); r.IntN(5) > 0 {
		k.rotate(r)
	}
	return k
}

// misleading returns a box that holds no eigenvalue, if there is one.
func (k *known) misleading(s Spectrum) (Value, bool) {
	for _, v := range s {
		if !slices.ContainsFunc(k.values, func(z complex128) bool { return v.Overlaps(around(z, 1e-15)) }) {
			return v, true
		}
	}
	return Value{}, false
}

// missing returns an eigenvalue above a modulus that is in no box, if there is one.
func (k *known) missing(s Spectrum, above float64) (complex128, bool) {
	for _, z := range k.values {
		if cmplx.Abs(z)-1e-15 > above && len(s.meeting(around(z, 1e-15))) == 0 {
			return z, true
		}
	}
	return 0, false
}

// roundSometimes rounds the matrix to float32 for one seed in four, and returns the noise.
func (k *known) roundSometimes(seed int) Noise {
	if seed%4 != 3 {
		return Noise{}
	}
	k.a.Apply(func(_, _ int, x float64) float64 { return float64(float32(x)) }, k.a)
	return Noise{Relative: 0x1p-24}
}

func (k *known) apply(dst, u []float64) {
	for i := range dst {
		dst[i] = floats.Dot(k.a.RawRowView(i), u)
	}
}

func TestNoEstimatedBoxMisleads(t *testing.T) {
	for seed := range *cases / 8 {
		r := seeded(seed)
		k := nonNormal(r, 201+r.IntN(60))
		noise := k.roundSometimes(seed)
		s := mustEstimate(t, k.a).Spectrum(nil, noise.Relative)
		if v, found := k.misleading(s); found {
			t.Errorf("seed %d: %+v holds no eigenvalue", seed, v)
		}
		if z, found := k.missing(s, -1); found {
			t.Errorf("seed %d: %v is in no box", seed, z)
		}
	}
}

// An eigenvalue that is in no box must be no larger than any box allows.
func TestNoLeadingBoxMisleads(t *testing.T) {
	answered := 0
	for seed := range *cases / 24 {
		r := seeded(seed)
		k := nonNormal(r, []int{210, 410, 450}[seed%3])
		s, err := Leading(t.Context(), k.apply, len(k.values), 1+r.IntN(8), k.roundSometimes(seed))
		if errors.Is(err, krylov.ErrNoConvergence) {
			continue
		} else if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		answered++
		if v, found := k.misleading(s); found {
			t.Errorf("seed %d: %+v holds no eigenvalue", seed, v.Complex)
		}
		unseen := slices.Min(slice.Map(s, func(v Value) float64 { return v.Abs().Hi() }))
		if z, found := k.missing(s, unseen); found {
			t.Errorf("seed %d: %v is in no box, and above %g", seed, z, unseen)
		}
	}
	if answered < *cases/24*3/4 {
		t.Errorf("only %d answers", answered)
	}
}

// graded applies a diagonal similarity that spans so many powers of two.
func (k *known) graded(span int) *known {
	n := len(k.values)
	k.a.Apply(func(i, j int, x float64) float64 { return math.Ldexp(x, span*i/n-span*j/n) }, k.a)
	return k
}

func TestScalingLosesNoDigits(t *testing.T) {
	for name, build := range map[string]func(n int) *known{
		"Clement":    func(n int) *known { return newKnown(n).clement(n, 1.0/256) },
		"Toeplitz":   func(n int) *known { return newKnown(n).toeplitz(n, -0.2, 0.5, 0.8) },
		"triangular": func(n int) *known { return newKnown(n).toeplitz(n, 0, 0.9, 1) },
		"graded":     func(n int) *known { return newKnown(n).fill(seeded(1), 1).rotate(seeded(2)).graded(400) },
	} {
		small, large := build(100), build(260)
		proved := mustEnclose(t, ball.FromDense(small.a), General)
		for k, s := range map[*known]Spectrum{small: proved, large: mustEstimate(t, large.a).Spectrum(nil, 0)} {
			if z, found := k.missing(s, -1); found || s.largestRadius() > 1e-7 {
				t.Errorf("%s, n = %d: radius %g, missing %v", name, len(s), s.largestRadius(), z)
			}
		}
	}
}

func TestJordanBlockLeavesOthersSharp(t *testing.T) {
	k := newKnown(256).toeplitz(2, -0.125, 0.9375, 0.125).toeplitz(254, 0, -0.25, 0.75).rotate(seeded(1))
	e := mustEstimate(t, k.a)
	pair := slices.IndexFunc(e.Values(), func(z complex128) bool { return real(z) > 0.9 })
	defective := slices.IndexFunc(e.Values(), func(z complex128) bool { return real(z) < -0.8 })
	s := e.Spectrum([]int{pair, defective}, 0)
	if s[pair].Re.Radius() > 1e-12 || !s[defective].Overlaps(around(-0.25, 0)) {
		t.Errorf("%v and %v", s[pair].Complex, s[defective].Complex)
	}
}

// Every point within nearly 1 of 0.9 has a tiny residual for 0.9 I plus a shift.
func TestLeadingInventsNoEigenvalue(t *testing.T) {
	for _, n := range []int{200, 450} {
		k := newKnown(n).toeplitz(n, 0, 0.9, 1)
		s, err := Leading(t.Context(), k.apply, n, 4, Noise{})
		if v, found := k.misleading(s); found || err != nil || n == 200 && s.largestRadius() > 1e-11 {
			t.Errorf("n = %d: %v in %v, %v", n, v.Complex, s, err)
		}
	}
}

// Two equal reflections cancel, and leave rounding errors where the zeros were. Where those fill
// a whole row, the matrix looks badly scaled, and only an absolute noise can say that it is not.
func TestResidueIsNoEntry(t *testing.T) {
	for seed := range *cases / 100 {
		r := seeded(seed)
		k := newKnown(201 + r.IntN(60))
		diagonal, noise := 0.9, Noise{}
		if seed%2 == 1 {
			diagonal, noise = 0, Noise{Absolute: 0x1p-52}
		}
		k.toeplitz([]int{5, 30, k.room()}[seed%3], 0, diagonal, 1).fill(r, 0.5)
		v := gaussian(r, 1, len(k.values))
		s, err := mustEstimate(t, k.reflect(v).reflect(v).a).Within(t.Context(), nil, noise)
		if v, found := k.misleading(s); found || err != nil {
			t.Errorf("seed %d: %v holds no eigenvalue, %v", seed, v.Complex, err)
		}
	}
}
