// Package parser recognises log files by name and turns their bytes into series.
//
// Parsing is a function from bytes and a start offset to columns and the offset to resume from.
// It keeps nothing, so files and parts of files can be read in parallel, and a growing file in steps.
package parser

import (
	"bytes"
	"errors"
	"io"
	"path"

	"github.com/podium-ml/podium/parser/ddc"
	"github.com/podium-ml/podium/parser/hfstate"
	"github.com/podium-ml/podium/parser/mlflow"
	"github.com/podium-ml/podium/parser/table"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/parser/wandb"
	"github.com/podium-ml/podium/series"
)

// ErrNotALog is returned for a file that has a log's name but is something else, such as a data set.
var ErrNotALog = table.ErrNotALog

// ErrLFSPointer is returned for the small text file that Git LFS leaves in place of the real one.
var ErrLFSPointer = errors.New("it is a Git LFS pointer, not the file itself; run \"git lfs pull\"")

type format struct {
	kind series.Format
	// origin returns the run that a file belongs to, if the file is of this format.
	origin func(name string) (dir, file string, ok bool)
	parse  func(name string, file *io.SectionReader) ([]*series.Log, error)
}

// formats is tried in order.
var formats = []format{
	{series.MLflow, mlflowRun, func(name string, file *io.SectionReader) ([]*series.Log, error) {
		return one(mlflow.Parse(name, file))
	}},
	{series.Events, runPerFolder(tfevents.Match), unnamed(func(file *io.SectionReader) (*series.Log, error) {
		return tfevents.Parse(file, 0, file.Size())
	})},
	{series.WandB, runPerFile(wandb.Match), unnamed(wandb.Parse)},
	{series.Snapshot, runPerFile(hfstate.Match), unnamed(hfstate.Parse)},
	{series.Snapshot, runPerFile(ddc.Match), unnamed(ddc.Parse)},
	{series.Table, runPerFile(table.Match), table.Parse},
}

func runPerFolder(match func(string) bool) func(string) (string, string, bool) {
	return func(name string) (string, string, bool) {
		if !match(name) {
			return "", "", false
		}
		return path.Dir(name), "", true
	}
}

func runPerFile(match func(string) bool) func(string) (string, string, bool) {
	return func(name string) (string, string, bool) {
		if !match(name) {
			return "", "", false
		}
		return path.Dir(name), path.Base(name), true
	}
}

func mlflowRun(name string) (dir, file string, ok bool) {
	dir, ok = mlflow.RunDir(name)
	return dir, "", ok
}

func unnamed(parse func(*io.SectionReader) (*series.Log, error)) func(string, *io.SectionReader) ([]*series.Log, error) {
	return func(_ string, file *io.SectionReader) ([]*series.Log, error) { return one(parse(file)) }
}

func one(log *series.Log, err error) ([]*series.Log, error) {
	if err != nil {
		return nil, err
	}
	if log == nil {
		return nil, ErrNotALog
	}
	return []*series.Log{log}, nil
}

func recognise(name string) (*format, series.Origin) {
	for i := range formats {
		if dir, file, ok := formats[i].origin(name); ok {
			return &formats[i], series.Origin{Dir: dir, File: file, Format: formats[i].kind}
		}
	}
	return nil, series.Origin{}
}

// Recognise returns the run that the file at a slash-separated path belongs to, if it may be a log.
func Recognise(name string) (series.Origin, bool) {
	found, origin := recognise(name)
	return origin, found != nil
}

// Parse reads a whole log file. Damage that leaves part of it readable is noted in the logs, not returned.
func Parse(name string, file *io.SectionReader) ([]*series.Log, error) {
	found, _ := recognise(name)
	if found == nil {
		return nil, ErrNotALog
	}
	if IsLFSPointer(file) {
		return nil, ErrLFSPointer
	}
	return found.parse(name, file)
}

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
