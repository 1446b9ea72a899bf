package page

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

const (
	// windowRows is how many rows of a table are sent at a time.
	windowRows = 44
	// mostChoices bounds a drop-down list. The rest can be chosen from their charts, or from the table of runs.
	mostChoices = 300
)

// Screen is all that the view draws, apart from charts and samples. ui/protocol.ts mirrors it.
type Screen struct {
	Settings Settings          `json:"settings"`
	Fragment map[string]string `json:"fragment"`
	Revision int               `json:"revision"`
	// Name is "" while nothing has been added.
	Name      string `json:"name"`
	Summary   string `json:"summary"`
	Connected bool   `json:"connected"`
	Following bool   `json:"following"`
	// Notice is something to say about the session itself.
	Notice  string   `json:"notice"`
	Verdict *Verdict `json:"verdict"`

	// Only the part for the open tab is set.
	Ranking *Ranking `json:"ranking"`
	Views
}

// Verdict is a golden check.
type Verdict struct {
	golden.Verdict
	Note string `json:"note"`
}

// Ranking is the first tab.
type Ranking struct {
	Metric      string   `json:"metric"`
	Metrics     []string `json:"metrics"`
	Mode        string   `json:"mode"`
	ModeGuessed bool     `json:"modeGuessed"`
	Score       string   `json:"score"`
	Runs        []string `json:"runs"`
	HasCurve    bool     `json:"hasCurve"`
	// HasGroups says that ranking together would make a difference.
	HasGroups bool   `json:"hasGroups"`
	StepsOnly bool   `json:"stepsOnly"`
	Problem   string `json:"problem"`

	Ranked Window[Row]            `json:"ranked"`
	Others Window[Row]            `json:"others"`
	Ties   []selector.Explanation `json:"ties"`
	// Numbers are those in a sample name, for choosing the one that counts.
	Numbers []string `json:"numbers"`
	Notes   []string `json:"notes"`

	Selection string `json:"selection"`
	CanPack   bool   `json:"canPack"`
	// CannotAverage is "" if the chosen checkpoints can be averaged.
	CannotAverage string `json:"cannotAverage"`
}

// Window is the rows of a table that are in view.
type Window[T any] struct {
	Total int `json:"total"`
	First int `json:"first"`
	Rows  []T `json:"rows"`
}

// Row is a checkpoint, or a step.
type Row struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Folder and Name are what is shown. The folder is the part that may be shortened.
	Folder string `json:"folder"`
	Name   string `json:"name"`
	Rank   int    `json:"rank"`
	Colour int    `json:"colour"`
	Step   string `json:"step"`
	Value  string `json:"value"`
	Size   string `json:"size"`
	Chosen bool   `json:"chosen"`
	// Detail is a plain remark; Caution is one that should catch the eye.
	Detail  string `json:"detail"`
	Caution string `json:"caution"`
}

func window[S, T any](s *Session, table string, items []S) ([]S, Window[T]) {
	first := max(0, min(s.windows[table], len(items)-windowRows))
	return items[first:min(first+windowRows, len(items))], Window[T]{Total: len(items), First: first, Rows: []T{}}
}

// Screen returns what to draw now.
func (s *Session) Screen(ctx context.Context) (*Screen, error) {
	screen := &Screen{
		Settings: s.Settings, Fragment: s.Settings.Fragment(), Revision: s.revision,
		Name: s.Workspace.Name(), Connected: s.Workspace.Connected(), Following: s.Settings.Live,
	}
	screen.Settings.Picks, screen.Settings.Manifest = nil, nil
	if s.verdict != nil {
		screen.Verdict = &Verdict{*s.verdict, s.checked}
	}
	if screen.Name == "" {
		if s.Settings.Manifest != nil || s.golden != nil {
			screen.Notice = "That file was read. Now drop the training folder that it is about."
		}
		return screen, nil
	}
	if err := s.rank(ctx); err != nil {
		return nil, err
	}
	screen.Summary = s.summary()
	var err error
	if screen.Views, err = s.views(ctx); err == nil && screen.Views == (Views{}) {
		screen.Ranking, err = s.ranking(ctx)
	}
	return screen, err
}

func (s *Session) summary() string {
	_, points := s.Workspace.Counts()
	checkpoints := 0
	for _, e := range s.Result.All() {
		if e.Checkpoint != nil {
			checkpoints++
		}
	}
	return strings.Join([]string{
		human.Count(len(s.Workspace.Catalog().Trainings), "run"), human.Count(checkpoints, "checkpoint"), human.Count(points, "point"),
	}, " · ")
}

