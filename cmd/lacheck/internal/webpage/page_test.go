package webpage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"lacheck/analysis"
	"lacheck/dynamics"
	"lacheck/examples"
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

func htmlOf(p *Page) string {
	var page strings.Builder
	must(0, p.Write(&page))
	return page.String()
}

func game(text string) analysis.Input { return analysis.Input{Text: text} }
func example(name string) analysis.Input {
	return analysis.Input{Name: name, Text: must(examples.Get(name)).Text}
}

// A reading is what the sliders of a point show.
type reading struct {
	K, Alpha, Reason, Radius, Rate, Marks, Invalid string
	Verdict                                        theorems.Verdict
	FullRadius                                     float64
}

// A check is a visit, and what must be true of its result.
type check struct {
	visit
	judge func(*testing.T, json.RawMessage)
}

func checking[R any](v visit, judge func(*testing.T, R)) check {
	return check{v, func(t *testing.T, text json.RawMessage) {
		var result R
		must(0, json.Unmarshal(text, &result))
		judge(t, result)
	}}
}

// All checks share one start of each browser, which takes longer than they do.
func TestInBrowsers(t *testing.T) {
	checks := slices.Concat(verdictChecks(t), controlChecks(t), layoutChecks(t))
	for name := range browsers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for i, result := range inBrowser(t, name, slice.Map(checks, func(c check) visit { return c.visit })) {
				checks[i].judge(t, result)
			}
		})
	}
}

// slidersOnly returns a page with the words and sliders of the first point.
func slidersOnly(t *testing.T, in analysis.Input, o analysis.Options) string {
	r := must(analysis.NewModel(in).(view.Model[analysis.Options]).Views(t.Context(), o))
	p := pointPart(t.Context(), r.Report, 0)
	p.show(r, 0, false, o.KMax, 1)
	return htmlOf(&Page{Parts: []part{p}})
}

