package eigen

import "lacheck/ball"

func isSymmetric(a ball.Matrix) bool {
	return everyPair(a.Rows, func(i, j int) bool { return a.At(i, j).Equal(a.At(j, i)) })
}

// pinRealParts sets Re to c where the form of a = cI + B proves it. A skew B
// proves it of every eigenvalue. A bipartite B is similar to −B, so the
// spectrum is its own mirror image in the line Re z = c, and an eigenvalue
// whose image can be no other lies on that line.
func (s Spectrum) pinRealParts(a ball.Matrix) {
	c := a.At(0, 0)
	for i := range a.Rows {
		if !a.At(i, i).Equal(c) {
			return
		}
	}
	skew := everyPair(a.Rows, func(i, j int) bool { return a.At(i, j).Equal(a.At(j, i).Neg()) })
	_, bipartite := bipartition(a.Rows, pattern(a))
	var pinned []int
	for i, v := range s {
		if skew || bipartite && s.meetsOnly(ball.Complex{Re: c.Sub(v.Re).Add(c), Im: v.Im}, i) {
			pinned = append(pinned, i)
		}
	}
	for _, i := range pinned {
		s[i] = s[i].withRe(c)
	}
}
