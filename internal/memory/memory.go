// Package memory carries, in a context, how much memory one question may take. Work that
// grows with its input estimates its peak first, and takes a cheaper route or refuses.
package memory

import (
	"context"

	"lacheck/internal/option"
)

// GB is the unit in which budgets are given.
const GB = 1e9

// DefaultBudget is in GB.
const DefaultBudget = 4

type budgetKey struct{}

// With returns a context whose work may take so many GB.
func With(ctx context.Context, gigabytes int) context.Context {
	return context.WithValue(ctx, budgetKey{}, gigabytes)
}

// Budget is in bytes.
func Budget(ctx context.Context) float64 {
	if gigabytes, ok := ctx.Value(budgetKey{}).(int); ok {
		return float64(gigabytes) * GB
	}
	return DefaultBudget * GB
}

// Fits reports that a peak of so many bytes is within the budget.
func Fits(ctx context.Context, bytes float64) bool { return bytes <= Budget(ctx) }

// Admit refuses work, named as in "a proof for 9000 rows", whose peak of so many bytes does not fit.
func Admit(ctx context.Context, work string, bytes float64) error {
	if Fits(ctx, bytes) {
		return nil
	}
	return option.Errorf(ctx, "%s needs about %.1f GB of memory, past the budget of %.0f GB; {Options.Memory} raises it", work, bytes/GB, Budget(ctx)/GB)
}
