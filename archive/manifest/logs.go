package manifest

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/podium-ml/podium/metric"
)

// Logs is enough of the logs for checkpoints to be tied to them on another machine.
type Logs struct {
	// Folder is the name of the folder that the paths are relative to, if there is one.
	Folder string `json:"folder,omitempty"`
	// Open lists the settings that nobody chose, so that the checkpoints may have their say: "metric", "mode" and "score".
	Open []string `json:"open,omitempty"`
	// ByHand says that the steps were ticked, so that those are meant rather than the top.
	ByHand bool      `json:"by_hand,omitempty"`
	Files  []LogFile `json:"files"`
}

// LogFile is what was read from one file.
type LogFile struct {
	Path     string    `json:"path"`
	Format   string    `json:"format"`
	Modified time.Time `json:"modified,omitzero"`
	Logs     []Log     `json:"logs"`
}

// Log is one training in a file, or one stretch of it. It mirrors series.Log.
type Log struct {
	Part            string                 `json:"part,omitempty"`
	Home            string                 `json:"home,omitempty"`
	Title           string                 `json:"title,omitempty"`
	StepsAreEpochs  bool                   `json:"steps_are_epochs,omitempty"`
	Unnumbered      bool                   `json:"unnumbered,omitempty"`
	Hyperparameters map[string]string      `json:"hyperparameters,omitempty"`
	Goals           map[string]metric.Mode `json:"goals,omitempty"`
	Restarts        []int64                `json:"restarts,omitempty"`
	Mentions        []Mention              `json:"mentions,omitempty"`
	// StateStep and StateBest are set where the log was stored inside a checkpoint.
	StateStep *int64   `json:"state_step,omitempty"`
	StateBest *float64 `json:"state_best,omitempty"`
	Series    []Series `json:"series"`
}

// Mention is a place where a log names a checkpoint.
type Mention struct {
	Name   string             `json:"name"`
	Best   bool               `json:"best,omitempty"`
	Step   *int64             `json:"step,omitempty"`
	Values map[string]float64 `json:"values,omitempty"`
}

// Series is one tag's points in file order.
type Series struct {
	Tag string `json:"tag"`
	// Undeclared says that only an earlier file can show the tag to be a scalar.
	Undeclared bool `json:"undeclared,omitempty"`
	// Abridged says that only the first and the last point are here, which show that the tag was logged.
	Abridged bool `json:"abridged,omitempty"`
	// Before holds how many of the points came before each of the log's Restarts.
	Before []int   `json:"before,omitempty"`
	Steps  Numbers `json:"steps"`
	Values Numbers `json:"values"`
	Times  Numbers `json:"times,omitempty"`
}

// Numbers are written as one string with spaces, which takes one line and can hold NaN.
type Numbers []float64

// MarshalText writes each number so that it reads back exactly.
func (n Numbers) MarshalText() ([]byte, error) {
	var text []byte
	for i, value := range n {
		if i > 0 {
			text = append(text, ' ')
		}
		format := byte('g')
		if value >= 1 && value < 1e21 {
			format = 'f'
		}
		text = strconv.AppendFloat(text, value, format, -1, 64)
	}
	return text, nil
}

// UnmarshalText reads what MarshalText wrote.
func (n *Numbers) UnmarshalText(text []byte) error {
	*n = nil
	for field := range strings.FieldsSeq(string(text)) {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return fmt.Errorf("a list of numbers: %w", err)
		}
		*n = append(*n, value)
	}
	return nil
}
