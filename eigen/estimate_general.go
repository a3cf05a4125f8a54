package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen/internal/dense"
	"lacheck/internal/slice"
)

// A generalBlock is a block with no structure. The error of an eigenvalue is
// its condition number times the change in the matrix.
type generalBlock struct {
	*dense.Eigenvalues
	offset     int       // of its values among all
	conditions []float64 // 0 where not measured
	gaps       []float64 // to the nearest other value, where that is close; nil until needed
}

func estimateGeneral(ctx context.Context, a *mat.Dense) (*generalBlock, error) {
	e, err := dense.Eigen(ctx, a)
	if err != nil {
		return nil, err
	}
	return &generalBlock{Eigenvalues: e, conditions: make([]float64, len(e.Values))}, nil
}

// measure finds the condition numbers of the given values, which their conjugates share.
func (b *generalBlock) measure(values []int) {
	var open []int
	for _, i := range values {
		if imag(b.Values[i]) < 0 {
			i--
		}
		if b.conditions[i] == 0 && !slices.Contains(open, i) {
			open = append(open, i)
		}
	}
	for k, condition := range b.Conditions(open) {
		i := open[k]
		if b.conditions[i] = condition; imag(b.Values[i]) > 0 {
			b.conditions[i+1] = condition
		}
	}
}

// distance is that of two values in the maximum norm.
func (b *generalBlock) distance(i, j int) float64 {
	d := b.Values[i] - b.Values[j]
	return max(math.Abs(real(d)), math.Abs(imag(d)))
}

// change is the uncertainty of the matrix, relative to Norm.
func (b *generalBlock) change(noise float64) float64 {
	return backwardError(len(b.Values)) + noise
}

// reach is how far, relative to Norm, the change can move an m-fold defective eigenvalue.
func (b *generalBlock) reach(m int, noise float64) float64 {
	return 2 * math.Pow(b.change(noise), 1/float64(m))
}

// amplification is the error of a measured value over the change that causes
// it. That is the condition number, with two exceptions. First order says too
// little once the error nears the distance to another value. And m values that
// came out all but equal move no further than reach(m), whatever their condition.
func (b *generalBlock) amplification(i int, noise float64) float64 {
	const margin = 16
	distances := make([]float64, len(b.Values))
	for j := range distances {
		distances[j] = b.distance(i, j) / b.Norm
	}
	slices.Sort(distances)
	nearest, change := distances[1], b.change(noise)
	shift := b.conditions[i] * change
	if margin*shift > nearest {
		shift = max(shift, min(margin*shift, 4*nearest))
	}
	if nearest <= b.reach(2, 0) {
		m := 2
		for m < len(distances) && distances[m] <= margin*b.reach(m, noise) {
			m++
		}
		shift = min(shift, b.reach(m, noise))
	}
	return shift / change
}

// measureSuspects measures every value of a small block, and in a large one
// the few closest together, if they could be a split defective eigenvalue.
func (b *generalBlock) measureSuspects() {
	const smallBlock, maxSuspects = 32, 8
	n := len(b.Values)
	b.gaps = slices.Repeat([]float64{math.Inf(1)}, n)
	byRe := slice.Count(0, n)
	slices.SortFunc(byRe, func(i, j int) int { return cmp.Compare(real(b.Values[i]), real(b.Values[j])) })
	limit := b.reach(3, 0) * b.Norm
	for k, i := range byRe {
		for _, j := range byRe[k+1:] {
			if real(b.Values[j])-real(b.Values[i]) > limit {
				break
			}
			gap := b.distance(i, j)
			b.gaps[i], b.gaps[j] = min(b.gaps[i], gap), min(b.gaps[j], gap)
		}
	}
	byGap := slice.Count(0, n)
	slices.SortStableFunc(byGap, func(i, j int) int { return cmp.Compare(b.gaps[i], b.gaps[j]) })
	if n > smallBlock {
		byGap = slices.DeleteFunc(byGap[:maxSuspects], func(i int) bool { return b.gaps[i] > limit })
	}
	b.measure(byGap)
}

// spectrum gives unmeasured values the borrowed amplification, and never an
// error below the gap to a value that may be the same eigenvalue.
func (b *generalBlock) spectrum(borrowed, noise float64) Spectrum {
	if b.gaps == nil {
		b.measureSuspects()
	}
	s := make(Spectrum, len(b.Values))
	for i, z := range b.Values {
		radius := b.change(noise) * b.Norm
		if s[i].Unchecked = b.conditions[i] == 0; !s[i].Unchecked {
			radius *= b.amplification(i, noise)
		} else if radius *= borrowed; b.gaps[i] <= b.reach(2, 0)*b.Norm {
			radius = max(radius, 2*b.gaps[i])
		}
		radius = min(radius, 2*b.Norm) // no eigenvalue exceeds the norm
		s[i].Complex = ball.Complex{Re: ball.Around(real(z), radius), Im: ball.Around(imag(z), radius)}
	}
	for i, z := range b.Values {
		if imag(z) == 0 && s.meetsOnly(s[i].Complex, i) {
			s[i].Im = ball.Real{}
		}
		s[i].Norm = s[i].Complex.Norm()
	}
	return s
}
