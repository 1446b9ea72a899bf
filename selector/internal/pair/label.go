package pair

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector/internal/discover"
)

// label is what a path says of the run that it belongs to.
type label struct {
	// tokens are its whole segments ("=anna v 2"), words ("anna"), numbered words ("v#2") bare numbers ("#2")
	// and pairs of them ("42+2").
	tokens []string
	// when is a time in it, in seconds into a year, or 0. Some names give no year.
	when float64
}

// How much each kind of shared token says. A bare whole number may be shared by chance.
const segmentWeight, numberedWeight, wordWeight, numberWeight = 16, 4, 2, 1

func weightOf(token string) int {
	switch {
	case token[0] == '=':
		return segmentWeight
	case token[0] == '#' && strings.ContainsAny(token, ".-"):
		return wordWeight
	case token[0] == '#':
		return numberWeight
	case strings.Contains(token, "#"):
		return numberedWeight
	}
	return wordWeight
}

const (
	clock     = `[-_T ]{0,2}(?P<hour>[0-2]\d)h?[-_:.]?(?P<minute>[0-5]\d)(?:m?[-_:.]?(?P<second>[0-5]\d))?`
	monthName = `(?P<month>Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
)

var (
	times = []func() *regexp.Regexp{
		lazy.Regexp(`(?:20\d\d|\b\d\d)[-_.]?(?P<month>[01]\d)[-_.]?(?P<day>[0-3]\d)` + clock),
		lazy.Regexp(`(?P<day>[0-3]\d)[-_ ]?` + monthName + `[-_ ]?20\d\d` + clock),
		lazy.Regexp(monthName + `[-_ ]?(?P<day>[0-3]\d)(?:[-_ ]20\d\d)?` + clock),
	}
	// jobName is a scheduler's name for a console. Its number tells logs apart, and names no run.
	jobName = lazy.Regexp(`^slurm[-_][\d_]+\.`)
	id      = lazy.Regexp(`[0-9a-f]{24,}`)
)

func labelOfSegment(segment string) label {
	var l label
	if key := discover.Key(segment); key != "" {
		l.tokens = []string{"=" + key}
	}
	for _, pattern := range times {
		if found := pattern().FindStringSubmatch(segment); found != nil && l.when == 0 && !id().MatchString(segment) {
			l.when, segment = secondsIntoYear(pattern(), found), strings.Replace(segment, found[0], "_", 1)
		}
	}
	for _, found := range id().FindAllString(segment, -1) {
		l.tokens, segment = append(l.tokens, "="+found), strings.Replace(segment, found, "_", 1)
	}
	words := discover.Words(segment)
	distinct := discover.DistinctWords(segment)
	for i, word := range words {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil || word[0] > '9' {
			if slices.Contains(distinct, word) {
				l.tokens = append(l.tokens, word)
			}
			continue
		}
		text := "#" + strconv.FormatFloat(number, 'g', -1, 64)
		switch l.tokens = append(l.tokens, text); {
		case i > 0 && slices.Contains(distinct, words[i-1]) && words[i-1][0] > '9':
			l.tokens = append(l.tokens, words[i-1]+text)
		case i > 0 && words[i-1][0] <= '9':
			l.tokens = append(l.tokens, words[i-1]+"+"+word)
		case len(distinct) == 1:
			l.tokens = append(l.tokens, "run"+text)
		}
	}
	return l
}

func secondsIntoYear(pattern *regexp.Regexp, found []string) float64 {
	field := func(name string) int {
		value, _ := strconv.Atoi(found[pattern.SubexpIndex(name)])
		return value
	}
	month := time.Month(field("month"))
	if named, err := time.Parse("Jan", found[pattern.SubexpIndex("month")]); err == nil {
		month = named.Month()
	}
	eve := time.Date(1999, 12, 31, 0, 0, 0, 0, time.UTC)
	return time.Date(2000, month, field("day"), field("hour"), field("minute"), field("second"), 0, time.UTC).Sub(eve).Seconds()
}

// labeller remembers the labels of segments, which many paths share.
type labeller map[string]label

func (known labeller) of(segments ...string) label {
	var all label
	for _, segment := range segments {
		l, ok := known[segment]
		if !ok {
			l = labelOfSegment(segment)
			known[segment] = l
		}
		if all.tokens = append(all.tokens, l.tokens...); l.when != 0 {
			all.when = l.when
		}
	}
	slices.Sort(all.tokens)
	all.tokens = slices.Compact(all.tokens)
	return all
}

func (l label) has(token string) bool {
	_, found := slices.BinarySearch(l.tokens, token)
	return found
}

// shared weighs what two labels have in common.
func (l label) shared(other label) int {
	total := 0
	for _, token := range l.tokens {
		if other.has(token) {
			total += weightOf(token)
		}
	}
	return total
}

// conflicts reports whether two labels give one word different numbers, as version_2 and version_3 do.
func (l label) conflicts(other label) bool {
	for _, token := range l.tokens {
		word, _, numbered := strings.Cut(token, "#")
		if !numbered || word == "" || token[0] == '=' || other.has(token) {
			continue
		}
		if slices.ContainsFunc(other.tokens, func(theirs string) bool { return strings.HasPrefix(theirs, word+"#") && !l.has(theirs) }) {
			return true
		}
	}
	return false
}
