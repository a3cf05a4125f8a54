package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/matfile"
)

// imported is a Jacobian or a spectrum that was computed elsewhere. One of the
// step is turned into one of the field, H = I − J, which gd with lr 1 turns back.
type imported struct {
	Input
	data      matfile.Array
	noiseGain float64 // turns the relative noise of a Jacobian's entries into that of H's
}

func (m *model) loadImported(in Input) (err error) {
	switch {
	case in.Of != OfField && in.Of != OfStep:
		return errors.New("say what the data describes: --of field (H, of the gradients) or --of step (J, of one update)")
	case m.Set != nil || m.At != "" || m.NoRefine:
		return errors.New("--set, --at and --no-refine need a game, not --jacobian or --eigenvalues")
	case in.Jacobian != "" && in.Partial:
		return errors.New("--partial goes with --eigenvalues")
	case in.Jacobian == "" && (in.Players != nil || m.Top > 0):
		return errors.New("--players and --top go with --jacobian, not with --eigenvalues")
	}
	d := &imported{Input: in}
	if in.Jacobian != "" {
		err = d.readJacobian()
	} else {
		err = d.readEigenvalues()
	}
	if err != nil {
		return err
	}
	m.imported, m.isMap, m.rounding, m.sizes = d, in.Of == OfStep, d.data.Rounding, []int{d.data.Shape[0]}
	if in.Players != nil {
		if m.sizes = in.Players; m.dim() != d.data.Shape[0] || slices.Min(m.sizes) < 1 {
			return fmt.Errorf("--players %v must be positive and add up to the %d rows of %s", in.Players, d.data.Shape[0], in.Jacobian)
		}
	}
	if in.Jacobian != "" && in.Of == OfField && m.dim() > 1 && d.isSymmetric() {
		m.notes = append(m.notes, "The matrix is symmetric, like the Hessian of one loss. If a player maximizes, its rows are probably missing their minus sign.")
	}
	return nil
}

func (d *imported) readJacobian() (err error) {
	if d.data, err = readReal(splitKey(d.Jacobian)); err != nil {
		return err
	}
	if len(d.data.Data) == 1 {
		d.data.Shape = []int{1, 1}
	}
	if s := d.data.Shape; len(s) != 2 || s[0] != s[1] {
		return fmt.Errorf("%s has shape %v, but a Jacobian is a square matrix", d.Jacobian, s)
	}
	if d.noiseGain = 1; d.Of == OfStep {
		d.noiseGain = min(1e100, 1+math.Sqrt(float64(d.data.Shape[0]))/distanceFromIdentity(d.matrix()))
	}
	return nil
}

func (d *imported) readEigenvalues() (err error) {
	if d.data, err = matfile.Read(splitKey(d.Eigenvalues)); err != nil {
		return err
	}
	n := len(d.data.Data)
	if n > 1 && !slices.Contains(d.data.Shape, n) {
		return fmt.Errorf("%s has shape %v, but eigenvalues form one row or column; write a complex one as 0.9+0.1j", d.Eigenvalues, d.data.Shape)
	}
	d.data.Shape = []int{n}
	return nil
}

func (d *imported) isSymmetric() bool {
	a := d.matrix()
	n, _ := a.Dims()
	for i := range n {
		for j := range i {
			if x, y := a.At(i, j), a.At(j, i); math.Abs(x-y) > 1e-5*math.Abs(x+y) {
				return false
			}
		}
	}
	return true
}

// accepts refuses a method that needs more than was given.
func (d *imported) accepts(method *dynamics.Method) error {
	scale, spectral := method.RowScale(ball.Plain)
	switch {
	case d.Eigenvalues != "" && (!spectral || scale != nil):
		return fmt.Errorf("%v needs the whole Jacobian of the field, not only its eigenvalues: use --jacobian", method)
	case d.Players == nil && method.NeedsPlayers():
		return fmt.Errorf("%v needs to know who owns which variable: give the sizes with --players, as in --players 2,3", method)
	}
	return nil
}

