package source

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/game"
	"lacheck/internal/matfile"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
)

type matrix struct {
	imported
	hasPlayers bool
	noiseGain  float64 // turns the relative noise of the entries into that of H's
}

// Matrix returns the source for a Jacobian, which it keeps. players may be nil.
func Matrix(ctx context.Context, name string, a matfile.Array, ofStep bool, players []int) (Source, error) {
	if len(a.Data) == 1 {
		a.Shape = []int{1, 1}
	}
	if err := refuseComplex(name, a); err != nil {
		return nil, err
	} else if s := a.Shape; len(s) != 2 || s[0] != s[1] {
		return nil, fmt.Errorf("%s has shape %v, but a Jacobian is a square matrix", name, s)
	}
	m, n := &matrix{newImported("Jacobian", name, a, ofStep), players != nil, 1}, a.Shape[0]
	if m.hasPlayers {
		total := 0
		for _, size := range players {
			total += size
		}
		if m.info.Sizes = players; total != n || slices.Min(players) < 1 {
			return nil, option.Errorf(ctx, "{Input.Players} %v must be positive and add up to the %d rows of %s", players, n, name)
		}
	}
	if ofStep {
		m.noiseGain = min(1e100, 1+math.Sqrt(float64(n))/distanceFromIdentity(m.dense()))
	} else if n > 1 && nearlySymmetric(m.dense()) {
		m.info.Notes = append(m.info.Notes, wording.SymmetricField)
	}
	return m, nil
}

func (m *matrix) dense() *mat.Dense { return mat.NewDense(m.info.Dim, m.info.Dim, m.array.Data) }

func nearlySymmetric(a *mat.Dense) bool {
	for i := range a.RawMatrix().Rows {
		for j := range i {
			if x, y := a.At(i, j), a.At(j, i); math.Abs(x-y) > 1e-5*math.Abs(x+y) {
				return false
			}
		}
	}
	return true
}

// distanceFromIdentity is the Frobenius norm of a − I.
func distanceFromIdentity(a *mat.Dense) (distance float64) {
	for i := range a.RawMatrix().Rows {
		row := a.RawRowView(i)
		distance = floats.Norm([]float64{distance, floats.Norm(row[:i], 2), row[i] - 1, floats.Norm(row[i+1:], 2)}, 2)
	}
	return distance
}

func (m *matrix) Find(context.Context, game.Options) ([]Point, *game.Search, error) {
	return []Point{m}, nil, nil
}

func (m *matrix) Fit(ctx context.Context, method *dynamics.Method) (*dynamics.Method, error) {
	if !m.hasPlayers && method.NeedsPlayers() {
		return nil, option.Errorf(ctx, "%v needs to know who owns which variable: give the sizes with {Input.Players}, as in {Input.Players} 2,3", method)
	}
	return method, nil
}

func (m *matrix) Enclose(_ context.Context, a Accuracy) (ball.Matrix, error) {
	h := ball.NewMatrix(m.info.Dim, m.info.Dim)
	for i := range h.Data {
		x := part(m.array.Data, m.array.Exact, i, a.Prec)
		h.Data[i] = blur(x, x, a.Noise)
	}
	if m.info.IsMap {
		h = ball.Identity(h.Rows).Sub(h)
	}
	return h, nil
}

func (m *matrix) Symmetric() bool { return false }

func (m *matrix) Estimate(_ context.Context, last bool) (*mat.Dense, error) {
	const mostKept = 1000 // rows, up to which a copy costs little
	if m.array.Data == nil {
		return nil, errors.New("the matrix was decomposed in place")
	}
	h := m.dense()
	if !last || m.info.Dim <= mostKept {
		h = mat.DenseCopyOf(h)
	} else {
		m.array.Data = nil // so that it can be freed
	}
	if m.info.IsMap {
		h.Scale(-1, h)
		for i := range m.info.Dim {
			h.Set(i, i, h.At(i, i)+1)
		}
	}
	return h, nil
}

func (m *matrix) Noise(_ context.Context, a Accuracy) eigen.Noise {
	return eigen.Noise{Relative: a.Noise * m.noiseGain}
}

func (m *matrix) Rounding() eigen.Noise { return eigen.Noise{} }

func (m *matrix) Field() (dynamics.Field, []float64) {
	h := m.dense()
	if m.info.IsMap {
		h, _ = m.Estimate(context.Background(), false)
	}
	return linearField{h}, make([]float64, m.info.Dim)
}

// A linearField is v(x) = Hx.
type linearField struct{ h *mat.Dense }

func multiply(dst []float64, a mat.Matrix, u []float64) {
	mat.NewVecDense(len(dst), dst).MulVec(a, mat.NewVecDense(len(u), u))
}

func (f linearField) Eval(dst, x []float64)                 { multiply(dst, f.h, x) }
func (f linearField) Product(dst, _, u []float64)           { multiply(dst, f.h, u) }
func (f linearField) TransposedProduct(dst, _, u []float64) { multiply(dst, f.h.T(), u) }
