package matfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A dtype is a numeric type of NumPy. A complex number counts as two parts of a float type.
type dtype struct {
	kind      byte // 'f', 'i' or 'u'
	size      int  // of one part, in bytes
	parts     int
	bigEndian bool
}

// extendedSize is the size of NumPy's longdouble on x86-64: an 80-bit float and padding.
const extendedSize = 16

// parseDtype reads a type such as '<f8', quotes included.
func parseDtype(descr string) (dtype, error) {
	refusal := fmt.Errorf("its type %s is not a plain number; save an array of floats, such as numpy.asarray(a, dtype=float)", excerpt(strings.Trim(descr, "'")))
	if len(descr) < len("'<f8'") {
		return dtype{}, refusal
	}
	size, _ := strconv.Atoi(descr[3 : len(descr)-1])
	t := dtype{kind: descr[2], size: size, parts: 1, bigEndian: descr[1] == '>'}
	switch {
	case t.kind == 'c' && size%2 == 0:
		t.kind, t.size, t.parts = 'f', size/2, 2
	case t.kind == 'b':
		t.kind = 'u'
	}
	isInteger := (t.kind == 'i' || t.kind == 'u') && slices.Contains([]int{1, 2, 4, 8}, t.size)
	if !isInteger && t.rounding() == 0 {
		return dtype{}, refusal
	}
	return t, nil
}

// rounding is the unit roundoff of a float type as it is read, and 0 for any other type.
func (t dtype) rounding() float64 {
	if t.kind != 'f' {
		return 0
	}
	return map[int]float64{2: 0x1p-11, 4: 0x1p-24, 8: 0x1p-53, extendedSize: 0x1p-53}[t.size]
}

// decode converts the parts in raw, which it leaves in little-endian order.
func (t dtype) decode(dst []float64, raw []byte) {
	if t.bigEndian {
		for part := range slices.Chunk(raw, t.size) {
			slices.Reverse(part)
		}
	}
	if t.kind == 'f' && t.size == 8 {
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i : 8*i+8]))
		}
		return
	}
	for i := range dst {
		dst[i] = t.value(raw[i*t.size:])
	}
}

func (t dtype) value(raw []byte) float64 {
	switch {
	case t.kind == 'u':
		return float64(t.bits(raw))
	case t.kind == 'i':
		unused := 64 - 8*t.size
		return float64(int64(t.bits(raw)) << unused >> unused)
	case t.size == 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(raw)))
	case t.size == 2:
		return half(binary.LittleEndian.Uint16(raw))
	}
	return extended(binary.LittleEndian.Uint64(raw), binary.LittleEndian.Uint16(raw[8:]))
}

func (t dtype) bits(raw []byte) uint64 {
	var padded [8]byte
	copy(padded[:], raw[:t.size])
	return binary.LittleEndian.Uint64(padded[:])
}

// wideInteger is the exact value of a 64-bit integer.
func (t dtype) wideInteger(bits uint64) *big.Rat {
	if t.kind == 'u' {
		return new(big.Rat).SetUint64(bits)
	}
	return new(big.Rat).SetInt64(int64(bits))
}

// half decodes a float16. npyio's own conversion is wrong for subnormal numbers.
func half(bits uint16) float64 {
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	switch exponent {
	case 0x1f:
		return math.NaN()
	case 0:
		return signed(math.Ldexp(fraction, -24), bits)
	}
	return signed(math.Ldexp(1024+fraction, exponent-25), bits)
}

// extended rounds an 80-bit float to float64. It gives NaN for bits that are no such float, or that underflow.
func extended(mantissa uint64, top uint16) float64 {
	exponent := int(top & 0x7fff)
	x := math.Ldexp(float64(mantissa), exponent-16383-63)
	if (mantissa != 0 || exponent != 0) && (mantissa>>63 == 0 || x == 0) {
		return math.NaN()
	}
	return signed(x, top)
}

func signed(x float64, top uint16) float64 {
	if top>>15 == 1 {
		return -x
	}
	return x
}
