package analysis

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"lacheck/dynamics"
)

// The radii come from products of the stages' matrices in NumPy.
func TestKnownSchedules(t *testing.T) {
	for _, c := range []struct {
		method, schedule string
		state            dynamics.Policy
		radius           float64
	}{
		{"gd", "20:0.45,7:0.8,90:0.3", dynamics.Keep, 0.657886287964},
		{"gd", "3*(6:0.4,25:0.9):0.78,9:0.5", dynamics.Keep, 0.700155643578},
		{"gd(momentum=0.3)", "20:0.45,7:0.8,90:0.3", dynamics.Keep, 0.470384235557},
		{"gd(momentum=0.3)", "3*(6:0.4,25:0.9):0.78,9:0.5", dynamics.Keep, 0.517185777161},
		{"gd(momentum=0.3)", "20:0.45,7:0.8,90:0.3", dynamics.Reset, 0.4761481052},
		{"gd(momentum=0.3)", "3*(6:0.4,25:0.9):0.78,9:0.5", dynamics.Reset, 0.535146167062},
		{"gd(momentum=0.3)", "20:0.45,7:0.8,90:0.3", dynamics.Pullback, 0.472934648123},
		{"gd(momentum=0.3)", "3*(6:0.4,25:0.9):0.78,9:0.5", dynamics.Pullback, 0.521904933915},
	} {
		o := Options{Method: c.method, Schedule: c.schedule, State: c.state, KMax: 1}
		for _, o.Top = range []int{0, 8} {
			wantNear(t, c.schedule+string(c.state), onlyPoint(t, Input{Text: "min a, b max c, d: a*c + 0.2*b*d + a^2/5 + b^2/50"}, o).Setting.Radius, c.radius, 1e-9)
		}
	}
}

func TestSchedulesRunAtTheirRates(t *testing.T) {
	in := Input{Text: "min x max y: 0.05*x^2 + x*y - 0.02*y^2"}
	for _, method := range []string{"gd", "eg", "gd(momentum=0.3)", "ogd", "gd_alt(momentum=-0.5)"} {
		for _, state := range []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback} {
			for _, schedule := range []string{"3:0.4, 5:0.7", "2*(3:0.5,1:0.9):0.6,2*(2*(2:0.3):0.8):0.5"} {
				r := mustSimulate(t, in, Options{Method: method, State: state, Schedule: schedule}, SimulateOptions{Steps: 8000}).Lookahead
				if math.Abs(*r.Measured-r.Predicted.Float64()) > 5e-5 {
					t.Errorf("%s, %s, %s: measured %v, predicted %v", method, state, schedule, *r.Measured, r.Predicted)
				}
			}
		}
	}
}

// x halves in each step. Two steps and α = 1/2 multiply it by 5/8, and twice that with α = 1/4 by 3/4 + 25/256.
func TestANestedRunByHand(t *testing.T) {
	s := mustSimulate(t, Input{Text: "step x: x/2"}, Options{Schedule: "2*(2:1/2):0.25,1:0.5"}, SimulateOptions{From: "x=1", Steps: 10})
	if want := math.Pow((0.75+25.0/256)*0.75, 2); !floats.EqualApprox(s.Lookahead.Final, []float64{want}, 1e-15) {
		t.Errorf("got %v, want %v", s.Lookahead.Final, want)
	}
}

func TestBadSchedules(t *testing.T) {
	for text, want := range map[string]string{
		"5": "no stage", "5:0.5,": "no stage", "5:0.5:0.2": "no stage", "0:0.5": "whole number", "2.5:0.5": "whole number", "5:1": "below 1", "5:x": "below 1",
		"2*5:0.5": "parentheses", "2*(5:0.5:0.5": "no stage", "100000*(100000:0.5):0.5": "limit", strings.Repeat("1:0.5,", 300): "limit",
		strings.Repeat("1*(", 9) + "1:0.5" + strings.Repeat("):0.5", 9): "limit",
	} {
		if _, err := Analyze(Input{Text: rotationGame}, Options{Schedule: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want %q", text, err, want)
		}
	}
}
