// Package game turns a compiled game into its field v, tells the field's
// structure, and finds and proves its stationary points, where v(x) = 0.
//
// Finding and proving are separate. Newton's method and least squares, in
// float64, only propose points. What is reported as proved rests on ball
// arithmetic alone: the interval Newton theorem, an exact zero of v, or a
// verified linear solve.
package game
