package main

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A single is the value of a flag that keeps only what it was given last.
type single struct {
	pflag.Value
	uses int
}

func (s *single) Set(text string) error {
	s.uses++
	return s.Value.Set(text)
}

// countUses makes a single of each flag of cmd and of the commands below it, but for those that collect a list.
func countUses(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		switch f.Value.(type) {
		case pflag.SliceValue, *counts:
		default:
			f.Value = &single{Value: f.Value}
		}
	})
	for _, below := range cmd.Commands() {
		countUses(below)
	}
}

// refuseLostFlags catches a flag that a later one would replace, and an unset
// shell variable, as in --lr "$LR", which would pass for the default.
func refuseLostFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name += " (-" + f.Shorthand + ")"
		}
		if s, ok := f.Value.(*single); ok && s.uses > 1 {
			err = fmt.Errorf("%s is given more than once, but only one can count; give it once", name)
		} else if f.Value.String() == "" {
			err = fmt.Errorf("%s is empty; give it a value or leave it out", name)
		}
	})
	if method := cmd.Flag("method"); method != nil && cmd.Flags().Changed("lr") && regexp.MustCompile(`[(,]\s*lr\s*=`).MatchString(method.Value.String()) {
		err = errors.New("--lr and --method both give lr, but only one can count; give it once")
	}
	return err
}
