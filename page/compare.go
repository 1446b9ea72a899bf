package page

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/page/album"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// mostFinalists bounds the columns of a comparison, each of which may hold pictures.
const mostFinalists = 12

// Comparison is the tab that sets the ticked checkpoints side by side.
type Comparison struct {
	Finalists []Finalist        `json:"finalists"`
	Metrics   Window[MetricRow] `json:"metrics"`
	Samples   []SampleRow       `json:"samples"`
	Notes     []string          `json:"notes"`
}

// Finalist heads a column.
type Finalist struct {
	ID   string     `json:"id"`
	Path string     `json:"path"`
	Name chart.Name `json:"name"`
	// Run is empty where there is only one.
	Run    chart.Name `json:"run"`
	Colour int        `json:"colour"`
	Rank   int        `json:"rank"`
	Step   string     `json:"step"`
}

// MetricRow is one metric at each finalist's step, or something that holds for a finalist's whole run.
type MetricRow struct {
	Tag string `json:"tag"`
	// Kind says what that is, and is "" for a metric.
	Kind  string       `json:"kind"`
	Cells []MetricCell `json:"cells"`
}

// MetricCell is a value. Remark gives its step or its tag, where that is not the checkpoint's or the row's own.
type MetricCell struct {
	Value  string `json:"value"`
	Remark string `json:"remark"`
	Best   bool   `json:"best"`
}

// SampleRow is the sample of one tag nearest to each finalist. A cell is null where there is none.
type SampleRow struct {
	Tag   string   `json:"tag"`
	Cells []*Still `json:"cells"`
}

func (s *Session) compare() *Comparison {
	chosen := s.Result.Chosen()
	finalists := slices.DeleteFunc(slices.Clone(chosen), func(e *selector.Entry) bool { return e.Step == nil })
	finalists = finalists[:min(len(finalists), mostFinalists)]
	view := &Comparison{Finalists: s.finalists(finalists), Samples: []SampleRow{}, Notes: []string{}}
	if len(finalists) < len(chosen) {
		view.Notes = append(view.Notes, fmt.Sprintf("%d of the %d ticked are shown: at most %d, and only those with a step.", len(finalists), len(chosen), mostFinalists))
	}
	view.Metrics = s.metricRows(finalists)
	s.addSamples(view, finalists)
	return view
}

// metricRows works out only the rows in view, since a log may have thousands of tags.
func (s *Session) metricRows(finalists []*selector.Entry) Window[MetricRow] {
	var trainings []*selector.Training
	for _, e := range finalists {
		if e.Source != nil {
			trainings = append(trainings, e.Training)
		}
	}
	var all []func() MetricRow
	var ofRuns []MetricRow
	for _, source := range selector.Metrics(trainings) {
		if !source.IsFact() {
			all = append(all, func() MetricRow { return s.metricRow(source, finalists) })
		} else if isSet(source) {
			ofRuns = append(ofRuns, factRow(source.Name, finalists))
		}
	}
	for _, row := range append(ofRuns, s.hyperparameterRows(finalists)...) {
		all = append(all, func() MetricRow { return row })
	}
	inView, rows := window[func() MetricRow, MetricRow](s, "metrics", all)
	for _, row := range inView {
		rows.Rows = append(rows.Rows, row())
	}
	return rows
}

// factRow marks none as the best, since the value is the run's, and may be of other weights than the finalist's.
func factRow(tag string, finalists []*selector.Entry) MetricRow {
	row := MetricRow{Tag: tag, Kind: "logged once by the run", Cells: make([]MetricCell, len(finalists))}
	for i, e := range finalists {
		if source := e.Training.Find(tag); source != nil && source.Name == tag {
			point := source.Curve().Line().Last()
			row.Cells[i] = MetricCell{Value: human.Number(point.Value), Remark: "at " + human.Comma(point.Step)}
		}
	}
	return row
}

