package ball

// pattern has a set of columns for each row of a matrix.
type pattern []bitset

type bitset []uint64

func (s bitset) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s bitset) has(i int) bool { return s[i/64]>>(i%64)&1 == 1 }

func (s bitset) meets(t bitset) bool {
	for i, word := range s {
		if word&t[i] != 0 {
			return true
		}
	}
	return false
}

func newPattern(rows, cols int) pattern {
	words := (cols + 63) / 64
	data := make(bitset, rows*words)
	p := make(pattern, rows)
	for i := range p {
		p[i] = data[i*words : (i+1)*words]
	}
	return p
}

// nonzeros returns where a is not exactly 0, by rows and by columns.
func (a Matrix) nonzeros() (rows, cols pattern) {
	rows, cols = newPattern(a.Rows, a.Cols), newPattern(a.Cols, a.Rows)
	for i := range a.Rows {
		for j, x := range a.row(i) {
			if !x.IsZero() {
				rows[i].add(j)
				cols[j].add(i)
			}
		}
	}
	return rows, cols
}

// closeOver turns the edges of a graph into the nodes that each node reaches, itself included.
func (p pattern) closeOver() {
	for k, through := range p {
		through.add(k)
		for _, row := range p {
			if row.has(k) {
				for w, word := range through {
					row[w] |= word
				}
			}
		}
	}
}

// zeroUnlessMet sets entry (i, j) to exactly 0 where rows[i] and cols[j] are disjoint.
func (a Matrix) zeroUnlessMet(rows, cols pattern, p Prec) {
	zero := Real{}.At(p)
	for i := range a.Rows {
		for j, col := range cols {
			if !rows[i].meets(col) {
				a.Set(i, j, zero)
			}
		}
	}
}
