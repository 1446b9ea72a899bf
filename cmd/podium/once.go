package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// repeatedError refuses a second value for a flag that takes one, which would silently replace the first.
type repeatedError struct{ flag, first, second string }

func (e *repeatedError) Error() string {
	return fmt.Sprintf("--%s takes one value, and was given %q and %q", e.flag, e.first, e.second)
}

// once is a flag's value that can be set only to one thing.
type once struct {
	pflag.Value
	name  string
	given *string
}

func (o *once) Set(text string) error {
	if o.given != nil && *o.given != text {
		return &repeatedError{o.name, *o.given, text}
	}
	o.given = &text
	return o.Value.Set(text)
}

func refuseRepeats(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, repeats := flag.Value.(pflag.SliceValue); !repeats && flag.Value.Type() != "bool" {
			flag.Value = &once{Value: flag.Value, name: flag.Name}
		}
	})
}
