package page

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// Ranking is the first tab.
type Ranking struct {
	Metric      string    `json:"metric"`
	Metrics     []string  `json:"metrics"`
	Mode        string    `json:"mode"`
	ModeGuessed bool      `json:"modeGuessed"`
	Score       string    `json:"score"`
	Measures    []Measure `json:"measures"`
	// Versus is the one of those that is plotted against Metric, or "".
	Versus   string   `json:"versus"`
	Runs     []string `json:"runs"`
	HasCurve bool     `json:"hasCurve"`
	// HasGroups says that ranking together would make a difference.
	HasGroups bool   `json:"hasGroups"`
	StepsOnly bool   `json:"stepsOnly"`
	Problem   string `json:"problem"`

	Ranked  Window[Row]      `json:"ranked"`
	Others  Window[Row]      `json:"others"`
	Reading LogReading       `json:"reading"`
	Missing []engine.Missing `json:"missing"`
	Join    Join             `json:"join"`
	Notes   []string         `json:"notes"`

	Selection string   `json:"selection"`
	CanPack   bool     `json:"canPack"`
	Pruning   *Pruning `json:"pruning"`
	Models    Models   `json:"models"`
}

// Row is a checkpoint, or a step.
type Row struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Folder and Name are what is shown.
	Folder chart.Name `json:"folder"`
	Name   chart.Name `json:"name"`
	Rank   int        `json:"rank"`
	Colour int        `json:"colour"`
	Step   string     `json:"step"`
	Value  string     `json:"value"`
	// Values are those of the further metrics.
	Values []string `json:"values"`
	// Unbeaten says that no other is better by both of the plotted metrics.
	Unbeaten bool   `json:"unbeaten"`
	Size     string `json:"size"`
	// Unmeasured says that its size will come when the view asks for the table's rows.
	Unmeasured bool `json:"unmeasured"`
	Chosen     bool `json:"chosen"`
	// Broken says that it cannot be ticked.
	Broken bool `json:"broken"`
	// Detail is a plain remark; Caution is one that should catch the eye.
	Detail  string `json:"detail"`
	Caution string `json:"caution"`
}

func (s *Session) ranking(ctx context.Context) (*Ranking, error) {
	r := s.Result
	view := &Ranking{
		Metric: r.Metric, Mode: string(r.Mode), ModeGuessed: r.ModeGuessed, Score: string(r.Score),
		StepsOnly: r.StepsOnly, Problem: r.Problem, Metrics: s.metricChoices(), Runs: []string{},
		HasCurve:  s.hasCurve(),
		HasGroups: r.Query.Together || len(r.Entries) > 0 && r.Entries[0].Group != r.Entries[len(r.Entries)-1].Group,
		Reading:   s.reading(), Missing: append([]engine.Missing{}, r.Missing...), Models: s.models(), Pruning: s.pruning, Measures: s.measures(), Versus: s.versus(), Join: s.join(),
		Notes: append([]string{}, r.AllNotes()...),
	}
	if s.mayLackLinked() {
		view.Notes = append(view.Notes, hiddenLinks)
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
	return view, nil
}

const hiddenLinks = "The browser hides symbolic links, and all that lies behind them. If logs or weights are linked into the folder, add their real folder too, or use the command-line tool."

// mayLackLinked looks for what a hidden link leaves: no log, no checkpoint, or one that is not whole. A page is never told of the link itself.
func (s *Session) mayLackLinked() bool {
	r := s.Result
	if s.served() || !slices.ContainsFunc(s.sources, isFolder) {
		return false
	}
	// Where there are logs, a ranking that the settings narrow down to nothing is no sign of one.
	q := &r.Query
	narrowed := len(s.metrics) > 0 && (q.Metric != "" || len(q.Also)+len(q.Where)+len(q.Runs) > 0)
	return r.StepsOnly || len(r.Entries) == 0 && !narrowed || len(r.Missing) > 0 || slices.ContainsFunc(r.All(), func(e *selector.Entry) bool { return e.Broken })
}

func (s *Session) metricChoices() []string {
	names := []string{}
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
	// A browser is slow to tell sizes, so a new ranking does not wait for them. They come when the view asks for its rows.
	_, asked := s.windows[table]
	if asked {
		if err := s.Result.Stat(ctx, inView); err != nil {
			return rows, err
		}
	}
	colours, unbeaten := s.colours(), s.unbeaten()
	folders, names := namesOf(inView, folderOf), namesOf(inView, chart.EntryName)
	for i, e := range inView {
		row := s.row(e, colours)
		row.Folder, row.Name = folders[i], names[i]
		row.Values, row.Unbeaten = s.values(e), unbeaten[e]
		row.Unmeasured = !asked && e.Checkpoint != nil && row.Size == ""
		rows.Rows = append(rows.Rows, row)
	}
	return rows, nil
}

func (s *Session) row(e *selector.Entry, colours map[string]int) Row {
	row := Row{ID: s.Result.ID(e), Rank: e.Rank, Chosen: e.Chosen, Broken: e.Broken, Colour: s.colourOf(e, colours), Values: []string{}}
	details, cautions := append(s.Result.Reasons(e), e.Group, e.Reason), slices.Clone(e.Flags)
	if e.Checkpoint != nil {
		row.Path = e.Checkpoint.Path
	} else if len(s.Result.Trainings) > 1 && e.Group == "" {
		details = append(details, e.Training.Name)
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
	if len(e.Twins) > 0 {
		details = append(details, "same weights as "+strings.Join(twinNames(e), ", "))
	}
	if e.Raw != nil && e.Points > 1 {
		details = append(details, fmt.Sprintf("mean of %s, last %s", human.Count(e.Points, "point"), human.Number(*e.Raw)))
	} else if e.Raw != nil && e.Points == 0 {
		details = append(details, "raw "+human.Number(*e.Raw))
	}
	if e.Guess && e.Rank > 0 {
		cautions = append(cautions, "its rank is a guess")
	}
	row.Detail = strings.Join(slices.DeleteFunc(details, func(text string) bool { return text == "" }), " · ")
	row.Caution = strings.Join(cautions, " · ")
	return row
}

func folderOf(e *selector.Entry) string {
	if e.Checkpoint == nil {
		return ""
	}
	folder, _ := path.Split(e.Checkpoint.Path)
	return folder
}

// twinNames leaves out the folder of twins that lie beside the checkpoint.
func twinNames(e *selector.Entry) []string {
	names := make([]string, len(e.Twins))
	for i, twin := range e.Twins {
		names[i] = strings.TrimPrefix(twin, folderOf(e))
	}
	return names
}
