package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
	"slices"
	"strings"

	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/internal/option"
	"lacheck/internal/slice"
)

// Method combines the game's using statement with a method and step sizes that replace it. Either may be empty.
func Method(ctx context.Context, s Source, text, lrText string) (_ *dynamics.Method, err error) {
	var lr *expr.Option
	if lrText != "" {
		if lr, err = expr.ParseOption("lr", "", lrText); err != nil {
			return nil, option.Errorf(ctx, "{Options.LR} needs a number such as 0.1, not %q", lrText)
		}
	}
	info := s.Info()
	if info.IsMap {
		if text != "" || lr != nil || info.Defined != nil || info.Moment != nil {
			return nil, option.Errorf(ctx, "the input is the base map itself, so {Options.Method} and {Options.LR} do not apply, nor does anything else about a method")
		}
		return UnitDescent(s), nil
	}
	call := &expr.Call{Name: "gd"}
	if info.Using != nil {
		call = info.Using
	}
	inherited := stepSize(call.Options)
	if text != "" {
		if call, err = s.Call(option.Spell(ctx, "{Options.Method}"), text); err != nil {
			name, _, _ := strings.Cut(text, "(")
			if fault, placed := errors.AsType[*expr.Error](err); placed && !strings.Contains(name, "=") && strings.ContainsAny(name, `./\`) {
				fault.Hint = option.Spell(ctx, "give a file of methods to {Options.Define}, and the name of one to {Options.Method}")
			}
			return nil, err
		}
	}
	method, err := NewMethod(ctx, s, call, lr, inherited)
	_, placed := errors.AsType[*expr.Error](err)
	switch {
	case err == nil && info.Moment != nil && !method.NeedsFreeze():
		return nil, option.Errorf(ctx, "{Options.SecondMoment} is for adam or adam_alt without the option second_moment, not for %v", method)
	case err == nil:
		return Fit(ctx, s, method)
	case placed:
		return nil, err
	case len(info.Variables) == 0 && len(info.Sizes) == 1 && (lr != nil && len(lr.Values) > 1 || slices.ContainsFunc(call.Options, func(o expr.Option) bool { return len(o.Values) > 1 })):
		return nil, option.Errorf(ctx, "%w; give the players' sizes with {Input.Jacobian} and {Input.Players}", err)
	case info.Using != nil && text == "" && lr == nil:
		return nil, info.Using.Errorf("%v", err)
	case text == "":
		return nil, &option.Error{Option: "Options.LR", Err: err}
	}
	return nil, &option.Error{Option: "Options.Method", Err: err}
}

// NewMethod builds a call's method, which a typed one of that name replaces. Its step sizes are lr, or else the
// call's own, or else the inherited ones. Under constraints it is projected.
func NewMethod(ctx context.Context, s Source, call *expr.Call, lr, inherited *expr.Option) (method *dynamics.Method, err error) {
	info := s.Info()
	options := slice.Map(call.Options, func(o expr.Option) dynamics.Option { return dynamics.Option(o) })
	options = slices.DeleteFunc(options, func(o dynamics.Option) bool { return o.Name == "lr" })
	asked := cmp.Or(lr, stepSize(call.Options))
	if rate := cmp.Or(asked, inherited); rate != nil {
		options = slices.Insert(options, 0, dynamics.Option(*rate))
	}
	own := info.OwnMethods()
	if i := slices.IndexFunc(own, func(m *expr.Method) bool { return m.Name == call.Name }); i >= 0 {
		method, err = dynamics.Define(own[i], options, info.Sizes)
	} else if method, err = dynamics.New(call.Name, options, info.Sizes); !slices.Contains(dynamics.Names(), call.Name) {
		if len(own) > 0 {
			err = fmt.Errorf("%w, and your own: %s", err, strings.Join(slice.Map(own, func(m *expr.Method) string { return m.Name }), ", "))
		}
		err = fmt.Errorf("%w; %s", err, option.Spell(ctx, "{Options.Define} reads more from a file"))
	}
	if err != nil {
		return nil, err
	}
	for _, o := range options {
		if !method.Uses(o.Name) && (o.Name != "lr" || asked != nil) {
			return nil, fmt.Errorf("no line of %s uses %s, so its value would be lost", call.Name, o.Name)
		}
	}
	if info.Constrained {
		return method.Projected()
	}
	return method, nil
}

func stepSize(options []expr.Option) *expr.Option {
	if i := slices.IndexFunc(options, func(o expr.Option) bool { return o.Name == "lr" }); i >= 0 {
		return &options[i]
	}
	return nil
}

// UnitDescent returns gd with lr 1, the map x ← x − v(x), or x ← P(x − v(x)) under constraints.
func UnitDescent(s Source) *dynamics.Method {
	method, _ := dynamics.New("gd", []dynamics.Option{{Name: "lr", Values: []*big.Rat{big.NewRat(1, 1)}}}, s.Info().Sizes)
	if s.Info().Constrained {
		method, _ = method.Projected()
	}
	return method
}

// OwnMethods lists the typed methods.
func (info *Info) OwnMethods() []*expr.Method { return slices.Concat(info.Methods, info.Defined) }

// Define gives a source that was just read the methods of c.Define.
func Define(s Source, c Config) error {
	info := s.Info()
	for _, path := range c.Define {
		text, err := ReadText(path)
		if err = cmp.Or(c.Outputs.Protect(path), err); err != nil {
			return err
		}
		methods, err := expr.CompileMethods(path, text, c.Outputs.loader(filepath.Dir(path), &info.Notes))
		if err != nil {
			return err
		}
		for _, m := range methods {
			if slices.ContainsFunc(info.OwnMethods(), func(other *expr.Method) bool { return other.Name == m.Name }) {
				return m.Refuse("rename one of them", "the method `%s` is also defined in the game or in another file", m.Name)
			}
			info.Defined = append(info.Defined, m)
		}
	}
	return nil
}
