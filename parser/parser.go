// Package parser recognises log files by name and turns their bytes into series.
//
// Parsing is a function from bytes and a start offset to columns and the offset to resume from.
// It keeps nothing, so files and parts of files can be read in parallel, and a growing file in steps.
package parser

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"

	"github.com/podium-ml/podium/parser/config"
	"github.com/podium-ml/podium/parser/ddc"
	"github.com/podium-ml/podium/parser/hfstate"
	"github.com/podium-ml/podium/parser/history"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/parser/mlflow"
	"github.com/podium-ml/podium/parser/printed"
	"github.com/podium-ml/podium/parser/sqlite"
	"github.com/podium-ml/podium/parser/table"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/parser/wandb"
	"github.com/podium-ml/podium/series"
)

// ErrNotALog is returned for a file that has a log's name but is something else, such as a data set.
var ErrNotALog = text.ErrNotALog

// ErrLFSPointer is returned for the small text file that Git LFS leaves in place of the real one.
var ErrLFSPointer = errors.New("it is a Git LFS pointer, not the file itself; run \"git lfs pull\"")

// NothingError is the ErrNotALog of a file that looks like a log, so that its user expects to hear why it gave nothing.
type NothingError = text.NothingError

// Options are the user's choices about reading.
type Options struct {
	// Pattern, if set, reads the printed logs in which it matches a line.
	Pattern *printed.Pattern
	// Files, if set, holds the file at Path, for the formats that also read what lies around it.
	Files fs.FS
	Path  string
}

// reader is one way to read a file.
type reader struct {
	format series.Format
	// origin returns the run that a file belongs to, if the reader tries files of this name.
	origin func(name string) (dir, file string, ok bool)
	// parse returns no logs, or ErrNotALog, to leave the file to the readers after it.
	parse parse
}

type parse func(name string, file *io.SectionReader, options Options) ([]*series.Log, error)

// readers are tried in order.
var readers = []reader{
	{series.MLflow, mlflowRun, func(name string, file *io.SectionReader, options Options) ([]*series.Log, error) {
		return one(mlflow.Parse(name, file, options.Files, options.Path))
	}},
	{series.Events, runPerFolder(tfevents.Match), unnamed(func(file *io.SectionReader) (*series.Log, error) {
		return tfevents.Parse(file, 0, file.Size())
	})},
	{series.WandB, runPerFile(wandb.Match), unnamed(wandb.Parse)},
	{series.Embedded, runPerFile(hfstate.Match), unnamed(hfstate.Parse)},
	{series.Embedded, runPerFile(ddc.Match), unnamed(ddc.Parse)},
	{series.Database, runPerFile(sqlite.Match), func(_ string, file *io.SectionReader, options Options) ([]*series.Log, error) {
		return sqlite.Parse(file, options.Files, options.Path)
	}},
	{series.Config, config.Origin, func(name string, file *io.SectionReader, _ Options) ([]*series.Log, error) {
		return one(config.Parse(name, file))
	}},
	{series.Results, resultsRun, named(parseResult)},
	{series.History, historyRun, named(history.Parse)},
	{series.Table, runPerFile(table.Match), named(parseTable)},
	{series.Printed, runPerFile(printed.Match), named(printed.Parse)},
	{series.Printed, runPerFile(printed.MatchNotebook), named(printed.ParseNotebook)},
}

// candidates yields the readers that try a name, each with the run that the file would belong to.
func candidates(name string) iter.Seq2[reader, series.Origin] {
	return func(yield func(reader, series.Origin) bool) {
		for _, r := range readers {
			if dir, file, ok := r.origin(name); ok && !yield(r, series.Origin{Dir: dir, File: file, Format: r.format}) {
				return
			}
		}
	}
}

// Recognise reports whether the file at a slash-separated path may be a log, and returns its run under the
// first format that will be tried. Only reading it settles the format.
func Recognise(name string) (series.Origin, bool) {
	for _, origin := range candidates(name) {
		return origin, true
	}
	return series.Origin{}, false
}

// OriginOf returns the run of a file that was read in a format.
func OriginOf(name string, format series.Format) series.Origin {
	for _, origin := range candidates(name) {
		if origin.Format == format {
			return origin
		}
	}
	// The dropped folder's own name, which paths may leave out, is what marks an MLflow run.
	return series.Origin{Dir: ".", Format: format}
}

// Parse reads a whole log file. Damage that leaves part of it readable is noted in the logs, not returned.
func Parse(name string, file *io.SectionReader) ([]*series.Log, error) {
	logs, _, err := Read(name, file, Options{})
	return logs, err
}

// Read is Parse with options. It also returns the format that the file proved to have.
// A file that holds several runs gives logs with different Parts.
func Read(name string, file *io.SectionReader, options Options) ([]*series.Log, series.Format, error) {
	if _, tried := Recognise(name); tried && IsLFSPointer(file) {
		return nil, 0, ErrLFSPointer
	}
	if isOwnOutput(name, file) {
		return nil, 0, ErrNotALog
	}
	if options.Pattern != nil && printed.Match(name) {
		if logs, err := options.Pattern.Parse(name, file); len(logs) > 0 || err != nil {
			return logs, series.Printed, err
		}
	}
	nothing := ErrNotALog
	for r := range candidates(name) {
		logs, err := r.parse(name, io.NewSectionReader(file, 0, file.Size()), options)
		if len(logs) > 0 || err != nil && !errors.Is(err, ErrNotALog) {
			return logs, r.format, err
		}
		// The first reader to name a cause came nearest to reading the file.
		if _, known := errors.AsType[*NothingError](nothing); !known && err != nil {
			nothing = err
		}
	}
	return nil, 0, nothing
}

// NamedAsLog reports whether a file's name has a word such as "log" or "metrics".
func NamedAsLog(name string) bool { return text.NamedAsLog(name) }

// IsLFSPointer reports whether a file stands in for one that Git LFS has not fetched.
func IsLFSPointer(file *io.SectionReader) bool {
	const signature, smallest, largest = "version https://git-lfs", 100, 400
	if file.Size() < smallest || file.Size() > largest {
		return false
	}
	head := make([]byte, len(signature))
	_, err := file.ReadAt(head, 0)
	return err == nil && bytes.Equal(head, []byte(signature))
}
