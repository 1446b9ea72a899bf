package page

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/podium-ml/podium/average"
	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/engine"
)

// defaultStretchCount is the usual number of last checkpoints in a published average.
const defaultStretchCount = 5

// ModelSettings is the part of Settings for averaging and converting.
type ModelSettings struct {
	Stretch average.Stretch `json:"stretch,omitempty"`
	// StretchCount is how many checkpoints a stretch other than the ticked ones has.
	StretchCount int `json:"stretchCount,omitempty"`
	// Safetensors asks for the mean in that format rather than the checkpoints' own.
	Safetensors bool `json:"safetensors,omitempty"`
	// ModelKey names one of several models in a checkpoint.
	ModelKey string `json:"modelKey,omitempty"`
}

// Models says what averaging and converting would take.
type Models struct {
	Average ModelOffer `json:"average"`
	Convert ModelOffer `json:"convert"`
	Count   int        `json:"count"`
	// Extension is that of the checkpoints' own format, or "" where there is no choice of format.
	Extension string `json:"extension"`
}

// ModelOffer names the checkpoints that go into a model file, or says why there is none.
type ModelOffer struct {
	Possible bool   `json:"possible"`
	Text     string `json:"text"`
}

// ModelFile is a mean or a converted model, yet to be written.
type ModelFile struct {
	// Name is to follow the workspace's.
	Name string

	selection *average.Selection
	options   mean.Options
}

func (m ModelSettings) count() int { return cmp.Or(m.StretchCount, defaultStretchCount) }

// Average returns the mean that the settings describe.
func (s *Session) Average() (ModelFile, error) {
	m := s.Settings.ModelSettings
	selection, err := average.Choose(s.Result, m.Stretch, m.count())
	if err != nil {
		return ModelFile{}, err
	}
	extension := selection.Extension()
	if m.Safetensors {
		extension = average.Safetensors
	}
	return ModelFile{"mean" + extension, selection, mean.Options{Safetensors: extension == average.Safetensors, Model: m.ModelKey}}, nil
}

// Convert returns the model of the first ticked checkpoint, as safetensors.
func (s *Session) Convert() (ModelFile, error) {
	selection, err := average.First(s.Result)
	if err != nil {
		return ModelFile{}, err
	}
	name := strings.TrimSuffix(path.Base(engine.Label(selection.Entries[0])), selection.Extension())
	return ModelFile{name + average.Safetensors, selection, mean.Options{Safetensors: true, Model: s.Settings.ModelKey}}, nil
}

func (s *Session) models() Models {
	averaged, err := s.Average()
	view := Models{Average: offerOf(averaged, err), Convert: offerOf(s.Convert()), Count: s.Settings.count()}
	if err == nil && averaged.selection.Extension() != average.Safetensors {
		view.Extension = averaged.selection.Extension()
	}
	return view
}

func offerOf(file ModelFile, err error) ModelOffer {
	if err != nil {
		return ModelOffer{Text: Explain(err)}
	}
	const mostNamed = 5
	entries := file.selection.Entries
	names := make([]string, min(len(entries), mostNamed))
	for i := range names {
		names[i] = path.Base(entries[i].Checkpoint.Path)
	}
	text := "Of " + strings.Join(names, ", ")
	if more := len(entries) - len(names); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return ModelOffer{true, text + "."}
}
