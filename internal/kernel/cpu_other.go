//go:build !amd64 && !arm64

package kernel

func widestLanes() int { return 0 }

// With no lanes, nothing calls the functions below.
const noAssembly = "kernel: no assembly for this architecture"

func tile(_, _, _, _, _ int, _ float64, _ *float64, _, _ int, _ *float64, _ int, _ float64, _ *float64, _ int) {
	panic(noAssembly)
}
func dotRows(_, _, _ int, _ *float64, _ int, _, _ *float64) {
	panic(noAssembly)
}
func addRows(_, _, _ int, _ *float64, _ int, _, _ *float64) {
	panic(noAssembly)
}
func multiplyElements(_, _, _ int, _, _, _, _ *float64) {
	panic(noAssembly)
}
func mixRows(_, _, _ int, _, _ *float64, _ int) {
	panic(noAssembly)
}
func mixColumns(_, _ int, _, _ *float64, _ int) {
	panic(noAssembly)
}
func transposeRows(_ int, _ *float64, _ int, _ *float64, _ int) {
	panic(noAssembly)
}
func copyRows(_, _, _ int, _ *float64, _ int, _ *float64, _ int) {
	panic(noAssembly)
}
func chaseRows(_, _ int, _, _, _ *float64, _ int) {
	panic(noAssembly)
}
