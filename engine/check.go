package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/series"
)

// LogChoice says which log files a golden check reads. The zero value is the oldest.
type LogChoice struct {
	// File counts from 1, oldest first.
	File int
	// Merge reads them all. The earliest wins a repeated step.
	Merge bool
}

// scalarFile is a log file that holds scalars.
type scalarFile struct {
	name  string
	run   *series.Run
	start float64
}

// scalarFiles returns the files that a check can read, oldest first. Event files are meant where there are any.
// Their age is their first wall time, which survives copying.
func (w *Workspace) scalarFiles() []scalarFile {
	var found []scalarFile
	for _, name := range w.read {
		f := w.files[name]
		if run := series.NewRun(series.Origin{Format: f.format}, series.File{Logs: f.logs}); len(run.Series) > 0 {
			start, _ := run.Span()
			found = append(found, scalarFile{name, run, start})
		}
	}
	slices.SortStableFunc(found, func(a, b scalarFile) int {
		return cmp.Or(cmp.Compare(a.run.Format, b.run.Format), cmp.Compare(a.start, b.start))
	})
	if other := slices.IndexFunc(found, func(f scalarFile) bool { return f.run.Format != found[0].run.Format }); other >= 0 {
		return found[:other]
	}
	return found
}

// inPieces reports whether the files are parts of one log, with a tag or a step each, and so are always merged.
func inPieces(found []scalarFile) bool {
	return len(found) > 0 && (found[0].run.Format == series.MLflow || found[0].run.Format.Traits().FilePerStep)
}

// CanMerge reports whether LogChoice.Merge would read more than the default does.
func (w *Workspace) CanMerge() bool {
	found := w.scalarFiles()
	return len(found) > 1 && !inPieces(found)
}

// Scalars returns the points of the chosen log files in file order, and a sentence on the choice if there was one to make.
func (w *Workspace) Scalars(choice LogChoice) (points map[string]series.Points, note string, err error) {
	found := w.scalarFiles()
	if len(found) == 0 {
		return nil, "", &NothingError{"No log with scalars was found."}
	}
	switch index := max(choice.File, 1); {
	case choice.File < 0 || index > len(found):
		return nil, "", fmt.Errorf("there is no file %d: the files with scalars are numbered 1 to %d", choice.File, len(found))
	case len(found) == 1:
	case choice.Merge || inPieces(found):
		note = fmt.Sprintf("Merged %d files with scalars; the earliest wins a repeated step.", len(found))
	default:
		note = fmt.Sprintf("Read %s: file %d of %d with scalars, counting from the oldest.", found[index-1].name, index, len(found))
		found = found[index-1 : index]
	}
	points = map[string]series.Points{}
	for _, c := range found {
		for _, s := range c.run.Series {
			points[s.Tag] = appendNewSteps(points[s.Tag], s.Raw)
		}
	}
	return points, note, nil
}

func appendNewSteps(held, more series.Points) series.Points {
	if held.Len() == 0 {
		return more
	}
	merged := slices.Collect(held.All())
	seen := make(map[int64]bool, len(merged))
	for _, point := range merged {
		seen[point.Step] = true
	}
	for point := range more.All() {
		if !seen[point.Step] {
			merged = append(merged, point)
		}
	}
	slices.SortStableFunc(merged, func(a, b series.Point) int { return cmp.Compare(a.Step, b.Step) })
	return series.PointsOf(merged)
}
