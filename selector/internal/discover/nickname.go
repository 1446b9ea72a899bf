package discover

import (
	"slices"

	"github.com/podium-ml/podium/metric"
)

// Nickname is a word in a name that says where in a training the file lies.
type Nickname int

// The nicknames.
const (
	NoNickname Nickname = iota
	Best
	Last
	// Blended is an average or a merge of several checkpoints.
	Blended
)

func nicknameOf(words []string) Nickname {
	switch {
	case blendWords.AnyExact(words) && !slices.ContainsFunc(words, func(word string) bool { return metric.Describe(word).Mode != "" && !slices.Contains(words, "ave") }):
		return Blended
	case bestWords.AnyExact(words):
		return Best
	case lastWords.AnyExact(words):
		return Last
	}
	return NoNickname
}
