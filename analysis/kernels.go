package analysis

import "lacheck/internal/kernel"

// UseTunedKernels makes large matrix work several times faster. It replaces
// gonum's BLAS for the whole process, so call it once, from main.
func UseTunedKernels() { kernel.Use() }
