package ball

// Complex is a rectangle in the complex plane.
type Complex struct{ Re, Im Real }

// Add returns z + w.
func (z Complex) Add(w Complex) Complex { return Complex{z.Re.Add(w.Re), z.Im.Add(w.Im)} }

// Sub returns z − w.
func (z Complex) Sub(w Complex) Complex { return Complex{z.Re.Sub(w.Re), z.Im.Sub(w.Im)} }

// Neg returns −z.
func (z Complex) Neg() Complex { return Complex{z.Re.Neg(), z.Im.Neg()} }

// Conj returns the conjugate of z.
func (z Complex) Conj() Complex { return Complex{z.Re, z.Im.Neg()} }

// Scale returns s·z.
func (z Complex) Scale(s Real) Complex { return Complex{z.Re.Mul(s), z.Im.Mul(s)} }

// Mul returns z·w.
func (z Complex) Mul(w Complex) Complex {
	return Complex{z.Re.Mul(w.Re).Sub(z.Im.Mul(w.Im)), z.Re.Mul(w.Im).Add(z.Im.Mul(w.Re))}
}

// Div returns z/w, which is Undefined if w may be 0.
func (z Complex) Div(w Complex) Complex {
	if w.Im.IsZero() {
		return Complex{z.Re.Div(w.Re), z.Im.Div(w.Re)}
	}
	s := w.balance()
	w = w.Scale(s)
	product, norm := z.Scale(s).Mul(w.Conj()), w.Norm()
	return Complex{product.Re.Div(norm), product.Im.Div(norm)}
}

// balance returns a power of 2 that keeps the square of z within float64.
func (z Complex) balance() Real {
	switch size := max(z.Re.magnitude(), z.Im.magnitude()); {
	case !z.Re.Finite() || !z.Im.Finite():
	case size > 0x1p400:
		return Float(0x1p-600)
	case size < 0x1p-400:
		return Float(0x1p600)
	}
	return one
}

// Norm returns |z|².
func (z Complex) Norm() Real { return z.Re.Sqr().Add(z.Im.Sqr()) }

// Abs returns |z|.
func (z Complex) Abs() Real {
	if z.Re.IsZero() || z.Im.IsZero() {
		return z.Re.Add(z.Im).Abs()
	}
	s := z.balance()
	return z.Scale(s).Norm().Sqrt().Div(s)
}

// Sqrt encloses a square root of each member of z. That is the principal root,
// except that for a z which meets the negative axis and leaves out 0, the branch
// is continued from above it, so that the result stays narrow.
func (z Complex) Sqrt() Complex {
	if z.Im.IsZero() {
		return Complex{Max(z.Re, z.Im).Sqrt(), Max(z.Re.Neg(), z.Im).Sqrt()}
	}
	// The larger part of the root is √((|z| + |Re z|)/2), and the parts multiply to Im z/2.
	size := z.Abs()
	right := z.Re.Float64() >= 0
	re := z.Re
	if !right {
		re = re.Neg()
	}
	large := size.Mul(half).Add(re.Mul(half)).Sqrt()
	small := z.Im.Div(large).Mul(half)
	switch {
	case z.HasZero() || !small.Defined():
		r := size.Sqrt()
		if z.Re.Negative() && z.Im.HasZero() {
			return Complex{span(r.Neg(), r), span(Real{}, r)}
		}
		return Complex{span(Real{}, r), span(r.Neg(), r)}
	case right:
		return Complex{large, small}
	case z.Im.Negative():
		return Complex{small, large}.Neg()
	}
	return Complex{small, large}
}

// Overlaps reports whether z and w share a member.
func (z Complex) Overlaps(w Complex) bool { return z.Re.Overlaps(w.Re) && z.Im.Overlaps(w.Im) }

// HasZero reports whether 0 is a member.
func (z Complex) HasZero() bool { return z.Re.HasZero() && z.Im.HasZero() }

// Complex128 returns the centre, rounded.
func (z Complex) Complex128() complex128 { return complex(z.Re.Float64(), z.Im.Float64()) }
