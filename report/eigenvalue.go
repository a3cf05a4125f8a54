package report

import (
	"math/big"
	"strings"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/theorems"
)

// An Eigenvalue of J. Points list them by falling modulus, with multiplicity.
type Eigenvalue struct {
	Re       Number           `json:"re"`
	Im       Number           `json:"im"`
	Error    *Number          `json:"error"` // from Re + i·Im, as written in JSON, to a true eigenvalue
	Modulus  Number           `json:"modulus"`
	Angle    Number           `json:"angle"`
	Critical theorems.Verdict `json:"critical"`
	Neutral  bool             `json:"neutral"`
}

// Eigenvalue returns λ, given λ − 1 and what the theorems make of it.
func (w Notation) Eigenvalue(shifted eigen.Value, polar theorems.Eigenvalue) Eigenvalue {
	e := Eigenvalue{Re: w.Value(shifted.Re.Add(ball.Int(1))), Im: w.Value(shifted.Im), Neutral: shifted.HasZero(),
		Modulus: w.Value(polar.Modulus), Angle: w.Value(polar.Angle), Critical: polar.Critical}
	if shifted.Unchecked {
		return e
	}
	if bound := e.Re.writingError().Add(e.Im.writingError()); bound.Hi() > 1e-290 {
		e.Error = Notation(0).finite(ball.Float(bound.Hi()*(1+0x1p-50)), big.ToNearestEven)
	} else { // float64 would underflow
		e.Error = Notation(0).LowerEnd(bound)
	}
	return e
}

// writingError bounds the distance from the number as JSON has it to any member of its enclosure.
func (n Number) writingError() ball.Real {
	if !n.writtenAsFloat() {
		written, _ := new(big.Rat).SetString(n.Decimal())
		return n.value.Sub(ball.Rat(written, max(n.value.Prec(), ball.Double))).Abs()
	}
	f := ball.Float(n.Float64())
	return n.value.Sub(f).Abs().At(ball.Plain).Add(f.Abs().Mul(ball.Float(0x1p-53))) // the shortest decimal is within half an ulp
}

// String writes the eigenvalue with its conjugate, as in "0.99 ± 0.1i".
func (e Eigenvalue) String() string {
	if e.Im.value.HasZero() {
		return e.Re.String()
	}
	e.Im.value = e.Im.value.Abs()
	im := e.Im.String()
	if strings.Contains(im, " ") {
		im = "(" + im + ")"
	}
	return e.Re.String() + " ± " + im + "i"
}
