package matfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const marketBanner = "%matrixmarket"

// isMarket also finds a banner that is out of place, which a table would take for a comment.
func isMarket(text string) bool {
	return strings.Contains(strings.ToLower(text[:min(len(text), 4096)]), marketBanner)
}

// A market is a Matrix Market file that is being read.
type market struct {
	sparse         bool
	parts          int // numbers in a value: 0 for a pattern, 2 for a complex one
	symmetry       string
	rows, columns  int
	declared, seen int // entries
	i, j           int // where the next value of a dense file goes
	array          Array
	elements       []element // the first is the 0 of those left out
	slots          []int32   // each place's index in elements
	repeats        int       // entries that were added to an earlier one
}

// An element is the sum of the entries for one place.
type element struct {
	numeral
	mirrored bool // symmetry implies it
}

func decodeMarket(text string) (Array, error) {
	banner, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	m, err := parseBanner(banner)
	if err != nil {
		return Array{}, err
	}
	for number, line := range contentLines(text) {
		read := m.readEntry
		if m.slots == nil {
			read = m.readSize
		}
		if err := read(strings.Fields(line)); err != nil {
			return Array{}, lineError(number, "%w", err)
		}
	}
	if m.slots == nil {
		return Array{}, errNoNumbers
	}
	if m.seen < m.declared {
		return Array{}, fmt.Errorf("it is truncated: it has %d of its %d entries", m.seen, m.declared)
	}
	m.array.keepNumerals(func(i int) numeral { return m.elements[m.slots[i]].numeral })
	if m.repeats > 0 {
		m.array.Notes = []string{fmt.Sprintf("Repeated entries were summed, as SciPy does: %d of the file's %d.", m.repeats, m.seen)}
	}
	return m.array, nil
}

func parseBanner(banner string) (*market, error) {
	words := strings.Fields(strings.ToLower(banner))
	if len(words) == 5 && strings.HasSuffix(words[0], marketBanner) && words[1] == "matrix" {
		parts, known := map[string]int{"pattern": 0, "real": 1, "double": 1, "integer": 1, "unsigned-integer": 1, "complex": 2}[words[3]]
		m := &market{sparse: words[2] == "coordinate", parts: parts, symmetry: words[4], elements: []element{{numeral: numeral{re: "0"}}}}
		if known && (m.sparse || words[2] == "array" && parts > 0) &&
			slices.Contains([]string{"general", "symmetric", "skew-symmetric", "hermitian"}, m.symmetry) {
			return m, nil
		}
	}
	return nil, fmt.Errorf("its first line is not a Matrix Market banner such as %q", "%%MatrixMarket matrix coordinate real general")
}

func (m *market) readSize(fields []string) error {
	size, want := []*int{&m.rows, &m.columns}, "rows and columns"
	if m.sparse {
		size, want = append(size, &m.declared), "rows, columns and entries"
	}
	if len(fields) != len(size) || !parseCounts(fields, size...) {
		return fmt.Errorf("%s is not the numbers of %s", excerpt(strings.Join(fields, " ")), want)
	}
	count, err := countElements([]int{m.rows, m.columns}, MaxElements)
	if err != nil {
		return err
	}
	if m.symmetry != "general" && m.rows != m.columns {
		return fmt.Errorf("a %s matrix must be square, not %d×%d", m.symmetry, m.rows, m.columns)
	}
	if !m.sparse {
		m.i = m.firstRow(0)
		for j := range m.columns {
			m.declared += m.rows - m.firstRow(j)
		}
	}
	m.array, m.slots = Array{Shape: textShape(m.rows, m.columns), Data: make([]float64, count)}, make([]int32, count)
	return nil
}

func parseCounts(fields []string, into ...*int) bool {
	for k, count := range into {
		var err error
		if *count, err = strconv.Atoi(fields[k]); err != nil || *count < 0 {
			return false
		}
	}
	return true
}

// firstRow is where column j of a dense file starts: with symmetry it holds only the lower triangle.
func (m *market) firstRow(j int) int {
	switch m.symmetry {
	case "general":
		return 0
	case "skew-symmetric":
		return j + 1
	}
	return j
}

