package printed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// output is a series in the making.
type output struct {
	tag     string
	quality bool
	// repeats says that it has had points at two positions of one training; varies that it has had two values.
	repeats, varies bool
	// proven says that one of its lines stands for itself.
	proven bool

	// last is its latest row, with that row's value.
	last  *row
	value float64
	// column belongs to the log that is being filled.
	log    *series.Log
	column *series.Column
}

// scoreSubjects gives values to the checkpoint named above them, in a log that evaluates one file after another.
func (j *journal) scoreSubjects() {
	subjects, others := make([]int32, len(j.kinds)), make([]bool, len(j.kinds))
	several := make([]bool, len(j.kinds))
	for i := range j.rows {
		r := &j.rows[i]
		others[r.kind] = others[r.kind] || r.mention == 0 || r.mention == subjects[r.kind]
		several[r.kind] = several[r.kind] || subjects[r.kind] > 0 && r.mention > 0 && j.mentions[r.mention-1].Name != j.mentions[subjects[r.kind]-1].Name
		subjects[r.kind] = r.mention
	}
	for i := range j.rows {
		r := &j.rows[i]
		k := j.kinds[r.kind]
		if k.isMention || r.mention == 0 {
			continue
		}
		if several[r.kind] && !others[r.kind] {
			for field, value := range j.valuesOf(r) {
				addScore(&j.mentions[r.mention-1], k.tags[field], value)
			}
			r.void = true
		}
		r.mention = 0
	}
}

// voidUnfinishedMeans keeps only the last line of each pass through the data, where lines give running means.
// It also finds the kinds that count batches and yet are printed once a pass, as summaries are.
func (l *layout) voidUnfinishedMeans() {
	last, many, running := make([]*row, len(l.kinds)), make([]bool, len(l.kinds)), make([]bool, len(l.kinds))
	for i, k := range l.kinds {
		running[i] = slices.ContainsFunc(k.fields, func(f field) bool { return f.quality && f.mean != absent })
	}
	for i := range l.rows {
		r := &l.rows[i]
		before := last[r.kind]
		if last[r.kind] = r; before != nil && l.kinds[r.kind].batch && (l.together(r, before) || l.axis == absent) && r.batch != before.batch {
			many[r.kind] = true
			before.void = before.void || running[r.kind] && r.batch > before.batch
		}
	}
	for i, k := range l.kinds {
		k.batch = k.batch && (many[i] || running[i])
	}
}

// voidClosingEvaluations drops what a statement printed once more after the training, when it reported on the test
// set or on reloaded weights: a last position with more lines than every other has.
func (l *layout) voidClosingEvaluations() {
	type habit struct {
		last *row
		// usual is the most lines at any earlier position of the training.
		usual, here int
		extra       []*row
	}
	settle := func(h *habit) {
		for _, r := range h.extra {
			r.void = true
		}
		*h = habit{}
	}
	habits := make([]habit, len(l.kinds))
	for i := range l.rows {
		r := &l.rows[i]
		k, h := l.kinds[r.kind], &habits[r.kind]
		if r.void || k.batch || k.given || len(k.fields) == 0 || l.axis == absent || k.trusted[l.axis] {
			continue
		}
		switch {
		case h.last == nil, l.together(r, h.last):
		case l.follows(r, h.last):
			h.usual, h.here, h.extra = max(h.usual, h.here), 0, nil
		default:
			settle(h)
		}
		if h.last, h.here = r, h.here+1; h.usual > 0 && h.here > h.usual {
			h.extra = append(h.extra, r)
		}
	}
	for i := range habits {
		settle(&habits[i])
	}
}

// identity is what two tags share if they are the same measure, however they are spelled.
type identity struct {
	heldOut  bool
	quantity string
}

var averageWords = metric.SetOf("avg average mean total epoch")

func identityOf(tag string) identity {
	meaning := metric.Describe(tag)
	words := slices.DeleteFunc(strings.Fields(meaning.Quantity), func(word string) bool { return averageWords[word] })
	return identity{meaning.Split.HeldOut(), strings.Join(words, " ")}
}

