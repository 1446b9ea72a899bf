package golden

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/podium-ml/podium/series"
)

// ErrNoScalars is returned where there is no log to check.
var ErrNoScalars = errors.New("no log with scalars was found")

// LogChoice says which logs a check reads. The zero value is the oldest.
type LogChoice struct {
	// File counts from 1, oldest first.
	File int
	// Merge reads them all. The earliest wins a repeated step.
	Merge bool
}

// Logs are those that a check can read, oldest first.
type Logs []*scalarLog

// scalarLog is a file with scalars, one run of a database, or the files of a run that hold a tag or a step each.
type scalarLog struct {
	name   string
	format series.Format
	// pieces has one for each file, oldest first.
	pieces []*series.Run
}

// start is a first wall time, which survives copying.
func start(run *series.Run) float64 {
	first, _ := run.Span()
	return first
}

// Gather sorts what each visits: the logs of every file, and their runs. Only the most precise format counts.
func Gather(each func(visit func(path string, origin series.Origin, log *series.Log))) Logs {
	type piece struct {
		log, file string
		format    series.Format
	}
	var pieces []piece
	read := map[piece][]*series.Log{}
	each(func(file string, origin series.Origin, log *series.Log) {
		p := piece{file, file, origin.Format}
		if traits := origin.Format.Traits(); traits.ManyRuns {
			p.log = path.Join(origin.Dir, origin.File)
		} else if traits.FilePerTag || traits.FilePerStep {
			p.log = origin.Dir
		}
		if read[p] = append(read[p], log); len(read[p]) == 1 {
			pieces = append(pieces, p)
		}
	})
	var logs Logs
	known := map[piece]*scalarLog{}
	for _, p := range pieces {
		run := series.NewRun(series.Origin{Format: p.format}, series.File{Logs: read[p]})
		if len(run.Series) == 0 {
			continue
		}
		if p.file = ""; known[p] == nil {
			known[p] = &scalarLog{name: p.log, format: p.format}
			logs = append(logs, known[p])
		}
		known[p].pieces = append(known[p].pieces, run)
	}
	for _, log := range logs {
		slices.SortStableFunc(log.pieces, func(a, b *series.Run) int { return cmp.Compare(start(a), start(b)) })
	}
	slices.SortStableFunc(logs, func(a, b *scalarLog) int {
		return cmp.Or(cmp.Compare(b.format.Traits().Precision, a.format.Traits().Precision), cmp.Compare(start(a.pieces[0]), start(b.pieces[0])))
	})
	if other := slices.IndexFunc(logs, func(log *scalarLog) bool { return log.format != logs[0].format }); other >= 0 {
		return logs[:other]
	}
	return logs
}

// Scalars returns the points of the chosen logs in file order, and a sentence on the choice if there was one to make.
func (logs Logs) Scalars(choice LogChoice) (points map[string]series.Points, note string, err error) {
	switch index := max(choice.File, 1); {
	case len(logs) == 0:
		return nil, "", ErrNoScalars
	case choice.File < 0 || index > len(logs):
		return nil, "", fmt.Errorf("there is no file %d: the files with scalars are numbered 1 to %d", choice.File, len(logs))
	case len(logs) == 1:
	case choice.Merge:
		note = fmt.Sprintf("Merged %d files with scalars; the earliest wins a repeated step.", len(logs))
	default:
		note = fmt.Sprintf("Read %s: file %d of %d with scalars, counting from the oldest.", logs[index-1].name, index, len(logs))
		logs = logs[index-1 : index]
	}
	points = map[string]series.Points{}
	for _, log := range logs {
		for _, piece := range log.pieces {
			for _, s := range piece.Series {
				points[s.Tag] = appendNewSteps(points[s.Tag], s.Raw)
			}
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
