package game

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"lacheck/ball"
)

var cases = flag.Int("cases", 150, "the number of games in each property test")

func TestCompleteSearches(t *testing.T) {
	const r = math.Sqrt2
	for name, c := range map[string]struct {
		text string
		want [][]float64
	}{
		"Eq. 9":                 {nonlinear, [][]float64{{0, 0}}},
		"Forsaken":              {forsaken, [][]float64{{0.07802666873846, 0.4119338513658}}},
		"vanishing gradient":    {dirac, [][]float64{{0, 0}}},
		"underflowing gradient": {dirac + "search x in [-100, 100], y in [-100, 100]", [][]float64{{0, 0}}},
		"three points":          {"min x max y: 2*x^2 + y^2 + 4*x*y + 4*y^3/3 - y^4/4", [][]float64{{-2 - r, 2 + r}, {r - 2, 2 - r}, {0, 0}}},
		"a close pair":          {"field x: (x - 1)*(x - 1 - 1e-9); field y: y", [][]float64{{1, 0}, {1 + 1e-9, 0}}},
		"a close pair expanded": {"field x: x^2 - (2 + 1e-9)*x + 1 + 1e-9; field y: y", [][]float64{{1, 0}, {1 + 1e-9, 0}}},
		"a near miss":           {"field x: x^2 - 2*x + 1 + 1e-18", nil},
		"on faces":              {"field x: x*(x - 0.1); field y: sin(y); search x in [0, 0.1], y in [0, pi]", [][]float64{{0, 0}, {0, math.Pi}, {0.1, 0}, {0.1, math.Pi}}},
		"just past a face":      {"field x: x^2 - 1 - 1e-25; search x in [0, 1]", nil},
		"on a splitShare":       {fmt.Sprintf("field x: (x - %v)*(x - 0.9); search x in [0, 1]", splitShare), [][]float64{{splitShare}, {0.9}}},
		"outside the domain":    {"min x: x^2/2 - log(x); search x in [-3, -0.5]", nil},
		"Cournot with logs":     {"max a: log(a) - a*(a + b); max b: log(b) - b*(a + b); search a in [0.01, 10], b in [0.01, 10]", [][]float64{{1 / math.Sqrt(3), 1 / math.Sqrt(3)}}},
		"one branch of two":     {"min x: x^2/2 - log(x)", [][]float64{{1}}},
		"both sides of a pole":  {"min x: x + 4/x", [][]float64{{-2}, {2}}},
		"a root beside a pole":  {"min x: x - 1e-9*log(x)", [][]float64{{1e-9}}},
		"a slanting edge":       {"max x: log(x) + log(10 - x - y); max y: log(y) + 2*log(10 - x - y)", [][]float64{{4, 2}}},
		"roots and powers":      {"max x: 4*sqrt(x) - x; max y: 3*y^(1/3) - y/4", [][]float64{{4, 8}}},
		"entropy":               {"min p[2]: dot(p, log(p)) + dot(1 - p, log(1 - p)) - p[0]*log(3)", [][]float64{{0.75, 0.5}}},
		"four variables":        {"min x[2] max y[2]: dot(x, y) + sum(x^4)/4 - sum(y^4)/4 + 2*sum(y)", [][]float64{{-1, -1, 1, 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			s := find(t, c.text)
			wantPoints(t, s, c.want)
			if s.Kind != InBox || !s.Complete {
				t.Errorf("not complete: %+v", s.Left)
			}
			for _, p := range s.Points {
				if !p.Enclose(ball.Plain).Proved {
					t.Errorf("%v is not proved", p.X)
				}
			}
		})
	}
}

func TestFortyPoints(t *testing.T) {
	if s := find(t, lattice); len(s.Points) != 40 || !s.Complete {
		t.Errorf("%d points, complete %v", len(s.Points), s.Complete)
	}
}

func TestIncompleteSearches(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want [][]float64
	}{
		"triple root":         {"field x: sin(x) - x", [][]float64{{0}}},
		"double roots":        {"field x: (x^2 - 1)^2*(x - 3); field y: y - x", [][]float64{{-1, -1}, {1, 1}, {3, 3}}},
		"quartic":             {"min x max y: x^4 - y^4 + x^2*y^2", [][]float64{{0, 0}}},
		"two axes":            {"min x max y: x^2*y^2", [][]float64{{0, 0}, {0, 1}, {1, 0}}},
		"a ring and centre":   {"min x, y: (x^2 + y^2 - 1)^2", [][]float64{{0, 0}, {1, 0}}},
		"softmax":             {softmax, [][]float64{make([]float64, 6)}},
		"cancelling gradient": {"min x max y: exp(x*y)/(1 + exp(x*y))", [][]float64{{0, 0}}},
		"a kink":              {"field x: 2*x + abs(x)", [][]float64{{0}}},
		"a root on an edge":   {"min x: x*sqrt(x)", [][]float64{{0}}},
		"a root on a pole":    {"min x: sin(x) + x^2 - x; min y: 1/x + y^4 - y", nil},
		"a pole in two terms": {"max x: x/(x + y) - x; max y: y/(x + y) - y", [][]float64{{0.25, 0.25}}},
	} {
		t.Run(name, func(t *testing.T) {
			s := find(t, c.text)
			wantPoints(t, s, c.want)
			if s.Complete || s.Left.Hull == nil || !(s.Left.Share >= 0 && s.Left.Share <= 1) {
				t.Errorf("complete %v, left %+v", s.Complete, s.Left)
			}
		})
	}
}

