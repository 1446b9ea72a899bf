package page

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// RunList is the check boxes that choose the runs of every tab with cards.
type RunList struct {
	Boxes Window[RunBox] `json:"boxes"`
	// Note says how many runs the conditions on hyperparameters leave out.
	Note string `json:"note"`
}

// RunBox is a run's check box.
type RunBox struct {
	ID     string     `json:"id"`
	Name   chart.Name `json:"name"`
	Colour int        `json:"colour"`
	Shown  bool       `json:"shown"`
}

// label names the run at the top after the dropped folder.
func (s *Session) label(name string) string {
	if name == "." {
		return s.Workspace.Name()
	}
	return name
}

// allRuns gives each run a colour that it keeps whatever is hidden. A group shares one.
func (s *Session) allRuns() []chart.Run {
	trainings, groupOf := s.Workspace.Catalog().Trainings, s.grouper()
	runs := make([]chart.Run, len(trainings))
	groups, colours := map[string]int{}, 0
	for i, t := range trainings {
		runs[i] = chart.Run{Training: t, Label: s.label(t.Name), Group: groupOf(t)}
		if _, seen := groups[runs[i].Group]; !seen || runs[i].Group == "" {
			groups[runs[i].Group], colours = colours, colours+1
		}
		runs[i].Colour = groups[runs[i].Group]
	}
	return runs
}

// colours maps each run's name to its colour.
func (s *Session) colours() map[string]int {
	colours := map[string]int{}
	for _, run := range s.allRuns() {
		colours[run.Name] = run.Colour
	}
	return colours
}

func (s *Session) meetsConditions(t *selector.Training) bool {
	return len(s.Settings.Having) == 0 || s.cache().hyperparameters().meets(t, s.Settings.Having)
}

// listedRuns returns the runs that pass the filters.
func (s *Session) listedRuns() []chart.Run {
	passes := human.Filter(s.Settings.RunFilter)
	return slices.DeleteFunc(s.allRuns(), func(run chart.Run) bool { return !passes(run.Label) || !s.meetsConditions(run.Training) })
}

func (s *Session) shownRuns() []chart.Run {
	hidden := s.hidden()
	return slices.DeleteFunc(s.listedRuns(), func(run chart.Run) bool { return hidden[run.Name] })
}

func (s *Session) hidden() map[string]bool {
	hidden := map[string]bool{}
	for _, name := range s.Settings.Hidden {
		hidden[name] = true
	}
	return hidden
}

// runBoxes lists the runs that pass the filters, and in the tabs of samples also the folders that hold no scalars.
func (s *Session) runBoxes() []RunBox {
	var boxes []RunBox
	for _, run := range s.listedRuns() {
		boxes = append(boxes, RunBox{ID: run.Name, Colour: run.Colour})
	}
	if s.Settings.Tab == mediaTab || s.Settings.Tab == histogramsTab {
		passes, colours := human.Filter(s.Settings.RunFilter), s.colours()
		for _, reel := range s.cache().album().Reels {
			if _, known := colours[reel.Run]; !known {
				if colours[reel.Run] = len(colours); passes(s.label(reel.Run)) {
					boxes = append(boxes, RunBox{ID: reel.Run, Colour: colours[reel.Run]})
				}
			}
		}
	}
	hidden := s.hidden()
	for i, name := range namesOf(boxes, func(box RunBox) string { return s.label(box.ID) }) {
		boxes[i].Name, boxes[i].Shown = name, !hidden[boxes[i].ID]
	}
	return boxes
}

func (s *Session) runsOtherThan(id string) []string {
	var others []string
	for _, box := range s.runBoxes() {
		if box.ID != id {
			others = append(others, box.ID)
		}
	}
	return others
}

func namesOf[T any](items []T, text func(T) string) []chart.Name {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return chart.Names(texts)
}

func (s *Session) runList() RunList {
	inView, boxes := window[RunBox, RunBox](s, "boxes", s.runBoxes())
	boxes.Rows = append(boxes.Rows, inView...)
	list := RunList{Boxes: boxes}
	if left := slices.DeleteFunc(slices.Clone(s.Workspace.Catalog().Trainings), s.meetsConditions); len(left) > 0 {
		list.Note = "The conditions in Runs leave out " + human.Count(len(left), "run") + "."
	}
	return list
}

// colourOf is -1 where there are no runs to tell apart.
func (s *Session) colourOf(e *selector.Entry, colours map[string]int) int {
	if e.Training == nil || len(s.Workspace.Catalog().Trainings) < 2 {
		return -1
	}
	parts := e.Training.Parts()
	return colours[parts[len(parts)-1].Name]
}

// grouping says what came of grouping the runs.
func (s *Session) grouping() string {
	if s.Settings.Group == "" {
		return ""
	}
	if _, err := regexp.Compile(s.Settings.GroupPattern); err != nil && s.Settings.Group == byPattern {
		return "The pattern is not a regular expression."
	}
	groups, grouped := map[string]bool{}, 0
	for _, run := range s.shownRuns() {
		if run.Group != "" {
			groups[run.Group], grouped = true, grouped+1
		}
	}
	text := fmt.Sprintf("%s in %s.", human.Count(grouped, "run"), human.Count(len(groups), "group"))
	if ignored := s.cache().hyperparameters().incidental; s.Settings.Group == byHyperparameters && len(ignored) > 0 {
		text += " Ignored: " + strings.Join(ignored, ", ") + "."
	}
	return text
}
