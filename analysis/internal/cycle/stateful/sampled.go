package stateful

import (
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// costly reports that one sample takes milliseconds or more.
func (p *Problem) costly() bool { return p.probeCost() > 100 }

// The grids list where t is sampled, as shares of its reach: closely near 0, where
// ranges are often narrow, and evenly above. Large blocks get fewer samples.
var (
	fineGrid = []float64{1e-5, 1e-3, 0.01, 0.03, 1. / 16, 2. / 16, 3. / 16, 4. / 16, 5. / 16, 6. / 16, 7. / 16, 8. / 16,
		9. / 16, 10. / 16, 11. / 16, 12. / 16, 13. / 16, 14. / 16, 15. / 16, 0.999}
	coarseGrid = []float64{0.01, 0.1, 0.3, 0.5, 0.7, 0.9}
)

func (p *Problem) grid() []float64 {
	if p.costly() {
		return coarseGrid
	}
	return fineGrid
}

// sampledReach estimates [Problem.reach].
func (pr probe) sampledReach() float64 {
	if !pr.sc.accelerating {
		return 1
	}
	end := min(1/pr.sc.kappa.Float64(), 1e6)
	if i := slices.IndexFunc(pr.blocks, func(b *block) bool { return b.Params > 0 && b.Neutral == 0 }); i >= 0 {
		var trace float64
		for j := range pr.blocks[i].sync.Carried {
			trace += math.Abs(pr.powers[i].At(j, j))
		}
		if bound := trace / float64(pr.blocks[i].Params); bound < end {
			end = bound
		}
	}
	return end
}

// samplePeriods tries as many periods as the budget allows. If those would not cover one turn of the
// slowest critical eigenvalue it spreads them over that turn. A sample can find an α, but never rule one out.
func (p *Problem) samplePeriods(kMax int, budget float64) (admissible, doubtful []int, reached int) {
	const fewest = 6 // samples; unless even that is far past the budget
	samples := int(budget / (p.probeCost() * float64(len(p.grid()))))
	if p.probeCost() < budget {
		samples = max(samples, fewest)
	}
	if samples == 0 {
		return nil, nil, 0
	}
	p.stride = max(1, int(min(p.base.TwoTurns()/2, float64(kMax)))/samples)
	reached = min(kMax, samples*p.stride)
	found := make([]bool, reached/p.stride+2) // by multiples of the stride
	for i := 1; i < len(found)-1 && p.ctx.Err() == nil; i++ {
		found[i] = p.admits(i*p.stride, found[i-1])
	}
	for i := len(found) - 2; i > 0 && p.Sketch() != nil && !p.costly() && p.ctx.Err() == nil; i-- {
		found[i] = found[i] || found[i+1] && p.admits(i*p.stride, true)
	}
	for k := 1; k <= reached; k++ {
		if k%p.stride == 0 && found[k/p.stride] {
			admissible = append(admissible, k)
		} else {
			doubtful = append(doubtful, k)
		}
	}
	return admissible, doubtful, reached
}

// admits reports that a sample at period k meets the goal. Where there is a sketch it takes the one that this proposes,
// and the whole grid only beside a window, where the sketch is most likely to be wrong.
func (p *Problem) admits(k int, besideWindow bool) bool {
	if sketch := p.Sketch(); sketch != nil {
		t, logRadius := sketch.probe(k).lowest(fineGrid)
		if proposed := logRadius < -rounding; proposed && p.probe(k).inside(t) {
			return true
		} else if p.costly() || !proposed && !besideWindow {
			return false
		}
	}
	pr := p.probe(k)
	reach := pr.sampledReach()
	return slices.ContainsFunc(p.grid(), func(share float64) bool { return pr.inside(share * reach) })
}

// lowest returns the sample with the least radius, of some shares of the reach.
func (pr probe) lowest(shares []float64) (t, logRadius float64) {
	reach, logRadius := pr.sampledReach(), math.Inf(1)
	for i, share := range shares {
		if value := pr.logRadius(share * reach); value < logRadius || i == 0 {
			t, logRadius = share*reach, value
		}
	}
	return t, logRadius
}

// Stride returns the distance between the periods that [Problem.Periods] sampled.
func (p *Problem) Stride() int { return p.coarse.stride }

// places returns the t at which a period is sampled, in rising order, and how often the doubt at an end of a range is narrowed.
// Costly samples are taken just inside and outside each range of the sketch, and in its middle.
func (pr probe) places(k int) (places []float64, steps int) {
	reach := pr.sampledReach()
	if sketch := pr.StandIn(); sketch != nil {
		for _, s := range sketch.sampled(k).stretches() {
			from, to := s.from.Float64(), s.to.Float64()
			if gap := (to - from) / 200; from > 0 {
				places = append(places, max(from-gap, from/2), from+gap, (from+to)/2, to-gap, min(to+gap, reach))
			} else {
				places = append(places, (from+to)/2, to-gap, min(to+gap, reach))
			}
		}
		if slices.Sort(places); places != nil {
			if least := coarseGrid[0] * reach; places[0] > least { // the first sample speaks for all t below it
				places = slices.Insert(places, 0, least)
			}
			return places, 0
		}
	}
	return slice.Map(pr.grid(), func(share float64) float64 { return share * reach }), pr.refinements(40)
}

// sampled returns the t at which samples put the radius below the target.
func (p *Problem) sampled(k int) region {
	pr := p.probe(k)
	reach := pr.sampledReach()
	places, steps := pr.places(k)
	var r region
	start, before, wasInside := 0.0, 0.0, false
	add := func(from, to float64, sign int) { r = append(r, piece{span{ball.Float(from), ball.Float(to)}, sign}) }
	for i, t := range append(places, reach) {
		if i == len(places) && (!wasInside || t == before) { // the far end only closes a range
			break
		}
		inside := pr.inside(t)
		if inside != wasInside && i > 0 {
			low, high := pr.crossing(before, t, steps)
			if wasInside {
				add(start, low, 1)
			}
			add(low, high, 0)
			start = high
		}
		before, wasInside = t, inside
	}
	if wasInside {
		add(start, reach, 1)
	}
	return r
}

// crossing narrows an interval in which the radius passes the target, by the Illinois rule of false position.
func (pr probe) crossing(low, high float64, steps int) (_, _ float64) {
	if steps == 0 {
		return low, high
	}
	excess := func(t float64) float64 { return min(pr.logRadius(t), 50) + rounding }
	older, newer := low, high
	atOlder, atNewer := excess(older), excess(newer)
	for ; steps > 0 && math.Abs(newer-older) > 1e-10*high && atOlder < 0 != (atNewer < 0); steps-- {
		share := min(max(atNewer/(atNewer-atOlder), 1e-6), 1-1e-6)
		t := newer + share*(older-newer)
		value := excess(t)
		if value < 0 == (atNewer < 0) {
			atOlder /= 2
		} else {
			older, atOlder = newer, atNewer
		}
		newer, atNewer = t, value
	}
	return min(older, newer), max(older, newer)
}

// sampledMinimum descends from the lowest sample at period k, between its
// neighbours, unless that sample is not even halfway down to bar.
func (p *Problem) sampledMinimum(k int, bar float64) (t, logRadius float64) {
	pr := p.probe(k)
	if t, logRadius = pr.lowest(p.grid()); logRadius > bar/2 {
		return t, logRadius
	}
	reach := pr.sampledReach()
	places := slice.Map(slices.Concat([]float64{0}, p.grid(), []float64{1}), func(share float64) float64 { return share * reach })
	i := max(1, slices.Index(places, t))
	if at, value := goldenSection(pr.logRadius, places[i-1], places[i+1], p.refinements(28)); value < logRadius {
		return at, value
	}
	return t, logRadius
}
