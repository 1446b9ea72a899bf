package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

var (
	// settingWords name the parts of a file that say how the run was set up.
	settingWords = metric.SetOf("config configuration args arguments hyperparameters hyperparams hparams params parameters settings options")
	// reportWords name numbers that run through classes or samples, not through a training.
	reportWords = metric.SetOf("class classes classwise classification confusion matrix pred preds predictions labels targets fpr tpr thresholds")
	// wrapperWords name a level that says nothing of what is in it.
	wrapperWords = metric.SetOf("history histories hist metrics results log logs stats data curves values scores")
)

// spot is a place in the tree.
type spot struct {
	// part names the training that it is in, and tag what is measured, so far.
	part, tag string
	depth     int
}

// enter returns the spot of a branch. A key that is no split, no score and no mere wrapper names a training.
func (s spot) enter(key string) spot {
	s.depth++
	switch meaning := metric.Describe(key); {
	case meaning.Mode != "":
		s.tag = path.Join(s.tag, key)
	case wrapperWords.AnyExact(metric.Words(key)) && !meaning.Split.HeldOut() && (meaning.Split == metric.Unstated || !strings.Contains(key, "metrics")):
	case meaning.Split != metric.Unstated, s.tag != "":
		s.tag = path.Join(s.tag, key)
	default:
		s.part = path.Join(s.part, key)
	}
	return s
}

// leaf returns the spot of a value.
func (s spot) leaf(key string) spot {
	s.tag = strings.Clone(path.Join(s.tag, key))
	return s
}

// finder collects what a tree holds.
type finder struct {
	curves []curve
	// records holds lists of records, and results the single numbers.
	records, results *rows.Collector
	cells            []rows.Cell
	mentions         []series.Mention
	goals            map[string]metric.Mode
	err              error
}

// search returns a tree's lists of scores; or else its records, its scores by file name, or its single results.
func search(name string, top any) ([]*series.Log, error) {
	f := finder{records: rows.NewCollector(name), results: rows.NewCollector(name), goals: map[string]metric.Mode{}}
	start := spot{}
	if _, keyed := top.(dict); !keyed || holdsOnlyNumbers(top) && (areCounts(top.(dict)) || areFiles(top.(dict))) {
		start = start.enter(text.Stem(name))
		start.part = ""
	}
	if f.visit(top, start); f.err != nil && !errors.Is(f.err, text.ErrNotALog) {
		return nil, f.err
	}
	// Beside one epoch's number, lists are by class or by threshold, unless a loss is among them.
	if slices.ContainsFunc(f.cells, isCounter) && !slices.ContainsFunc(f.curves, func(c curve) bool { return metric.Describe(c.tag).Loss }) {
		for _, c := range f.curves {
			f.cells = f.results.AppendList(f.cells, c.tag, c.values)
		}
		f.curves = nil
	}
	alone := !slices.ContainsFunc(f.cells, func(c rows.Cell) bool { return rows.IsScore(c.Column.Name) })
	if logs, err := logsOf(f.curves, alone && text.NamedAsScores(name)); len(logs) > 0 || err != nil {
		return logs, err
	}
	if logs, err := f.records.Finish(); f.err == nil && err == nil && hasScores(logs) {
		return logs, nil
	}
	if len(f.mentions) > 0 {
		return []*series.Log{{Mentions: f.mentions}}, nil
	}
	if err := f.results.Add(0, f.cells); err != nil {
		return nil, err
	}
	logs, err := f.results.Finish()
	if err != nil || !hasScores(logs) {
		return nil, nil
	}
	logs[0].Goals = f.goals
	return logs, nil
}

func isCounter(c rows.Cell) bool { return c.Column.Role.Counts() && !c.Column.Total }

func hasScores(logs []*series.Log) bool {
	return slices.ContainsFunc(logs, func(log *series.Log) bool {
		return len(log.Mentions) > 0 || slices.ContainsFunc(log.Columns, func(c *series.Column) bool { return rows.IsResult(c.Tag) })
	})
}

