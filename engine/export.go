package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/series"
)

// Export says which points to write, and how.
type Export struct {
	// JSON writes an array of objects instead of CSV.
	JSON bool
	// Raw writes every point in file order. Otherwise restarts are resolved, and each step has one point.
	Raw bool
	// Run, Tag and Series, if set, say what to keep.
	Run    func(*series.Run) bool
	Tag    func(string) bool
	Series func(*series.Series) bool
}

func (e Export) keeps(run *series.Run, s *series.Series) bool {
	return (e.Run == nil || e.Run(run)) && (e.Tag == nil || e.Tag(s.Tag)) && (e.Series == nil || e.Series(s)) && !isRepeat(s, e.Raw)
}

// Filter returns a test for names: the pattern is looked for as plain text and as a regular expression, ignoring case.
func Filter(pattern string) func(string) bool {
	compiled, err := regexp.Compile("(?i)" + pattern)
	return func(name string) bool {
		return strings.Contains(strings.ToLower(name), strings.ToLower(pattern)) || err == nil && compiled.MatchString(name)
	}
}

// RunsBelow returns a test for the runs at or below any of the folders, or for all if there are none.
func (w *Workspace) RunsBelow(folders []string) func(*series.Run) bool {
	folders = w.cleanRuns(folders)
	return func(run *series.Run) bool {
		return len(folders) == 0 || slices.ContainsFunc(folders, func(folder string) bool { return series.Within(run.Name(), folder) })
	}
}

// Export streams scalars, and returns how many it wrote. Values read back exactly.
func (w *Workspace) Export(ctx context.Context, out io.Writer, options Export) (int64, error) {
	rows := rowWriter{json: options.JSON}
	line := rows.open()
	_, total := w.Counts()
	j := w.NewJob("Exporting", total)
	for _, run := range w.runs {
		for _, s := range run.Series {
			if !options.keeps(run, s) {
				continue
			}
			rows.begin(run, s.Tag)
			for point := range pointsOf(s, options.Raw) {
				if line = rows.append(line, point); len(line) < chunkSize {
					continue
				}
				if _, err := out.Write(line); err != nil || ctx.Err() != nil {
					return rows.count, cmp.Or(err, ctx.Err())
				}
				line = line[:0]
				j.Advance(rows.count - j.done.Load())
			}
		}
	}
	_, err := out.Write(rows.close(line))
	return rows.count, err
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

// rowWriter formats rows. The text around the numbers is encoded once for each series.
type rowWriter struct {
	json           bool
	prefix, suffix []byte
	count          int64
}

func (r *rowWriter) open() []byte {
	if r.json {
		return []byte("[")
	}
	return manifest.CSVRow("run", "tag", "step", "value", "wall_time", "log")
}

func (r *rowWriter) close(out []byte) []byte {
	if r.json {
		return append(out, "\n]\n"...)
	}
	return out
}

func (r *rowWriter) begin(run *series.Run, tag string) {
	if !r.json {
		r.prefix = manifest.CSVRow(manifest.TextCell(run.Dir), manifest.TextCell(tag), "")
		r.prefix, r.suffix = r.prefix[:len(r.prefix)-1], manifest.CSVRow("", manifest.TextCell(run.File))
		return
	}
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // A string always encodes.
		return quoted
	}
	r.prefix = fmt.Appendf(nil, "\n{\"run\":%s,\"tag\":%s,\"step\":", quote(run.Dir), quote(tag))
	r.suffix = fmt.Appendf(nil, `,"log":%s}`, quote(run.File))
}

func (r *rowWriter) append(out []byte, point series.Point) []byte {
	value, time, noTime := ",", ",", ""
	if r.json {
		if value, time, noTime = `,"value":`, `,"wall_time":`, "null"; r.count > 0 {
			out = append(out, ',')
		}
	}
	r.count++
	out = strconv.AppendInt(append(out, r.prefix...), point.Step, 10)
	out = append(r.appendNumber(append(out, value...), point.Value), time...)
	if point.Time == 0 {
		out = append(out, noTime...)
	} else {
		out = r.appendNumber(out, point.Time)
	}
	return append(out, r.suffix...)
}

// appendNumber writes the shortest text that reads back as v. JSON has no NaN, so there it is a string.
func (r *rowWriter) appendNumber(out []byte, v float64) []byte {
	if size := math.Abs(v); size >= 1e-4 && size < 1e21 {
		return strconv.AppendFloat(out, v, 'f', -1, 64)
	}
	if series.Finite(v) {
		return strconv.AppendFloat(out, v, 'g', -1, 64)
	}
	words := [2]string{"nan", `"NaN"`}
	if v > 0 {
		words = [2]string{"inf", `"Infinity"`}
	} else if v < 0 {
		words = [2]string{"-inf", `"-Infinity"`}
	}
	if r.json {
		return append(out, words[1]...)
	}
	return append(out, words[0]...)
}
