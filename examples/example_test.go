package examples_test

import (
	"fmt"
	"log"

	"lacheck/examples"
)

func ExampleGet() {
	game, err := examples.Get("xy")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.About)
	// Output: The simplest game that gradient descent cannot solve
}
