package sparse

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

func (m *Matrix) dense() *mat.Dense {
	d := mat.NewDense(m.Rows, m.Cols, nil)
	for _, e := range m.entries {
		d.Set(int(e.row), int(e.col), e.value)
	}
	return d
}

func eigenvalues(t *testing.T, m *Matrix) []complex128 {
	var e mat.Eigen
	if !e.Factorize(m.dense(), mat.EigenNone) {
		t.Fatal("no eigenvalues")
	}
	return e.Values(nil)
}

// random has about so many normal entries in a row.
func random(r *rand.Rand, rows, cols, width int) *Matrix {
	var entries []entry
	for i := range rows * width {
		entries = append(entries, entry{int32(i % rows), int32(r.IntN(cols)), r.NormFloat64()})
	}
	return newMatrix(rows, cols, entries)
}

// saddle is [[p + spread·P, A], [−Aᵀ, q + spread·Q]], with a random A near a multiple of I, and random symmetric P and Q.
func saddle(r *rand.Rand, first, second int, spread float64) *Matrix {
	var entries []entry
	a := random(r, first, second, 2).times(0.2)
	for i := range min(first, second) {
		a.entries = append(a.entries, entry{int32(i), int32(i), 2})
	}
	for _, e := range a.entries {
		entries = append(entries, entry{e.row, e.col + int32(first), e.value}, entry{e.col + int32(first), e.row, -e.value})
	}
	for player, size := range []int{first, second} {
		offset, center := int32(player*first), math.Pow(r.Float64(), 4)*5
		for _, e := range random(r, size, size, 1).part(1).entries {
			entries = append(entries, entry{e.row + offset, e.col + offset, spread * e.value})
		}
		for i := range int32(size) {
			entries = append(entries, entry{i + offset, i + offset, center})
		}
	}
	return newMatrix(first+second, first+second, entries)
}

func shifted(m *Matrix, c float64) *Matrix {
	entries := slices.Clone(m.entries)
	for i := range int32(m.Rows) {
		entries = append(entries, entry{i, i, c})
	}
	return newMatrix(m.Rows, m.Cols, entries)
}

func TestProbeFindsEveryEntry(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, width := range []int{1, 3, 40} {
		want := random(r, 3000, 3000, width)
		got, rest := Probe(t.Context(), want.Apply, want.Rows, 1e6)
		if got == nil || rest > 1e-12 || !slices.EqualFunc(got.entries, want.entries, func(a, b entry) bool {
			return a.row == b.row && a.col == b.col && math.Abs(a.value-b.value) < 1e-13
		}) {
			t.Errorf("%d entries a row were not found; the rest is %g", width, rest)
		}
	}
}

func TestProbeRefusesWhatIsNotSparse(t *testing.T) {
	m := random(rand.New(rand.NewPCG(1, 2)), 2000, 2000, 3)
	for name, add := range map[string]func(dst []float64, sum float64){
		"one full row": func(dst []float64, sum float64) { dst[7] += sum },
		"a faint mean": func(dst []float64, sum float64) {
			for i := range dst {
				dst[i] += 1e-7 * sum
			}
		},
		"a NaN": func(dst []float64, _ float64) { dst[7] = math.NaN() },
	} {
		if got, _ := Probe(t.Context(), func(dst, u []float64) {
			m.Apply(dst, u)
			add(dst, mat.Sum(mat.NewVecDense(len(u), u)))
		}, m.Rows, 1e6); got != nil {
			t.Errorf("%s was taken as sparse", name)
		}
	}
}

func holds(b Box, z complex128) bool {
	return b.Overlaps(ball.Complex{Re: ball.Around(real(z), 1e-13), Im: ball.Around(math.Abs(imag(z)), 1e-13)})
}

// surround reports that a box holds z, or that one lies on each side of it.
func surround(boxes []Box, z complex128) bool {
	level := func(b Box) bool { return b.Im.Overlaps(ball.Float(math.Abs(imag(z)))) }
	return slices.ContainsFunc(boxes, func(b Box) bool { return level(b) && b.Re.Lo() <= real(z) }) &&
		slices.ContainsFunc(boxes, func(b Box) bool { return level(b) && b.Re.Hi() >= real(z) })
}

