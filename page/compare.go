package page

import (
	"fmt"
	"slices"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// mostFinalists bounds the columns of a comparison.
const mostFinalists = 12

// Comparison is the tab that sets the ticked checkpoints side by side.
type Comparison struct {
	Finalists []Row             `json:"finalists"`
	Metrics   Window[MetricRow] `json:"metrics"`
	Samples   []SampleRow       `json:"samples"`
	Note      string            `json:"note"`
}

// MetricRow is one metric at each finalist's step.
type MetricRow struct {
	Tag   string       `json:"tag"`
	Cells []MetricCell `json:"cells"`
}

// MetricCell is a value. Remark gives its step where that is not the checkpoint's own.
type MetricCell struct {
	Value  string `json:"value"`
	Remark string `json:"remark"`
	Best   bool   `json:"best"`
}

// SampleRow is the sample of one tag nearest to each finalist. A cell is null where there is none.
type SampleRow struct {
	Tag   string               `json:"tag"`
	Cells []*series.FileSample `json:"cells"`
}

func (s *Session) compare() *Comparison {
	chosen := s.Result.Chosen()
	finalists := slices.DeleteFunc(slices.Clone(chosen), func(e *selector.Entry) bool { return e.Source == nil || e.Step == nil })
	finalists = finalists[:min(len(finalists), mostFinalists)]
	view := &Comparison{Finalists: []Row{}, Samples: nearestSamples(finalists)}
	if len(finalists) < len(chosen) {
		view.Note = fmt.Sprintf("%d of the %d ticked are shown: at most %d, and only those with a step in a log.", len(finalists), len(chosen), mostFinalists)
	}
	colours := s.colours()
	var trainings []*selector.Training
	for _, e := range finalists {
		view.Finalists, trainings = append(view.Finalists, s.row(e, colours)), append(trainings, e.Training)
	}
	sources := slices.DeleteFunc(selector.Metrics(trainings), (*selector.Source).IsFact)
	sources, view.Metrics = window[*selector.Source, MetricRow](s, "metrics", sources)
	for _, source := range sources {
		view.Metrics.Rows = append(view.Metrics.Rows, s.metricRow(source, finalists))
	}
	return view
}

func (s *Session) metricRow(like *selector.Source, finalists []*selector.Entry) MetricRow {
	row := MetricRow{Tag: like.Name, Cells: make([]MetricCell, len(finalists))}
	mode := like.Mode
	if like.Name == s.Result.Metric {
		mode = s.Result.Mode
	}
	best, bestValue := -1, 0.0
	for i, e := range finalists {
		source := e.Training.Find(like.Name)
		if source == nil {
			continue
		}
		point, exact, ok := e.Reading(source)
		if source == e.Source && e.Rank > 0 {
			if point.Value, exact, ok = e.Value, true, true; e.Raw != nil {
				row.Cells[i].Remark = string(s.Result.Score)
			}
		}
		if !ok {
			continue
		}
		if row.Cells[i].Value = human.Number(point.Value); !exact {
			row.Cells[i].Remark = "at " + human.Comma(point.Step)
		}
		if series.Finite(point.Value) && (best < 0 || mode.Better(point.Value, bestValue)) {
			best, bestValue = i, point.Value
		}
	}
	if best >= 0 && mode != "" && !like.Decoy && len(finalists) > 1 {
		row.Cells[best].Best = true
	}
	return row
}

func nearestSamples(finalists []*selector.Entry) []SampleRow {
	const mostTags = 100
	byTag := map[string][]*series.FileSample{}
	for i, e := range finalists {
		for _, run := range e.Training.Runs {
			targets := samplePositions(e, run)
			for j := range run.Samples {
				sample := &run.Samples[j]
				if byTag[sample.Tag] == nil {
					byTag[sample.Tag] = make([]*series.FileSample, len(finalists))
				}
				// The later of two at one step stands, and of two equally near steps the earlier.
				target := targets[sample.Tag]
				gap := func(other *series.FileSample) int64 { return max(other.Step-target, target-other.Step) }
				if held := byTag[sample.Tag][i]; held == nil || gap(sample) < gap(held) || sample.Step == held.Step {
					byTag[sample.Tag][i] = sample
				}
			}
		}
	}
	rows := []SampleRow{}
	for _, tag := range naturalKeys(byTag) {
		if len(rows) < mostTags {
			rows = append(rows, SampleRow{tag, byTag[tag]})
		}
	}
	return rows
}

// samplePositions says where a finalist stands among each tag's samples. Callbacks often number those by epoch,
// in a log whose scalars count steps.
func samplePositions(e *selector.Entry, run *series.Run) map[string]int64 {
	lastSteps, positions := map[string]int64{}, map[string]int64{}
	for _, sample := range run.Samples {
		lastSteps[sample.Tag], positions[sample.Tag] = max(lastSteps[sample.Tag], sample.Step), *e.Step
	}
	epochs := e.Training.Epochs()
	if epochs == nil {
		return positions
	}
	epoch, _, known := e.Reading(epochs)
	if !known {
		return positions
	}
	end := e.Training.Line(epochs).Last()
	for tag, last := range lastSteps {
		if float64(last) <= end.Value+1 && float64(end.Step) > 2*(end.Value+1) {
			positions[tag] = int64(epoch.Value)
		}
	}
	return positions
}
