// Package eigen encloses the eigenvalues and singular values of real matrices.
//
// Enclose, EncloseSingularContext and Definite are proved for every matrix in their
// argument: they approximate first, and then verify in ball arithmetic with no trust
// in the approximation. Estimate, EstimateSingularContext and EstimateDefiniteWithin
// answer in the same types from float64 alone, with estimated errors.
//
// A box never settles a tie, so a Value also carries exact facts. They come
// from the pattern of zeros, from symmetry, from isolation, and from the
// characteristic polynomial of a rational matrix.
package eigen
