package text

import (
	"errors"
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
)

// ErrNotALog is returned for a file that holds something else.
var ErrNotALog = errors.New("it is not a table, a history or a printed log of metrics")

// NothingError is the ErrNotALog of a file that looks like a log, so that its user expects to hear why it gave nothing.
type NothingError struct{ Cause string }

func (e *NothingError) Error() string { return "nothing was read from it: " + e.Cause }

func (e *NothingError) Unwrap() error { return ErrNotALog }

var (
	logWords = metric.SetOf(`log logs logging metric metrics result results history histories hist progress scalars stats summary
		loss losses curve curves scores evaluations validations trainlog logfile 日志`)
	// otherWords name the files that projects, tokenizers and trackers keep beside logs.
	otherWords = metric.SetOf(`readme license licence copying notice changelog requirements cmakelists vocab vocabulary merges
		tokenizer tokens labels classes package config index states`)
)

// Stem returns a file's name without its folders and extension.
func Stem(name string) string {
	base := path.Base(name)
	return strings.TrimSuffix(base, path.Ext(base))
}

// Extension returns a file's extension in lower case, with its dot.
func Extension(name string) string { return strings.ToLower(path.Ext(name)) }

// NamedAsLog reports whether a file's name has a word such as "log" or "metrics".
func NamedAsLog(name string) bool {
	words := metric.Words(path.Base(name))
	for i, word := range words {
		words[i] = strings.TrimRight(word, "0123456789")
	}
	return logWords.AnyExact(words)
}

// NamedAsScores reports whether a file's name suggests a log, a split or a metric.
func NamedAsScores(name string) bool {
	meaning := metric.Describe(Stem(name))
	return NamedAsLog(name) || meaning.Split != metric.Unstated || meaning.Mode != ""
}

// NamedAsOther reports whether a file's name is like a README's or a vocabulary's, and does not say "log".
func NamedAsOther(name string) bool {
	words := metric.Words(path.Base(name))
	return otherWords.AnyExact(words) && !NamedAsLog(name)
}

// WeightsExtension is the regular expression for how the names of checkpoint files end.
const WeightsExtension = `\.(?:pth\.tar|pth|pt|ckpt|safetensors|h5|hdf5|keras|bin|onnx|pkl|tar|zip|pdparams|th|model|weights|msgpack|nemo|caffemodel)`

var checkpointName = lazy.Regexp(`(?i)\w` + WeightsExtension + `$|(?:^|[/\\_-])(?:checkpoint|ckpt|epoch|step|iter)[-_=]?\d+[/\\]?$`)

// IsCheckpoint reports whether text is the path of a checkpoint.
func IsCheckpoint(text string) bool { return checkpointName().MatchString(text) }

// Slashed returns a path as mentions hold it.
func Slashed(name string) string {
	return path.Clean(strings.Clone(strings.ReplaceAll(name, `\`, "/")))
}