func holdsOnlyNumbers(value any) bool {
	d, _ := value.(dict)
	return !slices.ContainsFunc(d, func(e entry) bool {
		_, numeric := e.value.(float64)
		return !numeric && e.value != nil
	})
}

func areCounts(d dict) bool {
	return len(d) > 0 && !slices.ContainsFunc(d, func(e entry) bool {
		count, err := rows.PointDecimals.Position(e.key)
		return err != nil || count != math.Trunc(count) || !rows.IsStep(count)
	})
}

func areFiles(d dict) bool {
	return len(d) > 0 && !slices.ContainsFunc(d, func(e entry) bool { return !text.IsCheckpoint(e.key) })
}

// areRecords reports whether a list's items are dictionaries of single values, and not a history each.
func areRecords(items list) bool {
	first, ok := items[0].(dict)
	return ok && !slices.ContainsFunc(first, func(e entry) bool {
		found, isList := e.value.(numbers)
		_, nested := e.value.(dict)
		return isList && len(found.values) > 1 && metric.Describe(e.key).Loss || nested && e.key == "history"
	})
}

func (f *finder) visit(value any, at spot) {
	if at.depth > maxDepth {
		return
	}
	switch v := value.(type) {
	case numbers:
		f.curves = append(f.curves, curve{spot: at, numbers: v})
	case list:
		f.visitList(v, at)
	case dict:
		f.visitDict(v, at)
	}
}

func (f *finder) visitList(items list, at spot) {
	if pairs, ok := pairsIn(items); ok {
		pairs.spot = at
		f.curves = append(f.curves, pairs)
		return
	}
	if means, ok := meansIn(items); ok && rows.IsScore(at.tag) {
		means.spot = at
		f.curves = append(f.curves, means)
		return
	}
	records := areRecords(items)
	for i, item := range items {
		if record, ok := item.(dict); ok && records {
			f.addRecord(record, at)
		} else if ok {
			f.visit(item, at.enter(fmt.Sprint("run", i)))
		}
	}
}

func (f *finder) visitDict(d dict, at spot) {
	switch observations, tuned := d.get("observations").(list); {
	case tuned:
		f.addObservation(d, observations, at)
		return
	case areCounts(d):
		f.visitCounts(d, at)
		return
	}
	for _, e := range d {
		words := metric.Words(e.key)
		if settingWords.AnyExact(words) || reportWords.AnyExact(words) {
			continue
		}
		if text.IsCheckpoint(e.key) && f.addMention(e, at) {
			continue
		}
		switch v := e.value.(type) {
		case float64:
			f.addResult(at, e.key, v)
		case string:
			if at.depth == 0 && text.IsCheckpoint(v) && !strings.Contains(e.key, "pretrain") && !strings.Contains(e.key, "resume") {
				f.cells = append(f.cells, rows.Cell{Column: f.results.Column(e.key), Text: v})
			}
		case numbers:
			f.visit(v, at.leaf(e.key))
		default:
			f.visit(v, at.enterOrLeaf(e.key, v))
		}
	}
}

// enterOrLeaf keeps the name of a series that is written as pairs or by epoch, whatever the name is.
func (s spot) enterOrLeaf(key string, value any) spot {
	d, keyed := value.(dict)
	items, _ := value.(list)
	if _, paired := pairsIn(items); paired || keyed && areCounts(d) && holdsOnlyNumbers(d) {
		return s.leaf(key)
	}
	return s.enter(key)
}

func (f *finder) addResult(at spot, key string, value float64) {
	name := at.leaf(key).tag
	if at.part != "" {
		name = at.part + "/" + name
	}
	if column := f.results.Column(name); at.depth == 0 || rows.IsResult(name) {
		f.cells = append(f.cells, column.Cell(value))
	}
}

