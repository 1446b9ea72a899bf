// Package printed reads what a training wrote to its console.
package printed

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Pattern is a user's regular expression for the lines of a log.
type Pattern struct{ expression *regexp.Regexp }

// NewPattern checks a regular expression. Its groups named step and epoch give the position, and each other
// named group gives a value under that name.
func NewPattern(text string) (*Pattern, error) {
	expression, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("the pattern is not a regular expression: %w", err)
	}
	if !slices.ContainsFunc(expression.SubexpNames(), func(name string) bool { return name != "" && name != "step" && name != "epoch" }) {
		return nil, errors.New(`the pattern has no named group for a value; write one like (?P<epoch>\d+) .* (?P<val_loss>\S+)`)
	}
	return &Pattern{expression}, nil
}