func (m *market) readEntry(fields []string) error {
	if m.seen++; m.seen > m.declared {
		return fmt.Errorf("there are more entries than the %d declared", m.declared)
	}
	i, j, values, err := m.locate(fields)
	if err != nil {
		return err
	}
	if m.slots[i*m.columns+j] != 0 {
		m.repeats++
	}
	n, err := marketNumeral(values)
	if err == nil {
		err = m.store(i, j, element{n, false})
	}
	if err == nil && m.symmetry != "general" {
		err = m.mirror(i, j, n)
	}
	if err != nil {
		return fmt.Errorf("%s %w", excerpt(strings.Join(fields, " ")), err)
	}
	return nil
}

// locate splits an entry into its place, counted from 0, and its value.
func (m *market) locate(fields []string) (i, j int, values []string, err error) {
	indices := 0
	if m.sparse {
		indices = 2
	}
	if len(fields) != indices+m.parts {
		return 0, 0, nil, fmt.Errorf("an entry has %d numbers here, but should have %d", len(fields), indices+m.parts)
	}
	if !m.sparse {
		i, j = m.i, m.j
		if m.i++; m.i == m.rows {
			m.i, m.j = m.firstRow(j+1), j+1
		}
		return i, j, fields, nil
	}
	if !parseCounts(fields, &i, &j) || i < 1 || i > m.rows || j < 1 || j > m.columns {
		return 0, 0, nil, fmt.Errorf("%s is no place in a %d×%d matrix; indices start at 1", excerpt(fields[0]+" "+fields[1]), m.rows, m.columns)
	}
	return i - 1, j - 1, fields[indices:], nil
}

func marketNumeral(values []string) (numeral, error) {
	parts := [2]string{"1"}
	for k, value := range values {
		n, err := parseNumeral(value)
		if err != nil {
			return numeral{}, err
		}
		if n.im != "" || strings.Contains(value, ",") {
			return numeral{}, errNotNumber
		}
		parts[k] = n.re
	}
	return numeral{parts[0], parts[1]}, nil
}

func (m *market) store(i, j int, e element) error {
	at := i*m.columns + j
	if err := m.array.set(at, e.numeral); err != nil {
		return err
	}
	if m.slots[at] == 0 {
		m.slots[at], m.elements = int32(len(m.elements)), append(m.elements, e)
		return nil
	}
	sum := &m.elements[m.slots[at]]
	if sum.mirrored != e.mirrored { // a whole matrix under the wrong banner, or parts to add
		return fmt.Errorf("sets row %d, column %d a second time, by symmetry; give one triangle of a %s matrix, or call it general", i+1, j+1, m.symmetry)
	}
	sum.re, sum.im = added(sum.re, e.re), added(sum.im, e.im)
	if err := m.array.set(at, sum.numeral); err != nil {
		return fmt.Errorf("makes a sum that %w", err)
	}
	return nil
}

// added is the exact sum of two decimals, or "" for two missing parts.
func added(a, b string) string {
	if a == "" {
		return b
	}
	sum := exact(a)
	places, _ := sum.Add(sum, exact(b)).FloatPrec()
	return sum.FloatString(places)
}

// mirror stores the entry that symmetry implies. On the diagonal that must be the entry itself.
func (m *market) mirror(i, j int, n numeral) error {
	flipRe, flipIm := m.symmetry == "skew-symmetric", m.symmetry != "symmetric"
	if i == j {
		if flipRe && !isZero(n.re) || flipIm && !isZero(n.im) {
			return fmt.Errorf("cannot be on the diagonal of a %s matrix", m.symmetry)
		}
		return nil
	}
	if flipRe {
		n.re = negated(n.re)
	}
	if flipIm {
		n.im = negated(n.im)
	}
	return m.store(j, i, element{n, true})
}

func negated(decimal string) string {
	if isZero(decimal) {
		return decimal
	}
	if decimal[0] == '-' {
		return decimal[1:]
	}
	return "-" + skipSign(decimal)
}
