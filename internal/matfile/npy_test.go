package matfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

// npyFile builds a file whose data are the fixed-size values in data, in the byte order of descr.
func npyFile(descr, fortran, shape string, data any) string {
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, fortran, shape)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file, err := binary.Append(append([]byte("\x93NUMPY\x01\x00"), append([]byte{byte(len(dictionary)), 0}, dictionary...)...), order, data)
	if err != nil {
		panic(err)
	}
	return string(file)
}

func npzFile(members ...string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for pair := range slices.Chunk(members, 2) {
		w, _ := archive.Create(pair[0])
		io.WriteString(w, pair[1])
	}
	archive.Close()
	return file.String()
}

func TestNumericTypes(t *testing.T) {
	for _, c := range []struct {
		descr    string
		data     any
		want     string
		rounding float64
	}{
		{"f8", []float64{0.1, -2}, "[0.1 -2]", 0x1p-53},
		{"f4", []float32{0.5, -2}, "[0.5 -2]", 0x1p-24},
		{"f2", []uint16{0xc100, 3}, fmt.Sprint([]float64{-2.5, 3 * 0x1p-24}), 0x1p-11},
		{"c16", []complex128{1 + 2i, -3i}, "[1 0] [2 -3]", 0x1p-53},
		{"c8", []complex64{1, -2}, "[1 -2]", 0x1p-24},
		{"b1", []bool{true, false}, "[1 0]", 0},
		{"i1", []int8{-128, 127}, "[-128 127]", 0},
		{"i2", []int16{-300, 1}, "[-300 1]", 0},
		{"i4", []int32{-70000, 1}, "[-70000 1]", 0},
		{"i8", []int64{-5, 1}, "[-5 1]", 0},
		{"u1", []uint8{255, 1}, "[255 1]", 0},
		{"u2", []uint16{65535, 1}, "[65535 1]", 0},
		{"u4", []uint32{1 << 31, 1}, "[2.147483648e+09 1]", 0},
		{"u8", []uint64{5, 1}, "[5 1]", 0},
	} {
		for _, order := range []string{"<", ">"} {
			a, err := decodeString(npyFile(order+c.descr, "False", "(2,)", c.data))
			if err != nil || describe(a) != "[2] "+c.want || a.Rounding != c.rounding || a.Exact != nil {
				t.Errorf("%s%s: got %s, rounding %g (%v)", order, c.descr, describe(a), a.Rounding, err)
			}
		}
	}
}

func TestShapesAndOrders(t *testing.T) {
	count := []int8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	plain := npyFile("|i1", "False", "(1,)", count[1:2])
	for file, want := range map[string]string{
		npyFile("|i1", "True", "(2, 3)", count[:6]):                  "[2 3] [0 2 4 1 3 5]",
		npyFile("|i1", "True", "(2, 1, 3, 2)", count):                "[2 1 3 2] [0 6 2 8 4 10 1 7 3 9 5 11]",
		npyFile("<c8", "True", "(2, 2)", []complex64{1, 2i, 3, 4i}):  "[2 2] [1 3 0 0] [0 0 2 4]",
		npyFile("<f8", "False", "()", 3.5):                           "[] [3.5]",
		npyFile("<f16", "False", "(1,)", []uint64{3 << 62, 0x7bfff}): "[1] [-1.5]",
		"\x93NUMPY\x03\x00" + plain[8:10] + "\x00\x00" + plain[10:]:  "[1] [1]",
		npzFile("notes.txt", "", "A.npy", plain):                     "[1] [1]",
	} {
		if a, err := decodeString(file); err != nil || describe(a) != want {
			t.Errorf("got %s (%v), want %s", describe(a), err, want)
		}
	}
}

