//go:build linux || darwin

package main

import (
	"fmt"
	"io"
	"math"
	"path/filepath"

	"lacheck/internal/atomicfile"
	"lacheck/internal/matfile"
)

// An input writes fresh random files, and returns the arguments of lacheck analyze and of the peer.
type input func(*workspace) (ours, theirs []string, err error)

// twoVariables is Eq. 9 of the paper, from a start near its stationary point.
func twoVariables(b *workspace) (ours, theirs []string, err error) {
	draw := func(lo, hi float64) string { return fmt.Sprintf("%.5f", lo+(hi-lo)*b.random.Float64()) }
	eps, x, y := draw(0.0005, 0.002), draw(-0.3, 0.3), draw(-0.3, 0.3)
	return []string{"--example", "nonlinear", "--set", "eps=" + eps, "--at", "x=" + x + ",y=" + y}, []string{eps, x, y}, nil
}

// bilinear is the game of the paper's appendix: A = I + 0.02 N.
func bilinear(n int) input {
	return func(b *workspace) (ours, theirs []string, err error) {
		return []string{"--bilinear", "A.npy"}, nil, b.save("A.npy", plusIdentity(b.normal(0.02, n, n), 1))
	}
}

const denseGame = `A = load("data.npz", "A"); B = load("data.npz", "B"); b = load("data.npz", "b")
P = load("data.npz", "P"); Q = load("data.npz", "Q")
min x[%[1]d]: x'*A*y + 0.05*sum(log(cosh(P @ x))) + dot(b, x)
min y[%[1]d]: -x'*B*y + 0.05*sum(log(cosh(Q @ y)))
at x = 0, y = 0`

// dense is a non-zero-sum game. A linear term of the given size moves its stationary point off the start.
func dense(n int, offset float64) input {
	return func(b *workspace) (ours, theirs []string, err error) {
		square := func(size float64) matfile.Array { return b.normal(size/math.Sqrt(float64(n)), n, n) }
		return []string{"-e", fmt.Sprintf(denseGame, n)}, nil, b.saveAll("data.npz", map[string]matfile.Array{
			"A": plusIdentity(square(0.2), 1), "B": plusIdentity(square(0.2), 1), "P": square(1), "Q": square(1), "b": b.normal(offset, n)})
	}
}

const quadraticGame = `A = load("data.npz", "A"); P = load("data.npz", "P"); Q = load("data.npz", "Q")
min x[%[1]d] max y[%[1]d]: x'*P*x + x'*A*y - y'*Q*y`

// quadratic is a dense zero-sum game in n + n variables, in which rotation outweighs the damping.
func quadratic(n int) input {
	return func(b *workspace) (ours, theirs []string, err error) {
		square := func(size, diagonal float64) matfile.Array {
			return plusIdentity(b.normal(size/math.Sqrt(float64(n)), n, n), diagonal)
		}
		return []string{"-e", fmt.Sprintf(quadraticGame, n)}, nil, b.saveAll("data.npz", map[string]matfile.Array{
			"A": square(0.3, 1), "P": square(0.005, 0.01), "Q": square(0.005, 0.01)})
	}
}

// jacobian is a general matrix in which rotation dominates, as in a game. Its
// critical eigenvalues are complex, so lacheck has all the ranges to find.
func jacobian(n int) input {
	return func(b *workspace) (ours, theirs []string, err error) {
		h, skew := b.normal(0.3/math.Sqrt(float64(n)), n, n), b.normal(1/math.Sqrt(float64(n)), n, n)
		for i := range n {
			for j := range i {
				h.Data[i*n+j] += skew.Data[i*n+j]
				h.Data[j*n+i] -= skew.Data[i*n+j]
			}
		}
		return []string{"--jacobian", "H.npy", "--of", "field"}, nil, b.save("H.npy", plusIdentity(h, 0.2))
	}
}

// gan is the built-in example with new data, at new random weights.
func gan(width, batch int) input {
	return func(b *workspace) (ours, theirs []string, err error) {
		data := map[string]matfile.Array{"noise": b.normal(1, 4, batch), "real": b.normal(0.05, 2, batch)}
		for i := range batch {
			sin, cos := math.Sincos(2 * math.Pi / 8 * float64(i))
			data["real"].Data[i] += cos
			data["real"].Data[batch+i] += sin
		}
		for _, layer := range []struct {
			weights, bias string
			rows, cols    int
		}{{"G1", "g1", width, 4}, {"G2", "g2", width, width}, {"G3", "g3", 2, width}, {"D1", "d1", width, 2}, {"D2", "d2", width, width}, {"D3", "d3", 1, width}} {
			data[layer.weights] = b.normal(1/math.Sqrt(float64(layer.cols)), layer.rows, layer.cols)
			data[layer.bias] = b.normal(0.1, layer.rows, 1)
		}
		return []string{"--example", "gan", "--set", fmt.Sprint("width=", width), "--set", `real=load("data.npz", "real")`,
			"--set", `noise=load("data.npz", "noise")`, "--at", "data.npz", "--no-refine", "--top", "20"}, nil, b.saveAll("data.npz", data)
	}
}

// trainingLog has columns that turn with a period of 88 steps, under noise.
func trainingLog(rows, columns int) input {
	return func(b *workspace) (ours, theirs []string, err error) {
		log, phases := b.normal(0.3, rows, columns), b.normal(math.Pi, columns)
		for i := range log.Data {
			log.Data[i] += math.Sin(2*math.Pi/88*float64(i/columns) + phases.Data[i%columns])
		}
		return []string{"log.npy"}, nil, b.save("log.npy", log)
	}
}

// normal returns an array of normal numbers with that standard deviation.
func (b *workspace) normal(deviation float64, shape ...int) matfile.Array {
	size := 1
	for _, n := range shape {
		size *= n
	}
	data := make([]float64, size)
	for i := range data {
		data[i] = deviation * b.random.NormFloat64()
	}
	return matfile.Array{Shape: shape, Data: data}
}

func plusIdentity(a matfile.Array, times float64) matfile.Array {
	for i, n := 0, a.Shape[0]; i < n; i++ {
		a.Data[i*n+i] += times
	}
	return a
}

func (b *workspace) save(name string, a matfile.Array) error {
	return atomicfile.Write(filepath.Join(b.dir, name), func(w io.Writer) error { return matfile.WriteNPY(w, a) })
}

func (b *workspace) saveAll(name string, arrays map[string]matfile.Array) error {
	return atomicfile.Write(filepath.Join(b.dir, name), func(w io.Writer) error { return matfile.WriteNPZ(w, arrays) })
}
