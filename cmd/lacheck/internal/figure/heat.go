package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Two ramps that darken away from the target: blue where the rate beats it, orange where not.
var (
	better = []color.RGBA{{214, 232, 244, 255}, {120, 180, 218, 255}, {24, 116, 180, 255}, {6, 48, 107, 255}}
	worse  = []color.RGBA{{253, 245, 234, 255}, {250, 218, 180, 255}, {238, 172, 110, 255}}
)

// A heat map gives each log rate a shade, from −1 for the lowest over 0 for the
// target to 1 for the highest. A square root spreads out the rates near the target.
type heat struct {
	columns [][]float64
	target  float64
	span              // of the log rates
	beyond  [2]string // before the labels of the two ends, where rates lie past them
}

func newHeat(columns [][]float64, target float64) heat {
	return heat{columns: columns, target: target, span: spanOf(append(slices.Concat(columns...), target)...)}
}

// within keeps a few extreme rates from taking up the scale.
func (h heat) within(limits span) heat {
	if h.min < limits.min {
		h.min, h.beyond[0] = limits.min, "≤"
	}
	if h.max > limits.max {
		h.max, h.beyond[1] = limits.max, "≥"
	}
	return h
}

func (h heat) shade(logRate float64) float64 {
	switch {
	case logRate < h.target:
		return -math.Sqrt(min(1, (h.target-logRate)/(h.target-h.min)))
	case logRate < h.max:
		return math.Sqrt((logRate - h.target) / (h.max - h.target))
	case logRate == h.target:
		return 0
	}
	return 1
}

// logRate inverts shade.
func (h heat) logRate(shade float64) float64 {
	if shade < 0 {
		return h.target + shade*shade*(h.min-h.target)
	}
	return h.target + shade*shade*(h.max-h.target)
}

func colourOf(shade float64) color.RGBA {
	ramp := worse
	if shade < 0 {
		ramp = better
	}
	place := math.Round(math.Abs(shade)*48) / 48 * float64(len(ramp)-1) // few colours keep the file small
	i := min(int(place), len(ramp)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (place-float64(i))*(float64(b)-float64(a))) }
	return color.RGBA{mix(ramp[i].R, ramp[i+1].R), mix(ramp[i].G, ramp[i+1].G), mix(ramp[i].B, ramp[i+1].B), 255}
}

// paint fills a rectangle with columns of cells, each listed upward. Viewers smooth
// an image, so each column is repeated until that no longer blurs neighbouring periods.
func paint[T any](c draw.Canvas, columns [][]T, colourOf func(T) color.RGBA) {
	repeats, rows := 1+sharpPixels/len(columns), len(columns[0])
	img := image.NewRGBA(image.Rect(0, 0, repeats*len(columns), rows))
	for i, column := range columns {
		for j, value := range column {
			colour := colourOf(value)
			for x := range repeats {
				img.SetRGBA(i*repeats+x, rows-1-j, colour)
			}
		}
	}
	c.DrawImage(c.Rectangle, img)
}

const sharpPixels = 600

// shades returns those that occur.
func (h heat) shades() span {
	s := span{-1, 1}
	if h.min == h.target {
		s.min = 0
	} else if h.max == h.target {
		s.max = 0
	}
	return s
}

func (h heat) ticks() []tick {
	var ticks []tick
	for shade := h.shades().min; shade <= h.shades().max; shade += 0.5 {
		logRate, other := h.logRate(shade), h.target
		if shade == 0 {
			other = 0
		}
		if shade == 0 || logRate != h.target {
			ticks = append(ticks, tick{shade, map[float64]string{-1: h.beyond[0], 1: h.beyond[1]}[shade] + rate(logRate, other)})
		}
	}
	return ticks
}

const barGap, barThickness = 5, 6

// barWidth returns the room that the colour bar takes to the right of the panel.
func (h heat) barWidth() vg.Length {
	var widest vg.Length
	for _, t := range h.ticks() {
		widest = max(widest, textWidth(t.label))
	}
	return barGap + barThickness + tickLength + 1.5 + widest + lineHeight - 2
}

// draw fills the panel, and puts the colour bar beside it.
func (h heat) draw(p panel) {
	paint(p.Canvas, h.columns, func(logRate float64) color.RGBA {
		if math.IsNaN(logRate) {
			return undecidedGray
		}
		return colourOf(h.shade(logRate))
	})
	h.drawBar(p)
}

func (h heat) drawBar(p panel) {
	bar := panel{Canvas: draw.Crop(p.Canvas, p.Size().X+barGap, barGap+barThickness, 0, 0), y: axis{span: h.shades()}}
	ramp := make([]float64, 200)
	for i := range ramp {
		ramp[i] = (float64(i) + 0.5) / float64(len(ramp))
	}
	paint(bar.Canvas, [][]float64{ramp}, func(share float64) color.RGBA { return colourOf(bar.y.at(share)) })
	bar.border()
	for _, t := range h.ticks() {
		y := bar.Y(bar.y.share(t.at))
		bar.StrokeLine2(frameLine, bar.Max.X, y, bar.Max.X+tickLength, y)
		write(bar.Canvas, t.label, vg.Point{X: bar.Max.X + tickLength + 1.5, Y: y}, draw.XLeft)
	}
	writeUpward(bar.Canvas, "rate per step", vg.Point{X: p.Max.X + h.barWidth() - 2, Y: p.Center().Y})
}
