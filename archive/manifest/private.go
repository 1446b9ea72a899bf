package manifest

import (
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
)

var (
	eventFileHost = lazy.Regexp(`(tfevents\.\d+)\.[^\s/:]+`)
	// PyTorch and Hugging Face name a log folder after the time and the host.
	folderHost = lazy.Regexp(`([A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d)_[^\s/,:)]*[^\s/,:).]`)
)

// WithoutHosts takes host names out of the names of event files and log folders.
func WithoutHosts(text string) string {
	return folderHost().ReplaceAllString(eventFileHost().ReplaceAllString(text, "$1.*"), "${1}_*")
}

const number = `-?(\d{1,3}|\d{0,3}\.\d+|\d(\.\d+)?[eE][-+]?\d{1,2})`

var (
	plainName  = lazy.Regexp(`^[A-Za-z][\w./-]{0,79}$`)
	plainTitle = lazy.Regexp(`^\w[\w.=+-]{0,63}$`)
	shortWord  = lazy.Regexp(`^\w[\w+-]{0,23}$`)
	// alwaysSafe matches booleans, and numbers too small to be a PIN or an ID, alone or in a list.
	alwaysSafe = lazy.Regexp(`^((?i:true|false)|` + number + `|[\[(]` + number + `(, ?` + number + `)*[\])])$`)
	longNumber = lazy.Regexp(`^\d{4,12}(\.0)?$`)

	// countWords mark a setting that may hold a long number.
	countWords = metric.SetOf(`step steps timesteps epoch epochs iter iters iterations updates episodes samples tokens batch size length len
		dim width features units channels classes params parameters embeddings seed rate freq interval every warmup`)
	// choiceWords end the name of a setting that picks one of a few well-known things. Only qualifiers may follow them.
	choiceWords = metric.SetOf(`optimizer optim opt scheduler sched schedule activation act arch architecture backbone model encoder decoder
		loss criterion precision dtype strategy monitor metric task policy algo algorithm norm init pooling tokenizer sampler`)
	qualifiers = metric.SetOf("name type class fn function mode")
)

// IsPlainTitle reports whether a run's name, which weights may be named after, has no room for a path or an address.
func IsPlainTitle(text string) bool { return plainTitle().MatchString(text) }

// Harmless returns the hyperparameters that may be passed on. It goes by what is known to be safe, since secrets take any form.
func Harmless(settings map[string]string) map[string]string {
	safe := maps.Clone(settings)
	maps.DeleteFunc(safe, func(name, value string) bool { return !plainName().MatchString(name) || !isHarmless(name, value) })
	return safe
}

func isHarmless(name, value string) bool {
	words := metric.Words(name[strings.LastIndexAny(name, "./")+1:])
	switch {
	case alwaysSafe().MatchString(value):
		return true
	case longNumber().MatchString(value):
		return countWords.AnyExact(words)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return qualifiers[word] })
	return len(words) > 0 && choiceWords[words[len(words)-1]] && shortWord().MatchString(value)
}
