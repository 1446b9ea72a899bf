// Package weights reads what a checkpoint file says of itself: its step, its scores, which tensors it holds,
// and whether it is whole. It never runs code from a file.
package weights

import (
	"math"
	"path"
	"strings"
	"time"

	"github.com/podium-ml/podium/metric"
)

// File is what one look at a file shows.
type File struct {
	Size int64
	// Modified is zero where the file could not be looked at.
	Modified time.Time
	// Link is where the file points, relative to its folder, if it is a link or a one-line text that stands for one.
	Link string
	Facts
}

// Facts is what a checkpoint, or a state file beside it, says. A file in an unknown format gives the zero value.
type Facts struct {
	// Step and Epoch are as stored; where they start counting is not known.
	Step, Epoch *int64
	// Values holds single numbers by the keys that lead to them, joined by /: "val_loss", "metrics/rmse", "best_acc".
	// Settings and the state of optimizers and schedulers are not among them.
	Values map[string]float64
	// Histories holds lists of numbers, keyed in the same way. A list of dictionaries gives one for each key,
	// all as long as the list, with NaN where a row lacks the key.
	Histories map[string][]float64
	// Monitor is the metric that the trainer chose checkpoints by, and Mode its direction.
	Monitor string
	Mode    metric.Mode
	// Started is when the training began, and Saved when the file was written, where it says so.
	Started, Saved time.Time
	// Others holds what the file says of other checkpoints, by their base names.
	Others map[string]Facts
	// Needs lists files that must lie beside this one, such as the shards that an index names.
	Needs []string

	Content Content
	// Weights is equal for two files whose model tensors agree. Layout is equal where their shapes and types do.
	Weights, Layout Digest
	// ResumeBytes is how much of a Model's file is the state of optimizers and the like.
	ResumeBytes int64
	Flaw        Flaw
}

// Digest sums up a model's tensors. It is 0 where they are not known.
type Digest uint64

// Content is the kind of thing that a file holds.
type Content string

// The kinds of content.
const (
	Unknown Content = ""
	// Model is named tensors or a whole model, with or without resume state.
	Model Content = "model"
	// ResumeState is an optimizer, a scheduler or the like, and no model.
	ResumeState Content = "resume state"
	// Data is a bare tensor, a sample of a data set, or curves with no tensor.
	Data Content = "data"
	// Credentials is settings among which is a password, a key or a token.
	Credentials Content = "credentials"
	// Handover is an archive or an average that Podium wrote.
	Handover Content = "handover"
)

// Flaw is why a file cannot be loaded.
type Flaw string

// The flaws.
const (
	Whole Flaw = ""
	Empty Flaw = "empty"
	// Cut is a known container that ends too soon.
	Cut Flaw = "cut"
	// Pointer is the text that Git LFS leaves in place of the file.
	Pointer Flaw = "pointer"
	// Dangling is a link to a file that does not exist.
	Dangling Flaw = "dangling"
)

func (f *Facts) setOther(file string, other Facts) {
	if file == "" {
		return
	}
	if f.Others == nil {
		f.Others = map[string]Facts{}
	}
	f.Others[strings.Clone(baseName(file))] = other
}

// baseName takes a path of any system.
func baseName(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }

func (f *Facts) setValue(key string, value float64) {
	if f.Values == nil {
		f.Values = map[string]float64{}
	}
	f.Values[strings.Clone(key)] = value
}

func (f *Facts) setHistory(key string, values []float64) {
	if f.Histories == nil {
		f.Histories = map[string][]float64{}
	}
	f.Histories[strings.Clone(key)] = values
}

// count returns nil for a number that counts nothing, such as -1 or the 2.5 epochs of a save in mid-epoch.
func count(number float64) *int64 {
	if number < 0 || number > 1<<53 || number != math.Trunc(number) {
		return nil
	}
	return new(int64(number))
}

// unixTime reads seconds or nanoseconds. It is zero for a number that is no time of this century, such as a duration.
func unixTime(number float64) time.Time {
	const earliest, latest = 1e9, 4e9
	for _, perSecond := range []float64{1, 1e9} {
		if seconds := number / perSecond; seconds > earliest && seconds < latest {
			return time.UnixMicro(int64(seconds * 1e6))
		}
	}
	return time.Time{}
}
