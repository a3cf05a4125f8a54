package eigen

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen/internal/dense"
	"lacheck/internal/slice"
)

// illConditioned is the condition number from which first order alone is not trusted.
const illConditioned = 1 << 12

// A generalBlock is a block with no structure. The error of an eigenvalue is
// its condition number times the change in the matrix.
type generalBlock struct {
	*dense.Eigenvalues
	offset     int       // of its values among all
	gaps       []float64 // to the nearest other value
	conditions []float64
	measured   []bool // or else the condition comes from one random sample
}

func estimateGeneral(ctx context.Context, a *mat.Dense, withErrors bool) (*generalBlock, error) {
	gain := grade(ctx, a)
	if !withErrors {
		values, err := dense.Values(ctx, a)
		return &generalBlock{Eigenvalues: &dense.Eigenvalues{Values: values}}, err
	}
	e, err := dense.Eigen(ctx, a)
	if err != nil {
		return nil, err
	}
	e.Gain *= gain
	gaps, conditions, err := e.Sample(ctx)
	if err != nil {
		return nil, err
	}
	b := &generalBlock{Eigenvalues: e, gaps: gaps, conditions: conditions, measured: make([]bool, len(gaps))}
	if n := len(b.Values); n < dense.SampledFrom {
		b.measure(ctx, slice.Count(0, n))
	} else {
		b.measureSuspects(ctx)
	}
	return b, ctx.Err()
}

// grade overwrites a with D⁻¹AD, and returns the most by which an entry that is not zero has grown.
func grade(ctx context.Context, a *mat.Dense) (gain float64) {
	raw := a.RawMatrix()
	d := gradingExponents(ctx, raw.Rows, func(i, j int) float64 { return log2(raw.Data[i*raw.Stride+j]) })
	if d == nil || raisesResidue(a, d) {
		return 1
	}
	most := 0
	for i := range d {
		row := a.RawRowView(i)
		for j, x := range row {
			if x != 0 {
				row[j], most = math.Ldexp(x, d[j]-d[i]), max(most, d[j]-d[i])
			}
		}
	}
	return math.Ldexp(1, most)
}

// raisesResidue reports whether D⁻¹AD gives weight to an entry that is small enough to be
// what rounding left of a cancellation. The eigenvalues would then be sharp, and those of the residue.
func raisesResidue(a *mat.Dense, d []int) bool {
	residue := 0x1p-44 * max(mat.Max(a), -mat.Min(a))
	for i := range d {
		for j, x := range a.RawRowView(i) {
			if x = math.Abs(x); 0 < x && x < residue && math.Ldexp(x, d[j]-d[i]) > 16*residue {
				return true
			}
		}
	}
	return false
}

// measure finds the condition numbers of the given values, which their conjugates share.
func (b *generalBlock) measure(ctx context.Context, values []int) {
	var open []int
	for _, i := range values {
		if imag(b.Values[i]) < 0 {
			i--
		}
		if !b.measured[i] && !slices.Contains(open, i) {
			open = append(open, i)
		}
	}
	for k, condition := range b.Conditions(ctx, open) {
		if condition != 0 {
			b.set(open[k], condition)
		}
	}
}

// set records the condition of a real or upper value.
func (b *generalBlock) set(i int, condition float64) {
	if b.conditions[i], b.measured[i] = condition, true; imag(b.Values[i]) > 0 {
		b.conditions[i+1], b.measured[i+1] = condition, true
	}
}

// measureSuspects measures the values whose sample is extreme and lets rounding take them
// near another. Those that are close to a measured one, and within its error, share its condition.
func (b *generalBlock) measureSuspects(ctx context.Context) {
	const margin, neighbours = 128, 16
	change := backwardError(len(b.Values)) * b.Norm
	suspect := func(i int) bool {
		c := b.conditions[i]
		return !(1.0/illConditioned < c && c < illConditioned) && !(margin*max(1, c)*change < b.gaps[i])
	}
	for i, z := range b.Values {
		if b.measured[i] || !suspect(i) || ctx.Err() != nil {
			continue
		}
		b.measure(ctx, []int{i})
		for j, w := range b.Values {
			near := b.Reach(3, change)
			if suspect(j) {
				near = max(near, neighbours*b.gaps[i])
			}
			if !b.measured[j] && imag(w) >= 0 && cmplx.Abs(w-z) <= min(near, b.conditions[i]*change) {
				b.set(j, b.conditions[i])
			}
		}
	}
}

