package eigen

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"lacheck/ball"
)

var cases = flag.Int("cases", 600, "how many planted matrices to enclose; other property tests take a share")

// A root is an eigenvalue known exactly.
type root struct{ re, im *big.Rat }

func (z root) norm() *big.Rat { return add(mul(z.re, z.re), mul(z.im, z.im)) }

func add(x, y *big.Rat) *big.Rat { return new(big.Rat).Add(x, y) }
func mul(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }
func neg(x *big.Rat) *big.Rat    { return new(big.Rat).Neg(x) }
func whole(n int) *big.Rat       { return big.NewRat(int64(n), 1) }

func powerOfTen(e int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(e, -e))), nil))
	if e < 0 {
		power.Inv(power)
	}
	return power
}

type ratMatrix [][]*big.Rat

func zeros(rows, cols int) ratMatrix {
	a := make(ratMatrix, rows)
	for i := range a {
		a[i] = slices.Repeat([]*big.Rat{new(big.Rat)}, cols)
	}
	return a
}

func (a ratMatrix) at(p ball.Prec) ball.Matrix {
	m := ball.NewMatrix(len(a), len(a[0]))
	for i, row := range a {
		for j, x := range row {
			m.Set(i, j, ball.Rat(x, p))
		}
	}
	return m
}

// mixRows replaces rows i and j by c·i + s·j and −s·i + c·j.
func (a ratMatrix) mixRows(i, j int, c, s *big.Rat) {
	for k := range a[i] {
		a[i][k], a[j][k] = add(mul(c, a[i][k]), mul(s, a[j][k])), add(mul(neg(s), a[i][k]), mul(c, a[j][k]))
	}
}

func (a ratMatrix) transposed() ratMatrix {
	t := zeros(len(a[0]), len(a))
	for i, row := range a {
		for j, x := range row {
			t[j][i] = x
		}
	}
	return t
}

// rotated returns Qa for an orthogonal Q that depends on seed alone.
func (a ratMatrix) rotated(seed uint64) ratMatrix {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 2 * (len(a) - 1) {
		i %= len(a) - 1
		a.mixRows(i, i+1+random.IntN(len(a)-1-i), big.NewRat(3, 5), big.NewRat(4, 5))
	}
	return a
}

// A planted matrix has a known spectrum, hidden by a similarity.
type planted struct {
	a         ratMatrix
	roots     []root
	defective bool
	condition float64  // of the similarity, roughly
	norm      *big.Rat // of a, before any grading
}

// A plant is a real Jordan block: of z, or of z and its conjugate.
type plant struct {
	z    root
	size int
}

func newPlanted(plants ...plant) *planted {
	p := &planted{condition: 1}
	for _, b := range plants {
		for range b.size {
			if p.roots = append(p.roots, b.z); b.z.im.Sign() != 0 {
				p.roots = append(p.roots, root{b.z.re, neg(b.z.im)})
			}
		}
	}
	p.a = zeros(len(p.roots), len(p.roots))
	i := 0
	for _, b := range plants {
		step := 1 + b.z.im.Sign()*b.z.im.Sign()
		for k := range b.size * step {
			p.a[i][i] = b.z.re
			if step == 2 {
				p.a[i][i+1-2*(k%2)] = p.roots[i].im
			}
			if k >= step {
				p.a[i-step][i], p.defective = whole(1), true
			}
			i++
		}
	}
	return p
}

// shear hides the spectrum by elementary similarities; more take it further from normal.
func (p *planted) shear(random *rand.Rand, count int) *planted {
	n := len(p.a)
	s, inverse := ball.Identity(n).Mid(), ball.Identity(n).Mid()
	for range count * min(n-1, 1) {
		i := random.IntN(n)
		j, c := (i+1+random.IntN(n-1))%n, 1-2*random.IntN(2)
		for k := range n {
			p.a[i][k] = add(p.a[i][k], mul(whole(c), p.a[j][k]))
			s.Set(i, k, s.At(i, k)+float64(c)*s.At(j, k))
		}
		for k := range n {
			p.a[k][j] = add(p.a[k][j], mul(whole(-c), p.a[k][i]))
			inverse.Set(k, j, inverse.At(k, j)-float64(c)*inverse.At(k, i))
		}
	}
	p.condition = s.Norm(2) * inverse.Norm(2) / float64(n)
	p.norm = new(big.Rat).SetFloat64(p.a.at(ball.Plain).Mid().Norm(2))
	return p
}

// rotate hides the spectrum and keeps the matrix symmetric, skew or normal.
func (p *planted) rotate(seed uint64) *planted {
	p.a = p.a.rotated(seed).transposed().rotated(seed).transposed()
	return p.shear(nil, 0)
}

// scale multiplies the spectrum by factor, and grades the entries by diag(10^grades).
func (p *planted) scale(factor *big.Rat, grades []int) {
	for i, z := range p.roots {
		p.roots[i] = root{mul(z.re, factor), mul(z.im, factor)}
		for j, x := range p.a[i] {
			p.a[i][j] = mul(mul(x, factor), powerOfTen(grades[i]-grades[j]))
		}
	}
	p.norm = mul(p.norm, factor)
}

