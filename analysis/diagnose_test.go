package analysis_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/analysis"
	"lacheck/internal/memory"
	"lacheck/report"
)

func diagnosed(t testing.TB, m mat.Matrix, every int) *analysis.Diagnosis {
	t.Helper()
	d, err := analysis.Diagnose(analysis.Log{Matrix: m}, analysis.DiagnoseOptions{Every: every})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func logUniform(r *rand.Rand, from, to float64) float64 { return from * math.Pow(to/from, r.Float64()) }

// A walk is heavy-ball descent on a quadratic, with noise: v ← momentum·v − pull·x + noise, x ← x + v.
type walk struct {
	momentum, pull, start float64
	blur                  float64 // the deviation of an error in each logged number
	tails                 bool    // the noise has no variance, and its bursts hit all columns at once
}

func (w walk) log(r *rand.Rand, rows, columns int) *mat.Dense {
	m, x, v := mat.NewDense(rows, columns, nil), make([]float64, columns), make([]float64, columns)
	for j := range x {
		x[j] = w.start * r.NormFloat64()
	}
	for i := range rows {
		burst := 1.0
		if w.tails {
			burst = math.Pow(1-r.Float64(), -1/1.2)
		}
		for j := range x {
			v[j] = w.momentum*v[j] - w.pull*x[j] + burst*r.NormFloat64()
			x[j] += v[j]
			m.Set(i, j, x[j]+w.blur*r.NormFloat64())
		}
	}
	return m
}

// overdamped returns a walk whose eigenvalues are real: at most critically damped.
func overdamped(r *rand.Rand, momentum float64) walk {
	return walk{momentum: momentum, pull: logUniform(r, 0.01, 1) * math.Pow(1-math.Sqrt(momentum), 2), start: logUniform(r, 1, 1e6)}
}

func rescale(r *rand.Rand, m *mat.Dense) *mat.Dense {
	scales := make([]float64, m.RawMatrix().Cols)
	for j := range scales {
		scales[j] = logUniform(r, 1e-4, 1e4)
	}
	m.Apply(func(_, j int, x float64) float64 { return scales[j] * x }, m)
	return m
}

// mix makes many columns of a few, as the weights of a network move together.
func mix(r *rand.Rand, m *mat.Dense) *mat.Dense {
	var mixed mat.Dense
	mixed.Mul(m, walk{pull: 1}.log(r, m.RawMatrix().Cols, 30))
	return &mixed
}

// plant adds a drift, and a rotation whose steps have the given root mean square. Its phase wanders.
func plant(r *rand.Rand, m *mat.Dense, period, size float64) *mat.Dense {
	rows, columns := m.Dims()
	shape, phase := walk{pull: 1}.log(r, 3, columns), 0.0
	for i := range rows {
		phase += 2*math.Pi/period + 0.2*r.NormFloat64()/math.Sqrt(period)
		sin, cos := math.Sincos(phase)
		for j := range columns {
			m.Set(i, j, m.At(i, j)+size*period/(2*math.Pi)*(shape.At(0, j)*sin+shape.At(1, j)*cos)+float64(i)*shape.At(2, j))
		}
	}
	return m
}

// backgrounds are runs that do not turn.
var backgrounds = map[string]func(r *rand.Rand, rows, columns int) *mat.Dense{
	"random walk": walk{}.log,
	"momentum":    walk{momentum: 0.9}.log,
	"blurred":     walk{blur: 1}.log,
	"heavy tails": walk{tails: true}.log,
	"overdamped":  func(r *rand.Rand, rows, columns int) *mat.Dense { return overdamped(r, 0).log(r, rows, columns) },
	"overdamped with momentum": func(r *rand.Rand, rows, columns int) *mat.Dense {
		return overdamped(r, 0.5+0.45*r.Float64()).log(r, rows, columns)
	},
	"critically damped":        walk{momentum: 0.81, pull: 0.01}.log,
	"momentum and heavy tails": walk{momentum: 0.9, pull: 0.001, tails: true}.log,
	"scales": func(r *rand.Rand, rows, columns int) *mat.Dense {
		return rescale(r, walk{momentum: 0.5}.log(r, rows, columns))
	},
	"moving together": func(r *rand.Rand, rows, _ int) *mat.Dense {
		return mix(r, overdamped(r, 0.5).log(r, rows, 1+r.IntN(3)))
	},
	"together only slowly": func(r *rand.Rand, rows, _ int) *mat.Dense {
		m := mix(r, walk{momentum: 0.9, pull: 0.001}.log(r, rows, 1+r.IntN(3)))
		m.Add(m, walk{}.log(r, rows, 30))
		return m
	},
	"rounded": func(r *rand.Rand, rows, columns int) *mat.Dense {
		m, rate, unit := mat.NewDense(rows, columns, nil), logUniform(r, 0.01, 30)/float64(rows), logUniform(r, 1e-6, 1e-2)
		m.Apply(func(i, j int, _ float64) float64 {
			return unit * math.Round((math.Exp(-rate*float64(i))-0.3*float64(j)*math.Exp(-3*rate*float64(i)))/unit)
		}, m)
		return m
	},
}

var logs = flag.Int("logs", 40, "how many seeded logs of each kind the tests of Diagnose draw")

func TestRunsThatDoNotTurnGetNoSetting(t *testing.T) {
	seeds := *logs
	for name, background := range backgrounds {
		settings, syncs := 0, 0
		for seed := range uint64(seeds) {
			r := rand.New(rand.NewPCG(seed, 1))
			d := diagnosed(t, background(r, int(logUniform(r, 30, 3000)), int(logUniform(r, 1, 60))), 1)
			if d.Recommended != nil {
				settings++
				t.Log(name, seed, d.Log, d.Modes)
			}
			if d.Lookahead != nil {
				syncs++
				t.Log(name, seed, d.Log, d.Lookahead)
			}
		}
		if t.Logf("%s: %d of %d get a setting, and %d show Lookahead", name, settings, seeds, syncs); settings+syncs > seeds/20 {
			t.Errorf("%s: over 5%% do", name)
		}
	}
}

func TestPlantedPeriodsAreFound(t *testing.T) {
	seeds := *logs
	for name, size := range map[string]float64{"random walk": 1, "momentum": 5, "blurred": 1, "heavy tails": 10, "overdamped": 1, "scales": 2} {
		found := 0
		for seed := range uint64(seeds) {
			r := rand.New(rand.NewPCG(seed, 2))
			period := logUniform(r, 8, 250)
			rows, columns := int(max(300, period*logUniform(r, 8, 20))), int(logUniform(r, 2, 40))
			var m *mat.Dense
			switch name {
			case "scales":
				m = rescale(r, plant(r, walk{momentum: 0.5}.log(r, rows, columns), period, size))
			case "overdamped":
				m = plant(r, walk{pull: logUniform(r, 0.003, 0.3), start: 100}.log(r, rows, columns), period, size)
			default:
				m = plant(r, backgrounds[name](r, rows, columns), period, size)
			}
			d := diagnosed(t, m, 1)
			if d.Finding == report.Turns && math.Abs(d.Modes[0].Period/period-1) < 0.07 && len(d.Modes) == 1 {
				found++
			} else {
				t.Log(name, seed, period, d.Log.Rows, d.Log.Columns, d.Finding, d.Modes, d.Lookahead)
			}
		}
		if t.Logf("%s: %d of %d are found", name, found, seeds); found < seeds*95/100 {
			t.Errorf("%s: under 95%% are", name)
		}
	}
}

func TestDiagnoseNamesWhatItCannotTell(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	jumping := walk{}.log(r, 2000, 20)
	jumping.Apply(func(i, j int, x float64) float64 { return x + 30*float64(i/50) }, jumping)
	for name, c := range map[string]struct {
		log   *mat.Dense
		every int
		want  report.Finding
	}{
		"a turn and a half":      {plant(r, walk{}.log(r, 150, 5), 100, 20), 1, report.TooShort},
		"thirty rows":            {walk{}.log(r, 30, 5), 1, report.TooShort},
		"three rows in a period": {plant(r, walk{}.log(r, 500, 5), 3, 10), 20, report.TooSparse},
		"unrelated rows":         {walk{pull: 1}.log(r, 500, 5), 100, report.TooSparse},
		"a step too large":       {walk{pull: 1.97}.log(r, 500, 5), 1, report.Alternates},
		"a jump after an epoch":  {jumping, 1, report.NoRotation},
		"no motion":              {mat.NewDense(100, 3, nil), 1, report.NoRotation},
	} {
		if d := diagnosed(t, c.log, c.every); d.Finding != c.want || d.Recommended != nil || d.Evidence != report.FromLog {
			t.Errorf("%s: %s with %v, want %s with no setting", name, d.Finding, d.Recommended, c.want)
		}
	}
}

func TestAFewTurningColumnsAreFoundAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-6, 1e6} {
		r := rand.New(rand.NewPCG(1, 4))
		var turning, all mat.Dense
		turning.Scale(scale, plant(r, walk{}.log(r, 1000, 3), 50, 5))
		all.Augment(&turning, walk{}.log(r, 1000, 100))
		if d := diagnosed(t, &all, 1); d.Finding != report.Turns || math.Abs(d.Modes[0].Period/50-1) > 0.07 || d.Scaled != (scale < 1) {
			t.Errorf("at scale %v: %s with %v, scaled: %v", scale, d.Finding, d.Modes, d.Scaled)
		}
	}
}