// radii returns how far a change in the balanced matrix can move each value.
func (b *generalBlock) radii(change float64) []float64 {
	// A sample is below t times the condition with chance t², or t for a real value. The
	// change is generous by a factor of about n, so only a large condition can be missed.
	const safety, ofReal = 8, 32
	radii := make([]float64, len(b.Values))
	for i, condition := range b.conditions {
		if !b.measured[i] {
			if condition = max(1, condition); imag(b.Values[i]) == 0 {
				condition *= min(condition, ofReal)
			}
			condition *= safety
		}
		radii[i] = b.Shift(i, b.gaps[i], condition, change+b.drift(i))
	}
	return radii
}

// drift is what rounding may do to a value beyond backwardError. The largest values of a graded
// matrix stay in its first rows for about n sweeps, each of which rounds them in the same direction.
func (b *generalBlock) drift(i int) float64 {
	n := len(b.Values)
	return max(0, float64(n)*0x1p-53*min(cmplx.Abs(b.Values[i]), b.Norm)-backwardError(n)*b.Norm)
}

// spectrum returns the boxes under a change in the balanced matrix. First order
// says nothing of a large cluster of ill-conditioned values, so those get one box around them all.
func (b *generalBlock) spectrum(ctx context.Context, change float64) Spectrum {
	const wide = 0x1p-12
	radii, s := b.radii(change), make(Spectrum, len(b.Values))
	var ill []int
	for i, z := range b.Values {
		s[i] = Value{Complex: around(z, radii[i]), Unchecked: !b.measured[i]}
		if b.conditions[i] >= illConditioned && radii[i] > max(b.gaps[i], wide*b.Norm) {
			ill = append(ill, i)
		}
	}
	linked := func(k, l int) bool {
		i, j := ill[k], ill[l]
		return cmplx.Abs(b.Values[i]-b.Values[j]) <= min(radii[i], radii[j])
	}
	for _, cluster := range components(len(ill), linked) {
		if len(cluster) < 3 {
			continue
		}
		box := b.clusterBox(ctx, slice.Map(cluster, func(k int) complex128 { return b.Values[ill[k]] }), change)
		for i, z := range b.Values {
			if !b.measured[i] && box.Overlaps(around(z, 0)) {
				s[i].Complex = ball.Complex{Re: ball.Hull(s[i].Re, box.Re), Im: ball.Hull(s[i].Im, box.Im)}
			}
		}
		for _, k := range cluster {
			s[ill[k]].Complex = box
		}
	}
	return s
}

// clusterBox returns a box around the part of the pseudospectrum that holds a cluster. From the
// outermost member on each side, it goes out until the change can make no eigenvalue there.
func (b *generalBlock) clusterBox(ctx context.Context, cluster []complex128, change float64) ball.Complex {
	var ends [4]float64
	for side, outward := range [4]complex128{-1, 1, -1i, 1i} {
		along := func(z complex128) float64 { return real(z / outward) }
		z := slices.MaxFunc(cluster, func(z, w complex128) int {
			return cmp.Or(cmp.Compare(along(z), along(w)), cmp.Compare(cmplx.Abs(z), cmplx.Abs(w)))
		})
		step := change
		for _, w := range cluster {
			step = max(step, (along(z)-along(w))/64)
		}
		for step < b.Norm && ctx.Err() == nil && !(change*b.Resolvent(z+complex(step, 0)*outward) < 1) {
			step *= 2
		}
		ends[side] = along(z) + step
	}
	return ball.Complex{Re: ball.Interval(-ends[0], ends[1]), Im: ball.Interval(-ends[2], ends[3])}
}

func around(z complex128, radius float64) ball.Complex {
	return ball.Complex{Re: ball.Around(real(z), radius), Im: ball.Around(imag(z), radius)}
}

// keepReal gives each value its Norm, and an Im of exactly 0 to each real one whose box meets no other.
func (s Spectrum) keepReal(values []complex128) {
	for i := range s {
		if imag(values[i]) == 0 && s.meetsOnly(s[i].Complex, i) {
			s[i].Im = ball.Real{}
		}
		s[i].Norm = s[i].Complex.Norm()
	}
}
