// Package manifest describes a choice of checkpoints: as JSON, as a table and as a report. It is what gets passed on.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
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
	// Also holds the further metrics whose best were chosen too.
	Also       []Measure  `json:"also,omitempty"`
	Where      []string   `json:"where,omitempty"`
	Runs       []string   `json:"runs,omitempty"`
	Pattern    string     `json:"pattern,omitempty"`
	Correction Correction `json:"correction,omitzero"`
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
	// Logs is set where only steps could be ranked.
	Logs *Logs `json:"logs,omitempty"`
}

// Measure is a metric and its direction.
type Measure struct {
	Metric string `json:"metric"`
	Mode   string `json:"mode"`
}

// Correction is how the user said that names are tied to steps.
type Correction struct {
	Number   int     `json:"number,omitempty"`
	Unit     string  `json:"unit,omitempty"`
	Offset   *int64  `json:"offset,omitempty"`
	Scale    float64 `json:"scale,omitempty"`
	At       string  `json:"at,omitempty"`
	Log      string  `json:"log,omitempty"`
	Family   string  `json:"family,omitempty"`
	Template string  `json:"template,omitempty"`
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
	// Metric is set where the value is of another tag than the manifest's, as for EMA weights.
	Metric string `json:"metric,omitempty"`
	// Twins have the same weights.
	Twins []string `json:"twins,omitempty"`
	// Values holds the metrics of Also and Where, and ChosenFor says by which of several it is among the best.
	Values    map[string]float64 `json:"values,omitempty"`
	ChosenFor []string           `json:"chosen_for,omitempty"`
	Files     []File             `json:"files"`
}

// Remarks returns what a table says beside the checkpoint.
func (c *Checkpoint) Remarks() []string {
	remarks := slices.Concat(c.ChosenFor, c.Flags)
	if c.Metric != "" {
		remarks = append(remarks, "by "+c.Metric)
	}
	if c.Guess {
		remarks = append(remarks, "a guess")
	}
	if len(c.Twins) > 0 {
		remarks = append(remarks, "same weights as "+strings.Join(c.Twins, ", "))
	}
	return remarks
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
	// SpotCheck is a CRC-32 of a few blocks. A checkpoint's largest file of weights has one.
	SpotCheck string `json:"spot_check,omitempty"`
	// StoredAs is the name in the archive, where Path would not be safe there.
	StoredAs string `json:"stored_as,omitempty"`
}

// Columns returns the metrics that the checkpoints have Values of, those of Also first.
func (m *Manifest) Columns() []string {
	var columns []string
	for _, measure := range m.Also {
		columns = append(columns, measure.Metric)
	}
	for _, c := range m.Checkpoints {
		for _, name := range slices.Sorted(maps.Keys(c.Values)) {
			if !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
		}
	}
	return columns
}

// Extras returns the checkpoints that were chosen although they take no rank.
func (m *Manifest) Extras() []Unranked {
	return slices.DeleteFunc(slices.Concat(m.Aliases, m.Unscored), func(c Unranked) bool { return !c.Packed })
}

// WasPacked reports whether the manifest was written with the files that it lists.
func (m *Manifest) WasPacked() bool {
	return slices.ContainsFunc(m.Files(), func(f *File) bool { return f.CRC32 != "" })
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

// ErrDamaged is returned for a manifest that is cut short, or that was edited into something else.
var ErrDamaged = errors.New("the manifest is damaged")

// opening is how every manifest that Podium writes begins.
var opening = lazy.Regexp(`^\s*\{\s*"format":\s*\d+,\s*"metric"`)

// Parse reads a manifest of this or an earlier release.
func Parse(data []byte) (*Manifest, error) {
	var head struct {
		Format      int
		Metric      *json.RawMessage
		Checkpoints *json.RawMessage
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch err := json.Unmarshal(data, &head); {
	case err != nil && opening().Match(data):
		return nil, fmt.Errorf("%w: it is cut short, or is no longer JSON", ErrDamaged)
	case err != nil || head.Format < 1 || head.Metric == nil || head.Checkpoints == nil:
		return nil, ErrNotManifest
	case head.Format > Format:
		return nil, fmt.Errorf("the manifest has format %d, from a newer Podium; this one reads up to %d", head.Format, Format)
	}
	m := &Manifest{}
	err := json.Unmarshal(data, m)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%w: its %s cannot be a JSON %s", ErrDamaged, wrong.Field, wrong.Value)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: its logs hold something other than numbers", ErrDamaged)
	}
	return m, nil
}
