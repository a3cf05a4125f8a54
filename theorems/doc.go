// Package theorems decides when Lookahead helps a base method, from an
// enclosure of the method's spectrum.
//
// Lookahead with period k and rate α sends each eigenvalue λ of the method's
// Jacobian J to 1 − α + αλᵏ. With ρ0 the spectral radius of J, the goal is a
// radius below 1 where ρ0 ≥ 1, and below ρ0ᵏ where ρ0 < 1.
//
// A verdict other than [Undecided] is true of every
// spectrum in the enclosure, and every bound encloses the exact one.
package theorems