func (s *Session) ranking(ctx context.Context) (*Ranking, error) {
	r := s.Result
	view := &Ranking{
		Metric: r.Metric, Mode: string(r.Mode), ModeGuessed: r.ModeGuessed, Score: string(r.Score),
		StepsOnly: r.StepsOnly, Problem: r.Problem, Metrics: s.metricChoices(), Runs: []string{},
		HasCurve:  slices.ContainsFunc(r.Trainings, func(t *selector.Training) bool { return t.Find(r.Metric) != nil }),
		HasGroups: r.Query.Together || len(r.Entries) > 0 && r.Entries[0].Group != r.Entries[len(r.Entries)-1].Group,
		Ties:      append([]selector.Explanation{}, r.Ties[:min(len(r.Ties), 5)]...), Numbers: []string{},
		Notes: append([]string{}, r.AllNotes()...),
	}
	if len(r.Missing) > 0 {
		view.Problem = "From the manifest, " + strings.Join(r.Missing[:min(len(r.Missing), 5)], "; ") + "."
	}
	if len(r.Ties) > 0 {
		view.Numbers = append(view.Numbers, r.Ties[0].Numbers...)
	}
	for _, t := range s.Workspace.Catalog().Trainings {
		if len(view.Runs) < mostChoices || slices.Contains(r.Query.Runs, t.Name) {
			view.Runs = append(view.Runs, t.Name)
		}
	}
	all := r.All()
	var err error
	if view.Ranked, err = s.rows(ctx, "ranked", all[:len(r.Entries)]); err != nil {
		return nil, err
	}
	if view.Others, err = s.rows(ctx, "others", all[len(r.Entries):]); err != nil {
		return nil, err
	}
	view.Selection, view.CanPack = s.selection()
	if _, err := r.Averageable(); err != nil {
		view.CannotAverage = err.Error()
	}
	return view, nil
}

func (s *Session) metricChoices() []string {
	names := append([]string{}, s.Workspace.Catalog().NameMetrics()...)
	for _, source := range s.metrics[:min(len(s.metrics), mostChoices)] {
		if !slices.Contains(names, source.Name) {
			names = append(names, source.Name)
		}
	}
	if !slices.Contains(names, s.Result.Metric) {
		names = slices.Insert(names, 0, s.Result.Metric)
	}
	return names
}

func (s *Session) selection() (text string, canPack bool) {
	var checkpoints, steps, bytes int64
	for _, e := range s.Result.Chosen() {
		if size, _ := s.Result.Size(e); e.Checkpoint != nil {
			checkpoints, bytes = checkpoints+1, bytes+size
		} else {
			steps++
		}
	}
	switch {
	case checkpoints > 0:
		return fmt.Sprintf("%s, %s", human.Count(checkpoints, "checkpoint"), human.Bytes(bytes)), true
	case steps > 0:
		return human.Count(steps, "step") + ", no files yet", false
	}
	return "Nothing ticked", false
}

func (s *Session) rows(ctx context.Context, table string, entries []*selector.Entry) (Window[Row], error) {
	inView, rows := window[*selector.Entry, Row](s, table, entries)
	if err := s.Result.Measure(ctx, inView); err != nil {
		return rows, err
	}
	colours := s.colours()
	for _, e := range inView {
		rows.Rows = append(rows.Rows, s.row(e, colours))
	}
	return rows, nil
}

func (s *Session) row(e *selector.Entry, colours map[string]int) Row {
	row := Row{ID: engine.ID(e), Rank: e.Rank, Chosen: e.Chosen, Colour: -1}
	details, cautions := []string{e.Group, e.Reason}, slices.Clone(s.Result.Flags(e))
	if e.Checkpoint != nil {
		row.Path = e.Checkpoint.Path
		row.Folder, row.Name = path.Split(row.Path)
	} else if row.Name = cmp.Or(e.Name, fmt.Sprintf("Step %d", *e.Step)); len(s.Result.Trainings) > 1 && e.Group == "" {
		details = append(details, e.Training.Name)
	}
	if e.Training != nil && len(s.Workspace.Catalog().Trainings) > 1 {
		parts := e.Training.Parts()
		row.Colour = colours[parts[len(parts)-1].Name]
	}
	if e.Step != nil {
		row.Step = human.Comma(*e.Step)
	}
	if e.Rank > 0 {
		row.Value = human.Number(e.Value)
	}
	if size, known := s.Result.Size(e); known {
		row.Size = human.Bytes(size)
	}
	if e.Raw != nil && e.Points > 1 {
		details = append(details, fmt.Sprintf("mean of %s, last %s", human.Count(e.Points, "point"), human.Number(*e.Raw)))
	} else if e.Raw != nil && e.Points == 0 {
		details = append(details, "raw "+human.Number(*e.Raw))
	}
	if e.Guess && e.Rank > 0 {
		cautions = append(cautions, "step is a guess")
	}
	row.Detail = strings.Join(slices.DeleteFunc(details, func(text string) bool { return text == "" }), " · ")
	row.Caution = strings.Join(cautions, " · ")
	return row
}