// hyperparameterRows returns those in which the finalists' runs differ.
func (s *Session) hyperparameterRows(finalists []*selector.Entry) []MetricRow {
	var rows []MetricRow
	h := s.cache().hyperparameters()
	for _, name := range slices.Concat(h.varied, h.partial, slices.DeleteFunc(slices.Clone(h.incidental), namesTheRun)) {
		row := MetricRow{Tag: name, Kind: "hyperparameter"}
		for _, e := range finalists {
			row.Cells = append(row.Cells, MetricCell{Value: h.of[e.Training][name]})
		}
		if slices.ContainsFunc(row.Cells, func(c MetricCell) bool { return c != row.Cells[0] }) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s *Session) finalists(entries []*selector.Entry) []Finalist {
	names := namesOf(entries, chart.EntryName)
	runs := namesOf(entries, func(e *selector.Entry) string {
		if e.Training == nil {
			return s.label(path.Dir(engine.Label(e)))
		}
		return s.label(e.Training.Name)
	})
	finalists, colours := []Finalist{}, s.colours()
	for i, e := range entries {
		f := Finalist{ID: s.Result.ID(e), Path: engine.Label(e), Name: names[i], Run: chart.Name{}, Colour: s.colourOf(e, colours), Rank: e.Rank}
		// With neither a file nor a name, the step is the name.
		if e.Checkpoint != nil || e.Name != "" {
			f.Step = human.Comma(*e.Step)
		}
		if len(colours) != 1 {
			f.Run = runs[i]
		}
		finalists = append(finalists, f)
	}
	return finalists
}

func (s *Session) metricRow(like *selector.Source, finalists []*selector.Entry) MetricRow {
	row := MetricRow{Tag: like.Name, Cells: make([]MetricCell, len(finalists))}
	mode := s.modeOf(like)
	values := map[int]float64{}
	for i, e := range finalists {
		source := e.Training.Find(like.Name)
		if source == nil || e.Source == nil {
			continue
		}
		var remarks []string
		point, exact, ok := e.Reading(source)
		if source == e.Source && e.Rank > 0 {
			if point.Value, exact, ok = e.Value, true, true; e.Raw != nil {
				remarks = append(remarks, string(s.Result.Score))
			}
		}
		if !ok {
			continue
		}
		if source.Name != like.Name {
			remarks = append(remarks, source.Name)
		}
		if !e.Training.SharesSteps(e.Source, source) {
			remarks = append(remarks, "at "+human.Comma(point.Step)+" on its own axis")
		} else if !exact {
			remarks = append(remarks, "at "+human.Comma(point.Step))
		}
		if row.Cells[i] = (MetricCell{Value: human.Number(point.Value), Remark: strings.Join(remarks, " ")}); series.Finite(point.Value) {
			values[i] = point.Value
		}
	}
	for i, value := range values {
		beaten, beats := false, false
		for _, other := range values {
			beaten, beats = beaten || mode.Better(other, value), beats || mode.Better(value, other)
		}
		row.Cells[i].Best = mode != "" && beats && !beaten
	}
	return row
}

func (s *Session) addSamples(view *Comparison, finalists []*selector.Entry) {
	reels, stray := s.cache().album().Reels, map[string]bool{}
	for _, kind := range sampleKinds {
		rows := map[string][]*Still{}
		for n, reel := range reels {
			if reel.Kind != kind {
				continue
			}
			tag := reel.Tag
			if hasSibling(reels, n) {
				tag += " · " + path.Base(reel.Folder)
			}
			for i, e := range finalists {
				if still := nearestStill(reel, e); still != nil {
					if rows[tag] == nil {
						rows[tag] = make([]*Still, len(finalists))
					}
					rows[tag][i] = still
				}
			}
			if reel.Training == nil && !slices.ContainsFunc(finalists, reel.Owns) {
				stray[reel.Folder] = true
			}
		}
		for _, tag := range naturalKeys(rows) {
			view.Samples = append(view.Samples, SampleRow{tag, rows[tag]})
		}
	}
	if len(stray) > 0 && len(finalists) > 0 {
		view.Notes = append(view.Notes, "Samples in "+human.Count(len(stray), "folder")+" go with none of these. They are in Media.")
	}
}

// isSetUp reports whether a reel is a text from before the training, such as its settings, which is as true of any step.
func isSetUp(reel *album.Reel) bool {
	return reel.Kind == tfevents.Text && reel.Through(0) == len(reel.Shots())
}

// nearestStill is nil where the reel has nothing of the entry's run.
func nearestStill(reel *album.Reel, e *selector.Entry) *Still {
	if !reel.Owns(e) {
		return nil
	}
	shot, gap := reel.Nearest(e)
	if shot == nil {
		return nil
	}
	still := stillOf(reel, shot)
	if gap != 0 && !isSetUp(reel) {
		still.Caution = strings.TrimSuffix(offBy(gap, reel.Unit())+" · "+still.Caution, " · ")
	}
	return &still
}