func TestAHeaderIsAnyPythonDict(t *testing.T) {
	data := square[len(square)-32:]
	const rows, columns, damaged = "[2 2] [1 2 3 4]", "[2 2] [1 3 2 4]", "damaged"
	for dict, want := range map[string]string{
		`{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2)}`:                                   rows,
		`{"shape":(2,2,),"fortran_order":True,"descr":"f8"}`:                                          columns,
		`{u'descr': u'=f8', u'fortran_order': False, u'shape': (2L, 2L), }`:                           rows,
		" {\n\t'fortran_order' : (True) , # it's }\n 'descr' : 'float64',\r\n'shape':((2),\\\n+0x2)}": columns,
		`{"""descr""": '<' "\x64", r'fortran_order': False, 'shape': (9,), 'shape': (4,)}`:            "[4] [1 2 3 4]",

		`{'descr': [('a', '<f8'), ('shape', '<f8')], 'fortran_order': False, 'shape': (2,)}`: "structured",
		`{'descr': '<', 'fortran_order': False, 'shape': (2, 2)}`:                            "not a plain number",
		`{'descr': '<f8', 'fortran_order': False, 'shape': (4)}`:                             damaged,
		`{'descr': '<f8', 'fortran_order': False, 'shape': (2 2)}`:                           damaged,
		`{'descr': '<f8', 'fortran_order': False, 'shape': (2.0, 2)}`:                        damaged,
		`{'descr': '<f8', 'fortran_order': 'False', 'shape': (2, 2)}`:                        damaged,
		`{'descr': '<f8', 'shape': (2, 2)}`:                                                  damaged,
		`{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2), 'strides': (8, 16)}`:      damaged,
		`{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2)} 1`:                        damaged,
		`{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2)`:                           damaged,
	} {
		a, err := decodeString("\x93NUMPY\x01\x00" + string([]byte{byte(len(dict)), 0}) + dict + data)
		if err == nil && describe(a) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s (%v), want %s", dict, describe(a), err, want)
		}
	}
}

func TestArraysLongerThanAChunk(t *testing.T) {
	const rows, columns = 101, 203
	stored := make([]int32, rows*columns)
	for i := range stored {
		stored[i] = int32(i)
	}
	for fortran, strides := range map[string][2]int{"False": {columns, 1}, "True": {1, rows}} {
		a, err := decodeString(npyFile("<i4", fortran, "(101, 203)", stored))
		if err != nil {
			t.Fatal(err)
		}
		for i, x := range a.Data {
			if want := i/columns*strides[0] + i%columns*strides[1]; x != float64(want) {
				t.Fatalf("Fortran order %s: element %d is %g, want %d", fortran, i, x, want)
			}
		}
	}
}

func TestWideIntegersStayExact(t *testing.T) {
	for file, want := range map[string]string{
		npyFile(">i8", "False", "(2,)", []int64{-1<<53 - 1, 7}):      "-9007199254740993/1 7/1",
		npyFile("<u8", "False", "(2,)", []uint64{math.MaxUint64, 7}): "18446744073709551615/1 7/1",
	} {
		if a, err := decodeString(file); err != nil || fmt.Sprint(a.Exact(0), a.Exact(1)) != want {
			t.Errorf("got %s (%v), want %s", describe(a), err, want)
		}
	}
}

var square = npyFile("<f8", "False", "(2, 2)", []float64{1, 2, 3, 4})

var refusedBinary = map[string]string{
	square[:len(square)-8]: "truncated",
	square + square:        "one array to a file",
	npyFile("<f8", "False", "(2, 2)", []float64{1, 2, math.NaN(), 4}):   "element [1 0] is NaN or Inf",
	npyFile("<c8", "False", "(1,)", []float32{1, float32(math.Inf(1))}): "NaN or Inf",
	npyFile("<f2", "False", "(1,)", []uint16{0x7c00}):                   "NaN or Inf",
	npyFile("<f16", "False", "(1,)", []uint64{0, 0x3fff << 48}):         "another processor",
	npyFile("<f8", "False", "(0, 2)", []float64{}):                      "no numbers",
	npyFile("<f8", "False", "(-1, -1)", []float64{1}):                   "no numbers",
	npyFile("<f8", "False", "(4294967296, 4294967296)", []float64{}):    "limit",
	npyFile("|O", "False", "(1,)", []float64{1}):                        "not a plain number",
	npyFile("<M8[ns]", "False", "(1,)", []float64{1}):                   "not a plain number",
	"\x93NUMPY\x02\x00\xff\xff\xff\xff":                                 "limit",
	"\x93NUMPY\x01\x00\x02\x00{}":                                       "damaged",
	npzFile("a.npy", square, "b.npy", square):                           `name one of ["a" "b"]`,
	npzFile("a.npy", square, "a.npy", square):                           "two members",
	npzFile("a.npy", square[:len(square)-1]):                            `member "a.npy": it is truncated`,
	npzFile("xl/workbook.xml", ""):                                      "a workbook; save the sheet as CSV",
}

