package human

import (
	"fmt"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
)

// Command is the words of a command line, or of a part of one.
type Command []string

// Flag adds a flag with its value, if that is given.
func (c *Command) Flag(name string, value any, given bool) {
	if given {
		*c = append(*c, "--"+name, fmt.Sprint(value))
	}
}

var plainWord = lazy.Regexp(`^[\w./=-]+$`)

// String quotes the words for a POSIX shell, where they need that.
func (c Command) String() string {
	words := make([]string, len(c))
	for i, word := range c {
		if words[i] = word; !plainWord().MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
