package source

import (
	"context"
	"fmt"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/game"
	"lacheck/internal/matfile"
	"lacheck/internal/memory"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// A Game is a source whose field is known everywhere.
type Game struct {
	*game.Game
	Saved *Checkpoint // where Newton's method starts, or nil
	info  Info
}

// A Config holds what a game takes from outside its text.
type Config struct {
	Set          []string
	At           string   // variables by name, or a checkpoint
	Define       []string // files with methods
	SecondMoment string   // a file with Adam's
	Outputs      Outputs
}

// Compile reads a game, whose load calls are relative to dir.
func Compile(ctx context.Context, name, text, dir string, c Config) (*Game, error) {
	if format, wayOut := matfile.Recognize([]byte(text[:min(len(text), matfile.HeadSize)])); format != "" {
		return nil, fmt.Errorf("%s is %s, not a game; %s", name, format, wayOut)
	}
	var notes []string
	g, err := c.build(ctx, func(config expr.Config) (*expr.Program, error) {
		config.Load = c.Outputs.loader(dir, &notes)
		return expr.Compile(name, text, config)
	})
	if err == nil {
		g.info.Notes = notes
	}
	return g, err
}

// Bilinear returns the game min_x max_y xᵀAy.
func Bilinear(ctx context.Context, name string, a matfile.Array, c Config) (*Game, error) {
	if err := refuseComplex(name, a); err != nil {
		return nil, err
	}
	if len(a.Shape) > 2 {
		return nil, fmt.Errorf("%s has %d dimensions, but a bilinear game needs a matrix", name, len(a.Shape))
	}
	g, err := c.build(ctx, func(config expr.Config) (*expr.Program, error) {
		return expr.Bilinear(name, expr.Array{Shape: append(a.Shape, 1, 1)[:2], Data: a.Data, Exact: a.Exact}, config)
	})
	if err == nil {
		g.info.Rounding, g.info.Notes = a.Rounding, notesOn(name, a)
	}
	return g, err
}

func (c Config) build(ctx context.Context, compile func(expr.Config) (*expr.Program, error)) (*Game, error) {
	config := expr.Config{Set: c.Set, OptionNames: dynamics.OptionNames(),
		SetName: option.Spell(ctx, "{Options.Set}"), AtName: option.Spell(ctx, "{Options.At}"), DefineName: option.Spell(ctx, "{Options.Define}")}
	if !IsCheckpoint(c.At) {
		config.At = c.At
	}
	config.Admit = func(bytes float64) error { return memory.Admit(ctx, "compiling this game", bytes) }
	p, err := compile(config)
	if err != nil {
		return nil, err
	}
	g, err := newGame(game.NewContext(ctx, p))
	if err != nil {
		return nil, err
	}
	if g.info.TooLarge = g.MuchData() && !g.FitsProof(ctx); IsCheckpoint(c.At) {
		g.Saved, err = g.ReadCheckpoint(c.At, c.Outputs)
	}
	return g, err
}

func newGame(g *game.Game, err error) (*Game, error) {
	if err != nil {
		return nil, err
	}
	p := g.Program
	variables := slice.Map(p.Variables, func(v expr.Variable) report.Variable {
		return report.Variable{Name: v.Name, Shape: append([]int{}, v.Shape...)}
	})
	var constraints string
	if p.Set != nil {
		constraints = p.Set.Text
	}
	return &Game{Game: g, info: Info{Constraints: constraints, Sizes: g.Sizes(), Dim: g.Dim(), IsMap: g.IsMap(), Affine: g.Affine(), Total: g.Affine() && p.Set == nil && g.DefinedEverywhere(),
		MuchData: g.MuchData(), Constrained: p.Set != nil, Ranged: len(p.Ranges()) > 0, Using: p.Using, Methods: p.Methods, Constants: p.Constants, Players: wording.Players(p), Set: p.Replaced(), Variables: variables}}, nil
}

// Over returns the game with some constants replaced, each by a number or an interval. It reads no text and no file.
func (g *Game) Over(constants map[string]ball.Real) (*Game, error) {
	p, err := g.Program.Over(constants)
	if err != nil {
		return nil, err
	}
	changed, err := newGame(g.Changed(p))
	if err == nil {
		changed.info.TooLarge = g.info.TooLarge
		changed.Saved, changed.info.Rounding, changed.info.Notes, changed.info.Defined, changed.info.Moment = g.Saved, g.info.Rounding, g.info.Notes, g.info.Defined, g.info.Moment
	}
	return changed, err
}

func (g *Game) Info() *Info { return &g.info }

// Bilinear is false with constraints, under which a step is not linear.
func (g *Game) Bilinear() bool { return !g.info.Constrained && g.Game.Bilinear() }

func (g *Game) Call(name, text string) (*expr.Call, error) { return g.Program.Call(name, text) }

// Fit gives Adam the second moment that a run reached, unless the method states its own.
func (g *Game) Fit(_ context.Context, method *dynamics.Method) (*dynamics.Method, error) {
	if g.Saved == nil || !method.NeedsFreeze() {
		return method, nil
	}
	return g.Saved.freeze(method)
}

func (g *Game) Find(ctx context.Context, o game.Options) ([]Point, *game.Search, error) {
	if g.Saved != nil && o.Start == nil {
		o.Start = g.Saved.X
	}
	search, err := g.FindContext(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	return g.wrap(search.Points, o.NoRefine), search, nil
}

// Follow is [game.Game.Follow]. A point that was taken as given stays as it is given.
func (g *Game) Follow(ctx context.Context, from *game.Search) (_ []Point, work float64, _ error) {
	if from.Kind == game.AsGiven {
		points, _, err := g.Find(ctx, game.Options{NoRefine: true, Prove: true})
		return points, 0, err
	}
	points, work, err := g.Game.Follow(ctx, from)
	return g.wrap(points, false), work, err
}

func (g *Game) wrap(points []*game.Point, asGiven bool) []Point {
	return slice.Map(points, func(p *game.Point) Point {
		local, at := p.Local()
		return &gamePoint{game: local, at: at, point: p, asGiven: asGiven}
	})
}
