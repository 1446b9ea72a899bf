// Package export writes the scalars of a workspace as CSV or JSON.
package export

import (
	"context"
	"io"
	"iter"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/series"
)

// Options says which points to write, and how.
type Options struct {
	// JSON writes an array of objects instead of CSV.
	JSON bool
	// BySeries writes JSON with an object for each series, whose steps, values and times are arrays.
	BySeries bool
	// Raw writes every point in file order. Otherwise restarts are resolved, and each step has one point.
	Raw bool
	// Run, Tag and Series, if set, say what to keep.
	Run    func(*series.Run) bool
	Tag    func(string) bool
	Series func(*series.Series) bool
}

func (e Options) keeps(run *series.Run, s *series.Series) bool {
	return (e.Run == nil || e.Run(run)) && (e.Tag == nil || e.Tag(s.Tag)) && (e.Series == nil || e.Series(s)) && !isRepeat(s, e.Raw)
}

// Write streams scalars, and returns how many it wrote. Values read back exactly.
func Write(ctx context.Context, w *engine.Workspace, out io.Writer, options Options) (int64, error) {
	_, total := w.Counts()
	e := &exporter{out: out, job: w.NewJob("Exporting", total), json: options.JSON || options.BySeries}
	write := e.writeRows
	if options.BySeries {
		write = e.writeColumns
	}
	e.open()
	for _, run := range w.Logs() {
		for _, s := range run.Series {
			if !options.keeps(run, s) {
				continue
			}
			if err := write(ctx, run, s.Tag, pointsOf(s, options.Raw)); err != nil {
				return e.points, err
			}
		}
	}
	e.close()
	return e.points, e.flush(ctx)
}

func pointsOf(s *series.Series, raw bool) iter.Seq[series.Point] {
	if raw {
		return s.Raw.All()
	}
	return s.Curve().Line().Standing()
}

// isRepeat reports whether another series holds all that this one would add.
func isRepeat(s *series.Series, raw bool) bool {
	return s.Original != nil && (!raw || s.Raw.First().Step >= s.Original.Raw.First().Step && s.Raw.Last().Step <= s.Original.Raw.Last().Step)
}
