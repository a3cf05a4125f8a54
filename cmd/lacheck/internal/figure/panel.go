package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"lacheck/internal/slice"
)

// A point is in the units of a panel's axes.
type point struct{ x, y float64 }

// A panel is the area between two axes. Whatever is drawn on it is clipped to it.
type panel struct {
	draw.Canvas
	x, y axis
}

const (
	tickLength = 2.5
	axisHeight = 2*lineHeight + tickLength + 1 // below a panel
	axisWidth  = 38                            // to its left, at least
)

// newPanel leaves room in c for the axes.
func newPanel(c draw.Canvas, x, y axis) panel {
	p := panel{draw.Crop(c, 0, -8, axisHeight, -4), x, y}
	_, _, labelOffset := p.verticalLabels()
	p.Min.X += max(axisWidth, labelOffset+2)
	return p
}

// verticalLabels also returns how far left of the panel the axis's label stands.
func (p panel) verticalLabels() (label string, ticks []tick, offset vg.Length) {
	room := vg.Length(17)
	if p.y.names != nil { // none can be guessed from its neighbours
		room = fontSize
	}
	label, ticks = p.y.labelled(p.Size().Y, func(string) vg.Length { return room })
	for _, t := range ticks {
		offset = max(offset, textWidth(t.label))
	}
	return label, ticks, offset + tickLength + 10
}

// place keeps far points near enough for clipping to stay accurate.
func (p panel) place(at point) vg.Point {
	near := func(share float64) float64 { return max(-1e6, min(share, 1e6)) }
	return vg.Point{X: p.X(near(p.x.share(at.x))), Y: p.Y(near(p.y.share(at.y)))}
}

// line joins the points, with a gap at each that is NaN.
func (p panel) line(style draw.LineStyle, points ...point) {
	pieces := [][]vg.Point{nil}
	for _, at := range points {
		if last := len(pieces) - 1; !math.IsNaN(at.x) && !math.IsNaN(at.y) {
			pieces[last] = append(pieces[last], p.place(at))
		} else {
			pieces = append(pieces, nil)
		}
	}
	p.StrokeLines(style, slice.Map(p.ClipLinesXY(pieces...), simplified)...)
}

// simplified leaves out the corners that no one can see, which keeps files small (Douglas and Peucker).
func simplified(line []vg.Point) []vg.Point {
	const tolerance = 0.04
	if len(line) < 3 {
		return line
	}
	first, last := line[0], line[len(line)-1]
	chord, farthest, most := last.Sub(first), 0, vg.Length(tolerance*tolerance)
	for i, at := range line {
		off := at.Sub(first)
		if length := chord.Dot(chord); length > 0 {
			off = off.Sub(chord.Scale(max(0, min(off.Dot(chord)/length, 1))))
		}
		if square := off.Dot(off); square > most {
			farthest, most = i, square
		}
	}
	if farthest == 0 {
		return []vg.Point{first, last}
	}
	return slices.Concat(simplified(line[:farthest+1]), simplified(line[farthest:])[1:])
}

func (p panel) fill(c color.Color, corners ...point) {
	p.FillPolygon(c, p.ClipPolygonXY(slice.Map(corners, p.place)))
}

// mark draws a marker at each point, once where several coincide.
func (p panel) mark(m marker, points ...point) {
	drawn := map[[2]int]bool{}
	for _, at := range points {
		place := p.place(at)
		if cell := [2]int{int(2 * place.X), int(2 * place.Y)}; p.Contains(place) && !drawn[cell] {
			drawn[cell] = true
			m.draw(p.Canvas, place)
		}
	}
}

var frameLine = solid(color.Gray{60}, 0.5)

// frame draws the border, the ticks and the labels. It returns where the last label below ends.
func (p panel) frame() vg.Length {
	label, ticks, offset := p.verticalLabels()
	for _, t := range ticks {
		y := p.Y(p.y.share(t.at))
		p.StrokeLine2(frameLine, p.Min.X, y, p.Min.X-tickLength, y)
		write(p.Canvas, t.label, vg.Point{X: p.Min.X - tickLength - 1.5, Y: y}, draw.XRight)
	}
	writeUpward(p.Canvas, label, vg.Point{X: p.Min.X - offset, Y: p.Center().Y})
	return p.frameBelow(0)
}

// frameBelow leaves out the vertical axis, and the ticks whose labels would start before taken.
func (p panel) frameBelow(taken vg.Length) (end vg.Length) {
	p.border()
	label, ticks := p.x.labelled(p.Size().X, func(s string) vg.Length { return max(22, textWidth(s)+7) })
	for _, t := range ticks {
		x, half := p.X(p.x.share(t.at)), textWidth(t.label)/2
		if end = x + half; x-half < taken {
			continue
		}
		p.StrokeLine2(frameLine, x, p.Min.Y, x, p.Min.Y-tickLength)
		write(p.Canvas, t.label, vg.Point{X: x, Y: p.Min.Y - tickLength - lineHeight/2}, draw.XCenter)
	}
	write(p.Canvas, label, vg.Point{X: p.Center().X, Y: p.Min.Y - tickLength - 1.5*lineHeight}, draw.XCenter)
	return end
}

func (p panel) border() {
	p.SetLineStyle(frameLine)
	p.Stroke(p.Rectangle.Path())
}