func TestLeftoverLocatesTheTrouble(t *testing.T) {
	left := find(t, "field x: (x - 2)^2*(x + 1)").Left
	if !left.Hull[0].Contains(ball.Int(2)) || left.Hull[0].Radius() > 1e-6 || left.Share > 1e-6 {
		t.Errorf("left %+v", left)
	}
}

func TestIrrationalSurfaceGetsOneRepresentative(t *testing.T) {
	p := only(t, find(t, "A = [[2, -1], [-1, 1]]\nmin x[2] max y[2]: softmax(x)' * A * softmax(y)"))
	if gap := p.X[1] - p.X[0]; math.Abs(gap-math.Log(1.5)) > 1e-12 {
		t.Errorf("the logits differ by %v, want log(3/2)", gap)
	}
}

// planted writes a game whose stationary points are known. With u = L x, for an
// integer L of determinant 1, equation i has the roots of its own polynomial in
// u[i]; a positive factor and an invertible mixing of the equations add none.
// Roots are multiples of 1/8 or 1/10, so that many lie on faces, or close neighbours of others.
func planted(random *rand.Rand) (text string, roots []box) {
	n := 1 + random.IntN(3)
	var b strings.Builder
	roots = []box{nil}
	for i := range n {
		shear, u := random.IntN(3)-1, fmt.Sprintf("x%d", i)
		if i > 0 {
			u = fmt.Sprintf("(x%d + %d*x%d)", i, shear, i-1)
		}
		factor := []string{"1", "exp(x0/3)", "(2 + sin(3*x0))", "1/(1 + x0^2)"}[random.IntN(4)]
		values := plantedValues(random, 1+random.IntN(5-n))
		var next []box
		for _, value := range values {
			factor += fmt.Sprintf("*(%s - (%s))", u, value)
			for _, root := range roots {
				x := rational(value)
				if i > 0 {
					x = x.Sub(root[i-1].Mul(ball.Int(shear)))
				}
				next = append(next, append(slices.Clone(root), x))
			}
		}
		roots = next
		fmt.Fprintf(&b, "f%d = %s\nfield x%d: f%d + %d/4*f0\n", i, factor, i, i, random.IntN(3))
	}
	ranges := make([]string, n)
	for i := range ranges {
		ranges[i] = fmt.Sprintf("x%d in [-2, 2]", i)
	}
	inRange := func(x ball.Real) bool { return x.Abs().LessEq(ball.Int(2)) }
	return b.String() + "search " + strings.Join(ranges, ", "), slices.DeleteFunc(roots, func(x box) bool { return !x.all(inRange) })
}

func plantedValues(random *rand.Rand, count int) []string {
	var values []string
	for _, k := range random.Perm(41)[:count] {
		values = append(values, fmt.Sprintf("%d/%d", k-20, 8+2*(k%2)))
	}
	if random.IntN(4) == 0 {
		neighbour, _ := rational(values[0]).Add(rational("1/1000003")).Exact()
		values = append(values, neighbour.String())
	}
	slices.SortFunc(values, func(a, b string) int { return int(math.Copysign(1, rational(a).Float64()-rational(b).Float64())) })
	return slices.CompactFunc(values, func(a, b string) bool { return rational(a).Equal(rational(b)) })
}

func TestPlantedRoots(t *testing.T) {
	random, complete := rand.New(rand.NewPCG(3, 4)), 0
	for range *cases {
		text, roots := planted(random)
		s := find(t, text)
		found := make([]int, len(roots))
		for _, p := range s.Points {
			for _, prec := range []ball.Prec{ball.Plain, 200} {
				e := p.Enclose(prec)
				i := slices.IndexFunc(roots, box(e.X).contains)
				if e.Proved && i < 0 {
					t.Fatalf("%s\nproved %v, which holds no root", text, e.X)
				}
				if i >= 0 && prec == ball.Plain {
					found[i]++
				}
			}
		}
		for i, times := range found {
			if times > 1 || times == 0 && (s.Complete || !box(s.Left.Hull).overlaps(roots[i])) {
				t.Fatalf("%s\nfound %v %d times; complete %v", text, roots[i], times, s.Complete)
			}
		}
		if s.Complete {
			complete++
		}
	}
	if complete < *cases*9/10 {
		t.Errorf("only %d of %d searches were complete", complete, *cases)
	}
}

func TestKnownRootDoesNotSettleItsNeighbour(t *testing.T) {
	s := &searcher{game: compile(t, "field x: x^2 - 2"), roots: []certificate{{box: box{ball.Interval(-1.5, 1)}}}}
	x := box{ball.Interval(1, 2)}
	if s.settle(x, s.game.jacobianOver(x, ball.Plain)) {
		t.Error("the root at √2 was lost")
	}
}

func TestRecord(t *testing.T) {
	root := func(lo, hi, margin float64) certificate {
		return certificate{box: box{ball.Interval(lo, hi)}, region: box{ball.Interval(lo-margin, hi+margin)}}
	}
	s := &searcher{whole: box{ball.Interval(-9, 9)}}
	if s.record(root(0, 2, 2)) != 0 || s.record(root(1, 3, 0)) != 0 || s.record(root(5, 6, 0)) != 1 || s.leftover().Hull != nil {
		t.Errorf("recorded %v", s.roots)
	}
	if s.record(root(5.5, 7, 0)); s.leftover().Hull == nil {
		t.Error("two enclosures that may hold different roots left the search complete")
	}
}
