package render

import (
	"slices"

	"lacheck/report"
)

// floor returns the cell of a floor, which is empty without one.
func floor(m *report.Moments) Cell {
	if m == nil {
		return Cell{}
	}
	return number(m.Floor)
}

func floorOf(s *report.Setting) Cell {
	if s == nil {
		return Cell{}
	}
	return floor(s.Noise)
}

// addFloors adds those of the base method and of Lookahead to a table that has a line for each row of s.
func addFloors(t *Table, s *report.Series) {
	column := func(after, header string, cell func(*report.Ranges) Cell) {
		t.insertColumn(2+slices.Index(t.Header[1:], after), header, func(i int) Cell {
			if r := s.Rows[i].Ranges; r != nil && r.Noise != nil {
				return cell(r)
			}
			return Cell{}
		})
	}
	if i := slices.Index(t.Header[1:], "Theorem") + 1; i > 0 && s.Noise.Batch > 0 { // they are for exact gradients
		t.Header = slices.Delete(t.Header, i, i+1)
		for row := range t.Rows {
			t.Rows[row] = slices.Delete(t.Rows[row], i, i+1)
		}
	}
	given := func(r *report.Ranges) Cell { return floorOf(r.Setting) }
	column("Radius", "Floor", func(r *report.Ranges) Cell { return number(r.Noise.Floor) })
	if s.IsGrid() && s.Given() != nil {
		column("Rate a step", "Its floor", given)
		return
	}
	if column("Rate a step", "Its floor", func(r *report.Ranges) Cell { return floorOf(r.Best) }); s.Given() != nil {
		column("Its rate", "Given floor", given)
	}
}
