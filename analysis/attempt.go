package analysis

import (
	"cmp"
	"errors"
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/game"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// An attempt is the analysis of one method at one site and one rung.
type attempt struct {
	*linear
	notation
	site   *site
	method *dynamics.Method
	rung   rung
	depth  depth
}

// A depth says how much of a Point is wanted.
type depth int

const (
	full  depth = iota
	brief       // for many analyses in a row: no default α table, no sentences, and windows over two turns only
)

func (s *site) attempt(method *dynamics.Method, r rung, d depth) (Point, error) {
	l, err := s.linearize(method, r)
	a := &attempt{l, notation{s.Digits}, s, method, r, d}
	p := a.locate()
	if errors.Is(err, errKink) {
		return a.undecided(p, err.Error()), nil
	} else if err != nil {
		return p, err
	}
	s.progress("finding k and α")
	spectrum := spectrumOf(l.blocks)
	problem := a.pose(spectrum)
	p.Eigenvalues = a.eigenvalues(spectrum, problem)
	if p.Ranges, err = a.ranges(problem, spectrum, false); err != nil {
		return p, err
	}
	rest := slices.DeleteFunc(slices.Clone(spectrum), eigen.Value.HasZero)
	if p.Neutral = len(spectrum) - len(rest); p.Neutral > 0 && len(rest) > 0 {
		problem = a.pose(rest)
		transverse, err := a.ranges(problem, rest, true)
		if err != nil {
			return p, err
		}
		p.Transverse = &transverse
	}
	bilinear := theorems.Bilinear{
		Is: s.isBilinear(), Method: plainName(method), OneStepSize: hasOneStepSize(method), Transverse: problem,
		RankKnown: !slices.ContainsFunc(spectrum, func(v eigen.Value) bool { return v.HasZero() && !v.Norm.IsZero() }),
	}
	p.Corollary7, p.Corollary8 = a.theorem(bilinear.Corollary7(), rest), a.theorem(bilinear.Corollary8(), rest)
	p.Digits = p.certainDigits(cmp.Or(s.Digits, 15))
	return p, nil
}

func (a *attempt) pose(spectrum eigen.Spectrum) *theorems.Problem {
	if a.partial {
		return theorems.NewPartial(spectrum, a.unseen, a.rung.prec)
	}
	return theorems.New(spectrum, a.rung.prec)
}

func (a *attempt) evidence() Evidence {
	switch {
	case a.partial:
		return Partial
	case a.proved:
		return Proved
	}
	return Numerical
}

// locate fills in what does not depend on the spectrum.
func (a *attempt) locate() Point {
	p := Point{Evidence: a.evidence(), Scope: "local", stationary: a.stationary, nashOpen: a.nashOpen}
	if a.site.point == nil {
		return p
	}
	p.X = slice.Map(a.x, a.value)
	if a.site.game.Affine() {
		p.Scope = "global"
	}
	if a.site.NoRefine {
		p.Residual = &a.site.point.Residual
	}
	if a.nash != game.NoLosses {
		p.Nash = new(string(a.nash))
	}
	return p
}

// undecided completes a point about which nothing can be said.
func (a *attempt) undecided(p Point, reason string) Point {
	open := a.theorem(theorems.OnAssumptions(theorems.Assumption{
		Statement: "the field is differentiable at the point", Verdict: theorems.Undecided, Reason: reason, Witness: theorems.NoWitness}), nil)
	p.Evidence, p.Eigenvalues, p.Corollary7, p.Corollary8 = Numerical, []Eigenvalue{}, open, open
	p.Ranges = Ranges{Goal: theorems.UnknownGoal, Theorem4: open, Theorem5: open, Basis: Numerical,
		Windows: [][2]int{}, UndecidedK: [][2]int{}, Alpha: []AlphaRow{}}
	if alpha := a.site.alpha; alpha != nil {
		p.Setting = &Setting{K: a.site.K[0], Alpha: a.chosen(exactRate(alpha, ball.Plain)), Verdict: theorems.Undecided}
	}
	return p
}

func (a *attempt) eigenvalues(spectrum eigen.Spectrum, problem *theorems.Problem) []Eigenvalue {
	list := make([]Eigenvalue, len(spectrum))
	for i, described := range problem.Eigenvalues() {
		e := a.eigenvalue(spectrum[i])
		e.Modulus, e.Angle, e.Critical = a.value(described.Modulus), a.value(described.Angle), described.Critical
		if !spectrum[i].Unchecked {
			e.Error = a.errorBound(e.Re.writingError().Add(e.Im.writingError()))
		}
		list[i] = e
	}
	slices.SortStableFunc(list, func(x, y Eigenvalue) int {
		return cmp.Or(cmp.Compare(y.Modulus.Float64(), x.Modulus.Float64()),
			cmp.Compare(y.Angle.Float64(), x.Angle.Float64()), cmp.Compare(y.Im.Float64(), x.Im.Float64()))
	})
	return list
}

func (a *attempt) eigenvalue(shifted eigen.Value) Eigenvalue {
	return Eigenvalue{Re: a.value(shifted.Re.Add(ball.Int(1))), Im: a.value(shifted.Im), Neutral: shifted.HasZero()}
}

// String writes the eigenvalue with its conjugate, as in "0.99 ± 0.1i".
func (e Eigenvalue) String() string {
	if e.Im.value.HasZero() {
		return e.Re.String()
	}
	im := e.Im
	im.value = im.value.Abs()
	return e.Re.String() + " ± " + im.factor() + "i"
}

// theorem words a result; its witnesses are places in the spectrum.
func (a *attempt) theorem(r theorems.Result, spectrum eigen.Spectrum) Theorem {
	t := Theorem{Verdict: r.Verdict, narrowed: r.Narrowed}
	for _, s := range r.Assumptions {
		if s.Witness != theorems.NoWitness {
			s.Reason += " (λ = " + a.eigenvalue(spectrum[s.Witness]).String() + ")"
		}
		if t.Reason == "" && s.Verdict == r.Verdict {
			t.Reason = s.Reason
		}
		t.Assumptions = append(t.Assumptions, Assumption{s.Statement, s.Verdict, s.Reason})
	}
	if r.Verdict == theorems.Holds {
		t.Reason = "all its assumptions hold"
		t.Beta1, t.Beta2 = a.lowerEnd(r.Beta1), a.upperEnd(r.Beta2)
	}
	if r.First != nil {
		t.K = &[2]*big.Int{r.First, r.Last}
	}
	return t
}