func TestOutlineHoldsTheSpectrum(t *testing.T) {
	for seed := range uint64(21) {
		r := rand.New(rand.NewPCG(2, seed))
		first, m, wantExact := 0, random(r, 90, 90, 3), seed%7 < 4
		switch seed % 7 {
		case 0, 1:
			first, m = 50, saddle(r, 50, 50-10*int(seed%7), 0)
		case 2:
			m = shifted(m.part(-1), 0.3)
		case 3:
			m = m.part(1)
		case 4:
			first, m = 50, saddle(r, 50, 50-10*int(seed%2), 0.3)
		case 5: // far from normal, and far from the real axis
			m = saddle(r, 45, 45, 0.3)
		}
		boxes, exact := m.Outline(t.Context(), first, 0, true)
		if exact != wantExact {
			t.Fatalf("seed %d: exact is %v", seed, exact)
		}
		values := eigenvalues(t, m)
		for _, z := range values {
			if !slices.ContainsFunc(boxes, func(b Box) bool { return holds(b, z) }) && (exact || !surround(boxes, z)) {
				t.Errorf("seed %d: %v lies outside", seed, z)
			}
		}
		for _, b := range boxes {
			if found := slices.ContainsFunc(values, func(z complex128) bool { return holds(b, z) }); b.Known && !found || exact && !b.Known {
				t.Errorf("seed %d: of %v, known is %v and found %v", seed, b.Complex, b.Known, found)
			}
		}
	}
}

// The eigenvalues of a path are 2 cos(jπ/(n + 1)). A short recurrence has resolved none of them, nor one outlier.
func TestBandsOfAShortRecurrence(t *testing.T) {
	const n = 20_000
	values := make([]float64, n)
	for j := range values {
		if values[j] = 0.9 * math.Cos(float64(j+1)*math.Pi/(n+1)); math.Abs(values[j]) < 0.3 {
			values[j] = 0.3
		}
	}
	values[0] += 2e-4
	bands := newLanczos(t.Context(), func(dst, u []float64) {
		for i, x := range values {
			dst[i] = x * u[i]
		}
	}, n, 150).bands(64)
	hits := make([]bool, len(bands))
	for _, x := range values {
		i := slices.IndexFunc(bands, func(b Band) bool { return b.Lo() <= x && x <= b.Hi() })
		if i < 0 {
			t.Fatalf("%v is in no band", x)
		}
		hits[i] = true
	}
	for i, b := range bands {
		if b.Known && !hits[i] || b.Overlaps(ball.Interval(-0.2, 0.2)) || b.Abs().Hi() > 0.91 {
			t.Errorf("the band %v, known %v, holds nothing", b.Real, b.Known)
		}
	}
}

// A ring with the couplings 1 and −b has the eigenvalues e^(iθ) − b e^(−iθ), on an ellipse that is its numerical range.
func TestOutlineOfARingIsClose(t *testing.T) {
	const n, b = 500, 0.5
	var entries []entry
	for i := range int32(n) {
		entries = append(entries, entry{i, (i + 1) % n, 1}, entry{i, (i + n - 1) % n, -b})
	}
	boxes, _ := newMatrix(n, n, entries).Outline(t.Context(), 0, 0, true)
	for _, box := range boxes {
		if z := box.Complex128(); cmplx.Abs(complex(real(z)/(1-b), imag(z)/(1+b))) > 1.02 {
			t.Errorf("%v is far outside", z)
		}
	}
	for j := range n {
		if z := cmplx.Rect(1, 2*math.Pi*float64(j)/n); !surround(boxes, z-b/z) {
			t.Errorf("%v lies outside", z-b/z)
		}
	}
}

