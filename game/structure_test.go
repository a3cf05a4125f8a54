package game

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

const matrices = "A = [[0.1, 2], [3, pi]]; B = [[1, 0.3], [-2, 5]]; c = [2, 0.7]\n"

func TestStructure(t *testing.T) {
	type structure struct{ affine, bilinear, potential bool }
	general, affine, bilinear := structure{}, structure{affine: true}, structure{affine: true, bilinear: true}
	symmetric := structure{affine: true, potential: true}
	for text, want := range map[string]structure{
		"min x max y: x*y":                                         bilinear,
		"min x: x*y; min y: -x*y":                                  bilinear,
		"min x: sqrt(2)*x*y + x; max y: y*(x*sqrt(2) - 1)":         bilinear,
		"min x: x*y + y^3; max y: x*y + exp(x)":                    bilinear,
		"min x max y: (x + y)^2 - x^2 - y^2":                       bilinear,
		"min x max y: (0.1*x + y/3)^2 - x^2/100 - y^2/9":           bilinear,
		"min x max y, z: x*(y + 2*z)":                              bilinear,
		"field x: y; field y: -x":                                  bilinear,
		"step x: x - 0.1*y; step y: y + 0.1*x":                     bilinear,
		"min x[2] max y[2]: dot(x, A @ y)":                         bilinear,
		"min x[2] max y[2]: sum(x .* (A @ y))":                     bilinear,
		"min x[2] max y[2]: x' * A * y + 0*dot(x, x)":              bilinear,
		"min x[2]: x' * A * y; min y[2]: dot(y, -A' @ x)":          bilinear,
		"field x[2]: A @ y + c; field y[2]: -A' @ x":               bilinear,
		"field x[2]: B @ y; field y[2]: [[-1, 2], [-0.3, -5]] @ x": bilinear,
		"field x[2]: A @ y; field y[2]: -A @ x":                    affine,
		"field x[2]: c .* (B @ y); field y[2]: -c .* (B' @ x)":     affine,
		"field x[2]: B @ x - B' @ x + y; field y[2]: -x":           affine,
		"min x: x*y; max y: pi*x*y":                                affine,
		"min x: pi*x*y; max y: x*y":                                affine,
		"min x max y: x*y + 1e-30*x^2":                             affine,
		"min x: x*y; max y: (1 + 1e-30)*x*y":                       affine,
		"min x: pi*x*y; max y: 3.141592653589793*x*y":              affine,
		"min x: x*y; max y: x*y + y*z; min z: y*z":                 affine,
		"field x, z: [y + z, -x]; field y: -x":                     affine,
		"min x max y: x + y":                                       symmetric,
		"min x: x*y; min y: x*y":                                   symmetric,
		"p = 9 - a - b; max a: a*p; max b: b*p":                    symmetric,
		"min x, y: sin(x*y)":                                       {potential: true},
		"min x max y: x*y + x^3":                                   general,
		"min x max y: tanh(x)*y":                                   general,
		"field x: x*y; field y: x*y":                               general,
	} {
		g := compile(t, matrices+text)
		if got := (structure{g.Affine(), g.Bilinear(), g.Potential()}); got != want {
			t.Errorf("%s: %+v, want %+v", text, got, want)
		}
	}
}

func TestCoupling(t *testing.T) {
	g := compile(t, "max x min y, z: x*(0.1*y + 2*z) + y")
	if a := g.coupling(); !g.Bilinear() || !mat.Equal(a, mat.NewDense(1, 2, []float64{-0.1, -2})) {
		t.Errorf("A = %v", a)
	}
	if a := g.encloseCoupling(ball.Double); a.Rows != 1 || !a.At(0, 0).Equal(rational("-0.1")) {
		t.Errorf("A = %v", a)
	}
}

func TestLargeGamesAreClassifiedWithoutFormingH(t *testing.T) {
	const data = "A = eye(300) + 0.01*randn(300, 300, seed = 1)\n"
	for text, want := range map[string]bool{
		"min x[300]: x' * A * y; min y[300]: -y' * A' * x + sum(y)":          true,
		"min x[300] max y[300]: sum((x + A @ y)^2 - x^2) - norm(A @ y)^2":    true,
		"field x[300]: 2*A @ y; field y[300]: -(A' @ x)*2":                   true,
		"min x[300]: x' * A * y; max y[300]: y' * A * x":                     false,
		"min x[300] max y[300]: x' * A * y + 1e-6*dot(x, x) - 1e-6*dot(y,y)": false,
	} {
		if g := compile(t, data+text); g.Bilinear() != want || len(g.balls) > 0 {
			t.Errorf("%s: bilinear %v, with %d ball evaluators", text, g.Bilinear(), len(g.balls))
		}
	}
}

// randomLinear writes a 2-vector that is affine in the 2-vectors x and y.
func randomLinear(random *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"x", "y"}[random.IntN(2)]
	}
	templates := []string{"(A @ %s)", "(B' @ %s)", "(-2*B @ %s)", "(c .* %s)", "(%s*pi)", "(c - %s)", "(%s/3 - y)", "(%s[1] + x)", "(sum(%s)*ones(2))"}
	return fmt.Sprintf(templates[random.IntN(len(templates))], randomLinear(random, depth-1))
}

// Whatever the symbolic H claims must be true of the entries of H.
func TestSymbolicClaimsHold(t *testing.T) {
	random, claims := rand.New(rand.NewPCG(5, 6)), 0
	for range 10 * *cases {
		left, right := randomLinear(random, random.IntN(3)), randomLinear(random, random.IntN(3))
		other := right
		if random.IntN(2) == 0 {
			other = randomLinear(random, random.IntN(2))
		}
		text := fmt.Sprintf("min x[2]: dot(%s, %s) + sum(x)\n%s y[2]: sum(%s .* %s) + sum(y)", left, right, []string{"min", "max"}[random.IntN(2)], other, left)
		g := compile(t, matrices+text)
		h := g.jacobianOver(make(box, 4), ball.Plain)
		if g.bilinearBySymbols() {
			if claims++; bilinearDefects(h, 2).avoidsZero() {
				t.Fatalf("%s is not bilinear", text)
			}
		}
		if g.Potential() {
			if claims++; !box(h.Data).overlaps(h.T().Data) {
				t.Fatalf("%s is not symmetric", text)
			}
		}
	}
	if claims < *cases {
		t.Errorf("only %d claims were tested", claims)
	}
}
