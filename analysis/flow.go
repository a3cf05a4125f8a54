package analysis

// Field returns a function that sets dst to the game's field v at x, which the
// methods descend. The function is not safe for concurrent use.
func (s *Simulation) Field() func(dst, x []float64) { return s.Base.model.game.NewField().Eval }