// verdictChecks hold the sliders to lacheck verify. At a setting that ends in " ?" they must say that they cannot tell.
func verdictChecks(t *testing.T) (checks []check) {
	type options = analysis.Options
	xy, flat := game("min x max y: x*y"), game("min x max y: x^2 - y^2")
	dense := game("min x[3] max y[3]: x' * randn(3, 3, seed = 1) * y + dot(x, x)/5 - y[0]^2")
	curved := game("min x[2] max y: sin(x[0] + 2*x[1])*y; at x = [0, 0], y = 0")
	cubic := game("min x max y: x*y - x^4; at x = 0, y = 0")
	listed := analysis.Input{Spectrum: []complex128{1 + 0.1i, 1 - 0.1i, 0.5}, Of: analysis.OfStep, Partial: true}
	for _, c := range []struct {
		in analysis.Input
		options
		says     string // at the first setting
		settings string
	}{
		{example("nonlinear"), options{KMax: 200}, "converges near the point (proved)", "94 0.976, 94 0.977, 190 0.49, 1 0.013, 201 0.5 ?"},
		{xy, options{LR: "1"}, "does not converge (proved)", "2 0.400002, 2 0.399998, 2 0.4 ?, 2 0.40000000000000000001 ?, 1 1e-9, 3 0.4615384 ?"}, // α < 2/5, and 6/13
		{xy, options{LR: "1", K: []int{2}, Alpha: "0.4"}, "", "2 0.4"},
		{xy, options{K: []int{5}, Alpha: "0.99999999999999999999"}, "", "5 0.5"},
		{xy, options{LR: "3"}, "", "30 1e-16, 30 1e-14"},
		{flat, options{LR: "1"}, "does not converge", "4 0.5, 3 0.5"}, // radius 1 at every even k
		{game("min x max y: x^2 - y^2 + x^4; at x = 0, y = 0"), options{LR: "1"}, "undecided", "4 0.5 ?, 3 0.5"},
		{xy, options{Method: "eg"}, "is faster than the base method", "19 0.871, 5 0.02, 1 0.999"},
		{xy, options{Method: "eg", Goal: theorems.Converge}, "converges", "5 0.02"},
		{xy, options{Method: "gd_alt"}, "converges", "5 0.5"},
		{xy, options{Method: "gd(momentum=0.5)", State: dynamics.Keep}, "", "5 0.5, 19 0.871, 30 0.25, 1 0.013"},
		{xy, options{Method: "gd(momentum=0.5)", State: dynamics.Reset}, "", "5 0.5, 19 0.871, 30 0.25, 1 0.013"},
		{xy, options{Method: "gd(momentum=0.5)", State: dynamics.Pullback}, "", "5 0.5, 19 0.871"},
		{xy, options{Method: "ogd"}, "is faster", "19 0.871, 5 0.02"},
		{dense, options{Method: "gd_alt(momentum=0.4)", Goal: theorems.Converge, KMax: 6}, "only sampled", "5 0.25 ?, 1 0.97 ?"}, // one block of 12 rows
		{dense, options{Method: "gd_alt(momentum=0.4)", State: dynamics.Reset, KMax: 6}, "", "5 0.25 ?, 19 0.871 ?"},
		{game("min x[2] max y: (x[0] + 2*x[1])*y + y^2/9"), options{Method: "gd_alt(momentum=0.2)", KMax: 6}, "", "5 0.5 ?, 19 0.871 ?"},
		{xy, options{LR: "1e-4"}, "", "5 0.5, 1 0.013"},
		{example("rock-paper-scissors"), options{}, "transverse", "5 0.5 ?, 19 0.999"},
		{curved, options{}, "only if the equilibria form a manifold", "5 0.5 ?, 19 0.999"},
		{curved, options{Transverse: true}, "assumes that the equilibria form a manifold", "5 0.5, 19 0.999"},
		{game("min x max y: x*y + z*z*0; min z: z; constrain z in [0, 1]"), options{}, "converges near the point", "5 0.5, 5 0.9"},
		{xy, options{Noise: "0.1"}, "is stable in mean square", "5 0.5, 5 0.9"},
		{xy, options{For: []string{"lr=0.1:0.2"}}, "no ranges for the other values", "5 0.5 ?, 5 0.9"},
		{xy, options{For: []string{"lr=0.1:0.2"}, K: []int{5}, Alpha: "0.5"}, "For every lr", "5 0.5"},
		{xy, options{From: "x=-1:1,y=-1:1"}, "converges (proved)", "5 0.5, 5 0.9 ?"},
		{cubic, options{From: "x=1.5:1.6,y=0"}, "no ranges for your starts", "5 0.5 ?, 5 0.9 ?"},
		{cubic, options{From: "x=0:0.001,y=0", K: []int{20}, Alpha: "0.5"}, "every given start", "20 0.5"},
		{game("min x max y: sin(x)*y; search x in [-1, 4], y in [-1, 1]"), options{}, "for this point alone", "5 0.5, 5 0.9"},
		{xy, options{At: "x=1,y=1", NoRefine: true}, "not stationary", "5 0.5"},
		{listed, options{KMax: 70}, "undecided", "5 0.5 ?, 5 0.9 ?, 63 0.5"},
	} {
		c.KMax, c.Margin = cmp.Or(c.KMax, 30), "0"
		settings := strings.Split(c.settings, ", ")
		verified := slice.Map(settings, func(setting string) *analysis.Report {
			o, words := c.options, strings.Fields(setting)
			o.K, o.Alpha, o.KMax, o.Margin = []int{must(strconv.Atoi(words[0]))}, words[1], 1, ""
			return must(analysis.Analyze(c.in, o))
		})
		checks = append(checks, checking(visit{slidersOnly(t, c.in, c.options), "settings", settings}, func(t *testing.T, readings []reading) {
			name := fmt.Sprintf("%.40q with %s", c.in.Text, must(json.Marshal(c.options)))
			if len(readings) == 0 || readings[0].Invalid != "" || !strings.Contains(readings[1].Reason, c.says) {
				t.Fatalf("%s: want %q first in %+v", name, c.says, readings)
			}
			for i, got := range readings[1:] {
				want, setting := verified[i].Verdict, verified[i].Points[0].Focus().Setting
				if strings.HasSuffix(settings[i], "?") {
					want = theorems.Undecided
				}
				if got.Verdict != want {
					t.Errorf("%s at %s: the page has %s, %q; verify %s, %q", name, settings[i], got.Verdict, got.Reason, verified[i].Verdict, verified[i].Reason)
				}
				if got.Radius == fmt.Sprintf("too close to %.12g to estimate", setting.Radius.Float64()) || c.For != nil {
					continue
				}
				if radius := setting.Radius.Float64(); !(math.Abs(got.FullRadius-radius) <= 1e-11*radius) || got.Marks == "" {
					t.Errorf("%s at %s: the page has the radius %v (%s) and marks %q; verify %v", name, settings[i], got.FullRadius, got.Radius, got.Marks, radius)
				}
			}
		}))
	}
	return checks
}

func controlChecks(t *testing.T) []check {
	page := slidersOnly(t, example("nonlinear"), analysis.Options{KMax: 200})
	notEstimated := func(t *testing.T, r []reading) {
		if r[1].Rate != "not estimated" {
			t.Errorf("the radius is out of reach, but the rate is given: %+v", r[1])
		}
	}
	return []check{
		checking(visit{page, "back", "190 0.49"}, func(t *testing.T, r [2]reading) {
			if want := map[string]theorems.Verdict{"94": theorems.Holds, "190": theorems.Fails}[r[0].K]; r[0] != r[1] || r[0].Verdict != want {
				t.Errorf("after Back the page shows %+v, but its boxes mean %+v", r[0], r[1])
			}
		}),
		// With λ = 1 + 3i the rate at k = 1000 is near √10. With λ = i it is 0.46 where the radius is 1e-10 at k = 30.
		checking(visit{slidersOnly(t, game("min x max y: x*y"), analysis.Options{LR: "3", KMax: 5}), "settings", []string{"1000 0.5"}}, notEstimated),
		checking(visit{slidersOnly(t, game("min x max y: x*y + x^2/2 - y^2/2"), analysis.Options{LR: "1", KMax: 5}), "settings", []string{"30 0.50000000005"}}, notEstimated),
		checking(visit{page, "arrows", nil}, func(t *testing.T, r []reading) {
			if got := fmt.Sprint(slice.Map(r, func(r reading) string { return r.K + ":" + r.Alpha })); got != "[94:0.489 93:0.489 93:0.488 92:0.488]" {
				t.Errorf("the arrows lead through %s", got)
			}
		}),
		checking(visit{page, "settings", []string{"0 0.5", "2.5 0.5", "5 1", "5 -1", "0 0", "5 0.5"}}, func(t *testing.T, r []reading) {
			for i, want := range []string{"", "k", "k", "alpha", "alpha", "k,alpha", ""} {
				if valid := want == ""; r[i].Invalid != want || (r[i].Marks != "") != valid || (r[i].Radius != "") != valid || (r[i].Verdict == theorems.Holds) != valid {
					t.Errorf("want %q marked as wrong in %+v", want, r[i])
				}
			}
		}),
	}
}

