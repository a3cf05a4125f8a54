// Package figure draws lacheck's results as SVG and PNG, at the width of a
// paper's column.
//
// It uses gonum/plot's canvases but not its root package, whose start-up (twelve
// fonts and a PDF writer) every command would pay for.
package figure

import (
	"bytes"
	"image/color"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Lengths are in points.
const (
	width      = 3.4 * vg.Inch
	margin     = 3
	lineHeight = 10.5
	dotsAnInch = 300
)

// A Figure is a title above a body above a key.
type Figure struct {
	Title string

	height vg.Length // of the body
	body   func(draw.Canvas)
	key    []entry
}

// below adds a part to the bottom of the body.
func (f *Figure) below(height vg.Length, part func(draw.Canvas)) {
	above := f.body
	f.height += height
	f.body = func(c draw.Canvas) {
		above(draw.Crop(c, 0, 0, height, 0))
		part(draw.Crop(c, 0, 0, 0, height-c.Size().Y))
	}
}

// A Format is a kind of image file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = ".svg"
	PNG Format = ".png"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) Format { return Format(strings.ToLower(filepath.Ext(path))) }

// Write draws the figure as PNG if that is the format, and otherwise as SVG.
func (f *Figure) Write(w io.Writer, format Format) error {
	title, key := wrap(f.Title, width-2*margin), keyRows(f.key)
	height := f.height + vg.Length(len(title)+len(key))*lineHeight + 2*margin
	if format == PNG {
		c := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsAnInch))
		f.draw(draw.New(c), title, key)
		_, err := vgimg.PngCanvas{Canvas: c}.WriteTo(w)
		return err
	}
	c := vgsvg.New(width, height)
	f.draw(draw.New(c), title, key)
	var svg bytes.Buffer
	if _, err := c.WriteTo(&svg); err != nil {
		return err
	}
	// The font is named once, with others of the same metrics. vgsvg neither stretches the images it embeds nor names their type rightly.
	_, err := strings.NewReplacer("\n\tstyle=\"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;font-size:8px\"", "",
		"<svg ", `<svg font-family="Liberation Sans,Arial,Helvetica,sans-serif" font-size="8" `,
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`).WriteString(w, svg.String())
	return err
}

func (f *Figure) draw(c draw.Canvas, title []string, key [][]entry) {
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	for _, line := range title {
		write(c, line, vg.Point{X: c.Center().X, Y: c.Max.Y - lineHeight/2}, draw.XCenter)
		c.Max.Y -= lineHeight
	}
	drawKey(c, key)
	f.body(draw.Crop(c, 0, 0, vg.Length(len(key))*lineHeight, 0))
}
