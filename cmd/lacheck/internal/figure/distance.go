package figure

import (
	"errors"
	"math"
	"slices"

	"lacheck/internal/slice"
	"lacheck/report"

	"gonum.org/v1/plot/vg/draw"
)

// mostGrowth is how many decades above the start are always shown.
const mostGrowth = 6

// Distance shows how far each run is from the stationary point, step by step,
// beside the slope that the analysis predicts.
func Distance(s *report.Simulation) (*Figure, error) {
	if s.Point == nil {
		return nil, errors.New("no stationary point is known to measure the distance from")
	}
	f := &Figure{Title: withHeading(s.Method, &s.Heading), height: 140, key: runKey(s)}
	predictedLine := dotted(gray, 0.8)
	if s.Base.Predicted != nil {
		f.key = append(f.key, entry{label: "predicted slope", line: predictedLine})
	}
	curves := slice.Map(s.Runs(), func(r *report.Run) []point { return logDistances(r, s.Point) })
	steps, decades := bounds(slices.Concat(curves...))
	if start := curves[0][0].y; finite(start) { // a run that escapes must not flatten one that converges
		decades.max = min(decades.max, start+max(mostGrowth, start-decades.min))
	}
	f.body = func(c draw.Canvas) {
		p := newPanel(c, axis{span: span{0, max(1, steps.max)}, label: "base steps", whole: true},
			axis{span: decades.resized(max(decades.length(), 1e-9)).padded(0.04), label: "distance to the point", log: true})
		for i, r := range s.Runs() {
			if r.Predicted != nil {
				p.line(predictedLine, prediction(r, curves[i], steps.max)...)
			}
			p.line(f.key[i].line, curves[i]...)
		}
		p.frame()
	}
	return f, nil
}

// prediction returns a line of the predicted slope that meets the run where its rate was measured.
func prediction(r *report.Run, curve []point, lastStep float64) []point {
	through := curve[0]
	if r.MeasuredOver != nil {
		i, _ := slices.BinarySearch(r.Trajectory.Steps, r.MeasuredOver[0])
		through = curve[min(i, len(curve)-1)]
	}
	slope := math.Log10(max(r.Predicted.Float64(), 1e-300))
	return []point{{0, through.y - slope*through.x}, {lastStep, through.y + slope*(lastStep-through.x)}}
}

// logDistances gives log₁₀ of the distance at each recorded step; −Inf, off the panel, where it is 0.
func logDistances(r *report.Run, from []float64) []point {
	points := make([]point, len(r.Trajectory.Steps))
	for i, distance := range r.Trajectory.Distances(from) {
		points[i] = point{float64(r.Trajectory.Steps[i]), math.Log2(distance) / math.Log2(10)}
	}
	return points
}
