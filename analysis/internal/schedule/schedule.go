// Package schedule is Lookahead as a value: stages of k base steps, each ended by a sync
//
//	fast ← slow + α(fast − slow).
//
// [Sync] alone knows what a state policy does. It acts on a run, and through a run of
// the linear view on tangents; on a block of J; and on an eigenvalue.
package schedule

import (
	"math"
	"math/bits"
	"math/cmplx"

	"lacheck/dynamics"
	"lacheck/theorems"
)

// A Stage is K base steps, or K passes through inner stages, and then a sync.
type Stage = theorems.Stage

// A Schedule takes its stages in turn. Without any it is the base method.
type Schedule struct {
	Stages []Stage
	State  dynamics.Policy
}

// A Sync says what the end of a stage does to each coordinate, parameters first. Those below
// Averaged are averaged, the others below Carried are left alone, and the rest start again.
type Sync struct{ Averaged, Carried int }

// NewSync returns the sync of a policy, for size coordinates of which params are parameters.
func NewSync(state dynamics.Policy, params, size int) Sync {
	switch state {
	case dynamics.Pullback:
		return Sync{size, size}
	case dynamics.Reset:
		return Sync{params, params}
	}
	return Sync{params, size}
}

// OnBlock turns Jᵏ − I, cut to s.Carried rows and columns, into G − I in place.
// average takes a row to α times itself.
func OnBlock[T any](s Sync, block []T, average func(row []T, diagonal int)) {
	for i := range s.Averaged {
		average(block[i*s.Carried:][:s.Carried], i)
	}
}

// Repeat composes a map with itself k times, in O(log k) products, and keeps none of the powers on the way.
func Repeat[M any](first M, k int, compose func(a, b M) M) M {
	power := first
	for bit := bits.Len(uint(k)) - 2; bit >= 0; bit-- {
		if power = compose(power, power); k>>bit&1 == 1 {
			power = compose(power, first)
		}
	}
	return power
}

// Products counts those that [Repeat] takes.
func Products(k int) int { return bits.Len(uint(k)) + bits.OnesCount(uint(k)) - 2 }

// OnEigenvalue estimates Π(1 − α + αλᵏ), for a sync that averages every coordinate.
func OnEigenvalue(stages []Stage, lambda complex128) complex128 {
	if stages == nil {
		return lambda
	}
	image := complex(1, 0)
	for _, s := range stages {
		modulus, angle := cmplx.Polar(OnEigenvalue(s.Inner, lambda))
		alpha, k := s.Alpha.Float64(), float64(s.K)
		image *= complex(1-alpha, 0) + cmplx.Rect(alpha*math.Pow(modulus, k), angle*k)
	}
	if imag(lambda) == 0 {
		return complex(real(image), 0)
	}
	return image
}
