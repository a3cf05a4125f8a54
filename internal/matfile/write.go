package matfile

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
)

// WriteNPY writes a as an .npy file of float64, or of complex128 if it has imaginary parts.
func WriteNPY(w io.Writer, a Array) error {
	count := 1
	for _, n := range a.Shape {
		count *= n
	}
	if count != len(a.Data) || a.Imag != nil && count != len(a.Imag) {
		return fmt.Errorf("an array of shape %v cannot hold %d numbers", a.Shape, len(a.Data))
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	out.Write(header(a))
	put := func(x float64) {
		out.Write(binary.LittleEndian.AppendUint64(out.AvailableBuffer(), math.Float64bits(x)))
	}
	for i, x := range a.Data {
		put(x)
		if a.Imag != nil {
			put(a.Imag[i])
		}
	}
	return out.Flush()
}

// header is that of format 1.0, padded so that the data start at a multiple of 64 bytes.
func header(a Array) []byte {
	descr := "<f8"
	if a.Imag != nil {
		descr = "<c16"
	}
	shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape), "[]"), " ", ", ")
	if len(a.Shape) == 1 {
		shape += ","
	}
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, shape)
	start := []byte(npyMagic + "\x01\x00")
	dictionary += strings.Repeat(" ", 63-(len(start)+2+len(dictionary))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16(start, uint16(len(dictionary))), dictionary...)
}

// WriteNPZ writes the arrays as an .npz file. The same arrays always give the same bytes.
func WriteNPZ(w io.Writer, arrays map[string]Array) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
		if err == nil {
			err = WriteNPY(member, arrays[name])
		}
		if err != nil {
			return fmt.Errorf("array %s: %w", name, err)
		}
	}
	return archive.Close()
}
