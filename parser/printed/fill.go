package printed

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/series"
)

const (
	// maxExcerpts is how many kinds of line are shown, and maxExcerpt how much of each.
	maxExcerpts, maxExcerpt = 6, 300
)

// filling is one training's log while it gets its points.
type filling struct {
	*series.Log
	// step is that of the last point, if the log has begun.
	step  int64
	begun bool
	// sparsest is, in a log that counts nothing, the shortest of the series that have grown since the last save.
	// A line for each batch or class does not number the saves.
	sparsest *series.Column
	saved    bool
	epochs   *series.Column
	marked   series.Point
}

// fill returns a log for each fold, or nothing if the journal has neither series nor scores of checkpoints.
func (l *layout) fill() ([]*series.Log, error) {
	var logs []*series.Log
	var current *filling
	folds, shown := map[string]*filling{}, make([]bool, len(l.kinds))
	saves, partWord := l.savesDuringTraining(), "fold"
	if i := slices.IndexFunc(l.kinds, func(k *kind) bool { return k.foldWord != "" && k.trusted[fold] }); i >= 0 {
		partWord = l.kinds[i].foldWord
	}
	for i := range l.rows {
		r := &l.rows[i]
		k := l.kinds[r.kind]
		_, positioned := l.position(r)
		if r.void || !k.isMention && (!positioned || !slices.ContainsFunc(k.outputs, func(o *output) bool { return o != nil })) {
			continue
		}
		if part := l.partOf(r, partWord); current == nil || part != current.Part {
			if folds[part] == nil {
				if len(folds) == rows.MaxParts {
					return nil, rows.ErrTooManyParts
				}
				folds[part] = &filling{Log: &series.Log{Part: part, StepsAreEpochs: l.axis == epoch, Unnumbered: l.axis == absent}}
				logs = append(logs, folds[part].Log)
			}
			current = folds[part]
		}
		if k.isMention {
			l.addMention(current, r, saves[r.kind])
			continue
		}
		current.Read = float64(i) / float64(len(l.rows))
		if l.addPoints(current, r); !shown[r.kind] && len(logs[0].Excerpts) < maxExcerpts {
			logs[0].Excerpts, shown[r.kind] = append(logs[0].Excerpts, l.excerpt(k)), true
		}
	}
	if current != nil && current.begun && l.axis != absent && l.best.tag != "" && current.Lookup([]byte(l.best.tag)) == nil {
		current.Column(l.best.tag).Add(series.Point{Step: current.step, Value: l.best.value})
	}
	logs = slices.DeleteFunc(logs, func(log *series.Log) bool {
		return log.Len() == 0 && !slices.ContainsFunc(log.Mentions, hasValues)
	})
	if len(logs) == 1 {
		logs[0].Part = ""
	}
	if partWord == "trial" {
		l.best.setGoal(logs)
	}
	return logs, nil
}

// setGoal gives the trials of a search their direction, where the one that is called best lies at an end of their values.
func (best record) setGoal(trials []*series.Log) {
	tag := strings.TrimPrefix(best.tag, RecordPrefix)
	low, high := math.Inf(1), math.Inf(-1)
	for _, trial := range trials {
		if column := trial.Lookup([]byte(tag)); column != nil {
			low, high = min(low, column.Points().Last().Value), max(high, column.Points().Last().Value)
		}
	}
	if low >= high || best.value != low && best.value != high {
		return
	}
	goals := map[string]metric.Mode{tag: metric.Min}
	if best.value == high {
		goals[tag] = metric.Max
	}
	for _, trial := range trials {
		trial.Goals = goals
	}
}

func (l *layout) partOf(r *row, word string) string {
	switch {
	case missing(r.at[fold]):
		return ""
	case l.named:
		return l.starts[int(r.at[fold])].name
	}
	return fmt.Sprint(word, r.at[fold])
}

