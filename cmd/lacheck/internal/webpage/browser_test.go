package webpage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lacheck/analysis"
	"lacheck/dynamics"
	"lacheck/internal/output/view"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func htmlOf(p *Page) string {
	var page strings.Builder
	if err := p.Write(&page); err != nil {
		panic(err)
	}
	return page.String()
}

// inBrowser opens the page as a local file in headless Chromium and, once it has
// loaded, evaluates the body of a function. Its value is decoded into result.
func inBrowser[R any](t *testing.T, page, script string) (result R) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "report.html")
	page += `<script>onload = () => { document.body.textContent = JSON.stringify((() => {` + script + `})()) }</script>`
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	browser := exec.Command(chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--enable-logging=stderr", "--user-data-dir="+t.TempDir(), "--dump-dom", path)
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox") // it does not start as root otherwise
	}
	var log bytes.Buffer
	browser.Stderr = &log
	dom, err := browser.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	if messages := regexp.MustCompile(`.*:CONSOLE.*`).FindAllString(log.String(), -1); messages != nil {
		t.Fatalf("the page has errors, or asks for something outside it: %q", messages)
	}
	_, body, _ := strings.Cut(string(dom), "<body>")
	if err := json.NewDecoder(strings.NewReader(html.UnescapeString(body))).Decode(&result); err != nil {
		t.Fatalf("%v in %.300s", err, body)
	}
	return result
}

// A reading is what the page shows at one position of the sliders.
type reading struct {
	Radius         float64
	Verdict, Marks string
}

func TestSlidersShowTheProgramsRadius(t *testing.T) {
	const (
		xy      = "min x max y: x*y"
		eq9     = "min x max y: -log(2 + exp(-x*y)) + 0.001*(-y^2/2 + y^4/4)"
		dense   = "min x[3] max y[3]: x' * randn(3, 3, seed = 1) * y + dot(x, x)/5 - y[0]^2"
		neutral = "min x[2] max y: (x[0] + 2*x[1])*y + y^2/9"
	)
	cases := []struct {
		game, method string
		state        dynamics.Policy
	}{
		{eq9, "gd", ""},
		{xy, "eg", ""},
		{xy, "gd(lr=1e-4)", ""},
		{dense, "gd_alt", ""},
		{neutral, "gd", ""},
		{xy, "gd(momentum=0.5)", dynamics.Keep},
		{xy, "gd(momentum=0.5)", dynamics.Reset},
		{xy, "gd(momentum=0.5)", dynamics.Pullback},
		{eq9, "ogd", dynamics.Keep},
		{dense, "gd(momentum=-0.3)", dynamics.Keep},
		{dense, "gd_alt(momentum=0.4)", dynamics.Keep}, // one block of 12 rows
		{dense, "gd_alt(momentum=0.4)", dynamics.Reset},
		{neutral, "gd_alt(momentum=0.2)", dynamics.Keep},
	}
	settings := []struct {
		K     int
		Alpha string
	}{{5, "0.5"}, {1, "0.013"}, {19, "0.871"}, {40, "0.25"}}

	var all Page // one page for all, as the browser is slow to start
	for _, c := range cases {
		r := must(analysis.NewModel(analysis.Input{Text: c.game}).(view.Model[analysis.Options]).Views(t.Context(), analysis.Options{Method: c.method, State: c.state, KMax: 3}))
		all.Parts = append(all.Parts, part{Sliders: must(newSliders(must(r.View(0)), 40))})
	}
	readings := inBrowser[[][]reading](t, htmlOf(&all), fmt.Sprintf(`
		const move = (slider, value) => { slider.value = value; slider.dispatchEvent(new Event("input", {bubbles: true})) };
		return [...document.forms].map(form => %s.map(({K, Alpha}) => {
			move(form.kSlider, K);
			move(form.alphaSlider, Alpha);
			return {Radius: +form.radius.title, Verdict: form.verdict.value, Marks: form.querySelector("path.cycle").getAttribute("d")};
		}))`, must(json.Marshal(settings))))

	for i, c := range cases {
		for j, s := range settings {
			o := analysis.Options{Method: c.method, State: c.state, KMax: 1, K: []int{s.K}, Alpha: s.Alpha}
			want, got := must(analysis.Analyze(analysis.Input{Text: c.game}, o)).Points[0].Focus().Setting, readings[i][j]
			verdict, transverse := strings.CutSuffix(got.Verdict, ", outside the neutral directions")
			helps := verdict == "converges" || verdict == "is faster than the base method"
			if radius := want.Radius.Float64(); !(math.Abs(got.Radius-radius) <= 1e-11*radius) || helps != (want.Verdict == "holds") || transverse != (c.game == neutral) {
				t.Errorf("%v at %v: the page has %v, %q; the program %v, %s", c, s, got.Radius, got.Verdict, radius, want.Verdict)
			}
			if got.Marks == "" || j > 0 && got.Marks == readings[i][0].Marks {
				t.Errorf("%v at %v: the eigenvalues did not move from %q", c, s, got.Marks)
			}
		}
	}
	for i, known := range []float64{0.979857, 0.988665, 1.018035} { // docs/reference/methods.md
		if got := readings[5+i][0].Radius; math.Abs(got-known) > 1e-6 {
			t.Errorf("%v: radius %v, want %v", cases[5+i], got, known)
		}
	}
}

