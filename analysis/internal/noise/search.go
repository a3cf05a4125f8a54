package noise

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/theorems"
)

// α is searched in whole thousandths.
const thousand = 1000

// A Search estimates, in float64, which settings have the lowest worst noise rate as the field's strength varies.
// It ends when the work that its process allows does, with the best that it has seen.
type Search struct {
	process *Process
	places  []place // the latest worst one first
	Err     error   // why it ended early
}

// A place is one part at one strength of the field.
type place struct {
	part     *part
	strength float64
	sketch   *cycles[sketch] // if set, it stands for the part
}

// Search returns a search over samples of the strengths from 1 − margin to 1 + margin.
func (r *Process) Search(margin float64) *Search {
	s, offsets := &Search{process: r}, []float64{1, -1, 0, 0.75, -0.75, 0.5, -0.5, 0.25, -0.25}
	if margin == 0 {
		offsets = offsets[:1]
	} else if slices.ContainsFunc(r.distinct, (*part).isLarge) {
		offsets = offsets[:3]
	}
	for _, offset := range offsets {
		for _, p := range r.distinct {
			s.places = append(s.places, place{part: p, strength: 1 + offset*margin})
		}
	}
	return s
}

// sketched returns the search with a sketch for each large part, which makes it quick but only a guess. It is nil if it would have none.
func (s *Search) sketched() *Search {
	places, sketchers := slices.Clone(s.places), map[*part]func(float64) sketch{}
	for i, at := range places {
		if !at.part.isLarge() {
			continue
		} else if sketchers[at.part] == nil {
			if sketchers[at.part] = s.process.sketcher(at.part); sketchers[at.part] == nil {
				return nil
			}
		}
		places[i].sketch = &cycles[sketch]{step: sketchers[at.part](at.strength)}
	}
	if len(sketchers) == 0 {
		return nil
	}
	return &Search{process: s.process, places: places}
}

// LogRate returns ln of the worst noise rate a step of some stages, or of the base method. It is +Inf once the search has ended.
func (s *Search) LogRate(stages []schedule.Stage) float64 {
	if s.Err == nil {
		s.Err = s.process.affords(partsOf(s.places), stages, roughIterations)
	}
	log, _ := s.worst(s.places, stages)
	return log
}

func partsOf(places []place) (parts []*part) {
	for _, at := range places {
		if at.sketch == nil {
			parts = append(parts, at.part)
		}
	}
	return parts
}

func (s *Search) worst(places []place, stages []schedule.Stage) (log float64, where int) {
	log = math.Inf(-1)
	for i, at := range places {
		own := math.Inf(1)
		if s.Err == nil && at.sketch != nil {
			own, s.Err = math.Log(at.sketch.of(stages).growth())/2/float64(theorems.Steps(stages)), s.process.failure(at.part)
		} else if s.Err == nil {
			own, s.Err = s.process.logRate(at.part, at.strength, stages)
		}
		if s.Err != nil {
			return math.Inf(1), 0
		} else if own > log {
			log, where = own, i
		}
	}
	return log, where
}

func trial(k, thousandths int) []schedule.Stage {
	return []schedule.Stage{{K: k, Alpha: ball.Float(float64(thousandths) / thousand)}}
}

// At returns the best α at a period, if its log rate is below a level. It minimizes the worst of a few
// places, which costs little and bounds the rate from below, and adds a place as long as another is worse there.
func (s *Search) At(k int, level float64) (thousandths int, logRate float64, found bool) {
	const trials = 14 // of one minimization
	for few := 1; ; few++ {
		if s.Err == nil {
			s.Err = s.process.affords(slices.Repeat(partsOf(s.places[:few]), trials), trial(k, 1), roughIterations)
		}
		thousandths, logRate = minimize(func(alpha int) float64 {
			log, _ := s.worst(s.places[:few], trial(k, alpha))
			return log
		})
		if !(logRate < level) {
			return 0, 0, false
		}
		log, where := s.worst(s.places[few:], trial(k, thousandths))
		if log <= logRate || s.Err != nil {
			return thousandths, logRate, s.Err == nil
		}
		worst := s.places[few+where]
		copy(s.places[1:], s.places[:few+where])
		s.places[0] = worst
	}
}

