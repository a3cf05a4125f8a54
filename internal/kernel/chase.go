package kernel

// A Chase is a product of reflectors of order 3, each a row below the last: what one bulge of the
// QR algorithm does to the rows that it passes. The last may have order 2.
type Chase struct {
	first int
	terms []reflectorTerms
}

// reflectorTerms are v₁, v₂, w₀, w₁ and w₂ of the reflector I + w v', where v₀ = 1.
type reflectorTerms [5]float64

// Clear empties the product. It takes the memory back from other cores' caches at once, where Append would wait for each line.
func (c *Chase) Clear() {
	clear(c.terms)
	c.terms = c.terms[:0]
}

// Append adds a reflector on the rows from i. It is I, or its first entry is not positive. One of order 2 has Q[0][2] = 0.
func (c *Chase) Append(m *Mixer, i int) {
	if len(c.terms) == 0 {
		c.first = i
	}
	mustFit(i == c.first+len(c.terms))
	c.terms = append(c.terms, reflectorTerms{})
	if q, t := &m.Q[0], &c.terms[i-c.first]; q[0] != 1 {
		t[0], t[1], t[2], t[3], t[4] = q[1]/(q[0]-1), q[2]/(q[0]-1), q[0]-1, q[1], q[2]
	}
}

// Reflect applies the chases, in order, to the rows of v. That takes 5 multiplications for each
// reflector and column, where their product as one matrix would take about 8.
func Reflect(v Matrix, chases []Chase) {
	if v.empty() {
		return
	}
	width := max(12, 3*lanes*lanes/4)
	space := borrow((v.Rows + 1) * width) // a reflector of order 2 reads one more row
	defer space.release()
	clear(space.data[v.Rows*width:])
	for j := 0; j < v.Cols; j += width {
		strip := v.ColRange(j, min(v.Cols, j+width))
		rows := Matrix{space.data, v.Rows, strip.Cols, width, 1}
		if strip.Cols < width {
			clear(space.data)
		}
		Copy(rows, strip)
		for k, c := range chases {
			if len(c.terms) == 0 {
				continue
			}
			a := space.data[c.first*width : (c.first+len(c.terms)+2)*width : len(space.data)]
			if lanes == 0 {
				c.apply(a, width)
				continue
			}
			// Each chase fetches a cache line from each of some runs of the next strip.
			ahead := min(len(v.Data)-1, (j+width)*v.ColStep+k%8*8+k/8*len(c.terms)*max(v.RowStep, v.ColStep))
			chaseRows(lanes, len(c.terms), &c.terms[0][0], &a[0], &v.Data[ahead], max(v.RowStep, v.ColStep))
		}
		Copy(strip, rows)
	}
}

// apply is chaseRows without assembly.
func (c *Chase) apply(a []float64, width int) {
	for i := range c.terms {
		t := &c.terms[i]
		x, y, z := a[i*width:][:width], a[(i+1)*width:][:width], a[(i+2)*width:][:width]
		for j := range x {
			sum := x[j] + t[0]*y[j] + t[1]*z[j]
			x[j], y[j], z[j] = x[j]+t[2]*sum, y[j]+t[3]*sum, z[j]+t[4]*sum
		}
	}
}
