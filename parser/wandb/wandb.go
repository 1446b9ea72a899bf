// Package wandb reads the history, config and metric goals in a Weights & Biases .wandb file.
// It leaves out system metrics, console output, media and artifacts.
package wandb

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// Field numbers, from wandb_internal.proto.
const (
	recordHistory = 2
	recordConfig  = 5
	recordMetric  = 12
	recordRun     = 17

	listItem    = 1
	historyStep = 2
	stepNumber  = 1
	runConfig   = 4
	runName     = 8

	itemKey       = 1
	itemNestedKey = 2
	itemJSON      = 16

	metricName    = 1
	metricGlob    = 2
	metricStep    = 4
	metricSummary = 7
	metricGoal    = 8
	summaryMin    = 1
	summaryMax    = 2
)

// Dictionaries are flattened down to maxDepth, and under names of up to maxPrefix bytes, since each member repeats the name.
// Settings beyond that stay JSON.
const maxDepth, maxPrefix = 8, 256

// mediaMark is the member that tells an image, a table or a histogram from a dictionary of scores.
const mediaMark = "_type"

// Match reports whether a path names a W&B run file.
func Match(name string) bool { return strings.EqualFold(path.Ext(name), ".wandb") }

// Parse reads a whole file. Steps are the training position where the run logged one.
func Parse(file *io.SectionReader) (*series.Log, error) {
	d := decoder{log: &series.Log{Goals: map[string]metric.Mode{}}}
	if err := readRecords(file, d.log, d.record); err != nil {
		return nil, err
	}
	if len(d.log.Columns) > series.MaxTags {
		return nil, series.ErrTooManyTags
	}
	moveToTrainingPosition(d.log, d.axes, d.rows)
	return d.log, nil
}

type decoder struct {
	log  *series.Log
	axes []declaredAxis
	rows int
	// key and cells are reused from row to row.
	key   []byte
	cells []cell
}

// cell is a number in a row. Its column is nil for a new tag, which may yet turn out to be part of a medium.
type cell struct {
	column *series.Column
	tag    string
	value  float64
}

func (d *decoder) record(record []byte) {
	for r := wire.Read(record); r.Next(); {
		switch {
		case r.Is(recordHistory) && len(d.log.Columns) <= series.MaxTags:
			d.history(r.Bytes)
		case r.Is(recordConfig):
			d.config(r.Bytes)
		case r.Is(recordRun):
			d.config(wire.Find(r.Bytes, runConfig))
			d.log.Title = cmp.Or(string(wire.Find(r.Bytes, runName)), d.log.Title)
		case r.Is(recordMetric):
			d.metric(r.Bytes)
		}
	}
}

// item returns an item's key, valid until the next call, and its JSON value.
func (d *decoder) item(message []byte) (key, value []byte) {
	d.key = d.key[:0]
	for r := wire.Read(message); r.Next(); {
		switch {
		case r.Is(itemKey):
			key = r.Bytes
		case r.Is(itemNestedKey):
			if len(d.key) > 0 {
				d.key = append(d.key, '.')
			}
			d.key = append(d.key, r.Bytes...)
		case r.Is(itemJSON):
			value = r.Bytes
		}
	}
	if len(d.key) > 0 {
		return d.key, value
	}
	return key, value
}

func (d *decoder) history(message []byte) {
	point := series.Point{Step: int64(d.rows)}
	d.rows++
	d.cells = d.cells[:0]
	var media map[string]bool
	for r := wire.Read(message); r.Next(); {
		if r.Is(historyStep) {
			point.Step = int64(wire.Uint(r.Bytes, stepNumber))
		}
		if !r.Is(listItem) {
			continue
		}
		key, value := d.item(r.Bytes)
		if len(key) == 0 || len(value) == 0 {
			continue
		}
		if value[0] == '{' {
			d.nested(string(key), pyjson.Value(value), 0)
			continue
		}
		// ParseFloat also reads the bare NaN and Infinity that Python writes.
		number, err := strconv.ParseFloat(string(value), 64)
		switch {
		case bytes.HasSuffix(key, []byte("."+mediaMark)):
			// Newer clients store each member of a medium as an item of its own, in any order.
			if media == nil {
				media = map[string]bool{}
			}
			media[string(key[:len(key)-len(mediaMark)])] = true
		case err != nil:
		case string(key) == "_step":
			point.Step = int64(number)
		case string(key) == "_timestamp":
			point.Time = number
		case key[0] != '_':
			if column := d.log.Lookup(key); column != nil {
				d.cells = append(d.cells, cell{column, column.Tag, number})
			} else {
				d.cells = append(d.cells, cell{nil, string(key), number})
			}
		}
	}
	for _, c := range d.cells {
		if media != nil && liesBelow(c.tag, media) {
			continue
		}
		if c.column == nil {
			c.column = d.log.Column(c.tag)
		}
		point.Value = c.value
		c.column.Add(point)
	}
}

// liesBelow reports whether a tag starts with one of some prefixes, which end in a dot.
func liesBelow(tag string, prefixes map[string]bool) bool {
	for i := range min(len(tag), maxPrefix+1) {
		if tag[i] == '.' && prefixes[tag[:i+1]] {
			return true
		}
	}
	return false
}

// nested reads a logged dictionary, which older clients store as one item.
func (d *decoder) nested(prefix string, object pyjson.Value, depth int) {
	if object.Field(mediaMark) != "" || prefix[0] == '_' || depth > maxDepth {
		return
	}
	if len(prefix) > maxPrefix {
		d.log.Damagef("the dictionary %.40q has a name of more than %d bytes, and was left out", prefix, maxPrefix)
		return
	}
	for key, value := range object.Members() {
		if len(d.cells) > series.MaxTags {
			return
		}
		if name := prefix + "." + key; value.IsObject() {
			d.nested(name, value, depth+1)
		} else if number, ok := value.Number(); ok {
			d.cells = append(d.cells, cell{nil, name, number})
		}
	}
}

func (d *decoder) config(message []byte) {
	for r := wire.Read(message); r.Next(); {
		if r.Is(listItem) {
			if key, value := d.item(r.Bytes); !strings.HasPrefix(string(key), "_wandb") {
				d.setting(string(key), pyjson.Value(value), 0)
			}
		}
	}
}

func (d *decoder) setting(name string, value pyjson.Value, depth int) {
	switch text, isText := value.Text(); {
	case value.IsObject() && depth < maxDepth && len(name) <= maxPrefix:
		for key, inner := range value.Members() {
			d.setting(name+"."+key, inner, depth+1)
		}
	case isText:
		d.log.SetHyperparameter(name, text)
	case value != "null":
		d.log.SetHyperparameter(name, string(value))
	}
}

func (d *decoder) metric(message []byte) {
	name := string(wire.Find(message, metricName))
	if step := wire.Find(message, metricStep); len(step) > 0 {
		d.axes = append(d.axes, declaredAxis{pattern: name + string(wire.Find(message, metricGlob)), tag: string(step)})
	}
	summary, goal := wire.Find(message, metricSummary), wire.Uint(message, metricGoal)
	lowest, highest := wire.Uint(summary, summaryMin) != 0, wire.Uint(summary, summaryMax) != 0
	switch {
	case name == "":
	case goal == 1, goal == 0 && lowest && !highest:
		d.log.Goals[name] = metric.Min
	case goal == 2, goal == 0 && highest && !lowest:
		d.log.Goals[name] = metric.Max
	}
}
