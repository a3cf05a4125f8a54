package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lacheck/expr/graph"
)

// Compile turns the text of a game into a program. name is shown in errors,
// which are of type *Error, or wrap ErrBinary.
func Compile(name, text string, config Config) (_ *Program, err error) {
	if isBinary(text) {
		return nil, fmt.Errorf("%s: %w", name, ErrBinary)
	}
	defer catch(&err)
	parser := newParser(name, text)
	s := parser.script()
	if len(s.players) == 0 && s.methods != nil {
		s.methods[0].refuse("add a game such as `min x max y: x*y`, or give this file to "+cmp.Or(config.DefineName, "CompileMethods")+" beside a game", "this file has methods, but no players")
	} else if len(s.players) == 0 {
		place{src: parser.src}.refuse("a game reads `min x max y: x*y`", "the game has no players")
	}
	return newParsedGame(name, s, config).compile(config.Load), nil
}

// A parsedGame is all that a program is built from. Compiling leaves it unchanged.
type parsedGame struct {
	name          string
	script        *script
	set, with, at []binding
	atName        string
	optionNames   []string
	admit         func(bytes float64) error
}

func newParsedGame(name string, s *script, config Config) parsedGame {
	r := parsedGame{name: name, script: s, atName: cmp.Or(config.AtName, "Config.At"), optionNames: slices.Clone(config.OptionNames), admit: config.Admit}
	for _, setting := range config.Set {
		r.set = append(r.set, only(cmp.Or(config.SetName, "Config.Set"), setting, (*parser).bindings)...)
	}
	if config.At != "" {
		r.at = only(r.atName, config.At, (*parser).bindings)
	}
	return r
}

func (r parsedGame) compile(load Loader) *Program {
	s, settings := r.script, slices.Concat(r.set, r.with)
	p := &Program{Name: r.name, Graph: graph.New(), names: newScope(s, load), parsed: r}
	p.sample = p.names.enterSample(s)
	p.sample.confine(r)
	p.names.replace(settings, r.atName)
	c := newCompiler(p.Graph, p.names).withRows()
	c.admitBytes = r.admit
	c.declarePlayers(p, s.players)
	p.sample.rows = c.countRows(p.sample)
	for _, d := range s.definitions {
		if !d.isFunction && !p.sample.dependent[d.name] && c.eval(&d.nameTerm).Stage == graph.Constant {
			p.Constants = append(p.Constants, d.name)
		}
	}
	for _, b := range settings {
		c.constant(b.value, "`"+b.name+"`")
	}
	c.definePlayers(p, s.players)
	p.Set = c.constrain(p, s.constraints)
	c.locate(p, r)
	p.Methods = c.defineMethods(s.methods)
	if s.using != nil {
		if p.Players[0].Kind == Step {
			s.using.refuse("remove `using`, or write the game with min, max or field", "`step` lines are the method already")
		}
		p.Using = c.method(s.using)
	}
	refuseLostOptions(s, p.Constants, r.optionNames)
	p.Graph.Admit, p.names.files = nil, c.loaded
	return p
}

// newScope enters every name, and refuses one that is defined twice.
func newScope(s *script, load Loader) *scope {
	names := &scope{entries: map[string]*entry{}, load: load}
	for _, player := range s.players {
		for _, side := range player.sides {
			for _, v := range side.variables {
				names.enter(v.nameTerm, nil)
			}
		}
	}
	for _, d := range s.definitions {
		names.enter(d.nameTerm, d)
	}
	return names
}

func (s *scope) enter(t nameTerm, d *definition) {
	if other := s.entries[t.name]; other != nil {
		first, second := other.place, t.place
		if first.offset > second.offset {
			first, second = second, first
		}
		hint := "rename one of them"
		if (d == nil) != (other.definition == nil) {
			hint = "give a variable its starting value with `at " + t.name + " = …`"
		}
		second.refuse(hint, "`%s` is defined twice, first on line %d", t.name, first.line())
	}
	s.entries[t.name] = &entry{place: t.place, definition: d}
	s.order = append(s.order, t.name)
}

// replace gives constants new values.
func (s *scope) replace(settings []binding, atName string) {
	replaced := map[string]bool{}
	for _, b := range settings {
		switch e := s.entries[b.name]; {
		case e == nil:
			b.refuse(s.settable(b.name), "the game has no constant `%s`", b.name)
		case e.definition == nil:
			b.refuse("give a point with "+atName, "`%s` is a variable, not a constant", b.name)
		case e.definition.isFunction:
			b.fail("`%s` is a function, not a constant", b.name)
		case replaced[b.name]:
			b.fail("`%s` is set twice", b.name)
		default:
			e.definition, replaced[b.name] = &definition{binding: binding{e.definition.nameTerm, b.value}}, true
		}
	}
}

// settable is the hint for a misspelled constant.
func (s *scope) settable(name string) string {
	const shown = 10
	names := slices.DeleteFunc(slices.Clone(s.order), func(name string) bool {
		d := s.entries[name].definition
		return d == nil || d.isFunction
	})
	if hint := suggest(name, names); hint != "" || len(names) == 0 || len(names) > shown {
		return hint
	}
	return "it defines " + strings.Join(names, ", ")
}

// refuseLostOptions catches `lr = 0.01` on a line of its own.
func refuseLostOptions(s *script, constants, options []string) {
	method := "gd"
	if s.using != nil {
		method = s.using.name
	}
	for _, d := range s.definitions {
		option := strings.ToLower(d.name)
		if slices.Contains([]string{"learning_rate", "step_size", "stepsize"}, option) {
			option = "lr"
		}
		if !s.used[d.name] && slices.Contains(options, option) && slices.Contains(constants, d.name) {
			d.refuse("options go to the method: using "+method+"("+option+" = …)", "the constant `%s` is never used, so it would set nothing", d.name)
		}
	}
}
