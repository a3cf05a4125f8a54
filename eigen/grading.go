package eigen

import (
	"context"
	"math"
	"slices"

	"lacheck/internal/slice"

	"gonum.org/v1/gonum/floats"
)

// A link is an entry off the diagonal that is not zero, with the binary logarithm of its size.
type link struct {
	row, col int32
	size     float64
}

// A grading is the search for the D = diag(2^d) that makes ‖D⁻¹AD‖_F least. That makes A normal
// if any diagonal similarity does. Osborne's iteration finds D too, but stalls on a band, where
// each row is as large as its column long before the small differences along the band are undone.
type grading struct {
	links []link
	d     []float64
}

// gradingExponents returns d for a strongly connected matrix, given the binary logarithm of
// the size of each entry. It returns nil where Osborne's iteration does as well.
func gradingExponents(ctx context.Context, n int, size func(i, j int) float64) []int {
	const smallest, maxSteps, settled, worthwhile = 5, 60, 0.1, 4
	if n < smallest || isWide(n, size) {
		return nil
	}
	g := grading{d: make([]float64, n)}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		for j := range n {
			if s := size(i, j); i != j && !math.IsInf(s, -1) {
				g.links = append(g.links, link{int32(i), int32(j), s})
			}
		}
	}
	if d := symmetrizing(n, size); g.logNorm(d) < g.logNorm(g.d) {
		g.d = d
	}
	for step := 0; step < maxSteps && ctx.Err() == nil; step++ {
		if direction := g.newton(ctx); spread(direction) < settled || !g.descend(ctx, direction) {
			break
		}
	}
	if spread(g.d) < worthwhile {
		return nil
	}
	return slice.Map(g.d, func(x float64) int { return int(math.Round(x)) })
}

func spread(x []float64) float64 { return floats.Max(x) - floats.Min(x) }

// isWide reports whether each of some rows, or else its strongest partner, has many products
// a_ij·a_ji near its largest. No D changes those, and they leave no long chain of rows.
func isWide(n int, size func(i, j int) float64) bool {
	const samples, near = 8, 40
	products := make([]float64, n)
	hasMany := func(i int) bool {
		for j := range products {
			products[j] = size(i, j) + size(j, i)
		}
		products[i] = math.Inf(-1)
		least := floats.Max(products) - near
		return floats.Count(func(x float64) bool { return x > least }, products) > n/4
	}
	for k := range samples {
		if !hasMany(k*(n-1)/(samples-1)) && !hasMany(floats.MaxIdx(products)) {
			return false
		}
	}
	return true
}

// symmetrizing returns a d that makes |a_ij| = |a_ji| on a spanning forest of such pairs.
func symmetrizing(n int, size func(i, j int) float64) []float64 {
	d := make([]float64, n)
	components(n, func(i, j int) bool { // it follows every link that it is given
		step := (size(j, i) - size(i, j)) / 2
		linked := math.Abs(step) <= math.MaxFloat64
		if linked {
			d[j] = d[i] + step
		}
		return linked
	})
	return d
}

// weights returns the squares of the links under d, over 2^scale, so that the largest is 1.
func (g *grading) weights(d []float64) (weights []float64, scale float64) {
	weights, scale = make([]float64, len(g.links)), math.Inf(-1)
	for k, l := range g.links {
		weights[k] = 2 * (l.size + d[l.col] - d[l.row])
		scale = max(scale, weights[k])
	}
	for k, w := range weights {
		weights[k] = math.Exp(math.Ln2 * (w - scale))
	}
	return weights, scale
}

// logNorm is log₂ of the sum of the squares of the links under d. It is convex in d.
func (g *grading) logNorm(d []float64) float64 {
	weights, scale := g.weights(d)
	return scale + math.Log2(floats.Sum(weights))
}

// newton returns Newton's step for the sum of squares. Its Hessian is the Laplacian of the
// weights, which conjugate gradients solve, with the diagonal as preconditioner. It leaves out
// links that are faint at both ends, so that a triangle costs no more than a band.
func (g *grading) newton(ctx context.Context) []float64 {
	const damping, accuracy, faint = 1e-12, 1e-10, 1e-4
	n := len(g.d)
	weights, _ := g.weights(g.d)
	step, residual, degrees := make([]float64, n), make([]float64, n), slices.Repeat([]float64{0x1p-500}, n)
	for k, l := range g.links {
		w := weights[k]
		residual[l.row] += w / (2 * math.Ln2)
		residual[l.col] -= w / (2 * math.Ln2)
		degrees[l.row] += w
		degrees[l.col] += w
	}
	var strong []int
	for k, l := range g.links {
		if weights[k] > faint*min(degrees[l.row], degrees[l.col]) {
			strong = append(strong, k)
		}
	}
	direction, scaled, image := make([]float64, n), make([]float64, n), make([]float64, n)
	for left, last, enough := 2*n, 1.0, 0.0; left > 0 && ctx.Err() == nil; left-- {
		size := floats.Dot(residual, floats.DivTo(scaled, residual, degrees))
		if enough = max(enough, accuracy*size, 0x1p-80); size <= enough {
			break
		}
		floats.AddScaledTo(direction, scaled, size/last, direction)
		floats.Scale(damping, floats.MulTo(image, degrees, direction))
		for _, k := range strong {
			l := g.links[k]
			flow := weights[k] * (direction[l.row] - direction[l.col])
			image[l.row] += flow
			image[l.col] -= flow
		}
		length := size / floats.Dot(direction, image)
		floats.AddScaled(step, length, direction)
		floats.AddScaled(residual, -length, image)
		last = size
	}
	return step
}

// descend moves d along a direction, by a power of two that lowers the norm, and reports whether there is one.
func (g *grading) descend(ctx context.Context, direction []float64) (moved bool) {
	start, least := g.d, g.logNorm(g.d)
	lowers := func(length float64) bool {
		d := floats.AddScaledTo(make([]float64, len(start)), start, length, direction)
		norm := g.logNorm(d)
		if !(norm < least) {
			return false
		}
		g.d, least, moved = d, norm, true
		return true
	}
	for length := 1.0; ctx.Err() == nil && lowers(length); {
		length *= 2
	}
	for length := 0.5; ctx.Err() == nil && !moved && length > 0x1p-10; length /= 2 {
		lowers(length)
	}
	return moved
}
