// Package ball is arithmetic with proved error bounds: real and complex
// numbers and real matrices, in float64 or at any precision.
//
// A [Real] is a closed interval, and the result of an operation contains the
// true result for every choice of members of its operands. Rational numbers
// stay exact while they are small, so that ties can be settled too.
//
// The bounds trust IEEE 754 +, −, ×, ÷, square root and fused multiply-add,
// the integer and directed-rounding arithmetic of math/big, and a BLAS that
// sums products in any order. They hold whether or not the compiler fuses
// x*y + z. Every other function is a power series with a proved remainder.
// Estimates from elsewhere, such as an approximate inverse or a logarithm from
// the bigfloat library, affect only the width of a result.
//
// All functions are safe for concurrent use.
package ball
