package analysis

// SweepOptions say what [Sweep] varies.
type SweepOptions struct {
	// Vary is NAME=FROM:TO or NAME=A,B,C. The name is a constant of the game or else an option
	// of the method. method.NAME always means the option, and NAME[1] the second player's value of it.
	// Values may be formulas such as 2*pi/3; one that is not rational is rounded to 15 digits.
	Vary string
	// Vary2 is a second thing to vary, in the same form, and makes the series a grid.
	Vary2 string

	Values int  // how many in each range: by default 21, or 11 in a grid
	Log    bool // space each range of positive numbers by a constant factor

	// Map asks only where on a grid the methods converge, and how fast. The default grid is finer. A given setting is only
	// checked for convergence, and no other is looked for. Without one, or Options.KMax, only some periods are tried.
	Map bool
}