// minimize is a Fibonacci search on 1 to 999, for a function that falls and then rises.
func minimize(f func(int) float64) (int, float64) {
	lo, hi, best := 0, thousand, 382
	least := f(best)
	for hi-lo > 2 {
		next := best + max(1, (hi-best)*382/thousand)
		if best-lo > hi-best {
			next = best - max(1, (best-lo)*382/thousand)
		}
		if value := f(next); value < least || value == least && next < best {
			best, next, least = next, best, value
		}
		if next < best {
			lo = next
		} else {
			hi = next
		}
	}
	return best, least
}

// Range returns the first and the last α around one whose log rate is below a level, at which it is too.
func (s *Search) Range(k, inside int, level float64) (first, last int) {
	below := func(alpha int) bool { return s.LogRate(trial(k, alpha)) < level }
	if first = 1; !below(1) {
		first += sort.Search(inside-1, func(i int) bool { return below(1 + i) })
	}
	return first, inside + sort.Search(thousand-1-inside, func(i int) bool { return !below(inside + 1 + i) })
}

const sketchWork = 2.4e10

// Fastest returns the best setting up to a last period, among the periods that are allowed, if its log rate is below a level.
// It tries what a sketch proposes, or else a first setting, with all the work that the process has left, and then searches with some more.
func (s *Search) Fastest(first schedule.Stage, level float64, last int, allowed func(k int) bool, work float64) (theorems.Optimum, bool) {
	start := theorems.Optimum{K: min(first.K, last), LogRate: level}
	firsts, left := []schedule.Stage{first}, s.process.Left()
	s.process.Allow(min(left, sketchWork))
	if sketched := s.sketched(); sketched != nil {
		if guess, found := sketched.improve(start, last, allowed); found {
			firsts = []schedule.Stage{{K: guess.K, Alpha: guess.Alpha}, first}
		}
	}
	s.process.Allow(left)
	for _, f := range firsts {
		if start.Alpha.IsZero() && !f.Alpha.IsZero() && f.K <= last && allowed(f.K) {
			if log := s.LogRate([]schedule.Stage{f}); log < level {
				start = theorems.Optimum{K: f.K, Alpha: f.Alpha, LogRate: log}
			}
		}
	}
	s.process.Allow(work)
	return s.improve(start, last, allowed)
}

// improve looks for a setting that beats the log rate of the one to start from, whose period is tried first. Without an α that one is only a level.
func (s *Search) improve(start theorems.Optimum, last int, allowed func(k int) bool) (best theorems.Optimum, found bool) {
	const ratio = 1.1
	best, found = start, !start.Alpha.IsZero()
	tried := map[int]bool{}
	try := func(periods []int) (theorems.Optimum, bool) {
		for _, k := range periods {
			if k > last || tried[k] || !allowed(k) || s.Err != nil {
				continue
			}
			tried[k] = true
			if alpha, log, ok := s.At(k, best.LogRate); ok {
				best, found = theorems.Optimum{K: k, Alpha: schedule.Thousandths(alpha), LogRate: log}, true
			}
		}
		return best, found
	}
	periods, first := cycle.Spread(1, last, ratio), max(start.K, 1)
	distance := func(k int) float64 { return math.Abs(math.Log(float64(k) / float64(first))) }
	slices.SortStableFunc(periods, func(j, k int) int { return cmp.Compare(distance(j), distance(k)) })
	if cycle.Narrow(append([]int{first}, periods...), ratio, last, try); found {
		try([]int{max(1, best.K-1), best.K + 1})
	}
	return best, found
}
