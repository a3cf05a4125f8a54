package matfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"

	"lacheck/internal/memory"
)

const (
	maxHeaderBytes = 1 << 16
	chunkElements  = 1 << 13
	sharedElements = 1 << 18 // that one goroutine reads
)

var errHeader = errors.New("it is not an .npy file, or its header is damaged or truncated")

// A decoder reads an .npy file of the given size, with at most limit elements.
type decoder func(r io.Reader, size int64, limit int) (Array, error)

// decodeNPY is the decoder that accepts only finite numbers.
func decodeNPY(r io.Reader, size int64, limit int) (Array, error) {
	a, err := decodeWithNaN(r, size, limit)
	if err == nil {
		err = a.checkFinite()
	}
	return a, err
}

func decodeWithNaN(r io.Reader, size int64, limit int) (Array, error) {
	h, err := readHeader(r)
	if err != nil {
		return Array{}, err
	}
	t, err := parseDtype(h.descr)
	if err != nil {
		return Array{}, err
	}
	count, err := countElements(h.shape, limit)
	if err != nil {
		return Array{}, err
	}
	switch have, want := size-h.size, int64(count)*int64(t.size*t.parts); {
	case have < want:
		return Array{}, fmt.Errorf("it is truncated: shape %v needs %d bytes of data, and it has %d", h.shape, want, have)
	case have > want:
		return Array{}, fmt.Errorf("it has %d bytes more than shape %v needs; save one array to a file", have-want, h.shape)
	}
	a := Array{Shape: h.shape, Data: memory.Zeros[float64](count), Rounding: t.rounding()}
	if file, ok := r.(io.ReaderAt); ok && count > sharedElements && t.kind == 'f' && t.parts == 1 && !h.fortran {
		err = inPieces(count, sharedElements, func(from, to int) error { // most of the time goes to new pages
			piece, start := Array{Data: a.Data[from:to]}, h.size+int64(from)*int64(t.size)
			return piece.fill(io.NewSectionReader(file, start, size-start), t, false)
		})
	} else {
		err = a.fill(r, t, h.fortran)
	}
	if err != nil {
		return Array{}, err
	}
	// The 128-bit floats of other processors carry the same type name, and their round values decode as 0.
	if t.size == extendedSize && a.Imag == nil && slices.Min(a.Data) == 0 && slices.Max(a.Data) == 0 {
		return Array{}, errors.New("its longdouble numbers may come from another processor; save them as float64")
	}
	return a, nil
}

// An npyHeader says how the data of an .npy file are laid out.
type npyHeader struct {
	descr   literal
	fortran bool
	shape   []int
	size    int64 // in bytes, from the start of the file
}

// readHeader reads the magic, the version, the length of a Python dict, and that dict.
func readHeader(r io.Reader) (npyHeader, error) {
	start := make([]byte, len(npyMagic)+2)
	if _, err := io.ReadFull(r, start); err != nil || string(start[:len(npyMagic)]) != npyMagic {
		return npyHeader{}, errHeader
	}
	var length [4]byte
	version, width := start[len(npyMagic)], len(length)
	if version == 1 {
		width = 2
	}
	if _, err := io.ReadFull(r, length[:width]); err != nil || version < 1 || version > 3 {
		return npyHeader{}, errHeader
	}
	size := int64(len(start)+width) + int64(binary.LittleEndian.Uint32(length[:]))
	if size > maxHeaderBytes {
		return npyHeader{}, fmt.Errorf("its header is past the limit of %d bytes", maxHeaderBytes)
	}
	text := make([]byte, binary.LittleEndian.Uint32(length[:]))
	if _, err := io.ReadFull(r, text); err != nil {
		return npyHeader{}, errHeader
	}
	h, err := parseHeader(string(text))
	h.size = size
	return h, err
}

