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

// wrap breaks a text into lines at spaces and, in a word that is too long, after commas.
// Of a text that needs more than a few lines it keeps the start and the end.
func wrap(s string, room vg.Length) []string {
	const mostLines, gap = 4, "… "
	room -= textWidth(gap)
	var lines []string
	for _, word := range strings.Fields(s) {
		pieces := []string{word}
		if textWidth(word) > room/2 {
			pieces = strings.Fields(strings.ReplaceAll(word, ",", ", "))
		}
		for _, piece := range pieces {
			if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+piece) <= room {
				lines[last] += " " + piece
			} else {
				lines = append(lines, shortened(piece, room))
			}
		}
	}
	if len(lines) > mostLines {
		end := strings.Fields(strings.Join(lines[len(lines)-2:], " "))
		for len(end) > 1 && textWidth(strings.Join(end, " ")) > room {
			end = end[1:]
		}
		lines = append(lines[:mostLines-1], gap+strings.Join(end, " "))
	}
	return lines
}

// shortened cuts the end off a word that is too long for a line.
func shortened(word string, room vg.Length) string {
	for i := range word {
		if textWidth(word[:i]) > room-fontSize {
			return word[:i] + "…"
		}
	}
	return word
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