func TestComponentsCountTheirCopies(t *testing.T) {
	m := newMatrix(7, 7, []entry{{0, 3, 1}, {3, 3, 2}, {1, 4, 1}, {4, 4, 2 + 1e-14}, {2, 5, 1}, {5, 5, 2 + 1e-9}})
	for firstKind, want := range map[int][][2]int{7: {{2, 2}, {2, 1}, {1, 1}}, 4: {{2, 1}, {2, 1}, {2, 1}, {1, 1}}} {
		var got [][2]int
		for _, c := range m.Components(func(i, j int) bool { return (i < firstKind) == (j < firstKind) }) {
			got = append(got, [2]int{len(c.Rows), c.Copies})
			if c.Copies == 2 && math.Abs(c.Error-1e-14) > 1e-15 {
				t.Errorf("copies that differ by 1e-14 have the error %g", c.Error)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %d rows of one kind, the rows and copies are %v, want %v", firstKind, got, want)
		}
	}
}

// Under alternating steps of size η, an eigenvalue of h has (λ − 1 + ηp)(λ − 1 + ηq) + η²σ²λ = 0.
func TestPartsHoldTheEigenvaluesOfAlternatingSteps(t *testing.T) {
	const first, eta = 30, 0.2
	for seed := range uint64(4) {
		h := saddle(rand.New(rand.NewPCG(3, seed)), first, first-5*int(seed%2), 0.5)
		s, _ := h.Saddle(t.Context(), first, 0)
		var entries []entry
		for column := range h.Rows {
			z, v := make([]float64, h.Rows), make([]float64, h.Rows)
			z[column] = 1
			for i := range z {
				if i == 0 || i == first {
					h.Apply(v, z)
				}
				z[i] -= eta * v[i]
				entries = append(entries, entry{int32(i), int32(column), z[i]})
			}
		}
		parts := s.Parts(eta)
		for _, z := range eigenvalues(t, newMatrix(h.Rows, h.Rows, entries)) {
			lambda := ball.Complex{Re: ball.Around(real(z), 1e-12), Im: ball.Around(imag(z), 1e-12)}
			factor := func(x ball.Real) ball.Complex {
				return lambda.Add(ball.Complex{Re: x.Mul(ball.Float(eta)).Sub(ball.Int(1))})
			}
			if !slices.ContainsFunc(parts, func(p Part) bool {
				return factor(p.P).Mul(factor(p.Q)).Add(lambda.Mul(ball.Complex{Re: p.Sigma.Mul(ball.Float(eta)).Sqr()})).HasZero()
			}) {
				t.Errorf("seed %d: no part has the eigenvalue %v", seed, z)
			}
		}
	}
}

// With A = I and the step sizes 0.1 and 0.001, an eigenvector is mostly in x, and its σ² is well below 1 − r².
func TestPartsAllowForUnequalStepSizes(t *testing.T) {
	const r, s = 0.04, 4
	h := newMatrix(4, 4, []entry{{0, 1, r}, {1, 0, r}, {2, 2, s}, {3, 3, -s}, {0, 2, 1}, {1, 3, 1}, {2, 0, -1}, {3, 1, -1}})
	turn := func(lr ...float64) *mat.Dense {
		var j mat.Dense
		j.Mul(mat.NewDiagDense(4, lr), h.dense())
		j.Sub(mat.NewDiagDense(4, []float64{1, 1, 1, 1}), &j)
		return &j
	}
	j, e, vectors := turn(0, 0, 0.001, 0.001), mat.Eigen{}, mat.CDense{}
	j.Mul(j, turn(0.1, 0.1, 0, 0))
	e.Factorize(j, mat.EigenRight)
	e.VectorsTo(&vectors)
	saddle, _ := h.Saddle(t.Context(), 2, 0)
	for i := range 4 {
		v := func(row int) complex128 { return vectors.At(row, i) }
		length := func(row int) float64 { return math.Hypot(cmplx.Abs(v(row)), cmplx.Abs(v(row+1))) }
		sigma := cmplx.Abs(cmplx.Conj(v(0))*v(2)+cmplx.Conj(v(1))*v(3)) / length(0) / length(2)
		if least := saddle.Parts(0.1)[0].Sigma.Lo(); least > sigma || least < 0.85 {
			t.Errorf("the parts start at σ = %v, and an eigenvector has %v", least, sigma)
		}
	}
}

// The eigenvalues of [[−1, ε], [−ε, −1]] are not real.
func TestSlightRotationIsNotTakenAsReal(t *testing.T) {
	m := newMatrix(3, 3, []entry{{0, 0, -1}, {1, 1, -1}, {0, 1, 1e-9}, {1, 0, -1e-9}, {2, 2, 1}})
	boxes, _ := m.Outline(t.Context(), 2, 0, true)
	if !slices.ContainsFunc(boxes, func(b Box) bool { return holds(b, -1+1e-9i) }) {
		t.Errorf("−1 + 1e-9i is in none of %v", boxes)
	}
}

// A block of m × m entries ε has the norm mε, though no row of it is longer than √m·ε.
func TestProbeMeasuresAFaintBlock(t *testing.T) {
	const rows, faint = 400, 1e-16
	got, rest := Probe(t.Context(), func(dst, u []float64) {
		clear(dst)
		sum := mat.Sum(mat.NewVecDense(rows, u[:rows]))
		for i := range rows {
			dst[i] = faint * sum
		}
		copy(dst[rows:], u[rows:])
	}, 20_000, 1e6)
	if got == nil || rest < rows*faint {
		t.Errorf("the rest is %g, want at least %g", rest, rows*faint)
	}
}
