package series

import (
	"fmt"

	"github.com/podium-ml/podium/metric"
)

// MaxTags is the most tags that one file may hold.
const MaxTags = 200_000

// ErrTooManyTags is returned by parsers for a file beyond MaxTags.
var ErrTooManyTags = fmt.Errorf("it holds more than %d tags, the limit for one file", MaxTags)

// Kind says whether a tag holds scalars. The first value of a tag in a run decides.
type Kind uint8

// The kinds of tag.
const (
	Scalar Kind = iota
	// Other covers media, and tensors without metadata. Its points count only if an earlier file declared the tag a scalar.
	Other
)

// Log is what a parser read from one file, or from a stretch of it.
type Log struct {
	// Part names one of several trainings that share a file, such as a fold.
	Part    string
	Columns []*Column
	Starts  []Start
	Tracks  []*Track
	// Hyperparameters are formatted for display.
	Hyperparameters map[string]string
	// Goals are the directions that the run declared for its tags.
	Goals map[string]metric.Mode
	// StepsAreEpochs says that the log has only epochs for an axis.
	StepsAreEpochs bool
	// Unnumbered says that the log has no step or epoch at all, so that a point's step is its position, from 0.
	Unnumbered bool
	// Title is the name that people know the run by, where its folder has only an id.
	Title string
	// Mentions are the places where the log names a checkpoint, in file order.
	Mentions []Mention
	// Excerpts show how a printed log was understood, one for each shape of line.
	Excerpts []Excerpt
	// Home is the folder of the run that the log belongs to, relative to the file's folder, where that is another.
	Home string
	// State is set where the log was stored inside a checkpoint.
	State *State
	// Damage says, in a sentence each, what could not be read and where.
	Damage []string
	// Unfinished describes an incomplete last record. Reading on from Resume may complete it.
	Unfinished string
	// Resume is the offset at which reading goes on when the file has grown.
	Resume int64
	// Read is the share of the input behind the parser. Keeping it up to date is optional, and saves memory.
	Read float64

	byTag        map[string]*Column
	byTagAndKind map[[2]string]*Track
}

// Column is one tag's points in file order.
type Column struct {
	Tag  string
	Kind Kind
	Builder
}

// Start is an explicit restart marker: training goes on from Step.
type Start struct {
	Step int64
	// Before holds the length that each column had when the marker was written.
	Before []int
}

// State is what a checkpoint's own state file says about it.
type State struct {
	Step int64
	// Best is the best value of the metric that the trainer monitored, if it monitored one.
	Best *float64
}

// Excerpt is a line of a printed log, and what was read from it. It is the user's text, and stays out of manifests.
type Excerpt struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	// Read is as in "epoch 3, val/loss = 0.09".
	Read string `json:"read"`
}

// Mention is a place where a log names a checkpoint, as in "Saved best.pt" or "epoch_10.pth: RMSE=0.06".
type Mention struct {
	// Name is the checkpoint's path as written, with / between folders. It is "" for "saved the best model" and the like.
	Name string `json:"name"`
	// Best says that the line calls it the best so far.
	Best bool `json:"best,omitempty"`
	// Step is where on the log's axis it was saved, if the log had reached any step by then.
	Step *int64 `json:"step,omitempty"`
	// Values are the finite scores that the line gives the checkpoint, by tag.
	Values map[string]float64 `json:"values,omitempty"`
}

// Lookup returns the column of a tag, or nil.
func (l *Log) Lookup(tag []byte) *Column { return l.byTag[string(tag)] }

// Column returns the column of a tag, and makes it if it is new.
func (l *Log) Column(tag string) *Column {
	column := l.byTag[tag]
	if column == nil {
		if l.byTag == nil {
			l.byTag = map[string]*Column{}
		}
		column = &Column{Tag: tag, Builder: Builder{read: &l.Read}}
		l.byTag[tag] = column
		l.Columns = append(l.Columns, column)
	}
	return column
}

// Len returns the number of points in all columns.
func (l *Log) Len() int {
	total := 0
	for _, column := range l.Columns {
		total += column.Len()
	}
	return total
}

// Trim gives back the room that was made for more points.
func (l *Log) Trim() {
	for _, column := range l.Columns {
		column.Trim()
	}
	for _, track := range l.Tracks {
		track.Trim()
	}
}

// SetHyperparameter records one setting of the run.
func (l *Log) SetHyperparameter(name, value string) {
	if l.Hyperparameters == nil {
		l.Hyperparameters = map[string]string{}
	}
	l.Hyperparameters[name] = value
}

// MarkStart records a restart marker after the points read so far.
func (l *Log) MarkStart(step int64) {
	if len(l.Starts) == maxRestarts {
		return
	}
	start := Start{Step: step, Before: make([]int, len(l.Columns))}
	for i, column := range l.Columns {
		start.Before[i] = column.Len()
	}
	l.Starts = append(l.Starts, start)
}

// Damagef records a place that could not be read. A ruined file gets a few notes, not millions.
func (l *Log) Damagef(format string, args ...any) {
	const most = 5
	switch {
	case len(l.Damage) < most:
		l.Damage = append(l.Damage, fmt.Sprintf(format, args...))
	case len(l.Damage) == most:
		l.Damage = append(l.Damage, "there is more damage further on")
	}
}