func TestAnExactPeriodIsNoSync(t *testing.T) {
	for period := 3.0; period <= 60; period++ {
		for columns := 1; columns <= 2; columns++ {
			m := mat.NewDense(600, columns, nil)
			m.Apply(func(i, j int, _ float64) float64 {
				return math.Sin(2*math.Pi*float64(i)/period+float64(j)) + 0.002*float64(i)
			}, m)
			if d := diagnosed(t, m, 1); d.Finding != report.Turns || len(d.Modes) != 1 || math.Abs(d.Modes[0].Period/period-1) > 0.02 || len(d.Notes) > 1 {
				t.Errorf("period %v in %d columns: %v %v", period, columns, d.Summary, d.Notes)
			}
		}
	}
}

func TestShareIsThatOfTheSquaredSteps(t *testing.T) {
	m := walk{}.log(rand.New(rand.NewPCG(1, 5)), 4000, 40)
	m.Apply(func(i, j int, x float64) float64 {
		return x + math.Sin(2*math.Pi*float64(i)/60+float64(j))*60/(2*math.Pi)
	}, m)
	if share := diagnosed(t, m, 1).Modes[0].Share; math.Abs(share-0.5/1.5) > 0.02 {
		t.Errorf("steps of variance 1/2 beside noise of variance 1 have the share %v, want 1/3", share)
	}
}

func TestALogPastTheMemoryIsRefused(t *testing.T) {
	_, err := analysis.DiagnoseContext(memory.With(t.Context(), 1), analysis.Log{Matrix: mat.NewDense(4_000_000, 1, nil)}, analysis.DiagnoseOptions{})
	if err == nil || !strings.Contains(err.Error(), "need about 1.2 GB of memory, past the budget of 1 GB") {
		t.Errorf("the error is %v", err)
	}
}

func BenchmarkDiagnose(b *testing.B) {
	for name, size := range map[string]float64{"turning": 1, "not turning": 0} {
		r := rand.New(rand.NewPCG(1, 6))
		m := plant(r, walk{}.log(r, 10000, 1000), 88, size)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				diagnosed(b, m, 1)
			}
		})
	}
}
