package golden

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

type eigenvalue struct {
	Re    json.Number  `json:"re"`
	Im    json.Number  `json:"im"`
	Error *json.Number `json:"error"`
}

func toFloat(n json.Number) float64 {
	f, _ := n.Float64() // beyond float64's range, ±Inf or 0 serves
	return f
}

func (e eigenvalue) radius() float64 {
	if e.Error == nil {
		return 0
	}
	return toFloat(*e.Error)
}

// spectra pairs each recorded eigenvalue with the nearest one left, since rounding
// can reorder those of equal modulus. Two whose error discs meet have not moved.
func (c *comparison) spectra(field string, golden, now json.RawMessage) error {
	var before, after []eigenvalue
	if err := errors.Join(json.Unmarshal(golden, &before), json.Unmarshal(now, &after)); err != nil {
		return err
	}
	if len(before) != len(after) {
		c.differences = append(c.differences, Difference{field[1:], fmt.Sprint(len(before), " values"), fmt.Sprint(len(after), " values")})
		return nil
	}
	left := make([]complex128, len(after))
	for j, e := range after {
		left[j] = complex(toFloat(e.Re), toFloat(e.Im))
	}
	for i, e := range before {
		z := complex(toFloat(e.Re), toFloat(e.Im))
		nearest, squared := i, math.Inf(1)
		for j, w := range left {
			if d := real(w-z)*real(w-z) + imag(w-z)*imag(w-z); d < squared {
				nearest, squared = j, d
			}
		}
		left[nearest] = complex(math.NaN(), 0)
		match, name := after[nearest], fmt.Sprintf("%s[%d]", field, i)
		if squared > 0 && math.Sqrt(squared) <= e.radius()+match.radius() {
			continue
		}
		if err := errors.Join(c.walk(name+".re", []byte(e.Re), []byte(match.Re)), c.walk(name+".im", []byte(e.Im), []byte(match.Im))); err != nil {
			return err
		}
	}
	return nil
}