// addObservation reads a metric of a Keras Tuner trial, which records only its best epoch.
func (f *finder) addObservation(d dict, observations list, at spot) {
	last, _ := observations[len(observations)-1].(dict)
	if executions, ok := last.get("value").(numbers); ok {
		name := cmp.Or(at.tag, at.part)
		f.cells = append(f.cells, f.results.Column(name).Cell(mean(executions.values)))
		if direction, _ := d.get("direction").(string); direction == string(metric.Min) || direction == string(metric.Max) {
			f.goals[strings.Clone(name)] = metric.Mode(strings.Clone(direction))
		}
	}
}

var stepKey = lazy.Regexp(`(?i)step|iter`)

// visitCounts reads a dictionary whose keys are epochs or steps.
func (f *finder) visitCounts(d dict, at spot) {
	found := curve{spot: at, axis: "epoch"}
	positions := true
	for i, e := range d {
		count, _ := rows.PointDecimals.Position(e.key)
		positions = positions && e.key == fmt.Sprint(i)
		found.steps = append(found.steps, count)
	}
	// No one trains for so many epochs between two records.
	const widestEpochs = 50
	if stepKey().MatchString(d[0].key) || len(d) > 1 && found.steps[1]-found.steps[0] > widestEpochs && !strings.Contains(d[0].key, "epoch") {
		found.axis = "step"
	}
	var b listBuilder
	for i, e := range d {
		switch record, ok := e.value.(dict); {
		case !ok:
			b.add(e.value)
		case !areRecords(list{record}):
			f.visit(record, at.enter("run"+e.key))
		case record.get("support") == nil:
			f.addRecord(append(dict{{found.axis, found.steps[i]}}, record...), at)
		}
	}
	if found.numbers = b.numbers; b.items == nil && len(b.values) == len(d) {
		// That is how pandas writes a column.
		if positions {
			found.steps = nil
		}
		f.curves = append(f.curves, found)
	}
}

func (f *finder) addRecord(record dict, at spot) {
	var cells []rows.Cell
	for role, name := range map[string]string{"split": at.tag, "run": at.part} {
		if name != "" && (role == "run" || metric.Describe(name).Mode == "") {
			cells = append(cells, rows.Cell{Column: f.records.Column(role), Text: strings.Clone(name)})
		}
	}
	if metric.Describe(at.tag).Mode != "" {
		cells = append(cells, rows.Cell{Column: f.records.Column("tag"), Text: at.tag})
	}
	if f.err == nil {
		f.err = f.records.Add(0, flatten(f.records, cells, "", record, 0))
	}
}

func flatten(to *rows.Collector, cells []rows.Cell, prefix string, record dict, depth int) []rows.Cell {
	for _, e := range record {
		switch name := prefix + e.key; v := e.value.(type) {
		case float64:
			cells = append(cells, to.Column(name).Cell(v))
		case string:
			// With the decimal mark known, no number is ambiguous.
			cell, _ := to.Column(name).Read(strings.Clone(v), rows.PointDecimals)
			cells = append(cells, cell)
		case numbers:
			cells = to.AppendList(cells, name, v.values)
		case dict:
			if depth < rows.MaxDepth {
				cells = flatten(to, cells, name+"/", v, depth+1)
			}
		}
	}
	return cells
}

// addMention takes the scores under a checkpoint's name, and reports whether there are any.
func (f *finder) addMention(e entry, at spot) bool {
	record, nested := e.value.(dict)
	prefix := ""
	if !nested {
		record = dict{{at.tag, e.value}}
	} else if at.tag != "" {
		prefix = at.tag + "/"
	}
	scores := map[string]float64{}
	for _, cell := range flatten(f.results, nil, prefix, record, 0) {
		if cell.Numeric && cell.Column.Quality && series.Finite(cell.Number) {
			scores[cell.Column.Name] = cell.Number
		}
	}
	if len(scores) > 0 {
		f.mentions = append(f.mentions, series.Mention{Name: text.Slashed(e.key), Values: scores})
	}
	return len(scores) > 0
}
