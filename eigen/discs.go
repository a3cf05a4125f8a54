package eigen

import (
	"math"

	"lacheck/ball"
	"lacheck/internal/kernel"
)

// discs are the Gershgorin discs of a complex matrix C that is similar to a
// real one. Each is held as a box around it. A group of m boxes that meets no
// other box holds exactly m eigenvalues.
type discs struct {
	mate     pairing
	coupling ball.Matrix    // at least |C_ij| off the diagonal, 0 on it
	centres  []ball.Complex // C_ii
	boxes    []ball.Complex // exact mirror images for mates
}

// spectrum encloses the eigenvalues of m, and returns the number of clusters.
func (m transformed) spectrum() (s Spectrum, clusters int) {
	d := newDiscs(m)
	d.shrink()
	s = make(Spectrum, len(d.boxes))
	groups := d.clusters()
	for _, cluster := range groups {
		first := cluster[0]
		box := d.boxes[first]
		for _, i := range cluster[1:] {
			box = ball.Complex{Re: ball.Hull(box.Re, d.boxes[i].Re), Im: ball.Hull(box.Im, d.boxes[i].Im)}
		}
		if len(cluster) == 1 && d.mate[first] == first {
			box.Im = ball.Real{} // the box holds one eigenvalue, and its conjugate too
		}
		for _, i := range cluster {
			s[i].Complex = box
		}
	}
	return s, len(groups)
}

func newDiscs(m transformed) discs {
	n := len(m.mate)
	d := discs{m.mate, ball.NewMatrix(n, n), make([]ball.Complex, n), make([]ball.Complex, n)}
	parts := kernel.Parts(n, 32)
	kernel.Parallel(parts, func(part int) {
		lo, hi := kernel.Span(n, 1, part, parts)
		for i := lo; i < hi; i++ {
			if m.mate[i] >= i {
				d.setDisc(m, i)
			}
		}
	})
	return d
}

// setDisc fills in disc i and its mate.
func (d discs) setDisc(m transformed, i int) {
	var radius ball.Real
	for j := range m.mate {
		if j != i {
			z := m.at(i, j)
			size := z.Re.Abs().Add(z.Im.Abs())
			d.coupling.Set(i, j, size)
			d.coupling.Set(m.mate[i], m.mate[j], size)
			radius = radius.Add(size)
		}
	}
	d.centres[i] = m.at(i, i)
	d.centres[m.mate[i]] = d.centres[i].Conj()
	d.place(d.boxes, i, radius)
}

// place puts the box of disc i, and its mirror image, in boxes.
func (d discs) place(boxes []ball.Complex, i int, radius ball.Real) {
	boxes[i] = widen(d.centres[i], radius)
	boxes[d.mate[i]] = boxes[i].Conj()
}

func widen(z ball.Complex, radius ball.Real) ball.Complex {
	radius = radius.Upper()
	return ball.Complex{Re: z.Re.Widen(radius), Im: z.Im.Widen(radius)}
}

func (d discs) clusters() [][]int {
	return components(len(d.boxes), func(i, j int) bool { return d.boxes[i].Overlaps(d.boxes[j]) })
}

// shrink scales each cluster's rows by ε and its columns by 1/ε. Its discs
// shrink, to second order in the coupling, and hold the same eigenvalues.
func (d *discs) shrink() {
	n := len(d.boxes)
	shrunk, done, member := make([]ball.Complex, n), make([]bool, n), make([]bool, n)
	for _, cluster := range d.clusters() {
		if done[cluster[0]] {
			continue
		}
		clear(member)
		for _, i := range cluster {
			member[i] = true
		}
		epsilon := d.scaling(cluster, member)
		for _, i := range cluster {
			var inside, outside ball.Real
			for j := range n {
				if member[j] {
					inside = inside.Add(d.coupling.At(i, j))
				} else {
					outside = outside.Add(d.coupling.At(i, j))
				}
			}
			d.place(shrunk, i, inside.Add(outside.Mul(epsilon)))
			done[d.mate[i]] = true
		}
	}
	d.boxes = shrunk
}

// scaling returns an ε ≤ 1 under which no other disc reaches the cluster. Disc
// k grows by less than 1/ε times its coupling to the cluster.
func (d discs) scaling(cluster []int, member []bool) ball.Real {
	var epsilon ball.Real
	for k := range d.boxes {
		if member[k] {
			continue
		}
		var coupling ball.Real
		gap := separation(d.boxes[k], d.boxes[cluster[0]])
		for n, i := range cluster {
			coupling = coupling.Add(d.coupling.At(k, i))
			if n > 0 {
				gap = ball.Min(gap, separation(d.boxes[k], d.boxes[i]))
			}
		}
		if !coupling.Less(gap) {
			return ball.Int(1)
		}
		epsilon = ball.Max(epsilon, coupling.Div(gap))
	}
	return epsilon.Upper()
}

// separation is a lower bound on the distance between two boxes, in the maximum norm.
func separation(a, b ball.Complex) ball.Real {
	const apart = 0x1p-30 // beyond this, float64 gives the distance well enough
	if distance := max(a.Re.Lo()-b.Re.Hi(), b.Re.Lo()-a.Re.Hi(), a.Im.Lo()-b.Im.Hi(), b.Im.Lo()-a.Im.Hi()); distance > apart {
		return ball.Float(math.Nextafter(distance, 0))
	}
	return ball.Max(a.Re.Sub(b.Re).Abs(), a.Im.Sub(b.Im).Abs()).Lower()
}
