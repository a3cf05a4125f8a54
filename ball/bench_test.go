package ball

import (
	"fmt"
	"testing"
)

var sink Real

func BenchmarkOperations(b *testing.B) {
	s := newSource(b)
	for _, p := range []Prec{Plain, Double, 128} {
		xs := fill(1, 1024, func() Real { return Float(s.NormFloat64()).Mul(Pi(p)) }).Data
		for _, op := range operations {
			b.Run(fmt.Sprintf("%s/%d", op.name, p), func(b *testing.B) {
				for i := range b.N {
					sink = op.f(xs[i&1023], xs[(i+7)&1023])
				}
			})
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, p := range []Prec{Plain, 128, 3400} {
		x := Rat(parse("2.9"), p).Sqrt()
		for _, f := range functions {
			b.Run(fmt.Sprintf("%s/%d", f.name, p), func(b *testing.B) {
				for b.Loop() {
					f.f(x)
				}
			})
		}
	}
}

func BenchmarkMatrices(b *testing.B) {
	s := newSource(b)
	for _, c := range []struct {
		n int
		p Prec
	}{{2, Plain}, {200, Plain}, {2000, Plain}, {100, 128}, {20, 3400}} {
		a := fill(c.n, c.n, func() Real { return Float(s.NormFloat64()).Mul(Pi(c.p)) })
		b.Run(fmt.Sprintf("Mul/%d/%d", c.n, c.p), func(b *testing.B) {
			for b.Loop() {
				a.Mul(a)
			}
		})
		b.Run(fmt.Sprintf("Solve/%d/%d", c.n, c.p), func(b *testing.B) {
			for b.Loop() {
				if _, ok := Solve(a, a.Slice(0, c.n, 0, 1)); !ok {
					b.Fatal("not proved regular")
				}
			}
		})
	}
}

func BenchmarkExact(b *testing.B) {
	s := newSource(b)
	for _, n := range []int{100, 200} {
		a := s.lowRank(n, n, n-3, s.decimal)
		b.Run(fmt.Sprintf("Rank/%d", n), func(b *testing.B) {
			for b.Loop() {
				if _, ok := Rank(a); !ok {
					b.Fatal("over budget")
				}
			}
		})
		b.Run(fmt.Sprintf("LeastNorm/%d", n), func(b *testing.B) {
			for b.Loop() {
				if _, _, ok := LeastNorm(a, a.Slice(0, n, 0, 1)); !ok {
					b.Fatal("over budget")
				}
			}
		})
	}
}
