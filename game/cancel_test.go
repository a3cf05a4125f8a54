package game

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"lacheck/ball"
)

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancelledWorkLeavesTheGameUsable(t *testing.T) {
	for text, o := range map[string]Options{
		forsaken:                                 {Prove: true},
		"min x[30]: sum(exp(x) - 2*x); at x = 0": {MatrixFree: true},
		"min x[9] max y[9]: x@randn(9, 9, seed = 1)@(y - 1)": {},
	} {
		jacobian := func(ctx context.Context, g *Game) (h ball.Matrix, err error) {
			s, err := g.FindContext(ctx, o)
			if err != nil {
				return h, err
			}
			e, err := s.Points[0].EncloseContext(ctx, 128)
			if err != nil {
				return h, err
			}
			return e.JacobianContext(ctx)
		}
		whole := &countdown{t.Context(), 1 << 30}
		want, _ := jacobian(whole, compile(t, text))
		for polls := 1<<30 - whole.left - 1; polls > 0; polls = polls * 2 / 3 {
			g, ctx := compile(t, text), &countdown{t.Context(), polls}
			if _, err := jacobian(ctx, g); !errors.Is(err, context.Canceled) || ctx.left != -1 {
				t.Fatalf("%s: got %v, and %d more polls", text, err, -1-ctx.left)
			}
			if got, err := jacobian(t.Context(), g); err != nil || !reflect.DeepEqual(got.Mid(), want.Mid()) {
				t.Fatalf("%s: H changed after a stop at poll %d: %v", text, polls, err)
			}
		}
	}
}
