// Package hfstate reads the history in a Hugging Face Trainer's trainer_state.json.
package hfstate

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/podium-ml/podium/series"
)

// maxSize is the largest state file read; a million logged rows fit.
const maxSize = 256 << 20

// Match reports whether a path names a state file.
func Match(name string) bool { return strings.EqualFold(path.Base(name), "trainer_state.json") }

// Parse reads a state file. It uses gjson because the Trainer writes bare NaN, which is not JSON.
func Parse(file *io.SectionReader) (*series.Log, error) {
	if file.Size() > maxSize {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for a state file", maxSize>>20)
	}
	var text strings.Builder
	text.Grow(int(file.Size()))
	if _, err := io.CopyBuffer(&text, transform.NewReader(file, unicode.BOMOverride(transform.Nop)), make([]byte, 64<<10)); err != nil {
		return nil, err
	}
	log := &series.Log{State: &series.State{Step: -1}}
	hasHistory := false
	for key, value := range gjson.Parse(text.String()).ForEach {
		switch {
		case key.Str == "global_step":
			log.State.Step = value.Int()
		case key.Str == "best_metric" && value.Type == gjson.Number:
			best := value.Num
			log.State.Best = &best
		case key.Str == "log_history" && value.IsArray():
			hasHistory = true
			readHistory(value, log)
		}
	}
	switch {
	case !hasHistory:
		return nil, errors.New("it has no log_history")
	case len(log.Columns) > series.MaxTags:
		return nil, series.ErrTooManyTags
	case !strings.HasSuffix(strings.TrimSpace(text.String()), "}"):
		log.Unfinished = fmt.Sprintf("it is cut off at byte %d; the whole rows before that were kept", file.Size())
	}
	return log, nil
}

func readHistory(history gjson.Result, log *series.Log) {
	for _, row := range history.ForEach {
		step := row.Get("step")
		// A cut-off row could end in the middle of a number.
		if step.Type != gjson.Number || !strings.HasSuffix(row.Raw, "}") || len(log.Columns) > series.MaxTags {
			continue
		}
		for key, value := range row.ForEach {
			if value.Type != gjson.Number || key.Str == "step" {
				continue
			}
			column := log.Lookup([]byte(key.Str))
			if column == nil {
				// A copy, or the tag would keep the whole file in memory.
				column = log.Column(strings.Clone(key.Str))
			}
			column.Add(series.Point{Step: step.Int(), Value: value.Num})
		}
	}
}
