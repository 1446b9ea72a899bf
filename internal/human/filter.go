package human

import (
	"regexp"
	"strings"
)

// Filter returns a test for names: the pattern is looked for as plain text and as a regular expression, ignoring case.
func Filter(pattern string) func(string) bool {
	compiled, err := regexp.Compile("(?i)" + pattern)
	lower := strings.ToLower(pattern)
	return func(name string) bool {
		return strings.Contains(strings.ToLower(name), lower) || err == nil && compiled.MatchString(name)
	}
}
