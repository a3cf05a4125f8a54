package theorems

import (
	"testing"

	"lacheck/ball"
)

// The radius is above 1 and only real boxes reach there, but nothing shows which of them holds an eigenvalue.
func TestOutlineNamesNoEigenvalueThatItDoesNotKnow(t *testing.T) {
	p := New(boxes([4]float64{1.3, 1.4, 0, 0}, [4]float64{1.1, 1.2, 0, 0}), ball.Plain)
	p.Outline(Rules{}, 2, 1.05)
	if i, found := p.Obstacle(); found || p.Stable() != Fails {
		t.Errorf("box %d is an obstacle: %v; stable: %v", i, found, p.Stable())
	}
}

// The first box may hold no critical eigenvalue, and the slowest one may then be at the far end of the second.
func TestBetaAllowsForAnEdgeThatIsNotCritical(t *testing.T) {
	got := New(boxes([4]float64{0.99, 0.99, 0.13, 0.15}, [4]float64{0.99, 0.99, 0.15, 0.3}, [4]float64{0.99, 0.99, 0.5, 0.5}), ball.Plain).Theorem4()
	want := New(spectrumOf(0.99+0.13i, 0.99+0.3i, 0.99+0.5i), ball.Plain).Theorem4()
	if !got.Beta1.Overlaps(want.Beta1) {
		t.Errorf("β1 = %v misses %v", got.Beta1, want.Beta1)
	}
}
