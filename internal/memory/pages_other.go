//go:build !linux

package memory

// Zeros is make([]T, n).
func Zeros[T any](n int) []T { return make([]T, n) }
