package analysis

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"lacheck/dynamics"
	"lacheck/expr"
)

// chooseMethod combines the game's using statement with Options.Method and Options.LR.
func (m *model) chooseMethod() (err error) {
	if m.isMap {
		if m.Method != "" || m.LR != "" {
			return errors.New("the input is the base map itself, so --method and --lr do not apply")
		}
		m.method, err = m.unitDescent()
		return err
	}
	call, err := m.methodCall()
	if err != nil {
		return err
	}
	var options []dynamics.Option
	for _, o := range call.Options {
		options = append(options, dynamics.Option{Name: o.Name, Values: o.Values})
	}
	if m.method, err = dynamics.New(call.Name, options, m.sizes); err != nil {
		return m.placeMethodError(call, err)
	}
	if m.imported != nil {
		return m.imported.accepts(m.method)
	}
	return m.freezeFromCheckpoint()
}

// unitDescent returns gd with lr 1, the map x ← x − v(x).
func (m *model) unitDescent() (*dynamics.Method, error) {
	return dynamics.New("gd", []dynamics.Option{{Name: "lr", Values: []*big.Rat{big.NewRat(1, 1)}}}, m.sizes)
}

func (m *model) placeMethodError(call *expr.Call, err error) error {
	perPlayer := slices.ContainsFunc(call.Options, func(o expr.Option) bool { return len(o.Values) > 1 })
	switch {
	case m.imported != nil && perPlayer && len(m.sizes) == 1:
		return fmt.Errorf("%w; give the players' sizes with --jacobian and --players", err)
	case m.game != nil && m.game.Program.Using != nil && m.Method == "" && m.LR == "":
		return m.game.Program.Using.Errorf("%v", err)
	}
	return err
}

func (m *model) methodCall() (*expr.Call, error) {
	call := expr.Call{Name: "gd"}
	if m.game != nil && m.game.Program.Using != nil {
		call = *m.game.Program.Using
	}
	isLR := func(o expr.Option) bool { return o.Name == "lr" }
	if m.Method != "" {
		given, err := m.parseCall("--method", m.Method)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(call.Options, isLR); i >= 0 && !slices.ContainsFunc(given.Options, isLR) {
			given.Options = append(given.Options, call.Options[i])
		}
		call = *given
	}
	if m.LR != "" {
		values, err := parseNumbers("--lr", m.LR)
		if err != nil {
			return nil, err
		}
		call.Options = append(slices.DeleteFunc(slices.Clone(call.Options), isLR), expr.Option{Name: "lr", Values: values})
	}
	return &call, nil
}

// parseCall reads a method, whose options may use the game's constants.
func (m *model) parseCall(flag, text string) (*expr.Call, error) {
	if m.game == nil {
		return expr.ParseCall(flag, text)
	}
	return m.game.Program.Call(flag, text)
}

// parseNumbers reads exact numbers, such as "0.1", "1/3" or "0.05,0.4", with the game language's own reader.
func parseNumbers(flag, text string) ([]*big.Rat, error) {
	call, err := expr.ParseCall(flag, "f(x = ["+strings.Trim(text, "[] ")+"])")
	if err != nil || len(call.Options) != 1 || len(call.Options[0].Values) == 0 {
		return nil, fmt.Errorf("%s needs a number such as 0.1, not %q", flag, text)
	}
	return call.Options[0].Values, nil
}

// plainName returns the method's name, or "" if it has optimizer state.
func plainName(method *dynamics.Method) string {
	if method.States() > 0 {
		return ""
	}
	return method.Name()
}

func hasOneStepSize(method *dynamics.Method) bool {
	lr := method.Option("lr")
	return !slices.ContainsFunc(lr, func(r *big.Rat) bool { return r.Cmp(lr[0]) != 0 })
}
