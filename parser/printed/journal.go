package printed

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

// kind is a family of lines that one statement printed: the same counters and labels, in the same section.
type kind struct {
	*shape
	index int32
	// tags name the fields. implied is the split that only the lines above give them.
	tags    []string
	implied string
	// sample is its first line, with that line's numbers and its place in the file.
	sample  string
	numbers []number
	line    int

	// trusted says which of its counters are the training's; leads says which it is printed ahead of.
	trusted, leads [counters]bool
	// batch says that its lines count through an epoch, and so are many to a step.
	batch bool
	// outputs says where the values of each field go. A field that forms no series has none.
	outputs []*output
}

// row is a line that says something.
type row struct {
	kind int32
	// values is the index of the first of its values. Each field has one, or two if it has a mean.
	values int32
	// mention is one more than the index of its mention, if it has one.
	mention int32
	// batch is its count within an epoch.
	batch float32
	// void marks a row whose values do not count.
	void bool
	// at holds the counters: first as written, and later as they stood when the line was printed.
	at   [counters]float64
	time float64
}

// journal is what the lines of a log say, in order. What they mean shows only once all are read.
type journal struct {
	kinds            []*kind
	byKey            map[string]*kind
	rows             []row
	values           []float64
	mentions         []series.Mention
	starts, headings []start
	tags             int
	// best is what the last line that states a record says.
	best record
}

// RecordPrefix starts the tag of a best value that a line states, which tells what the training monitored.
const RecordPrefix = "best_"

type record struct {
	tag   string
	value float64
}

var nowhere = [counters]float64{math.NaN(), math.NaN(), math.NaN()}

func missing(counter float64) bool { return math.IsNaN(counter) }

// kindOf returns the kind of a shape's lines in a section.
func (j *journal) kindOf(s *shape, section string) *kind {
	for _, known := range s.kinds {
		if known.section == section {
			return known.kind
		}
	}
	tags := make([]string, len(s.fields))
	for i, f := range s.fields {
		if tags[i] = f.tag(section); slices.Contains(tags[:i], tags[i]) {
			tags[i] = fmt.Sprintf("%s (%d)", tags[i], i+1)
		}
	}
	// Where there are so many kinds, what stands between the numbers is free text, and tells none apart.
	key := s.key(tags)
	if len(j.kinds) < manyShapes || j.byKey[key+s.title] != nil {
		key += s.title
	}
	k := j.byKey[key]
	if k == nil {
		k = &kind{shape: s, index: int32(len(j.kinds)), tags: tags, implied: section}
		if j.byKey == nil {
			j.byKey = map[string]*kind{}
		}
		j.kinds, j.byKey[key], j.tags = append(j.kinds, k), k, j.tags+len(tags)
	}
	s.kinds = append(s.kinds, sectionKind{section, k})
	return k
}

type sectionKind struct {
	section string
	kind    *kind
}

// key is the same for shapes that differ only in what says nothing, such as the length of a bar or a file's name.
func (s *shape) key(tags []string) string {
	var key strings.Builder
	for _, slot := range s.counter {
		fmt.Fprint(&key, slot != absent)
	}
	for i, f := range s.fields {
		fmt.Fprintf(&key, "%q%t", tags[i], f.mean != absent)
	}
	fmt.Fprintf(&key, "%q%q%t%t%t%t", s.stepName, s.heading, s.bar, s.isMention, s.mention.saves, s.mention.best)
	return key.String()
}

// add appends a row with the values of a shape's fields.
func (j *journal) add(r row, s *shape, numbers []number) {
	if len(j.rows) == cap(j.rows) {
		// Append would grow them by only a quarter, and so copy them many times over.
		j.rows, j.values = slices.Grow(j.rows, len(j.rows)), slices.Grow(j.values, len(j.values))
	}
	r.values = int32(len(j.values))
	for i := range s.fields {
		f := &s.fields[i]
		if j.values = append(j.values, f.valueIn(numbers)); f.mean != absent {
			j.values = append(j.values, numbers[f.mean].value)
		}
	}
	j.rows = append(j.rows, r)
}

// cut takes back the rows from an index on.
func (j *journal) cut(from int) {
	j.values, j.rows = j.values[:j.rows[from].values], j.rows[:from]
}

func (f *field) valueIn(numbers []number) float64 {
	value := numbers[f.slot].value
	if f.more > 0 {
		for _, item := range numbers[f.slot+1:][:f.more] {
			value += item.value
		}
		value /= float64(f.more + 1)
	}
	if f.percent {
		value *= 100
	}
	if f.over != absent {
		value /= numbers[f.over].value
	}
	return value
}

// tag returns a field's name with its split: its own, the line's, or else the section's.
func (f *field) tag(section string) string {
	if split := cmp.Or(f.split, section); split != "" && !f.named && !f.decoy {
		return split + "/" + f.name
	}
	return f.name
}

func hasValues(mention series.Mention) bool { return mention.Values != nil }

// same is ==, under which two numbers that are missing are equal too.
func same(a, b float64) bool { return a == b || missing(a) && missing(b) }
