// Package manifest describes a choice of checkpoints: as JSON, as a table and as a report. It is what gets passed on.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Format is the version of the manifest that this release writes. Fields may be added within a version.
const Format = 1

// MaxSize is the largest manifest that is read.
const MaxSize = 64 << 20

// ErrNotManifest is returned for JSON that is something else.
var ErrNotManifest = errors.New("it is not a Podium manifest")

// Manifest records a choice of checkpoints and how it was made. docs/manifest.schema.json describes it.
type Manifest struct {
	Format int    `json:"format"`
	Metric string `json:"metric"`
	Mode   string `json:"mode"`
	Score  string `json:"score"`
	// Smoothing is the weight of the "smoothed" rule.
	Smoothing   float64 `json:"smoothing,omitempty"`
	Top         int     `json:"top"`
	Together    bool    `json:"together,omitempty"`
	WeightsOnly bool    `json:"weights_only,omitempty"`
	// Ties say how names were tied to steps.
	Ties        []Tie        `json:"ties"`
	Checkpoints []Checkpoint `json:"checkpoints"`
	Unscored    []Unranked   `json:"unscored"`
	Aliases     []Unranked   `json:"aliases"`
	// Companions are files outside the checkpoints that are needed to use them.
	Companions []File `json:"companions,omitempty"`
	// Hyperparameters are by run.
	Hyperparameters map[string]map[string]string `json:"hyperparameters,omitempty"`
	Notes           []string                     `json:"notes"`
}

// Tie is a sentence on how names were tied to steps.
type Tie struct {
	Sentence string `json:"sentence"`
	Sure     bool   `json:"sure"`
}

// Checkpoint is a chosen checkpoint, or a chosen step that has no file.
type Checkpoint struct {
	Rank  int    `json:"rank"`
	Group string `json:"group"`
	Path  string `json:"path,omitempty"`
	// Name is the name to look for where there is no Path. A * stands for what the log does not say.
	Name  string   `json:"name,omitempty"`
	Run   string   `json:"run"`
	Step  *int64   `json:"step,omitempty"`
	Value float64  `json:"value"`
	Raw   *float64 `json:"raw,omitempty"`
	Guess bool     `json:"guess,omitempty"`
	Flags []string `json:"flags,omitempty"`
	Files []File   `json:"files"`
}

// Unranked is a checkpoint that takes no rank.
type Unranked struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Packed bool   `json:"packed"`
	Files  []File `json:"files,omitempty"`
}

// File is one file of a checkpoint.
type File struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	// CRC32 is eight hexadecimal digits. It is present once the file has been packed.
	CRC32 string `json:"crc32,omitempty"`
	// StoredAs is the name in the archive, where Path would not be safe there.
	StoredAs string `json:"stored_as,omitempty"`
}

// Files returns every file that the manifest lists, for reading or updating.
func (m *Manifest) Files() []*File {
	var files []*File
	add := func(list []File) {
		for i := range list {
			files = append(files, &list[i])
		}
	}
	for _, c := range m.Checkpoints {
		add(c.Files)
	}
	for _, list := range [][]Unranked{m.Aliases, m.Unscored} {
		for _, c := range list {
			add(c.Files)
		}
	}
	add(m.Companions)
	return files
}

// JSON returns the manifest as it is stored.
func (m *Manifest) JSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(m)
	return out.Bytes(), err
}

// Parse reads a manifest of this or an earlier release.
func Parse(data []byte) (*Manifest, error) {
	var head struct {
		Format      int
		Metric      *string
		Checkpoints *[]json.RawMessage
	}
	if json.Unmarshal(data, &head) != nil || head.Format < 1 || head.Metric == nil || head.Checkpoints == nil {
		return nil, ErrNotManifest
	}
	if head.Format > Format {
		return nil, fmt.Errorf("the manifest has format %d, from a newer Podium; this one reads up to %d", head.Format, Format)
	}
	m := &Manifest{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, fmt.Errorf("the manifest is damaged: %w", err)
	}
	return m, nil
}
