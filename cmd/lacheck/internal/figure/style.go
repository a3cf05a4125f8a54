package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Blue and vermilion of Okabe and Ito stay apart in every common kind of colour
// blindness. Whatever they tell apart also differs in shape or in dashes.
var (
	blue      = color.RGBA{0, 114, 178, 255}
	vermilion = color.RGBA{213, 94, 0, 255}
	gray      = color.Gray{140}
	paleGray  = color.Gray{238}
	paleBlue  = color.RGBA{178, 213, 232, 255}
)

func solid(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

func dashed(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: []vg.Length{3, 2}}
}

func dotted(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: []vg.Length{1, 1.5}}
}

// A marker is a shape with a rim, so that it shows on any ground.
type marker struct {
	shape     draw.GlyphDrawer
	radius    vg.Length
	fill, rim color.Color
}

func (m marker) draw(c draw.Canvas, at vg.Point) {
	if m.rim != nil {
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: m.rim, Radius: m.radius * 1.35, Shape: m.shape}, at)
	}
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: m.fill, Radius: m.radius, Shape: m.shape}, at)
}

// An entry of a key explains a line, a marker or an area.
type entry struct {
	label   string
	line    draw.LineStyle
	marker  marker
	area    color.Color
	hatched bool // the area
}

const (
	sampleWidth = 13
	sampleGap   = 3
	entryGap    = 8
	keyWidth    = width - 2*margin + entryGap
)

func (e entry) width() vg.Length { return sampleWidth + sampleGap + textWidth(e.label) + entryGap }

// keyRows fills rows with entries from the left. A label that is too long for one goes on in rows of its own.
func keyRows(entries []entry) [][]entry {
	var rows [][]entry
	var room vg.Length
	for _, e := range entries {
		if e.width() > keyWidth {
			for _, e.label = range wrap(e.label, keyWidth-entry{}.width()) {
				rows, room, e = append(rows, []entry{e}), 0, entry{}
			}
			continue
		}
		if e.width() > room {
			rows, room = append(rows, nil), keyWidth
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], e)
		room -= e.width()
	}
	return rows
}

// drawKey centres the rows at the bottom of c.
func drawKey(c draw.Canvas, rows [][]entry) {
	for i, row := range rows {
		at := vg.Point{X: c.Center().X + entryGap/2, Y: c.Min.Y + (vg.Length(len(rows)-i)-0.5)*lineHeight}
		for _, e := range row {
			at.X -= e.width() / 2
		}
		for _, e := range row {
			e.draw(c, at)
			at.X += e.width()
		}
	}
}

func (e entry) draw(c draw.Canvas, left vg.Point) {
	sample := vg.Path{{Type: vg.MoveComp, Pos: left}, {Type: vg.LineComp, Pos: left.Add(vg.Point{X: sampleWidth})}}
	if e.area != nil {
		box := vg.Rectangle{Min: left.Add(vg.Point{Y: -3}), Max: left.Add(vg.Point{X: sampleWidth, Y: 3})}
		sample = box.Path()
		c.SetColor(e.area)
		if c.Fill(sample); e.hatched {
			hatch(c, box)
		}
	}
	c.SetLineStyle(e.line)
	c.Stroke(sample)
	if e.marker.shape != nil {
		e.marker.draw(c, left.Add(vg.Point{X: sampleWidth / 2}))
	}
	write(c, e.label, left.Add(vg.Point{X: sampleWidth + sampleGap}), draw.XLeft)
}

// hatch draws the parts within the boxes of the lines y − x = n·gap. They are gray, to show on any ground.
func hatch(c draw.Canvas, boxes ...vg.Rectangle) {
	const gap = 3.5
	var path vg.Path
	for _, b := range boxes {
		for d := gap * vg.Length(math.Ceil(float64(b.Min.Y-b.Max.X)/gap)); d < b.Max.Y-b.Min.X; d += gap {
			from, to := max(b.Min.X, b.Min.Y-d), min(b.Max.X, b.Max.Y-d)
			path.Move(vg.Point{X: from, Y: from + d})
			path.Line(vg.Point{X: to, Y: to + d})
		}
	}
	c.SetLineStyle(solid(color.Gray{110}, 0.4))
	c.Stroke(path)
}
