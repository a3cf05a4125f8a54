package expr

import (
	"math/big"
	"slices"
)

// Bilinear returns the game "min x[m] max y[n]: x' * A * y" for the m×n matrix a.
// A vector counts as a column. Config.Load is not used.
func Bilinear(name string, a Array, config Config) (_ *Program, err error) {
	defer catch(&err)
	for len(a.Shape) < 2 {
		a.Shape = append(slices.Clip(a.Shape), 1)
	}
	at := dataPlace(name)
	named := func(name string) nameTerm { return nameTerm{place: at, name: name} }
	player := func(kind Kind, variable string, size int) side {
		return side{at, kind, []declaration{{named(variable), []term{&numberTerm{at, big.NewRat(int64(size), 1)}}}}}
	}
	s := &script{
		definitions: []*definition{{binding: binding{named("A"), &callTerm{nameTerm: named("load"), args: []term{&stringTerm{at, "A"}}}}}},
		players: []playerStatement{{
			sides: []side{player(Min, "x", a.Shape[0]), player(Max, "y", a.Shape[1])},
			body:  &chainTerm{at, &transposeTerm{at, new(named("x")), false}, []link{{at, "*", new(named("A"))}, {at, "*", new(named("y"))}}},
			text:  "x' * A * y",
		}},
		used: map[string]bool{"A": true},
	}
	return newParsedGame(name, s, config).compile(func(string, string) (Array, error) { return a, nil }), nil
}