func TestRefusedBinary(t *testing.T) {
	for file, want := range refusedBinary {
		if _, err := decodeString(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
	for _, whole := range []string{square, npzFile("a.npy", square)} {
		for end := range len(whole) {
			if a, err := decodeString(whole[:end]); err == nil {
				t.Errorf("%q was read as %s", whole[:end], describe(a))
			}
		}
	}
}

func TestWriteAndReadBack(t *testing.T) {
	arrays := map[string]Array{
		"W": {Shape: []int{2, 1, 2}, Data: []float64{1, 0.1, -3, 4}},
		"z": {Shape: []int{2}, Data: []float64{1, 2}, Imag: []float64{0, -1}},
		"t": {Data: []float64{7}},
	}
	var file, again bytes.Buffer
	if WriteNPZ(&file, arrays) != nil || WriteNPZ(&again, arrays) != nil || file.String() != again.String() {
		t.Fatal("writing failed, or is not deterministic")
	}
	path := writeFile(t, "state.npz", file.String())
	every := func(string) bool { return true }
	all, err := ReadMembers(path, every)
	for name, want := range arrays {
		if one, oneErr := Read(path, name); describe(all[name]) != describe(want) || describe(one) != describe(want) {
			t.Errorf("%s: got %s (%v) and %s (%v)", name, describe(all[name]), err, describe(one), oneErr)
		}
	}
	if _, err := Read(path, "x"); err == nil || !strings.Contains(err.Error(), `only ["W" "t" "z"]`) {
		t.Errorf("an unknown member: %v", err)
	}
	flipped := strings.Replace(file.String(), "\x9a\x99\x99\x99", "\x9a\x99\x99\x98", 1)
	if _, err := ReadMembers(writeFile(t, "damaged.npz", flipped), every); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("a changed bit: %v", err)
	}
	some, err := ReadMembers(writeFile(t, "damaged.npz", flipped), func(name string) bool { return name == "t" })
	if len(some) != 1 || describe(some["t"]) != describe(arrays["t"]) {
		t.Errorf("beside a member that cannot be read: got %v (%v)", some, err)
	}
}

func TestWriteNPY(t *testing.T) {
	var file bytes.Buffer
	// These are the bytes of numpy.save(file, [1+2j]).
	want := fmt.Sprintf("\x93NUMPY\x01\x00v\x00%-117s\n", "{'descr': '<c16', 'fortran_order': False, 'shape': (1,), }") +
		"\x00\x00\x00\x00\x00\x00\xf0?\x00\x00\x00\x00\x00\x00\x00@"
	if err := WriteNPY(&file, Array{Shape: []int{1}, Data: []float64{1}, Imag: []float64{2}}); err != nil || file.String() != want {
		t.Errorf("got %q (%v)", &file, err)
	}
	if WriteNPY(io.Discard, Array{Shape: []int{3}, Data: []float64{1}}) == nil {
		t.Error("a wrong shape was written")
	}
}

func BenchmarkReadNPY(b *testing.B) {
	path := writeFile(b, "A.npy", npyFile("<f8", "False", "(2000, 2000)", make([]float64, 4e6)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(path, ""); err != nil {
			b.Fatal(err)
		}
	}
}
