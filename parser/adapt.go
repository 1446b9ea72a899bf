package parser

import (
	"io"
	"path"

	"github.com/podium-ml/podium/parser/history"
	"github.com/podium-ml/podium/parser/mlflow"
	"github.com/podium-ml/podium/series"
)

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

func historyRun(name string) (dir, file string, ok bool) {
	if !history.Match(name) {
		return "", "", false
	}
	return path.Dir(name), history.RunName(name), true
}

func mlflowRun(name string) (dir, file string, ok bool) {
	dir, ok = mlflow.RunDir(name)
	return dir, "", ok
}

func named(read func(string, *io.SectionReader) ([]*series.Log, error)) parse {
	return func(name string, file *io.SectionReader, _ Options) ([]*series.Log, error) { return read(name, file) }
}

func unnamed(read func(*io.SectionReader) (*series.Log, error)) parse {
	return func(_ string, file *io.SectionReader, _ Options) ([]*series.Log, error) { return one(read(file)) }
}

func one(log *series.Log, err error) ([]*series.Log, error) {
	if err != nil || log == nil {
		return nil, err
	}
	return []*series.Log{log}, nil
}
