// Package matfile reads arrays of numbers from delimited text, Matrix Market, .npy and .npz files, and
// writes .npy and .npz. A file that could mean two things is refused with the cause and the fix.
package matfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lacheck/internal/parallel"
	"lacheck/internal/slice"
)

// The limits on one file.
const (
	MaxElements  = 100_000_000
	MaxTextBytes = 1 << 30
	MaxLines     = 20_000_000 // of a table in text
)

var errTooManyElements = fmt.Errorf("it holds more numbers than the limit of %d", MaxElements)

// An Array is a tensor of finite numbers, with at least one element.
type Array struct {
	Shape []int
	Data  []float64 // row-major
	Imag  []float64 // nil when all elements are real

	// Exact and ExactImag give the parts of element i as the file has them, where Data and Imag may be
	// rounded: in text, and for integers beyond 2^53. Otherwise they are nil.
	Exact, ExactImag func(i int) *big.Rat

	// Rounding is the unit roundoff of the stored type, such as 2^-24 for float32; 0 for integers and text.
	Rounding float64

	// Notes are sentences on how the file was read, for the user to see. They do not name the file.
	Notes []string
}

// Read reads the array in a file, whose format it tells from the content.
// key picks a member of an .npz file; "" takes the only one.
func Read(path, key string) (Array, error) {
	return withFile(path, func(r *io.SectionReader) (Array, error) { return decode(r, filepath.Ext(path), key) })
}

// ReadMembers reads the wanted members of an .npz file. The others may hold anything.
func ReadMembers(path string, wanted func(name string) bool) (map[string]Array, error) {
	return withFile(path, func(r *io.SectionReader) (map[string]Array, error) { return decodeMembers(r, wanted) })
}

// withFile hands a file to read, and puts its name before any error.
func withFile[T any](path string, read func(*io.SectionReader) (T, error)) (result T, err error) {
	defer func() {
		if system, ok := errors.AsType[*fs.PathError](err); ok {
			err = system.Err
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	info, err := os.Stat(path)
	if err != nil {
		return result, err
	}
	if !info.Mode().IsRegular() {
		return result, errors.New("it is not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return result, err
	}
	defer f.Close()
	return read(io.NewSectionReader(f, 0, info.Size()))
}

func decode(r *io.SectionReader, extension, key string) (Array, error) {
	head, err := readHead(r)
	if err != nil {
		return Array{}, err
	}
	isNPY := bytes.HasPrefix(head, []byte(npyMagic))
	switch format, advice := Recognize(head); {
	case bytes.HasPrefix(head, []byte(zipMagic)), strings.EqualFold(extension, ".npz") && !isNPY:
		return decodeMember(r, key)
	case format != "" && !isNPY:
		return Array{}, foreignError(format, advice)
	case key != "":
		return Array{}, fmt.Errorf("only an .npz file has members, so it has no %q", key)
	case isNPY, strings.EqualFold(extension, ".npy"):
		return decodeNPY(r, r.Size(), MaxElements)
	}
	return decodeText(r)
}

func readHead(r io.ReaderAt) ([]byte, error) { return io.ReadAll(io.NewSectionReader(r, 0, HeadSize)) }

// inPieces cuts [0, n) into pieces of a size, and reads them on all cores. Its error is that of the first piece that fails.
func inPieces(n, size int, read func(from, to int) error) error {
	_, err := parallel.Map(context.Background(), "", slice.Chunks(n, size), func(_ context.Context, i int) (struct{}, error) {
		return struct{}{}, read(i*size, min((i+1)*size, n))
	})
	return err
}

// countElements multiplies out a shape, without overflow.
func countElements(shape []int, limit int) (int, error) {
	count := 1
	for _, n := range shape {
		if n < 1 {
			return 0, fmt.Errorf("its shape %v holds no numbers", shape)
		}
		if n > limit/count {
			return 0, errTooManyElements
		}
		count *= n
	}
	return count, nil
}

// dropZeroImag makes an array real if its imaginary parts are all zero.
func (a *Array) dropZeroImag() {
	if !slices.ContainsFunc(a.Imag, func(y float64) bool { return y != 0 }) {
		a.Imag, a.ExactImag = nil, nil
	}
}
