// Package hfstate reads the history in a Hugging Face Trainer's trainer_state.json.
package hfstate

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// maxSize is the largest state file read; a million logged rows fit.
const maxSize = 256 << 20

// Match reports whether a path names a state file.
func Match(name string) bool { return strings.EqualFold(path.Base(name), "trainer_state.json") }

// Parse reads a state file.
func Parse(file *io.SectionReader) (*series.Log, error) {
	if file.Size() > maxSize {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for a state file", maxSize>>20)
	}
	all, _, err := text.Head(file, maxSize)
	if err != nil {
		return nil, err
	}
	log := &series.Log{State: &series.State{Step: -1}}
	hasHistory := false
	document := pyjson.Parse(pyjson.Unwrap(all))
	for key, value := range document.Members() {
		switch number, numeric := value.Number(); {
		case key == "global_step" && numeric:
			log.State.Step = value.Int()
		case key == "best_metric" && numeric:
			log.State.Best = &number
		case key == "log_history" && value.IsArray():
			hasHistory = true
			readHistory(value, log)
		}
	}
	switch {
	case !hasHistory:
		return nil, errors.New("it has no log_history")
	case len(log.Columns) > series.MaxTags:
		return nil, series.ErrTooManyTags
	case !document.Whole():
		log.Unfinished = fmt.Sprintf("it is cut off at byte %d; the whole rows before that were kept", file.Size())
	}
	return log, nil
}

// unquoted lets a number that was logged as text count as one.
func unquoted(value pyjson.Value) pyjson.Value {
	if content, ok := value.Text(); ok {
		return pyjson.Parse(content)
	}
	return value
}

func readHistory(history pyjson.Value, log *series.Log) {
	for _, row := range history.Members() {
		step := unquoted(row.Field("step"))
		if _, numeric := step.Number(); !numeric || len(log.Columns) > series.MaxTags {
			continue
		}
		for key, value := range row.Members() {
			number, numeric := unquoted(value).Number()
			if !numeric || key == "step" {
				continue
			}
			column := log.Lookup([]byte(key))
			if column == nil {
				// A copy, or the tag would keep the whole file in memory.
				column = log.Column(strings.Clone(key))
			}
			column.Add(series.Point{Step: step.Int(), Value: number})
		}
	}
}
