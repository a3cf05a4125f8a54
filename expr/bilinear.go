package expr

import (
	"fmt"
	"slices"
)

// Bilinear returns the game "min x[m] max y[n]: x' * A * y" for the m×n matrix a.
// A vector counts as a column. Config.Load is not used.
func Bilinear(name string, a Array, config Config) (_ *Program, err error) {
	defer catch(&err)
	for len(a.Shape) < 2 {
		a.Shape = append(slices.Clip(a.Shape), 1)
	}
	text := fmt.Sprintf(`A = load("A"); min x[%d] max y[%d]: x' * A * y`, a.Shape[0], a.Shape[1])
	s := parserAt(place{src: &source{name: name, text: text, isData: true}}).script()
	return newParsedGame(name, s, config).compile(func(string, string) (Array, error) { return a, nil }), nil
}