func TestPageOfALargeSpectrumIsSmall(t *testing.T) {
	random, in := rand.New(rand.NewPCG(1, 2)), analysis.Input{Of: analysis.OfStep}
	for range 4000 {
		z := cmplx.Rect(math.Sqrt(random.Float64()), math.Pi*random.Float64())
		in.Spectrum = append(in.Spectrum, z, cmplx.Conj(z))
	}
	p := must(New(t.Context(), in, analysis.Options{KMax: 5, Margin: "0", K: []int{1}, Alpha: "0.9"}, Extras{}))
	if size := len(htmlOf(p)); size > 500_000 || p.Parts[0].Sliders == nil || len(p.Parts[0].Pictures) != 2 {
		t.Errorf("the page has %d bytes, and remarks %q", size, p.Parts[0].Remarks)
	}
}

// A shape is what a page is like at the width of a phone.
type shape struct {
	Texts                                 []string
	Sliders                               string // the sections that have them
	Figures, DeadLinks, Scrolling, Marked int
	TooWide                               bool
}

func layoutChecks(t *testing.T) []check {
	expect := func(p *Page, figures int, sliders string, texts ...string) check { // texts: a selector, what it must hold, and so on
		var selectors []string
		for pair := range slices.Chunk(texts, 2) {
			selectors = append(selectors, pair[0])
		}
		return checking(visit{htmlOf(p), "layout", selectors}, func(t *testing.T, got shape) {
			for i, text := range got.Texts {
				if !strings.Contains(text, texts[2*i+1]) {
					t.Errorf("%s holds %q, want %q", selectors[i], text, texts[2*i+1])
				}
			}
			if got.Texts = nil; got.Figures != figures || got.Sliders != sliders || got.DeadLinks > 0 || got.TooWide || got.Marked != got.Scrolling {
				t.Errorf("%s: got %+v, want %d figures and sliders in %q", p.Title, got, figures, sliders)
			}
		})
	}
	const hostile = `</pre></script><img src="x.png"><b id='injected'>&amp;`
	text := "\n# " + hostile + "\nc = 1 # coupling\nmin x max y: c*x*y"
	marked := must(New(t.Context(), game(text), analysis.Options{KMax: 30, Set: []string{"c=1.5"}}, Extras{Sweep: analysis.SweepOptions{Vary: "lr=0.1,0.2"}}))
	marked.Command, marked.Title, marked.Facts[0].Text, marked.Parts[0].Tables[0].Table.Rows[0][0].Text = hostile, hostile, hostile, hostile
	marked.Parts[0].Sliders.Meets.Text = hostile

	many := must(New(t.Context(), game("min x max y: sin(x)*sin(y); search x in [-4, 4], y in [-4, 4]"), analysis.Options{KMax: 70, K: []int{5}, Alpha: "0.5"}, Extras{}))
	if size := len(htmlOf(many)); size > 300_000 {
		t.Errorf("the page of 13 points has %d bytes", size)
	}
	return []check{
		expect(marked, 5, "answer", "#game", strings.Replace(text, "c = 1", "c = 1.5", 1), "#command", hostile, "title", hostile, "dd", hostile, "td", hostile, "[name=reason]", hostile),
		expect(many, 6, "point-1 point-2 point-3 point-6 point-7 point-8 point-11 point-12 point-13",
			"title", "sin(x)*sin(y)", ".card", "Your setting fails.", ".card + .card", "9 of the 13 stationary points:", "#point-7 .card", "holds at this point.",
			"#point-7 .card p + p", "nothing of starts that are far away", "#answer a[href='#point-7']", "7", "#point-7 figure", "k and α"),
		expect(must(New(t.Context(), game("min x max y: x*y - x^2/20"), analysis.Options{KMax: 30, K: []int{5}, Alpha: "0.9"}, Extras{})), 4, "answer",
			"h2 + [data-verdict=fails]", "k = 5, α = 0.9", "#answer > p:nth-of-type(3)", "not a Nash equilibrium"),
		expect(must(New(t.Context(), game("sample a = rows([1, 2]); min x max y: a*x*y"), analysis.Options{KMax: 30}, Extras{})), 2, "", "#answer .small", "cannot tell"),
	}
}