func parseHeader(text string) (npyHeader, error) {
	dict, ok := parseLiteral(text)
	if !ok || dict.kind != '{' {
		return npyHeader{}, errHeader
	}
	fields := map[string]literal{}
	for pair := range slices.Chunk(dict.items, 2) {
		fields[pair[0].text] = pair[1]
	}
	descr, order, shape := fields["descr"], fields["fortran_order"], fields["shape"]
	if len(fields) != 3 || descr.kind == 0 || shape.kind != '(' && shape.kind != '[' ||
		order.kind != wordLiteral || order.text != "True" && order.text != "False" {
		return npyHeader{}, errHeader
	}
	h := npyHeader{descr: descr, fortran: order.text == "True"}
	for _, item := range shape.items {
		n, ok := item.integer()
		if !ok {
			return npyHeader{}, errHeader
		}
		h.shape = append(h.shape, n)
	}
	return h, nil
}

// fill reads the elements a chunk at a time, so that the array is never in memory twice.
func (a *Array) fill(r io.Reader, t dtype, fortran bool) error {
	if t.parts == 2 {
		a.Imag = make([]float64, len(a.Data))
	}
	chunk := min(chunkElements, len(a.Data))
	raw, values := make([]byte, chunk*t.parts*t.size), make([]float64, chunk*t.parts)
	order, wide := newOrder(a.Shape, fortran), map[int]uint64{}
	hasWide := t.kind != 'f' && t.size == 8
	for done := 0; done < len(a.Data); done += chunk {
		n := min(chunk, len(a.Data)-done)
		raw, values = raw[:n*t.parts*t.size], values[:n*t.parts]
		if _, err := io.ReadFull(r, raw); err != nil {
			return fmt.Errorf("its data are damaged or truncated: %w", err)
		}
		if !fortran && t.parts == 1 && !hasWide {
			t.decode(a.Data[done:done+n], raw)
			continue
		}
		t.decode(values, raw)
		for k := range n {
			i := order.next()
			a.Data[i] = values[k*t.parts]
			if a.Imag != nil {
				a.Imag[i] = values[2*k+1]
			}
			if hasWide && math.Abs(a.Data[i]) >= 1<<53 {
				wide[i] = t.bits(raw[8*k:])
			}
		}
	}
	a.keepWideIntegers(t, wide)
	a.dropZeroImag()
	return nil
}

func (a *Array) keepWideIntegers(t dtype, wide map[int]uint64) {
	if len(wide) == 0 {
		return
	}
	data := a.Data
	a.Exact = func(i int) *big.Rat {
		if bits, ok := wide[i]; ok {
			return t.wideInteger(bits)
		}
		return new(big.Rat).SetFloat64(data[i])
	}
}

func (a *Array) checkFinite() error {
	for _, part := range [][]float64{a.Data, a.Imag} {
		for i, x := range part {
			if x-x != 0 {
				return fmt.Errorf("element %v is NaN or Inf, or beyond float64; every number must be finite", a.position(i))
			}
		}
	}
	return nil
}

// position gives the indices of element i.
func (a *Array) position(i int) []int {
	indices := make([]int, len(a.Shape))
	for axis, n := range slices.Backward(a.Shape) {
		indices[axis], i = i%n, i/n
	}
	return indices
}

// An order yields the row-major index of each element, as the file lists them.
type order struct {
	axes  []axis // the fastest first
	index int
}

type axis struct{ size, stride, at int }

func newOrder(shape []int, fortran bool) *order {
	o, stride := &order{}, 1
	for _, size := range slices.Backward(shape) {
		if size > 1 {
			o.axes = append(o.axes, axis{size: size, stride: stride})
		}
		stride *= size
	}
	if fortran {
		slices.Reverse(o.axes)
	}
	return o
}

func (o *order) next() int {
	index := o.index
	for k := range o.axes {
		a := &o.axes[k]
		a.at++
		o.index += a.stride
		if a.at < a.size {
			break
		}
		a.at, o.index = 0, o.index-a.size*a.stride
	}
	return index
}
