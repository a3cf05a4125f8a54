package game_test

import (
	"fmt"
	"log"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/game"
)

func Example() {
	program, err := expr.Compile("example", "min x max y: x*y + x^3/3 - y^2/2 - 2*x", expr.Config{})
	if err != nil {
		log.Fatal(err)
	}
	g, err := game.New(program)
	if err != nil {
		log.Fatal(err)
	}
	search, err := g.Find(game.Options{Prove: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("complete:", search.Complete)
	for _, point := range search.Points {
		enclosure := point.Enclose(ball.Plain)
		nash, _ := g.Nash(enclosure.Jacobian())
		fmt.Println(point.X, "proved:", enclosure.Proved, "Nash:", nash)
	}
	// Output:
	// complete: true
	// [-2 -2] proved: true Nash: no
	// [1 1] proved: true Nash: strict
}