// nameSeries gives each field its series. Kinds share one under the same tag, unless they would mix two things.
func (l *layout) nameSeries() {
	summarised, stated, single := map[identity]bool{}, map[identity]bool{}, map[identity]bool{}
	counts := make([]int, len(l.kinds))
	for i := range l.rows {
		if _, positioned := l.position(&l.rows[i]); positioned && !l.rows[i].void {
			counts[l.rows[i].kind]++
		}
	}
	for _, k := range l.kinds {
		for i, f := range k.fields {
			if id := identityOf(k.tags[i]); !k.batch && !k.bar && counts[k.index] > 1 {
				summarised[id], stated[id], single[id] = true, stated[id] || f.named || f.split != "", single[id] || f.more == 0
			}
		}
	}
	outputs := map[string]*output{}
	named := func(tag string, quality bool) *output {
		if outputs[tag] == nil {
			outputs[tag] = &output{tag: tag, quality: quality}
		}
		return outputs[tag]
	}
	for _, k := range l.kinds {
		for i, f := range k.fields {
			tag := k.tags[i]
			if k.implied != "" && f.split == "" && !k.batch && !k.bar && stated[identityOf(tag)] {
				// Another line gives that split's value by name, so the heading was not for this one.
				tag = f.name
			}
			if (k.batch || k.bar) && summarised[identityOf(tag)] {
				tag = "batch/" + tag
			} else if f.more > 0 && single[identityOf(tag)] {
				// The log's own mean may leave classes out, or weigh them.
				tag = "classes/" + tag
			}
			k.outputs = append(k.outputs, named(tag, f.quality))
		}
	}
	l.separateRivals(named)
}

// separateRivals gives a kind its own series where it reports another value at a position that a second kind has filled.
func (l *layout) separateRivals(named func(string, bool) *output) {
	l.eachValue(func(r *row, field int, value float64) {
		k := l.kinds[r.kind]
		o := k.outputs[field]
		if o.last != nil && o.last.kind != r.kind && !same(value, o.value) && (l.together(r, o.last) || l.axis == absent) && (!k.bar || !l.kinds[o.last.kind].bar) {
			o = named(k.rivalTag(o.tag, l.kinds[o.last.kind]), o.quality)
			k.outputs[field] = o
		}
		o.last, o.value = r, value
	})
}

// rivalTag names a second report of a tag. Where the first stood beside the training's loss, the second is an evaluation.
func (k *kind) rivalTag(tag string, first *kind) string {
	isLoss := func(tag string) bool { return metric.Describe(tag).Loss }
	if meaning := metric.Describe(tag); meaning.Split == metric.Unstated && meaning.Mode != "" && first.counter[step] != absent &&
		slices.ContainsFunc(first.tags, isLoss) && !slices.ContainsFunc(k.tags, isLoss) {
		return "eval/" + tag
	}
	return fmt.Sprintf("%s (%s)", tag, cmp.Or(k.title, k.heading, fmt.Sprint("line ", k.line)))
}

// eachValue visits the values that count, in order.
func (l *layout) eachValue(visit func(r *row, field int, value float64)) {
	for _, k := range l.kinds {
		for _, o := range k.outputs {
			if o != nil {
				o.last = nil
			}
		}
	}
	for i := range l.rows {
		r := &l.rows[i]
		if _, positioned := l.position(r); positioned && !r.void {
			for field, value := range l.valuesOf(r) {
				visit(r, field, value)
			}
		}
	}
}

// keepSeries drops what does not repeat through a training, as settings and closing results do not.
func (l *layout) keepSeries(report bool) {
	l.eachValue(func(r *row, field int, value float64) {
		k := l.kinds[r.kind]
		o := k.outputs[field]
		counted := l.axis != absent && k.trusted[l.axis]
		switch {
		case o.last == nil:
			o.proven = k.given || counted && k.proven()
		case l.follows(r, o.last):
			// A setting is printed again with each resume, but stays the same.
			o.repeats, o.varies = o.repeats || counted || !same(value, o.value), o.varies || !same(value, o.value)
		case l.together(r, o.last):
			return
		}
		o.last, o.value = r, value
	})
	curves := l.anyOutput(func(o *output) bool { return o.quality && o.repeats })
	keep := func(o *output) bool { return o.repeats || o.proven && (!curves || l.kinds[o.last.kind].given) }
	switch {
	case curves, l.anyOutput(func(o *output) bool { return o.proven }):
	case report && l.axis == absent && !slices.ContainsFunc(l.mentions, hasValues):
		keep = func(o *output) bool { return o.quality && o.last != nil && o.value != float64(int64(o.value)) }
	case l.axis == absent:
		keep = func(*output) bool { return false }
	default:
		// Words that Podium does not know may still name a loss, where there are epochs or the line has its own step.
		keep = func(o *output) bool {
			return o.varies && o.repeats && (l.has[epoch] || l.kinds[o.last.kind].trusted[l.axis]) && !metric.Describe(o.tag).Decoy
		}
	}
	for _, k := range l.kinds {
		for i, o := range k.outputs {
			if o.last == nil || !keep(o) {
				k.outputs[i] = nil
			}
		}
	}
}

func (l *layout) anyOutput(test func(*output) bool) bool {
	return slices.ContainsFunc(l.kinds, func(k *kind) bool { return slices.ContainsFunc(k.outputs, test) })
}
