package discover

import (
	"slices"
	"strings"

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
	case metric.SplitOf(words) == metric.Training && bestWords.AnyExact(words) && len(words) == 2:
		// The best on the training data is not what a best file is taken for.
		return NoNickname
	case bestWords.AnyExact(words), namesExtreme(words):
		return Best
	case lastWords.AnyExact(words):
		return Last
	}
	return NoNickname
}

// namesExtreme reports whether words call a file the best by a metric's good end, as max_acc and min_val do.
func namesExtreme(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool { return word == string(metric.Max) || word == string(metric.Min) })
	if at < 0 {
		return false
	}
	rest := words[at+1:]
	return metric.Describe(strings.Join(rest, " ")).Mode == metric.Mode(words[at]) || len(rest) == 1 && metric.SplitOf(rest).HeldOut()
}