// At k = 4 the cycle has the radius 1 exactly, and float64 puts it on either side.
func TestSlidersClaimNothingOnTheBoundary(t *testing.T) {
	var all Page
	for _, game := range []string{"min x max y: x^2 - y^2; using gd(lr = 1)", "min x max y: x^4 - y^4; at x = 0, y = 0"} {
		all.Parts = append(all.Parts, must(New(t.Context(), analysis.Input{Text: game}, analysis.Options{K: []int{4}, Alpha: "0.5"}, Extras{})).Parts[0])
	}
	got := inBrowser[[]string](t, htmlOf(&all), `return [...document.forms].map(form => form.verdict.value)`)
	if want := slices.Repeat([]string{"is on a boundary, where this page cannot tell"}, 2); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPageLoadsAndKeepsTextAsText(t *testing.T) {
	const hostile = `</pre></script><img src="x.png"><b id='injected'>&amp;`
	game := "\n# " + hostile + "\nmin x max y: x*y"
	p := must(New(t.Context(), analysis.Input{Text: game}, analysis.Options{}, Extras{Sweep: analysis.SweepOptions{Vary: "lr=0.1,0.2"}}))
	p.Command, p.Method, p.Overview[0].Facts[0].Text, p.Parts[0].Tables[0].Table.Rows[0][0].Text = hostile, hostile, hostile, hostile
	got := inBrowser[struct {
		Texts    []string
		Injected bool
		Widths   []int
		Radius   string
	}](t, htmlOf(p), `return {
		Texts: ["#game", "#command", "title", "dd", "td"].map(name => document.querySelector(name).textContent),
		Injected: !!document.querySelector("#injected"),
		Widths: [...document.images].map(image => image.naturalWidth),
		Radius: document.forms[0].radius.value,
	}`)
	if want := []string{game, hostile, "Lookahead with " + hostile, hostile, hostile}; got.Injected || !slices.Equal(got.Texts, want) {
		t.Errorf("the page shows %q, want %q", got.Texts, want)
	}
	if len(got.Widths) != 5 || slices.Min(got.Widths) == 0 {
		t.Errorf("want five figures that load, got widths %v", got.Widths)
	}
	c := must(analysis.Analyze(analysis.Input{Text: game}, analysis.Options{})).Points[0].Recommended
	if want := fmt.Sprintf("%.6g", math.Pow(c.Rate.Float64(), float64(c.K))); got.Radius != want {
		t.Errorf("the page opens with radius %s, but the recommended setting has %s", got.Radius, want)
	}
}
