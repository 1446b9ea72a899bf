package discover

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
)

// Name is a checkpoint's name, taken apart.
type Name struct {
	// Full ends in / for a folder; Stem has no extension. Neither has the -v suffix of a name that was taken.
	Full, Stem string
	Numbers    []Number
	// Skeleton is the name with its numbers blanked. Siblings share it.
	Skeleton string
	// Version is the n of -v{n}: how many earlier files had the same name.
	Version int
}

// Kind is what the text around a number says that it is.
type Kind int

// The kinds of number.
const (
	unlabelled Kind = iota
	StepKind
	EpochKind
	// ValueKind is a decimal; settingKind and foldKind tell trainings apart; identityKind is part of a model's name.
	ValueKind
	settingKind
	foldKind
	identityKind
	timeKind
)

// Number is one number in a name.
type Number struct {
	// Start and End locate it in the stem.
	Start, End int
	Kind       Kind
	Whole      int64
	Value      float64
	Decimals   int
	// Label is the text before it, back to the previous number; Word is the last word of that.
	Label, Word string
	// Glued says that no punctuation stands between the word and the number.
	Glued bool
	// suffix is the metric that stands right after a value, as in 0.91acc, or "".
	suffix string
}

const month, day = `(?:0[1-9]|1[0-2])`, `(?:0[1-9]|[12]\d|3[01])`

var (
	clashSuffix = lazy.Regexp(`.(-v(\d+))$`)
	// hashSuffix ends the names of published weights.
	hashSuffix = lazy.Regexp(`-[0-9a-f]{8}$`)
	// timestamp also matches a long id, which tells as little about the step.
	timestamp = lazy.Regexp(`[0-9a-f]{24,}|20[0-3]\d[-_.]?` + month + `[-_.]?` + day + `(?:[-_T +]{0,2}[0-2]\d[-_:.]?[0-5]\d(?:[-_:.]?[0-5]\d)?)?|1[4-9]\d{8}(?:\.\d+)?|` +
		month + day + `[-_](?:[01]\d|2[0-3])[0-5]\d[0-5]\d`)
)

// mostNames bounds the whole names that are remembered. It is more than one run of a sweep has.
const mostNames = 500

// nameParser remembers what the words of each skeleton say, since thousands of siblings share one, and whole names,
// which the runs of a sweep repeat. It may be nil.
type nameParser map[nameKey]*Name

// nameKey is a whole name, or a skeleton.
type nameKey struct{ stem, extension, skeleton string }

// ParseName takes a name apart.
func ParseName(stem, extension string) Name { return nameParser(nil).parse(stem, extension) }

func (known nameParser) parse(stem, extension string) Name {
	if seen := known[nameKey{stem: stem, extension: extension}]; seen != nil {
		return *seen
	}
	n := Name{Stem: stem}
	if strings.EqualFold(extension, ".ckpt") {
		if clash := clashSuffix().FindStringSubmatch(stem); clash != nil {
			n.Version, _ = strconv.Atoi(clash[2])
			n.Stem = strings.TrimSuffix(stem, clash[1])
		}
	}
	n.Full = n.Stem + extension
	n.findNumbers()
	for i := len(n.Numbers) - 2; i >= 0; i-- {
		if n.Numbers[i+1].Kind == ValueKind && n.isInLabel(&n.Numbers[i]) {
			n.Numbers = slices.Delete(n.Numbers, i, i+1)
		}
	}

	var skeleton strings.Builder
	var kinds []byte
	done := 0
	for i := range n.Numbers {
		num := &n.Numbers[i]
		num.Label = n.Stem[done:num.Start]
		if n.isNegative(i) {
			num.Label, num.Value = strings.TrimSuffix(num.Label, "-"), -num.Value
		}
		skeleton.WriteString(num.Label)
		skeleton.WriteByte('#')
		kinds = append(kinds, byte(num.Kind))
		done = num.End
	}
	n.Skeleton = skeleton.String() + n.Stem[done:] + extension
	key := nameKey{skeleton: n.Skeleton + string(kinds)}
	if sibling := known[key]; sibling != nil && len(sibling.Numbers) == len(n.Numbers) {
		for i, num := range sibling.Numbers {
			n.Numbers[i].Kind, n.Numbers[i].Word, n.Numbers[i].Glued, n.Numbers[i].suffix = num.Kind, num.Word, num.Glued, num.suffix
		}
	} else if n.labelNumbers(); known != nil {
		known[key] = new(n)
	}
	if known != nil && len(known) < mostNames {
		known[nameKey{stem: stem, extension: extension}] = new(n)
	}
	return n
}

// numberAt returns the index of the number that covers an offset of the stem, or -1.
func (n *Name) numberAt(offset int) int {
	return slices.IndexFunc(n.Numbers, func(num Number) bool { return num.Start <= offset && offset < num.End })
}

// Text returns a number as it is written.
func (n *Name) Text(i int) string { return n.Stem[n.Numbers[i].Start:n.Numbers[i].End] }
