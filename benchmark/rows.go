//go:build linux || darwin

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"lacheck/internal/slice"
)

const (
	fortyPoints = `field x: sin(x + 0.2*sin(y)); field y: sin(y + 0.2*cos(x)); search x in [-11, 14], y in [-8, 8]`
	manyPoints  = `min x max y: sin(x)*sin(y)`
	chain       = `min x[%[1]d] max y[%[1]d]: dot(x,y) + 0.03*norm(x)^2 - 0.03*norm(y)^2 + 0.4*dot(x[1:],y[:-1])`
	threeRows   = `sample a = rows([1, 5, -3]), b = rows([0.5, -1, 0.5]); min x max y: a*x*y + b*x + 0.01*x^2`
)

// typed is a game that is written for a fresh seed.
func typed(write func(seed int) string) input {
	return func(b *workspace) (ours, theirs []string, err error) {
		return []string{"-e", write(b.random.IntN(1e6))}, nil, nil
	}
}

func text(game string) input { return typed(func(int) string { return game }) }

func samples(count int) input {
	return typed(func(seed int) string {
		return fmt.Sprintf("X = randn(%d, seed = %d); min x max y: mean(tanh(x*X)*y*X); at x = 0, y = 0", count, seed)
	})
}

// ring couples each of 1,000 players to its two neighbours, with strengths of its own.
func ring(seed int) string {
	const players = 1000
	random, game := rand.New(rand.NewPCG(uint64(seed), 0)), ""
	strengths := slice.Map(make([]float64, players), func(float64) float64 { return 0.8 + 0.4*random.Float64() })
	for i := range players {
		before := (i + players - 1) % players
		game += fmt.Sprintf("min x%d[20]: dot(x%[1]d, %.3f*x%d - %.3f*x%d + 0.1*x%[1]d)\n", i, strengths[i], (i+1)%players, 0.9*strengths[before], before)
	}
	return game
}

// noisy has 100 rows in its sample, and n + n variables.
func noisy(n int) input {
	return typed(func(seed int) string {
		return fmt.Sprintf(`n = %d; sample a = rows(randn(100, n, seed = %d)), b = rows(randn(100, n, seed = %d))
min x[n] max y[n]: dot(x, y) + dot(a, x)*dot(b, y)/n + dot(b, x) + 0.01*norm(x)^2`, n, seed, seed+1)
	})
}

func timings() []timing {
	const ms, s = time.Millisecond, time.Second
	const (
		adam     = "analyze --method adam(lr=0.001,second_moment=1)"
		momentum = " --method gd_alt(momentum=-0.5)"
		verify   = "verify --k 30 --alpha 0.5 --goal converge" + momentum
		bounded  = `or at worst .*\((proved|numerical)\)`
	)
	words := strings.Fields
	wall := func(limit time.Duration) target { return target{cost: cost{time: limit}} }
	cpu := func(limit time.Duration) target { return target{cost: cost{cpu: limit}} }
	times := func(factor float64, called, args string) target {
		return target{times: factor, called: called, plain: words(args)}
	}
	memory := func(t target, bytes int64) target {
		t.memory = bytes
		return t
	}
	return []timing{
		{"Two variables with `at`, as a table", words("analyze --example nonlinear --at x=0.1,y=0.1"), nil, `1 to 176`, wall(20 * ms)},
		{"The bilinear example, n = 1000", words("analyze --example bilinear"), nil, `Recommended: k`, memory(wall(s), 200e6)},
		{"A complete search, 40 points analyzed", words("analyze"), text(fortyPoints), `40 stationary points .* the only ones`, wall(s)},
		{"Adam, 85 points analyzed", words(adam), text(manyPoints), `85 stationary points`, times(3, "pullback", adam+" --state pullback")},
		{"Momentum, 10 variables", words("analyze" + momentum), quadratic(5), bounded, cpu(100 * ms)},
		{"Momentum, 100 variables", words("analyze" + momentum), quadratic(50), bounded, cpu(500 * ms)},
		{"Momentum, 300 variables", words("analyze" + momentum), quadratic(150), bounded, cpu(2 * s)},
		{"Momentum, `verify` on 1,000 variables", words(verify), quadratic(500), `^holds`, times(2, "pullback", verify+" --state pullback")},
		{"A million samples, proved", words("analyze"), samples(1e6), bounded, memory(times(10, "unproved", "analyze --top 2"), 300e6)},
		{"`--digits 15`, 300 variables", words("analyze --digits 15"), quadratic(150), `1\.\d{14}`, times(20, "`--prove`", "analyze --prove")},
		{"A chain of 20,000 + 20,000", words("analyze"), text(fmt.Sprintf(chain, 20000)), `Recommended: k = 29(.|\n)*radius 1\.00381`, wall(2 * s)},
		{"A ring of 1,000 players, 20 variables each", words("analyze"), typed(ring), `Recommended: k`, wall(2 * s)},
		{"That chain with half of x at a bound", words("analyze"), text(fmt.Sprintf(chain, 20000) + " + 200*sum(x[:10000]); constrain x in [-1, 1]"), `Recommended: k = 15(.|\n)*radius 1\.00381`, wall(2 * s)},
		{"That ring with `gd_alt`", words("analyze --method gd_alt"), typed(ring), `gd_alt converges`, wall(2 * s)},
		{"`--stages 8`, 200 variables", words("analyze --stages 8"), quadratic(100), `The schedule \d`, wall(s)},
		{"`--for`, two variables", words("analyze --example dirac-gan --for gamma=0.01:0.1"), nil, `Recommended for every gamma`, wall(s)},
		{"Noise, two variables", words("analyze"), text(threeRows), `noise radius`, wall(50 * ms)},
		{"Noise, 200 variables", words("analyze"), noisy(100), `noise radius`, memory(wall(2*s), 200e6)},
		{"`basin` of a box", words("basin --example dirac-gan --from theta=-3:3,psi=-3:3 --k 12 --alpha 0.5"), nil, `from all the starts \(proved\)`, wall(10 * s)},
		{"`diagnose`, 10,000 steps of 1,000 numbers", words("diagnose"), trainingLog(10_000, 1000), `period of .*8[78]`, wall(500 * ms)},
		{"`simulate`, two runs of a million steps", words("simulate --example forsaken --method gd --from x=1,y=1 --steps 1000000 --k 5 --alpha 0.5"), nil,
			`Steps +1000000 +1000000`, wall(s)},
		{"`simulate`, the bilinear example at lr = 0.0001", words("simulate --example bilinear --lr 1e-4"), nil, `To end in seconds`, wall(10 * s)},
		{"`compare`, two variables", words("compare --example nonlinear"), nil, `best step sizes`, wall(2 * s)},
		{"`compare`, 1,000 variables", words("compare"), quadratic(500), `gd_alt`, cpu(3 * s)},
		{"`sweep`, 1,000 values", words("sweep --example dirac-gan --vary gamma=0:2 --values 1000"), nil, `complex +real`, wall(2 * s)},
		{"`plot plane`, SVG", words("plot plane --example nonlinear -o plane.svg"), nil, `</svg>`, wall(300 * ms)},
		{"`plot plane`, PNG", words("plot plane --example nonlinear -o plane.png"), nil, `IEND`, wall(300 * ms)},
		{"`report`", words("report --example nonlinear -o report.html"), nil, `</html>`, wall(s)},
	}
}
