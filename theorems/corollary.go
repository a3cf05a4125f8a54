package theorems

// Bilinear holds what Corollaries 7 and 8 need to know of a game and its method.
type Bilinear struct {
	Is          bool     // the game is min_x max_y xᵀAy + bᵀx + cᵀy, with an equilibrium
	MayBe       bool     // though that is not proved
	Method      string   // the base method's name; empty if it has momentum
	OneStepSize bool     // both players use the same η
	RankKnown   bool     // each singular value of A is known to be zero or not
	Transverse  *Problem // the eigenvalues that come from the nonzero singular values
}

// Corollary7 is Theorem 4 for gradient descent on a bilinear game, whose
// eigenvalues are 1 ± iησ. Its conclusion is global.
func (b Bilinear) Corollary7() Result { return b.corollary("gd", (*Problem).Theorem4) }

// Corollary8 is Theorem 5 for the proximal point method on a bilinear game,
// whose eigenvalues are 1/(1 ± iησ). Its conclusion is global.
func (b Bilinear) Corollary8() Result { return b.corollary("pp", (*Problem).Theorem5) }

func (b Bilinear) corollary(method string, theorem func(*Problem) Result) Result {
	game := Given("the game is bilinear", b.Is, "the game is not bilinear")
	if !b.Is && !b.MayBe {
		return OnAssumptions(game)
	} else if !b.Is {
		game.Verdict, game.Reason = Undecided, "the game is too large to show that it is bilinear"
	}
	assumptions := []Assumption{
		game,
		Given("the method is plain "+method, b.Method == method, "the method is not plain "+method),
		Given("one step size for both players", b.OneStepSize, "the players' step sizes differ"),
	}
	if !b.RankKnown {
		assumptions = append(assumptions,
			Assumption{"σmin is known", Undecided, "a singular value cannot be told from 0", NoWitness})
	}
	if r := OnAssumptions(assumptions...); r.Verdict != Holds {
		return r
	}
	r := theorem(b.Transverse)
	r.Assumptions = append(assumptions, r.Assumptions...)
	return r
}
