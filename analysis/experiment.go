package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/dynamics"
	"lacheck/game"
	"lacheck/internal/slice"
)

// An experiment is a simulation with everything chosen. Its runs only read it.
type experiment struct {
	*model
	start        []float64
	resumed      *dynamics.State // from a checkpoint
	steps, every int
	lookahead    *dynamics.Lookahead
	formulas     []formula

	point                         []float64 // nil if no stationary point is known
	predictedAlone, predictedWith *Number
	notes                         []string
}

func (e *experiment) note(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

func (m *model) plan(so SimulateOptions) (_ *experiment, err error) {
	e := &experiment{model: m, notes: []string{}}
	if e.formulas, err = m.formulas(so.Show); err != nil {
		return nil, err
	}
	if err := e.readStart(so.From); err != nil {
		return nil, err
	}
	if m.alpha != nil {
		alpha, _ := m.alpha.Float64()
		e.lookahead = &dynamics.Lookahead{K: m.K[0], Alpha: alpha, State: m.policy()}
	}
	if so.Predict || m.quickToAnalyze() {
		e.predict(so.From != "" || m.saved != nil)
	} else {
		e.note("The game is large, so it is not analyzed and no rate is predicted; --predict asks for that.")
	}
	switch {
	case e.start == nil:
		return nil, errors.New("no stationary point is known to start near: give a start, as in --from x=1,y=1")
	case !e.definedAt(e.start):
		return nil, errors.New("the start is outside the game's domain: a loss or its gradient is undefined or infinite there")
	case e.lookahead == nil && m.K != nil:
		return nil, fmt.Errorf("no α is known to help at k = %d: give one with --alpha", m.K[0])
	case e.lookahead == nil && so.NeedLookahead:
		return nil, errors.New("no setting is known to help, so there is no Lookahead run: give one with --k and --alpha")
	case e.lookahead == nil:
		e.note("No setting is known to help, so only the base method runs; give one with --k and --alpha.")
	}
	e.steps = so.steps(e.lookahead)
	if la := e.lookahead; la != nil && e.steps%la.K != 0 {
		e.note("The Lookahead run ends within a cycle, as %d is no multiple of k = %d.", e.steps, la.K)
	}
	e.every, err = stride(so.Every, e.steps, m.dim())
	return e, err
}

// quickBilinear is the number of variables up to which a bilinear game is analyzed unasked.
const quickBilinear = 4000

func (m *model) quickToAnalyze() bool {
	return m.dim() <= provedByDefault || m.dim() <= quickBilinear && m.game.Bilinear() && m.method.SplitsBilinear()
}

// readStart takes the start from --from, or else from at, if there is one.
func (e *experiment) readStart(from string) (err error) {
	program, saved := e.game.Program, e.saved
	switch {
	case IsCheckpoint(from):
		if saved, err = e.readCheckpoint(from); err != nil {
			return err
		}
	case from != "":
		e.start, err = program.Point("--from", from)
		return cmp.Or(checkPoint("--from", from), err)
	case saved == nil && program.At != nil:
		e.start = program.At.Floats()
	}
	if saved == nil {
		return nil
	}
	e.start = saved.x
	if e.resumed, err = saved.state(e.method); e.resumed == nil && (e.method.States() > 0 || e.method.Adaptive()) {
		e.note("%s holds no state of %s, so the optimizer starts afresh.", saved.path, e.method.Name())
	}
	return err
}

// predict finds the stationary point, and the rates there. A game that cannot be analyzed still runs.
func (e *experiment) predict(keepStart bool) {
	points, err := e.stationaryPoints()
	if err != nil || len(points) == 0 {
		e.note("No stationary point was found, so no rate is predicted.")
		return
	}
	near := e.start
	if near == nil {
		near = make([]float64, e.dim())
	}
	point := nearest(points, near)
	e.point = point.X
	if e.start == nil || !keepStart && floats.Distance(e.start, e.point, 2) < startOffset*scaleOf(e.point) {
		e.start = beside(e.point)
	}
	if err := e.predictRates(e.newSite(point)); err != nil {
		e.note("No rate is predicted: %v.", err)
	}
}

func (e *experiment) stationaryPoints() ([]*game.Point, error) {
	if err := e.limitSize(); err != nil {
		return nil, err
	}
	search, _, err := e.sites()
	if err != nil {
		return nil, err
	}
	return search.Points, nil
}

func (e *experiment) predictRates(s *site) error {
	if e.method.NeedsFreeze() {
		return errors.New("the second moment of Adam keeps changing")
	}
	p, err := e.analyzeSetting(s)
	if err != nil {
		return err
	}
	if p.Radius == nil {
		return errors.New(p.Theorem4.Reason)
	}
	r, neutral := s.focus(&p)
	e.predictedAlone = r.Radius
	if neutral > 0 {
		e.notes = append(e.notes, neutralNote(neutral))
	}
	if e.method.Adaptive() {
		e.note("The predicted rates are for a frozen second moment, which a run of Adam does not keep.")
	}
	setting := r.Best
	if e.K != nil {
		setting = nil
		for _, row := range r.Alpha {
			setting = cmp.Or(setting, row.Best)
		}
	}
	if setting = cmp.Or(r.Setting, setting); setting != nil {
		e.lookahead = &dynamics.Lookahead{K: setting.K, Alpha: setting.Alpha.Float64(), State: e.policy()}
		e.predictedWith = setting.Rate
	}
	return nil
}

// analyzeSetting searches for windows only if the period is left to choose.
func (e *experiment) analyzeSetting(s *site) (Point, error) {
	if e.K != nil {
		return s.survey(e.method, 1)
	}
	return s.analyze(e.method, full)
}

// startOffset is how far from the stationary point a run starts by default, relative to scaleOf.
const startOffset = 0.01

// scaleOf is the length that counts as large around a point.
func scaleOf(x []float64) float64 { return max(1, slice.MaxAbs(x)) }

// beside returns a point near x, in a fixed direction that no symmetry of a game is likely to share.
func beside(x []float64) []float64 {
	random := rand.New(rand.NewPCG(1, 1))
	direction := make([]float64, len(x))
	for i := range direction {
		direction[i] = 2*random.Float64() - 1
	}
	moved := slices.Clone(x)
	floats.AddScaled(moved, startOffset*scaleOf(x)/floats.Norm(direction, 2), direction)
	return moved
}

// perform runs the method, under Lookahead unless la is nil.
func (e *experiment) perform(la *dynamics.Lookahead, predicted *Number, progress func(string)) *Run {
	field := e.game.NewField()
	r := &Run{Predicted: predicted, model: e.model, run: e.method.Start(field, e.start, la)}
	if la != nil {
		r.K, r.Alpha = la.K, la.Alpha
	}
	var err error
	if e.resumed != nil {
		err = r.run.Restore(*e.resumed)
	}
	w := e.newWatcher(max(r.K, 1))
	r.Trajectory = newTrajectory(e.steps/e.every+2, e.dim())
	r.Trajectory.add(0, e.start)
	untilKept, untilReport := e.every, 1
	for err == nil && r.run.Steps() < e.steps {
		if err = r.run.Step(); err != nil {
			break
		}
		step, x := r.run.Steps(), r.run.X()
		w.observe(step, x)
		if untilKept--; untilKept == 0 {
			r.Trajectory.add(step, x)
			untilKept = e.every
		}
		if untilReport--; untilReport == 0 {
			progress(fmt.Sprintf("step %d of %d", step, e.steps))
			untilReport = ceilDiv(e.steps, 100)
		}
	}
	r.Steps, r.Final = r.run.Steps(), r.run.X()
	if untilKept != e.every {
		r.Trajectory.add(r.Steps, r.Final)
	}
	if e.point != nil {
		r.Distance = finiteOrNil(floats.Distance(r.Final, e.point, 2))
	}
	r.Residual, r.Values = finiteOrNil(residual(field, r.Final)), evaluate(e.formulas, r.Final)
	r.Measured, r.MeasuredOver, r.Local = w.rate()
	if r.Ending, r.Summary = e.ending(r, w, err); err == nil && !e.definedAt(r.Final) {
		r.Summary += " A loss is undefined or infinite where it ends."
	}
	return r
}

// definedAt reports that the field and the players' objectives are finite at x.
func (e *experiment) definedAt(x []float64) bool {
	return finiteOrNil(residual(e.game.NewField(), x)) != nil &&
		!slices.ContainsFunc(evaluate(e.objectives(), x), func(v Value) bool { return v.Numbers[0] == nil })
}

// residual returns max |v(x)|, or NaN.
func residual(field *game.Field, x []float64) float64 {
	v := make([]float64, len(x))
	field.Eval(v, x)
	return slice.MaxAbs(v)
}