func (d *imported) describe() string {
	what := "Jacobian"
	if d.Jacobian == "" {
		what = "eigenvalues"
	}
	return fmt.Sprintf("the %s of the %s, from %s", what, d.Of, cmp.Or(d.Jacobian, d.Eigenvalues))
}

func (d *imported) matrix() *mat.Dense {
	return mat.NewDense(d.data.Shape[0], d.data.Shape[0], d.data.Data)
}

// entry encloses the real part of element i, as written.
func (d *imported) entry(i int, prec ball.Prec) ball.Real {
	if d.data.Exact != nil {
		return ball.Rat(d.data.Exact(i), prec)
	}
	return ball.Float(d.data.Data[i]).At(prec)
}

// blur widens x by noise times size. Rounding leaves an exact zero alone.
func blur(x, size ball.Real, noise float64) ball.Real {
	if noise == 0 || x.IsZero() {
		return x
	}
	return x.Widen(size.Abs().Mul(ball.Float(noise)))
}

// enclose returns H with each entry of the file widened by the relative noise.
func (d *imported) enclose(prec ball.Prec, noise float64) ball.Matrix {
	h := ball.NewMatrix(d.data.Shape[0], d.data.Shape[0])
	for i := range h.Data {
		x := d.entry(i, prec)
		h.Data[i] = blur(x, x, noise)
	}
	if d.Of == OfStep {
		return ball.Identity(h.Rows).Sub(h)
	}
	return h
}

// estimate returns a fresh copy of H in float64.
func (d *imported) estimate() *mat.Dense { return d.toField(mat.DenseCopyOf(d.matrix())) }

// surrender is estimate without the copy. It uses up the data.
func (d *imported) surrender() *mat.Dense {
	h := d.matrix()
	d.data.Data = nil
	return d.toField(h)
}

// toField turns the file's matrix into H, in place.
func (d *imported) toField(h *mat.Dense) *mat.Dense {
	if d.Of == OfStep {
		h.Scale(-1, h)
		for i := range d.data.Shape[0] {
			h.Set(i, i, h.At(i, i)+1)
		}
	}
	return h
}

// distanceFromIdentity is the Frobenius norm of a − I.
func distanceFromIdentity(a *mat.Dense) (distance float64) {
	for i := range a.RawMatrix().Rows {
		row := a.RawRowView(i)
		distance = floats.Norm([]float64{distance, floats.Norm(row[:i], 2), row[i] - 1, floats.Norm(row[i+1:], 2)}, 2)
	}
	return distance
}

// spectrum returns the listed eigenvalues as those of H.
func (d *imported) spectrum(prec ball.Prec, noise float64) eigen.Spectrum {
	values := make(eigen.Spectrum, len(d.data.Data))
	for i := range values {
		z := ball.Complex{Re: d.entry(i, prec)}
		if d.data.Imag != nil {
			z.Im = d.imaginary(i, prec)
		}
		z = ball.Complex{Re: blur(z.Re, z.Re, noise), Im: blur(z.Im, z.Abs(), noise)}
		if d.Of == OfStep {
			z = ball.Complex{Re: ball.Int(1)}.Sub(z)
		}
		values[i] = eigen.NewValue(z)
	}
	return values
}

func (d *imported) imaginary(i int, prec ball.Prec) ball.Real {
	if d.data.ExactImag != nil {
		return ball.Rat(d.data.ExactImag(i), prec)
	}
	return ball.Float(d.data.Imag[i]).At(prec)
}

// A linearField is v(x) = Hx.
type linearField struct{ h *mat.Dense }

func multiply(dst []float64, a mat.Matrix, u []float64) {
	mat.NewVecDense(len(dst), dst).MulVec(a, mat.NewVecDense(len(u), u))
}

func (f linearField) Eval(dst, x []float64)                 { multiply(dst, f.h, x) }
func (f linearField) Product(dst, _, u []float64)           { multiply(dst, f.h, u) }
func (f linearField) TransposedProduct(dst, _, u []float64) { multiply(dst, f.h.T(), u) }
