package expr

import (
	"slices"
	"strings"

	"lacheck/expr/graph"
)

// Compile turns the text of a game into a program. name is shown in errors,
// which are of type *Error.
func Compile(name, text string, config Config) (_ *Program, err error) {
	defer catch(&err)
	parser := newParser(name, text)
	s := parser.script()
	if len(s.players) == 0 {
		place{src: parser.src}.refuse("a game reads `min x max y: x*y`", "the game has no players")
	}
	p := &Program{Name: name, Graph: graph.New(), names: newScope(s, config.Load)}
	settings := p.names.replace(config.Set)
	c := newCompiler(p.Graph, p.names)
	c.declarePlayers(p, s.players)
	for _, d := range s.definitions {
		if !d.isFunction && c.eval(&d.nameTerm).Stage == graph.Constant {
			p.Constants = append(p.Constants, d.name)
		}
	}
	for _, b := range settings {
		c.constant(b.value, "`"+b.name+"`")
	}
	c.definePlayers(p, s.players)
	c.locate(p, s, config.At)
	if s.using != nil {
		if p.Players[0].Kind == Step {
			s.using.refuse("remove `using`, or write the game with min, max or field", "`step` lines are the method already")
		}
		p.Using = c.method(s.using)
	}
	refuseLostOptions(s, p.Constants, config.OptionNames)
	p.Graph.Admit = nil
	return p, nil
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

// replace applies Config.Set, and returns what it set.
func (s *scope) replace(settings []string) []binding {
	var all []binding
	replaced := map[string]bool{}
	for _, setting := range settings {
		for _, b := range only("--set", setting, (*parser).bindings) {
			switch e := s.entries[b.name]; {
			case e == nil:
				b.refuse(s.settable(b.name), "the game has no constant `%s`", b.name)
			case e.definition == nil:
				b.refuse("give a point with --at", "`%s` is a variable, not a constant", b.name)
			case e.definition.isFunction:
				b.fail("`%s` is a function, not a constant", b.name)
			case replaced[b.name]:
				b.fail("`%s` is set twice", b.name)
			default:
				e.definition.value, replaced[b.name] = b.value, true
				all = append(all, b)
			}
		}
	}
	return all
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
