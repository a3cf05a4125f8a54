// Package kernel is a BLAS for float64 matrices.
package kernel

import (
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

// Use installs the BLAS for the whole process. Call it before starting goroutines that use gonum.
func Use() { blas64.Use(gonum.Implementation{}) }
