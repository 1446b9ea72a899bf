package printed

import (
	"strings"

	"github.com/podium-ml/podium/metric"
)

// readWords takes note of words that label no number.
func (r *reading) readWords(between tokens) {
	for _, t := range between {
		if t.is == word && !strings.ContainsAny(t.text, "0123456789") {
			r.readWord(t.text)
		}
	}
}

func (r *reading) readWord(written string) {
	words := metric.Words(written)
	r.closes = r.closes || closingWords.AnyExact(words)
	if split := splitOf(words); split != "" && len(words) <= 2 {
		if len(r.fields) == 0 {
			r.heading = split
		}
		r.carried, r.section = split, split
		return
	}
	r.quantity = written
	if len(r.fields) == 0 {
		r.titles = append(r.titles, written)
	}
}

func (r *reading) readLabel(words []string) {
	for _, written := range words {
		r.readWord(written)
	}
}

// verbs are what metric does not take for a split, because no tag is named so.
var verbs = map[string]string{"validating": "val", "evaluating": "val", "validated": "val"}

func splitOf(words []string) string {
	if split := metric.SplitOf(words); split != metric.Unstated || len(words) == 0 {
		return map[metric.Split]string{metric.Validation: "val", metric.Test: "test", metric.Training: "train"}[split]
	}
	return verbs[words[0]]
}