// randomRoot is often on one of the circles, or just beside one.
func randomRoot(random *rand.Rand) root {
	part := func() *big.Rat { return big.NewRat(random.Int64N(81)-40, []int64{8, 10, 7}[random.IntN(3)]) }
	z := root{part(), part()}
	switch kind := random.IntN(12); kind {
	case 0:
		z.re = new(big.Rat)
	case 1, 2: // z = −2/(κ + it) lies on circle κ
		kappa := whole(kind)
		factor := new(big.Rat).Quo(whole(-2), root{kappa, z.im}.norm())
		z = root{mul(kappa, factor), mul(z.im, factor)}
	case 3:
		z = root{whole(-random.IntN(3)), new(big.Rat)}
	case 4, 5, 6, 7:
		z.im = new(big.Rat)
	}
	if random.IntN(12) == 0 {
		z.re = add(z.re, powerOfTen(-1-random.IntN(40)))
	}
	return z
}

// randomPlanted has up to about maxRows rows. Some have repeated, close or
// defective eigenvalues, and some are symmetric, skew, tiny, huge or graded.
func randomPlanted(random *rand.Rand, maxRows int) *planted {
	const symmetric, skew, jordan = 0, 1, 2
	kind := random.IntN(6)
	var plants []plant
	for rows := 2 + random.IntN(maxRows-1); rows > 0; {
		b := plant{randomRoot(random), 1}
		if len(plants) > 0 && random.IntN(8) == 0 {
			b.z = plants[0].z
			b.z.re = add(b.z.re, mul(whole(random.IntN(2)), powerOfTen(-1-random.IntN(30))))
		}
		switch {
		case kind == symmetric:
			b.z.im = new(big.Rat)
		case kind == skew && len(plants) > 0:
			b.z.re = plants[0].z.re
		case kind == jordan:
			b.size = 1 + random.IntN(min(rows, 4))
		}
		plants = append(plants, b)
		rows -= b.size * (1 + b.z.im.Sign()*b.z.im.Sign())
	}
	p := newPlanted(plants...)
	n := len(p.a)
	if kind == symmetric || kind == skew {
		p.rotate(random.Uint64())
	} else {
		p.shear(random, n*(1+random.IntN(8)))
	}
	switch grades := make([]int, n); random.IntN(8) {
	case 0:
		p.scale(powerOfTen([]int{-200, -9, 9, 200}[random.IntN(4)]), grades)
	case 1:
		for i := range grades {
			grades[i] = random.IntN(60)
		}
		p.scale(whole(1), grades)
	}
	return p
}

// holds reports whether x contains r, by a comparison that does not use ball's.
func holds(x ball.Real, r *big.Rat) bool {
	if exact, ok := x.Exact(); ok {
		return exact.Cmp(r) == 0
	}
	lo, hi := x.Bounds()
	below, _ := lo.Rat(nil)
	above, _ := hi.Rat(nil)
	return x.Defined() && (below == nil || below.Cmp(r) <= 0) && (above == nil || above.Cmp(r) >= 0)
}

func (z root) onCircle(c circle) bool {
	return add(mul(whole(int(c)), z.norm()), add(z.re, z.re)).Sign() == 0
}

// trueOf reports whether all that v claims is true of z.
func (v Value) trueOf(z root) bool {
	return holds(v.Re, z.re) && holds(v.Im, z.im) && holds(v.Norm, z.norm()) &&
		(!v.OnUnitCircle || z.onCircle(unitCircle)) && (!v.OnProximalCircle || z.onCircle(proximalCircle))
}

// match pairs each entry with a root that it is true of, by augmenting paths.
// It returns nil if that cannot be done.
func match(s Spectrum, roots []root) []root {
	if len(s) != len(roots) {
		return nil
	}
	matched := make([]root, len(s))
	var place func(z root, tried []bool) bool
	place = func(z root, tried []bool) bool {
		for i, v := range s {
			if !tried[i] && v.trueOf(z) {
				if tried[i] = true; matched[i].re == nil || place(matched[i], tried) {
					matched[i] = z
					return true
				}
			}
		}
		return false
	}
	for _, z := range roots {
		if !place(z, make([]bool, len(s))) {
			return nil
		}
	}
	return matched
}

// within reports whether every box is at most 2^−bits times scale wide.
func (s Spectrum) within(bits float64, scale *big.Rat) bool {
	limit := timesPow2(ball.Rat(scale, 64), -int(math.Ceil(bits)))
	return !slices.ContainsFunc(s, func(v Value) bool { return !width(v.Re).LessEq(limit) || !width(v.Im).LessEq(limit) })
}

// tight reports whether the boxes are within 256·n roundings of the norm, times
// the condition, and each one that stands alone is proved real or not real.
func (p *planted) tight(s Spectrum, prec ball.Prec) bool {
	for i, v := range s {
		if s.meetsOnly(v.Complex, i) && v.Im.HasZero() && !v.Im.IsZero() {
			return false
		}
	}
	return s.within(float64(max(prec, ball.Double))-math.Log2(256*float64(len(s))*p.condition), p.norm)
}
