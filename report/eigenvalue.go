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

	ReRange      *Range `json:"re_range,omitempty"`
	ImRange      *Range `json:"im_range,omitempty"`
	ModulusRange *Range `json:"modulus_range,omitempty"`
	AngleRange   *Range `json:"angle_range,omitempty"`
}

// Eigenvalue returns λ, given λ − 1 and what the theorems make of it.
func (w Notation) Eigenvalue(shifted eigen.Value, polar theorems.Eigenvalue) Eigenvalue {
	e := Eigenvalue{Re: w.Value(shifted.Re.Add(ball.Int(1))), Im: w.Value(shifted.Im),
		Modulus: w.Value(polar.Modulus), Angle: w.Value(polar.Angle), Critical: polar.Critical}
	e.ReRange, e.ImRange, e.ModulusRange, e.AngleRange = e.Re.Range(), e.Im.Range(), e.Modulus.Range(), e.Angle.Range()
	if shifted.Unchecked || e.ReRange != nil || e.ImRange != nil {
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
	if e.Im.value.HasZero() && e.ImRange == nil {
		return e.Re.String()
	}
	e.Im.value = e.Im.value.Abs()
	re, im := e.Re.String(), e.Im.String()
	if strings.Contains(im, " ") {
		im = "(" + im + ")"
	}
	if e.ReRange != nil {
		re = "(" + re + ")"
	}
	return re + " ± " + im + "i"
}

// RealAboveOne reports that the eigenvalue certainly is both.
func (e Eigenvalue) RealAboveOne() bool { return e.Im.value.IsZero() && ball.Int(1).Less(e.Re.value) }
