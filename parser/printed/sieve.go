package printed

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
)

const (
	// manyShapes is more than a training's own statements print. Beyond it, a log also holds text that never repeats.
	manyShapes = 2000
	// longestRemark is the most words in a heading or an announcement that has no number.
	longestRemark = 16
)

// sieve spares generated text and lists of files the cost of being interpreted. It remembers which words matter.
type sieve map[string]bool

// passes reports whether a skeleton may say something about the training.
func (s sieve) passes(skeleton []byte) bool {
	numbered := bytes.IndexByte(skeleton, markReal) >= 0 || bytes.IndexByte(skeleton, markInteger) >= 0
	if !numbered && bytes.Count(skeleton, []byte(" ")) > longestRemark {
		return false
	}
	wordless := true
	for start, end := 0, 0; start < len(skeleton); start = end + 1 {
		end = start
		for end < len(skeleton) && (is(skeleton, end, letter) && skeleton[end] != '_' || skeleton[end] >= utf8.RuneSelf) {
			end++
		}
		if end > start {
			if wordless = false; s.matters(skeleton[start:end]) {
				return true
			}
		}
	}
	return wordless
}

func (s sieve) matters(written []byte) bool {
	matters, known := s[string(written)]
	if !known {
		if len(s) == maxShapes {
			clear(s)
		}
		word := string(written)
		lower := strings.ToLower(word)
		matters = saveWords[lower] || modelWords[lower] || weightsFile.MatchString("."+word) || innerWords[lower] ||
			rows.IsScore(word) || rows.Describe(word).Role.Counts() || splitOf(metric.Words(word)) != "" || speaksOfSaving(word)
		s[word] = matters
	}
	return matters
}
