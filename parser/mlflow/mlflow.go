// Package mlflow reads MLflow's file store, where each metric and each parameter of a run is a text file.
package mlflow

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/series"
)

const maxParameter = 8 << 10

// A run's folder is named by 32 hexadecimal digits, and a logged model's by m- and as many.
var (
	runID     = lazy.Regexp(`^[0-9a-f]{32}$`)
	runFile   = lazy.Regexp(`^((?:.*/)?[0-9a-f]{32})/(metrics|params|tags)/(.+)$`)
	modelFile = lazy.Regexp(`(?:^|/)models/m-[0-9a-f]{32}/meta\.yaml$`)
)

// RunDir returns the folder of the run that a file belongs to. For a logged model, the log's Home says more.
func RunDir(name string) (dir string, ok bool) {
	if isModel(name) || isRunMeta(name) {
		return path.Dir(name), true
	}
	if parts := split(name); parts != nil {
		return parts[1], true
	}
	return "", false
}

func isModel(name string) bool {
	return strings.HasSuffix(name, "/meta.yaml") && modelFile().MatchString(name)
}

func split(name string) []string {
	if !strings.Contains(name, "/metrics/") && !strings.Contains(name, "/params/") && !strings.HasSuffix(name, "/tags/"+NameTag) {
		return nil
	}
	return runFile().FindStringSubmatch(name)
}

// Parse reads the file at a path that RunDir accepts. files, which may be nil, holds it at location, and the rest of the store.
func Parse(name string, file *io.SectionReader, files fs.FS, location string) (*series.Log, error) {
	if isModel(name) {
		return parseModel(file, files, location)
	}
	if isRunMeta(name) {
		return parseRunMeta(file)
	}
	parts := split(name)
	if parts == nil {
		return nil, fmt.Errorf("%s is not in an MLflow run", name)
	}
	log := &series.Log{}
	if parts[2] == "metrics" {
		return log, readMetric(bufio.NewReaderSize(file, int(min(file.Size()+16, 256<<10))), log, parts[3])
	}
	value, err := io.ReadAll(io.LimitReader(file, maxParameter))
	if parts[2] == "params" {
		log.SetHyperparameter(parts[3], string(value))
	} else {
		log.Title = strings.TrimSpace(string(value))
	}
	return log, err
}
