package sparse

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/slice"
)

const (
	widest     = 128     // entries in a typical column
	mostRounds = 24      // of probes
	rounding   = 0x1p-44 // of a product, as a share of its size
)

// Probe finds the entries of the operator of order n, in a few products for each entry of a row. apply(dst, u) sets dst to the
// operator times u. rest estimates the 2-norm of what the matrix lacks. It is nil if the operator has over most entries, or is not sparse.
//
// A round puts the columns into random groups. Where a row has one unknown entry in a group, the group's sum
// gives the entry, and a weighted sum names its column.
func Probe(ctx context.Context, apply func(dst, u []float64), n, most int) (m *Matrix, rest float64) {
	p := &prober{apply: apply, random: rand.New(rand.NewPCG(1, 3)), known: newMatrix(n, n, nil), scratch: make([]float64, n)}
	width := p.typicalColumn()
	if width > widest || width*n > most {
		return nil, 0
	}
	size, _ := p.missing()
	inRow := size
	for range mostRounds {
		found := p.round(ctx, max(8, width))
		if len(p.known.entries)+len(found) > most || ctx.Err() != nil {
			break
		}
		p.known = newMatrix(n, n, append(found, p.known.entries...))
		if inRow, rest = p.missing(); inRow <= rounding*size {
			return p.known, rest
		} else if len(found) == 0 {
			if width = 4 * max(8, width); width > widest { // some rows are longer than the columns
				break
			}
		}
	}
	if rest > 0 && inRow <= 1e-9*size && ctx.Err() == nil { // entries too small to name their columns
		return p.known, rest
	}
	return nil, 0
}

type prober struct {
	apply   func(dst, u []float64)
	random  *rand.Rand
	known   *Matrix
	scratch []float64
}

// unknown sets dst to the product with the entries that are not known yet, and to 0 where that is only rounding.
func (p *prober) unknown(dst, u []float64) {
	p.apply(dst, u)
	p.known.Apply(p.scratch, u)
	for i, known := range p.scratch {
		if dst[i] -= known; math.Abs(dst[i]) <= 0x1p-50*math.Abs(known) {
			dst[i] = 0
		}
	}
}

// missing estimates, with room to spare, the length of the longest row of unknown entries, and the 2-norm of them all.
func (p *prober) missing() (row, norm float64) {
	u, image := make([]float64, p.known.Rows), make([]float64, p.known.Rows)
	for range 2 {
		for i := range u {
			u[i] = math.Copysign(1+p.random.Float64(), p.random.Float64()-0.5)
		}
		if p.unknown(image, u); !slice.Finite(image) {
			return math.NaN(), math.NaN()
		}
		row, norm = max(row, 4*slice.MaxAbs(image)), max(norm, 4*floats.Norm(image, 2))
	}
	return row, norm
}

// typicalColumn returns the second largest number of entries in a few columns.
func (p *prober) typicalColumn() int {
	u, image, counts := make([]float64, p.known.Rows), make([]float64, p.known.Rows), make([]int, 5)
	for i := range counts {
		j := p.random.IntN(len(u))
		u[j] = 1
		p.apply(image, u)
		u[j], counts[i] = 0, floats.Count(func(x float64) bool { return x != 0 }, image)
	}
	slices.Sort(counts)
	return counts[len(counts)-2]
}

func (p *prober) round(ctx context.Context, groups int) (found []entry) {
	n := p.known.Rows
	group, weight := make([]int, n), make([]float64, n)
	for j := range n {
		group[j], weight[j] = p.random.IntN(groups), float64(j)+0.25+p.random.Float64()/2
	}
	ones, weights, sums, weighted := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for g := 0; g < groups && ctx.Err() == nil; g++ {
		for j := range n {
			if ones[j], weights[j] = 0, 0; group[j] == g {
				ones[j], weights[j] = 1, weight[j]
			}
		}
		if p.unknown(sums, ones); slice.MaxAbs(sums) == 0 {
			continue
		}
		p.unknown(weighted, weights)
		for i, sum := range sums {
			if w := weighted[i] / sum; 0 < w && w < float64(n) && group[int(w)] == g && math.Abs(w-weight[int(w)]) < 1e-7+1e-13*w {
				found = append(found, entry{int32(i), int32(w), sum})
			}
		}
	}
	return found
}
