package source

import (
	"context"
	"math/big"

	"lacheck/expr"
	"lacheck/internal/option"
)

// Numbers reads the exact numbers of an option, such as "0.1", "1/3" or "0.05,0.4". It returns nil for "".
func Numbers(ctx context.Context, name, text string) ([]*big.Rat, error) {
	if text == "" {
		return nil, nil
	}
	values, err := expr.Numbers(name, text)
	if err != nil {
		return nil, option.Errorf(ctx, name+" needs a number such as 0.1, not %q", text)
	}
	return values, nil
}
