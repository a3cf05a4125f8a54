package dynamics

import (
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// calls covers every method and every option, for two players.
var calls = []string{
	"gd", "gd lr=0.05,0.2", "gd momentum=0.5", "gd lr=0.05,0.2 momentum=-0.4", "gd momentum=0.3,-0.2", "gd momentum=0,0.5",
	"gd momentum=0.4 nesterov=1", "gd momentum=0.4 nesterov=1,0",
	"gd_alt", "gd_alt lr=0.05,0.2 steps=2,3", "gd_alt momentum=-0.5", "gd_alt momentum=0.3,-0.2 nesterov=1 steps=1,3",
	"eg", "eg lr=0.05,0.2", "eg lr=0.02 extrapolation=0.2", "eg extrapolation=0.3,0.1", "eg lr=0.1,0.2 extrapolation=0.2,0.4",
	"pp", "pp lr=0.3,2", "ogd", "ogd lr=0.05,0.2", "ogd lr=0.7",
	"sga", "sga lr=0.05,0.2 weight=0.3,-0.1", "consensus", "consensus lr=0.05,0.2 weight=0.3,0.1", "cgd", "cgd lr=0.3,0.7",
	"adam second_moment=4", "adam beta1=0 second_moment=4,0.5", "adam lr=0.05,0.2 beta1=-0.3 eps=0.5,0.1 second_moment=2",
	"adam beta1=0.5,0.2 beta2=0.9 second_moment=2",
	"adam_alt beta2=0.99 eps=0.1 second_moment=4", "adam_alt beta1=0 second_moment=4,0.5", "adam_alt beta1=0.5 steps=1,3 second_moment=1,2",
	"damped momentum=0.9", "complex_momentum", "complex_momentum lr=0.05,0.2", "complex_momentum turn=0.3,-0.2", "eg_momentum", "three_states",
}

var policies = []Policy{Keep, Reset, Pullback}

func rat(text string) *big.Rat {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		panic("not a number: " + text)
	}
	return r
}

// parse reads a call such as "gd lr=0.1,0.2 momentum=0.5".
func parse(call string, sizes ...int) (*Method, error) {
	words := strings.Fields(call)
	var options []Option
	for _, word := range words[1:] {
		name, values, _ := strings.Cut(word, "=")
		o := Option{Name: name}
		for value := range strings.SplitSeq(values, ",") {
			o.Values = append(o.Values, rat(value))
		}
		options = append(options, o)
	}
	if d := ownMethods[words[0]]; d != nil {
		return d.newMethod(options, sizes)
	}
	return New(words[0], options, sizes)
}

// must unwraps a result whose failure would be a fault in the code under test.
func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func method(call string, sizes ...int) *Method { return must(parse(call, sizes...)) }

func forEachCall(t *testing.T, sizes []int, test func(*testing.T, *Method)) {
	for _, call := range calls {
		t.Run(call, func(t *testing.T) { test(t, method(call, sizes...)) })
	}
}

// curved is the field v(x) = H x + bend x², squared entry by entry.
type curved struct {
	h    *mat.Dense
	bend float64
}

func (f curved) apply(dst, x, u []float64, slope float64, rowStride, columnStride int) {
	h := f.h.RawMatrix().Data
	for i := range dst {
		sum := slope * x[i] * u[i]
		for j, uj := range u {
			sum += h[i*rowStride+j*columnStride] * uj
		}
		dst[i] = sum
	}
}

func (f curved) Eval(dst, x []float64)                 { f.apply(dst, x, x, f.bend, len(x), 1) }
func (f curved) Product(dst, x, u []float64)           { f.apply(dst, x, u, 2*f.bend, len(x), 1) }
func (f curved) TransposedProduct(dst, x, u []float64) { f.apply(dst, x, u, 2*f.bend, 1, len(x)) }

func (f curved) Jacobian(x []float64) *mat.Dense {
	h := mat.DenseCopyOf(f.h)
	for i := range x {
		h.Set(i, i, h.At(i, i)+2*f.bend*x[i])
	}
	return h
}

func randomVector(seed uint64, n int) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	u := make([]float64, n)
	for i := range u {
		u[i] = random.NormFloat64()
	}
	return u
}

func randomMatrix(seed uint64, rows, columns int) *mat.Dense {
	return mat.NewDense(rows, columns, randomVector(seed, rows*columns))
}

// A setting is Lookahead's period, averaging weight and state policy.
type setting struct {
	K     int
	Alpha float64
	State Policy
}

// cycle is J, or Lookahead's Jacobian, from the definition and D = J − I.
func cycle(d *mat.Dense, params int, la *setting) *mat.Dense {
	j := mat.DenseCopyOf(d)
	size, _ := j.Dims()
	for i := range size {
		j.Set(i, i, j.At(i, i)+1)
	}
	if la == nil {
		return j
	}
	var g mat.Dense
	g.Pow(j, la.K)
	g.Apply(func(i, k int, x float64) float64 {
		switch {
		case i >= params && la.State == Keep:
			return x
		case i >= params && la.State == Reset:
			return 0
		case i == k:
			return 1 - la.Alpha + la.Alpha*x
		}
		return la.Alpha * x
	}, &g)
	return &g
}

func eigenvalues(a mat.Matrix) []complex128 {
	var e mat.Eigen
	if !e.Factorize(a, mat.EigenNone) {
		panic("no eigenvalues")
	}
	return e.Values(nil)
}

func radius(a mat.Matrix) float64 {
	r := 0.0
	for _, z := range eigenvalues(a) {
		r = max(r, cmplx.Abs(z))
	}
	return r
}

// wrappers is no Lookahead, then Lookahead under each policy.
func wrappers(k int, alpha float64) []*setting {
	all := []*setting{nil}
	for _, policy := range policies {
		all = append(all, &setting{k, alpha, policy})
	}
	return all
}

func checkClose(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %.15g, want %.15g", what, got, want)
	}
}
