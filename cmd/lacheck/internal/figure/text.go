package figure

import (
	"image/color"
	"math"
	"strconv"
	"strings"
	"sync"

	"lacheck/internal/output/decimal"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const fontSize = 8

var lettering = sync.OnceValue(func() text.Style {
	face, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	sans := font.Font{Typeface: "Liberation", Variant: "Sans"}
	fonts := font.NewCache(font.Collection{{Font: sans, Face: face}})
	return text.Style{Color: color.Black, Font: font.From(sans, fontSize), YAlign: draw.YCenter, Handler: text.Plain{Fonts: fonts}}
})

func textWidth(s string) vg.Length { return lettering().Width(s) }

// write centres a line of text on at's height.
func write(c draw.Canvas, s string, at vg.Point, align draw.XAlignment) {
	style := lettering()
	style.XAlign = align
	at.Y += 0.8 // the font's box leaves more room above than below
	c.FillText(style, at, s)
}

func writeUpward(c draw.Canvas, s string, centre vg.Point) {
	style := lettering()
	style.XAlign, style.Rotation = draw.XCenter, math.Pi/2
	c.FillText(style, centre, s)
}

// wrap breaks a text into lines at spaces, and cuts it after a few.
func wrap(s string, room vg.Length) []string {
	const mostLines = 4
	var lines []string
	for _, word := range strings.Fields(s) {
		switch last := len(lines) - 1; {
		case last >= 0 && textWidth(lines[last]+" "+word+" …") <= room:
			lines[last] += " " + word
		case len(lines) == mostLines:
			lines[last] += " …"
			return lines
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

// number writes x compactly, as in −0.25 and 3e−7.
func number(x float64, digits int) string {
	s := strconv.FormatFloat(x, 'g', digits, 64)
	if x == 0 || math.Abs(x) >= 1 && math.Abs(x) < 1e6 {
		rounded, _ := strconv.ParseFloat(s, 64)
		s = strconv.FormatFloat(math.Abs(rounded), 'f', -1, 64)
		if x < 0 {
			s = "-" + s
		}
	}
	return strings.NewReplacer("e-0", "e−", "e+0", "e", "e+", "e", "-", "−").Replace(s)
}

// rate writes e^logRate with enough digits to tell it from e^reference.
func rate(logRate, reference float64) string {
	if d := math.Expm1(logRate); d != 0 && math.Abs(d) < 1e-4 {
		return decimal.NearOne(number(d, 2))
	}
	return number(math.Exp(logRate), 3+int(min(4, max(0, -math.Log10(math.Abs(logRate-reference))))))
}
