package figure

import (
	"math"
	"slices"

	"lacheck/internal/slice"

	"gonum.org/v1/plot/vg"
)

// A span is a closed range of numbers.
type span struct{ min, max float64 }

// spanOf returns the least span that holds the finite values, or 0 alone if there are none.
func spanOf(values ...float64) span {
	values = slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return !finite(x) })
	if len(values) == 0 {
		return span{}
	}
	return span{slices.Min(values), slices.Max(values)}
}

// finite leaves room for sums and differences.
func finite(x float64) bool { return math.Abs(x) < 1e300 }

func (s span) length() float64          { return s.max - s.min }
func (s span) at(share float64) float64 { return s.min + share*s.length() }
func (s span) share(x float64) float64  { return (x - s.min) / s.length() }

// resized returns a span of that length with the same middle.
func (s span) resized(length float64) span { return span{s.at(0.5) - length/2, s.at(0.5) + length/2} }

// padded adds a share of the length at each end. The result is long enough for float64 to subdivide.
func (s span) padded(share float64) span {
	if s.length() < 1e-300 {
		return s.resized(max(1, math.Abs(s.min)))
	}
	return s.resized(max(s.length()*(1+2*share), 1e-14*math.Abs(s.min)))
}

// An axis shows a span.
type axis struct {
	span
	label string
	log   bool     // the span is of log₁₀ of the quantity
	whole bool     // ticks fall on integers
	names []string // if not nil, the labels at 0, 1, 2, …
}

type tick struct {
	at    float64
	label string
}

// labelled returns the label and the densest ticks that fit into a length, where
// each takes room(its label). A narrow span is labelled by its distance from a round number.
func (a axis) labelled(length vg.Length, room func(string) vg.Length) (label string, ticks []tick) {
	if a.names != nil {
		return a.label, a.named(length, room)
	}
	if a.log && a.length() < 2 {
		return a.labelledBetweenDecades(length, room)
	}
	label, origin := a.label, 0.0
	if middle := a.at(0.5); !a.log && a.length() < 2e-4*math.Abs(middle) {
		if origin = math.Round(middle); math.Abs(origin-middle) > 100*a.length() {
			unit := math.Pow(10, math.Ceil(math.Log10(a.length())))
			origin = math.Round(middle/unit) * unit
		}
		label += map[bool]string{true: " − ", false: " + "}[origin > 0] + number(math.Abs(origin), 15)
	}
	if !(a.length() > 0 && finite(a.length()/100)) {
		return label, nil
	}
	decade := math.Pow(10, math.Floor(math.Log10(a.length()))-1)
	if a.whole || a.log {
		decade = max(decade, 1)
	}
	for _, multiple := range []float64{1, 2, 5, 10, 20, 50, 100} {
		sparser := a.ticks(origin, multiple*decade)
		if len(ticks) >= 2 && len(sparser) < 2 {
			return label, []tick{ticks[0], ticks[len(ticks)-1]}
		}
		ticks = sparser
		spacing := length * vg.Length(multiple*decade/a.length())
		if !slices.ContainsFunc(ticks, func(t tick) bool { return room(t.label) > spacing }) {
			break
		}
	}
	return label, ticks
}

// named returns a tick at every n-th name, for the least n at which they fit.
func (a axis) named(length vg.Length, room func(string) vg.Length) (ticks []tick) {
	widest := slices.Max(slice.Map(a.names, room))
	for i := 0; i < len(a.names); i += int(math.Ceil(float64(widest/length) * a.length())) {
		ticks = append(ticks, tick{float64(i), a.names[i]})
	}
	return ticks
}

// labelledBetweenDecades gives a short logarithmic axis the ticks of a linear one, as dense as its upper end allows.
func (a axis) labelledBetweenDecades(length vg.Length, room func(string) vg.Length) (string, []tick) {
	linear := axis{span: span{math.Pow(10, a.min), math.Pow(10, a.max)}, label: a.label}
	label, ticks := linear.labelled(length*vg.Length(linear.length()/(linear.max*math.Ln10*a.length())), room)
	for i := range ticks {
		ticks[i].at = math.Log10(ticks[i].at)
	}
	return label, ticks
}

// ticks returns one at each multiple of step from origin.
func (a axis) ticks(origin, step float64) []tick {
	var ticks []tick
	first, last := math.Ceil((a.min-origin)/step-1e-9), math.Floor((a.max-origin)/step+1e-9)
	for i := range int(last-first) + 1 {
		x := (first + float64(i)) * step
		label := number(x, 8)
		if a.log && math.Abs(x) > 300 { // past float64
			label = "1e" + label
		} else if a.log {
			label = number(math.Pow(10, x), 3)
		}
		ticks = append(ticks, tick{origin + x, label})
	}
	return ticks
}
