package analysis

// SweepOptions say what [Sweep] varies.
type SweepOptions struct {
	// Vary is NAME=FROM:TO or NAME=A,B,C. The name is a constant of the game or else an option
	// of the method. method.NAME always means the option, and NAME[1] the second player's value of it.
	Vary   string
	Values int  // how many from FROM to TO; 21 by default
	Log    bool // space them by a constant factor
}
