package figure

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"lacheck/analysis"
	"lacheck/dynamics"
	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func viewOf(game string, o analysis.Options) *view.View {
	return must(must(analysis.NewModel(analysis.Input{Text: game}).(view.Model[analysis.Options]).Views(context.Background(), o)).View(0))
}

// svgTexts checks that a figure is well-formed SVG with finite coordinates, and returns its texts.
func svgTexts(t *testing.T, f *Figure) []string {
	t.Helper()
	var svg bytes.Buffer
	if err := f.Write(&svg, SVG); err != nil {
		t.Fatal(err)
	}
	if bad := regexp.MustCompile(`.{30}(NaN|[+-]Inf)`).FindString(regexp.MustCompile(`base64,[^"]*`).ReplaceAllString(svg.String(), "")); bad != "" {
		t.Errorf("%s has %s", f.Title, bad)
	}
	var texts []string
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(text)) > 0 {
			texts = append(texts, string(text))
		}
	}
}

func TestExtremeGamesAreDrawn(t *testing.T) {
	for _, game := range []string{
		"min x max y: x*y; using gd(lr = 1e-12)",
		"min x max y: x*y; using gd(lr = 1e-200)",
		"min x max y: x*y; using gd(lr = 1e100)",
		"min x max y: x*y; using pp(lr = 1e30)",
		"min x max y: x*y; using gd_alt",                                     // on the unit circle
		"min x max y: x^2 - y^2; using gd(lr = 0.5)",                         // J = 0
		"min x max y: x^4 - y^4; at x = 0, y = 0",                            // J = I
		"min x max y: y^2 - x^2",                                             // nothing helps
		"min x max y: (x - 1e9)*(y + 1e-9)",                                  // far from the origin
		"min x max y: x*y - y - log(x); at x = 1, y = 1; using gd(lr = 1.5)", // runs leave the domain
		"min x max y: x*y; using gd(lr = 5, momentum = 0.9)",
	} {
		t.Run(game, func(t *testing.T) {
			for _, o := range []analysis.Options{{KMax: 30}, {KMax: 30, K: []int{3000}, Alpha: "0.5"}, {KMax: 30, Schedule: "4:0.2,3*(2:0.5):0.9,3000:0.5"}} {
				v := viewOf(game, o)
				svgTexts(t, must(Eigenvalues(v, 0)))
				svgTexts(t, must(Plane(v, 0)))
				model := analysis.NewModel(analysis.Input{Text: game})
				s := must(model.Simulate(t.Context(), o, analysis.SimulateOptions{Steps: 300}))
				svgTexts(t, must(Trajectory(s, model.(view.Model[analysis.Options]).Field())))
				svgTexts(t, must(Distance(s)))
				svgTexts(t, Map(must(model.Sweep(t.Context(), o, analysis.SweepOptions{Vary: "lr[0]=1e-9:1e9", Vary2: "lr[1]=1e-200,1,1e30", Log: true, Values: 6, Map: true}))))
			}
			for _, so := range []analysis.SweepOptions{{Vary: "lr=0.1"}, {Vary: "lr=1e-9:1e9", Log: true, Values: 3}} {
				svgTexts(t, Sweep(must(analysis.Sweep(analysis.Input{Text: game}, analysis.Options{KMax: 30}, so))))
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	const title = `</text><script>"a" & b</script>`
	if texts := svgTexts(t, &Figure{Title: title, body: func(draw.Canvas) {}}); !slices.Equal(texts, []string{title}) {
		t.Errorf("got %q", texts)
	}
}

// Under gd with lr 1 on xy, k = 3 converges for α < 6/13, and k = 8 for none.
func TestPlaneIsBlueWhereLookaheadHelps(t *testing.T) {
	var file bytes.Buffer
	if err := must(Plane(viewOf("min x max y: x*y; using gd(lr = 1)", analysis.Options{}), 8)).Write(&file, PNG); err != nil {
		t.Fatal(err)
	}
	img := must(png.Decode(&file))
	area := panelOf(img)
	for _, c := range []struct {
		k, alpha float64
		helps    bool
	}{{3, 0.44, true}, {3, 0.48, false}, {2, 0.38, true}, {2, 0.42, false}, {8, 0.1, false}} {
		r, _, b, _ := img.At(area.Min.X+int((c.k-0.5)/8*float64(area.Dx())), area.Max.Y-int(c.alpha*float64(area.Dy()))).RGBA()
		if r == b || (b > r) != c.helps {
			t.Errorf("at k = %g, α = %g: red %d, blue %d", c.k, c.alpha, r, b)
		}
	}
}

// With λ = −1 the radius is exactly 1 at each even k. That refutes an affine map, and decides nothing for another.
func TestPlaneIsNotBlueAtARadiusOfOne(t *testing.T) {
	for game, atEven := range map[string]string{"x^2 - y^2": "orange", "x^2 - y^2 + x^4; at x = 0, y = 0": "gray"} {
		var file bytes.Buffer
		must(0, must(Plane(viewOf("using gd(lr = 1); min x max y: "+game, analysis.Options{}), 8)).Write(&file, PNG))
		img := must(png.Decode(&file))
		area := panelOf(img)
		for k := 2; k <= 8; k++ {
			r, _, b, _ := img.At(area.Min.X+(2*k-1)*area.Dx()/16, area.Min.Y+area.Dy()/4).RGBA()
			if got := [...]string{"blue", "gray", "orange"}[1+cmp.Compare(r, b)]; got != [...]string{atEven, "blue"}[k%2] {
				t.Errorf("%s is %s at k = %d", game, got, k)
			}
		}
	}
}

// The eigenvalues that are not computed may be as large as 0.98, so some settings that suit the others are undecided.
func TestPlaneOfPartOfASpectrumIsGrayWhereItIsUndecided(t *testing.T) {
	v := viewOf("step a: 0.94*a + 0.3*b; step b: 0.94*b - 0.3*a; step c: 0.98*d; step d: -0.98*c; step x[40]: x/2", analysis.Options{KMax: 30, Top: 4})
	plane := must(v.Plane(30))
	if !followVerdicts(v, plane) || !someHelp(plane) {
		t.Errorf("want both blue and gray cells, given %v", plane.Periods)
	}
	for i, period := range plane.Periods {
		for j, alpha := range plane.Middles {
			if logRate := plane.LogRates[i][j]; math.IsNaN(logRate) != (period.At(alpha) == theorems.Undecided) {
				t.Fatalf("k = %d, α = %g is %s, but has the log rate %v", period.K, alpha, period.At(alpha), logRate)
			}
		}
	}
}

func TestKeyOfAPlaneClaimsOnlyWhatIsDrawn(t *testing.T) {
	const xy, tie = "min x max y: x*y", "step a: a + b; step b: b - a; step c: c^3 - c; at a = 0, b = 0, c = 0" // k = 1 fails, and at k = 2 the radius is 1
	for _, c := range []struct {
		game, label string
		lastK       int
		want        bool
	}{
		{xy, "only 360 of these k are drawn; others can differ", 361, true},
		{xy, "only 360 of these k are drawn; others can differ", 360, false},
		{xy, "no setting drawn here helps", 1, true},
		{tie, "no setting here is known to help", 2, true},
	} {
		if texts := svgTexts(t, must(Plane(viewOf(c.game, analysis.Options{KMax: 1}), c.lastK))); slices.Contains(texts, c.label) != c.want {
			t.Errorf("%+v: got %q", c, texts)
		}
	}
}

func TestThinningKeepsTheLargest(t *testing.T) {
	values := slice.Map(slice.Count(1, 20), func(i int) complex128 { return complex(0, float64(i)) })
	if got := slice.Map(thinned(values, 8), cmplx.Abs); !slices.Equal(got, []float64{20, 19, 18, 17, 12, 11, 6, 5}) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyUnseenCornersAreLeftOut(t *testing.T) {
	line := []vg.Point{{X: 0}, {X: 1, Y: 0.01}, {X: 5}, {X: 3}, {X: 3.2, Y: 1}, {X: 3, Y: 2}, {X: 0}} // it turns back at 5
	if got := simplified(line); !slices.Equal(got, slices.Delete(slices.Clone(line), 1, 2)) {
		t.Errorf("got %v", got)
	}
}

// On xy, eg converges for lr < 1, and nothing moves at c = 1. Past that, the game has no value.
func TestMapColoursAreTheVerdicts(t *testing.T) {
	game := analysis.Input{Text: "c = 0; min x max y: sqrt(1 - c)*x*y + x^4; at x = 0, y = 0; using eg"}
	f := Map(must(analysis.Sweep(game, analysis.Options{}, analysis.SweepOptions{Vary: "c=0,1,2", Vary2: "lr=0.5,1.5", Map: true})))
	var file bytes.Buffer
	if err := f.Write(&file, PNG); err != nil {
		t.Fatal(err)
	}
	img := must(png.Decode(&file))
	area := panelOf(img)
	for i, want := range []string{"blue", "orange", "gray", "gray", "gray", "gray"} {
		r, _, b, _ := img.At(area.Min.X+(i/2*2+1)*area.Dx()/6, area.Max.Y-(i%2*2+1)*area.Dy()/4).RGBA()
		if got := [...]string{"blue", "gray", "orange"}[1+cmp.Compare(r, b)]; got != want {
			t.Errorf("cell %d of the base method is %s, want %s", i, got, want)
		}
	}
	for _, label := range []string{"converges from nearby", "is unstable", "undecided (neutral directions)", "no analysis"} {
		if texts := svgTexts(t, f); !slices.Contains(texts, label) {
			t.Errorf("%q is not among %q", label, texts)
		}
	}
}

func TestSyncsAreInTheOrderOfTime(t *testing.T) {
	stages := viewOf("min x max y: x*y", analysis.Options{Schedule: "2:0.5,4*(3:0.5,5:0.5):0.7,7:0.5"}).Setting.Exact()
	if got := slice.Map(syncs(stages), theorems.Steps); !slices.Equal(got, []int{2, 5, 10, 34, 41}) {
		t.Errorf("the syncs are after %v steps", got)
	}
}

// With state kept or reset, the cycle's eigenvalues are no images of single eigenvalues of J.
func TestStagesAreShownByAngleOnlyWhereThatIsTrue(t *testing.T) {
	for _, state := range []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback} {
		v := viewOf("min x max y: x*y; using gd(momentum = -0.3)", analysis.Options{KMax: 30, State: state, Schedule: "10:0.5,30:0.4"})
		texts := svgTexts(t, must(Eigenvalues(v, 0)))
		if !slices.Contains(texts, "after each sync") || slices.Contains(texts, "the same by angle; darker is later") != (state == dynamics.Pullback) {
			t.Errorf("%s: %q", state, texts)
		}
	}
}

func TestScheduleIsTheGivenOneOrElseTheOneFound(t *testing.T) {
	const game = "min x[2] max y[2]: dot(x, [0.1, 1]*y); using gd_alt(lr = 0.5)"
	v := viewOf(game, analysis.Options{Stages: 2, K: []int{5}, Alpha: "0.5"})
	if f := must(Schedule(v)); !strings.HasSuffix(f.Title, v.Schedule.Name()) || !slices.Contains(svgTexts(t, f), "at the rate of "+v.Recommended.Name()+" alone") {
		t.Errorf("got %q", svgTexts(t, f))
	}
	if f := must(Schedule(viewOf(game, analysis.Options{Stages: 2, Schedule: "3:0.5,7:0.5"}))); !strings.HasSuffix(f.Title, "3:0.5,7:0.5") {
		t.Errorf("got %q", f.Title)
	}
	if _, err := Schedule(viewOf(game, analysis.Options{})); err == nil {
		t.Error("a single setting is drawn as a schedule")
	}
}

func TestLongLabelsFitAndKeepTheirEnds(t *testing.T) {
	for _, middle := range []string{strings.Repeat("30:0.45,", 8), strings.Repeat("30:0.45,", 250), "30:0." + strings.Repeat("4", 300) + ","} {
		rows := keyRows([]entry{{label: "given: the schedule " + middle + "7:0.5, rate 0.9", line: lookaheadLine}})
		if len(rows) > 4 || !strings.HasPrefix(rows[0][0].label, "given:") || !strings.HasSuffix(rows[len(rows)-1][0].label, "0.9") ||
			slices.ContainsFunc(rows, func(row []entry) bool { return row[0].width() > keyWidth }) {
			t.Errorf("%+v", rows)
		}
	}
}

// panelOf finds the first run of pixels that are not white, through the middle of an image and longer than any text.
func panelOf(img image.Image) image.Rectangle {
	size := img.Bounds().Size()
	longRun := func(n int, at func(int) color.Color) (from, to int) {
		for i := range n {
			if r, g, b, _ := at(i).RGBA(); min(r, g, b) < 0xffff {
				continue
			} else if i-from > 200 {
				return from, i
			}
			from = i + 1
		}
		return 0, 0
	}
	left, right := longRun(size.X, func(x int) color.Color { return img.At(x, size.Y/3) })
	top, bottom := longRun(size.Y, func(y int) color.Color { return img.At(right-12, y) })
	return image.Rect(left, top, right, bottom)
}

func TestWindowShowsEachEigenvalueAndTheCircle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		size := math.Pow(10, 1-7*random.Float64())
		z := cmplx.Rect(math.Exp(size*size*random.NormFloat64()/10), size*random.NormFloat64())
		re, im := spectrum{values: []complex128{z, cmplx.Conj(z)}, goal: 1}.window()
		for _, w := range []complex128{z, cmplx.Conj(z), z / complex(cmplx.Abs(z), 0)} {
			if x, y := re.share(real(w)), im.share(imag(w)); !(0 < min(x, y) && max(x, y) < 1) {
				t.Fatalf("%v: %v is outside %v × %v", z, w, re, im)
			}
		}
		if size < 1e-3 && im.length() > 20*size {
			t.Fatalf("%v is not zoomed to: %v", z, im)
		}
	}
}

func TestTicksSayWhereTheyAre(t *testing.T) {
	read := func(s string) float64 {
		return must(strconv.ParseFloat(strings.NewReplacer("−", "-", " ", "").Replace(s), 64))
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		a := axis{label: "x", log: random.IntN(4) == 0}
		a.min = []float64{0, 1, -3, 40 * random.NormFloat64()}[random.IntN(4)]
		a.max = a.min + math.Pow(10, 2-11*random.Float64())
		label, ticks := a.labelled(150, func(string) vg.Length { return 17 })
		if len(ticks) < 2 || len(ticks) > 20 {
			t.Fatalf("%+v has %d ticks", a, len(ticks))
		}
		for _, tick := range ticks {
			value := read(tick.label)
			if label != "x" {
				value -= read(label[1:])
			}
			if a.log {
				value = math.Log10(value)
			}
			if share := a.share(tick.at); !(math.Abs(a.share(value)-share) < 1e-3 && math.Abs(share-0.5) < 0.501) {
				t.Fatalf("%+v: %q on %q stands at %v", a, tick.label, label, tick.at)
			}
		}
	}
}

func BenchmarkPlane(b *testing.B) {
	v := viewOf("min x max y: x*y", analysis.Options{})
	for _, format := range []Format{SVG, PNG} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := must(Plane(v, 0)).Write(io.Discard, format); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