func (l *layout) addPoints(to *filling, r *row) {
	position, _ := l.position(r)
	point := series.Point{Step: int64(position), Time: r.time}
	outputs := l.kinds[r.kind].outputs
	for field, value := range l.valuesOf(r) {
		o := outputs[field]
		if o == nil {
			continue
		}
		if o.log != to.Log {
			o.log, o.column = to.Log, to.Column(o.tag)
		}
		if l.axis == absent {
			point.Step = int64(o.column.Len())
		}
		point.Value = value
		if o.column.Add(point); l.axis == absent && (to.saved || to.sparsest == nil || o.column.Len() < to.sparsest.Len()) {
			to.sparsest, to.saved = o.column, false
		}
	}
	to.step, to.begun = point.Step, true
	if point.Value = r.at[epoch]; l.axis == step && !missing(point.Value) && (to.epochs == nil || point.Step != to.marked.Step) {
		if to.epochs == nil {
			to.epochs = to.Column("epoch")
		}
		to.epochs.Add(point)
		to.marked = point
	}
}

// savesDuringTraining reports for each kind whether it announces saves in the course of a training. One that is printed only
// at the end may be of weights that were put back from any epoch.
func (l *layout) savesDuringTraining() []bool {
	during, pending := make([]bool, len(l.kinds)), map[int32]*row{}
	for i := range l.rows {
		r := &l.rows[i]
		if k := l.kinds[r.kind]; k.isMention && !during[r.kind] {
			pending[r.kind] = r
		} else if k.scores && !r.void && len(pending) > 0 {
			for kind, save := range pending {
				if !l.together(r, save) {
					during[kind] = l.follows(r, save)
					delete(pending, kind)
				}
			}
		}
	}
	return during
}

func (l *layout) addMention(to *filling, r *row, during bool) {
	k, mention := l.kinds[r.kind], l.mentions[r.mention-1]
	position, positioned := l.position(r)
	own := l.axis != absent && k.counter[l.axis] != absent
	switch {
	case !k.mention.saves && mention.Values == nil:
		return
	case !k.mention.saves && !own, mention.Best && !during && !own:
	case l.axis == absent && to.begun:
		mention.Step, to.saved = new(int64(to.sparsest.Len()-1)), true
	case positioned && (to.begun || own || k.leads[epoch]) && l.axis != absent:
		mention.Step = new(int64(position))
	}
	to.Mentions = append(to.Mentions, mention)
}

// excerpt reads a kind's first line again, to say what was taken from it.
func (l *layout) excerpt(k *kind) series.Excerpt {
	var read []string
	for counts, name := range [counters]string{"epoch", "step", "fold"} {
		if slot := k.counter[counts]; slot != absent && k.trusted[counts] && l.has[counts] {
			read = append(read, fmt.Sprint(name, " ", k.numbers[slot].value))
		}
	}
	for i, o := range k.outputs {
		if f := k.fields[i]; o != nil && f.mean != absent && k.takesMeans() {
			read = append(read, fmt.Sprint(o.tag, " = ", k.numbers[f.mean].value))
		} else if o != nil {
			read = append(read, fmt.Sprint(o.tag, " = ", f.valueIn(k.numbers)))
		}
	}
	line := strings.Join(strings.FieldsFunc(escapeCode().ReplaceAllString(k.sample, ""), func(r rune) bool { return r <= ' ' }), " ")
	return series.Excerpt{Line: k.line, Text: strings.ToValidUTF8(line[:min(len(line), maxExcerpt)], ""), Read: strings.Join(read, ", ")}
}

// logs turns the journal into series. A single set of scores counts only if the file is a report.
func (j *journal) logs(report bool) ([]*series.Log, error) {
	j.scoreSubjects()
	l := layout{journal: j, axis: absent, has: j.count()}
	l.named = !l.has[fold] && j.countTrainings()
	switch {
	case l.has[step], l.has[epoch] && j.countEpochs():
		l.axis = step
	case l.has[epoch]:
		l.axis = epoch
	}
	l.voidUnfinishedMeans()
	l.voidClosingEvaluations()
	l.nameSeries()
	l.keepSeries(report)
	return l.fill()
}
