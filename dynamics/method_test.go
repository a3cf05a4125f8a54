package dynamics

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"lacheck/ball"
)

func TestCallsCoverTheTable(t *testing.T) {
	for _, name := range Names() {
		for _, option := range append(method(name, 1, 1).OptionNames()[1:], "") {
			if !slices.ContainsFunc(calls, func(call string) bool {
				return strings.Fields(call)[0] == name && strings.Contains(call, option)
			}) {
				t.Errorf("no test call has %s with %q", name, option)
			}
		}
	}
}

func TestBadOptions(t *testing.T) {
	for call, want := range map[string]string{
		"sgd":                          "the methods are gd, gd_alt, eg",
		"gd rate=1":                    "gd has no option rate; it takes lr, momentum, nesterov",
		"gd steps=2":                   "steps belongs to gd_alt, adam_alt",
		"eg momentum=0.5":              "eg has no option momentum",
		"gd lr=0":                      "lr must be positive, not 0",
		"gd lr=0.1,-0.2":               "lr must be positive, not -0.2",
		"gd lr=1,2,3":                  "lr has 3 values",
		"gd lr=1 lr=2":                 "lr is given twice",
		"gd lr=1e-400":                 "lr is past the limit",
		"gd momentum=1e400":            "momentum is past the limit",
		"gd nesterov=1":                "nesterov needs a momentum",
		"gd nesterov=1,0 momentum=0,1": "nesterov needs a momentum",
		"gd nesterov=2 momentum=0.5":   "nesterov must be true or false",
		"gd_alt steps=0":               "steps must be a positive integer",
		"gd_alt steps=1.5":             "steps must be a positive integer",
		"gd_alt steps=1,1e30":          "past the limit of 1000",
		"eg extrapolation=-1":          "extrapolation must be at least 0",
		"adam beta1=1":                 "beta1 must be above -1 and below 1",
		"adam beta2=-0.1":              "beta2 must be at least 0",
		"adam eps=0":                   "eps must be positive",
		"adam second_moment=-1":        "second_moment must be at least 0",
	} {
		if _, err := parse(call, 1, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", call, err, want)
		}
	}
	for _, sizes := range [][]int{nil, {1, 0}} {
		if _, err := New("gd", nil, sizes); err == nil {
			t.Errorf("sizes %v were accepted", sizes)
		}
	}
}

func TestDescriptions(t *testing.T) {
	for call, want := range map[string]string{
		"gd":                                 "gd(lr = 0.1) 0 1 false",
		"gd momentum=0 lr=1e-9":              "gd(lr = 1e-09, momentum = 0) 0 1 false",
		"gd nesterov=1 momentum=1/3":         "gd(lr = 0.1, momentum = 1/3, nesterov = true) 1 1 false",
		"gd lr=0.1,0.1":                      "gd(lr = [0.1, 0.1]) 0 1 false",
		"eg lr=0.10000000000000000000001,2":  "eg(lr = [0.10000000000000000000001, 2]) 0 2 true",
		"gd_alt steps=1,5":                   "gd_alt(lr = 0.1, steps = [1, 5]) 0 3 true",
		"ogd":                                "ogd(lr = 0.1) 1 1 false",
		"cgd":                                "cgd(lr = 0.1) 0 1 true",
		"adam beta1=0 second_moment=0.5,0.5": "adam(lr = 0.1, beta1 = 0, second_moment = [0.5, 0.5]) 0 1 false",
	} {
		m := method(call, 1, 1)
		if got := fmt.Sprint(m, m.States(), m.Gradients(), m.NeedsPlayers()); got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
}

func TestWith(t *testing.T) {
	m := method("eg", 1, 1)
	changed := must(m.With(Option{Name: "lr", Values: []*big.Rat{rat("0.5"), rat("2")}}))
	if got := fmt.Sprint(changed.Option("extrapolation"), m.Option("lr"), m.Option("momentum")); got != "[1/2 2/1] [1/10 1/10] []" {
		t.Errorf("got %s", got)
	}
}

func TestFreeze(t *testing.T) {
	m := method("adam", 1, 1)
	h := randomMatrix(1, 2, 2)
	_, runErr := m.LinearRun(curved{h, 0}, []float64{0, 0})
	_, incrementErr := m.Increment(ball.FromDense(h))
	_, estimateErr := m.EstimateIncrement(h)
	_, blockErr := m.SingularBlock(ball.Int(1))
	for i, err := range []error{incrementErr, estimateErr, blockErr, runErr} {
		if !errors.Is(err, ErrNotFrozen) {
			t.Errorf("view %d without a second moment: %v", i, err)
		}
	}
	for _, moment := range [][]float64{{1}, {1, -1}, {1, math.NaN()}} {
		if _, err := m.Freeze(moment); err == nil {
			t.Errorf("second moment %v was accepted", moment)
		}
	}
	if _, err := method("gd", 1, 1).Freeze([]float64{1, 1}); err == nil {
		t.Error("gd took a second moment")
	}
	if must(must(m.Freeze([]float64{1, 4})).With(Option{Name: "lr", Values: []*big.Rat{rat("1")}})).NeedsFreeze() {
		t.Error("With lost the frozen moment")
	}
	wide := method("adam", 2, 1)
	if !must(wide.Freeze([]float64{1, 1, 4})).SplitsBilinear() || must(wide.Freeze([]float64{1, 2, 4})).SplitsBilinear() {
		t.Error("a bilinear game splits exactly when the moment is the same within each player")
	}
}

func BenchmarkWith(b *testing.B) {
	for _, call := range []string{"gd", "gd lr=0.1,0.2 momentum=0.5", "gd_alt", "pp", "ogd", "cgd", "adam second_moment=2"} {
		m := method(call, 1, 1)
		rate := m.Options()[0]
		b.Run(call, func(b *testing.B) {
			for b.Loop() {
				must(m.With(rate))
			}
		})
		b.Run(call+" and a block", func(b *testing.B) {
			for b.Loop() {
				must(must(m.With(rate)).SingularBlock(ball.Around(0.7, 1e-15)))
			}
		})
	}
}
