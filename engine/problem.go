package engine

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// explainEmpty says why nothing is ranked, and what to do about it.
func (r *Result) explainEmpty() {
	w := r.w
	offer := r.metricsOnOffer()
	switch {
	case len(r.Trainings) == 0 && len(w.catalog.Trainings) > 0:
		r.Problem = fmt.Sprintf("No run lies at or below %s. One that does exist is %s.", strings.Join(r.Query.Runs, " or "), w.runLike(r.Query.Runs))
	case offer == "":
		r.Problem, r.Unreadable = w.whyNoScalars()
		r.Problem = cmp.Or(r.Problem, "The logs hold no curve to rank by.")
	case r.Metric == "":
		r.Problem = "No tag looks like a measure of quality. Choose a metric: " + offer + "."
	case !IsLogged(r.Trainings, r.Metric):
		r.Problem = r.whyNoValues(r.Metric)
	case r.StepsOnly:
		r.Problem = r.Metric + " has no finite value. Choose another metric."
	case len(r.Unscored) > 0 && !slices.ContainsFunc(r.Unscored, func(e selector.Entry) bool { return !e.Broken }):
		r.Problem = "Every checkpoint is broken. If they are still being saved or copied, try again when that is done."
	default:
		r.Problem = fmt.Sprintf("No checkpoint has a value of %s. Each one's reason is listed. Try another metric or the scoring rule %q, or correct how names are tied to steps.",
			r.Metric, otherRule(r.Score))
	}
}

// runLike returns a training that one of some folders ends with, as when PATH was put in front, or else the first.
func (v *view) runLike(folders []string) string {
	for _, t := range v.catalog.Trainings {
		if slices.ContainsFunc(folders, func(folder string) bool { return strings.HasSuffix(path.Clean(folder), "/"+t.Name) }) {
			return t.Name
		}
	}
	return v.catalog.Trainings[0].Name
}

func (r *Result) metricsOnOffer() string {
	const most = 8
	names := convertAll(selector.Metrics(r.Trainings), func(s *selector.Source) string { return s.Name })
	return strings.Join(names[:min(len(names), most)], ", ")
}

func otherRule(tried selector.Rule) selector.Rule {
	if tried == selector.Exact {
		return selector.Nearest
	}
	return selector.Exact
}

func (r *Result) whyNoValues(name string) string {
	if IsLogged(r.Trainings, name) {
		return fmt.Sprintf("No checkpoint has a value of %s.", name)
	}
	return fmt.Sprintf("No log has the metric %s. Choose one of: %s.", name, r.metricsOnOffer())
}

// WhyNoScalars says why no points were read, and what to do about it. It is "" if some were.
func (w *Workspace) WhyNoScalars() string {
	why, _ := w.whyNoScalars()
	return why
}

func (w *Workspace) whyNoScalars() (why string, isFault bool) {
	var logs, tables []string
	failed := 0
	for name, f := range w.files {
		switch {
		case f.trouble.Kind == unreadable || f.trouble.Kind == gone || f.logs != nil && f.logs[0].Resume == 0 && f.logs[0].Unfinished != "" && f.points() == 0:
			failed++
		case f.logs != nil && f.format != series.Config:
			logs = append(logs, name)
		case f.isLog && f.logs == nil && !f.hasWeights() && (parser.NamedAsLog(name) || len(w.files) == 1):
			tables = append(tables, name)
		}
	}
	switch {
	case len(selector.Metrics(w.catalog.Trainings)) > 0:
		return "", false
	case slices.ContainsFunc(w.notes, func(note Note) bool { return note.Kind == deleted }):
		return "There are no scalars but those of runs that were deleted in MLflow. Restore one there, or add the folder with the other logs.", false
	case len(logs) > 0:
		return "Log files were found, such as " + slices.Min(logs) + ", but they hold no scalars. Check that the training logged some and flushed its writer, or add the folder with the other logs.", false
	case failed > 0:
		return "No log could be read. The notes name each file and the cause.", true
	case len(tables) > 0:
		return fmt.Sprintf("No logs were found. %s was not read: %v.", slices.Min(tables), parser.ErrNotALog), len(w.files) == 1
	}
	return "No logs were found, and no checkpoint holds a score, inside or in its name. Add the folder with the training's logs or printed output.", false
}
