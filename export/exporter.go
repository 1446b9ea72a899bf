package export

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/series"
)

// exporter spells points as CSV or JSON. The text around the numbers is encoded once for each series.
type exporter struct {
	out  io.Writer
	job  *engine.Job
	json bool
	// pending is not written yet.
	pending         []byte
	points, objects int64
	// reported is how many points the job has been told of.
	reported int64
}

func (e *exporter) open() {
	if e.json {
		e.pending = []byte("[")
	} else {
		e.pending = manifest.CSVRow("run", "tag", "step", "value", "wall_time", "log")
	}
}

func (e *exporter) close() {
	if e.json {
		e.pending = append(e.pending, "\n]\n"...)
	}
}

func (e *exporter) flush(ctx context.Context) error {
	_, err := e.out.Write(e.pending)
	e.pending = e.pending[:0]
	e.job.Advance(e.points - e.reported)
	e.reported = e.points
	return cmp.Or(err, ctx.Err())
}

func (e *exporter) flushIfFull(ctx context.Context) error {
	const full = 1 << 20
	if len(e.pending) < full {
		return nil
	}
	return e.flush(ctx)
}

// frame returns what stands before a step, a value and a time, and after them.
func (e *exporter) frame(run *series.Run, tag string) (step, value, time, end string) {
	if e.json {
		return fmt.Sprintf("\n{\"run\":%s,\"tag\":%s,\"step\":", quoteJSON(run.Dir), quoteJSON(tag)),
			`,"value":`, `,"wall_time":`, fmt.Sprintf(`,"log":%s}`, quoteJSON(run.File))
	}
	start := manifest.CSVRow(manifest.TextCell(run.Dir), manifest.TextCell(tag), "")
	return string(start[:len(start)-1]), ",", ",", string(manifest.CSVRow("", manifest.TextCell(run.File)))
}

func quoteJSON(text string) []byte {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return quoted
}

// separate puts a comma between JSON objects.
func (e *exporter) separate() {
	if e.json && e.objects > 0 {
		e.pending = append(e.pending, ',')
	}
	e.objects++
}

func (e *exporter) writeRows(ctx context.Context, run *series.Run, tag string, points iter.Seq[series.Point]) error {
	step, value, time, end := e.frame(run, tag)
	for point := range points {
		e.separate()
		out := e.appendStep(append(e.pending, step...), point)
		out = e.appendValue(append(out, value...), point)
		out = e.appendTime(append(out, time...), point)
		out = append(out, end...)
		e.pending = out
		e.points++
		if err := e.flushIfFull(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeColumns(ctx context.Context, run *series.Run, tag string, points iter.Seq[series.Point]) error {
	step, value, time, end := e.frame(run, tag)
	e.separate()
	var count int64
	for _, column := range []struct {
		key    string
		append func([]byte, series.Point) []byte
	}{{step, e.appendStep}, {value, e.appendValue}, {time, e.appendTime}} {
		e.pending, count = append(append(e.pending, column.key...), '['), 0
		for point := range points {
			if count++; count > 1 {
				e.pending = append(e.pending, ',')
			}
			e.pending = column.append(e.pending, point)
			if err := e.flushIfFull(ctx); err != nil {
				return err
			}
		}
		e.pending = append(e.pending, ']')
	}
	e.pending = append(e.pending, end...)
	e.points += count
	return nil
}

func (e *exporter) appendStep(out []byte, point series.Point) []byte {
	return strconv.AppendInt(out, point.Step, 10)
}

func (e *exporter) appendValue(out []byte, point series.Point) []byte {
	return e.appendNumber(out, point.Value)
}

func (e *exporter) appendTime(out []byte, point series.Point) []byte {
	switch {
	case point.Time != 0:
		return e.appendNumber(out, point.Time)
	case e.json:
		return append(out, "null"...)
	}
	return out
}

// appendNumber writes the shortest text that reads back as v. JSON has no NaN, so there it is a string.
func (e *exporter) appendNumber(out []byte, v float64) []byte {
	if size := math.Abs(v); size >= 1e-4 && size < 1e21 {
		return strconv.AppendFloat(out, v, 'f', -1, 64)
	}
	if series.Finite(v) {
		return strconv.AppendFloat(out, v, 'g', -1, 64)
	}
	inCSV, inJSON := "nan", `"NaN"`
	if v > 0 {
		inCSV, inJSON = "inf", `"Infinity"`
	} else if v < 0 {
		inCSV, inJSON = "-inf", `"-Infinity"`
	}
	if e.json {
		return append(out, inJSON...)
	}
	return append(out, inCSV...)
}
