// Package config reads the settings that trainers save beside a run, as YAML or JSON.
//
// Nested keys are joined by dots. Tags such as !!python/object are ignored, and never run.
package config

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// Real settings take a few kB. Beyond these limits it is a vocabulary, a list of files or the like.
const (
	maxSize     = 1 << 20
	maxSettings = 5000
	maxDepth    = 16
	maxValue    = 1 << 10
)

var (
	settingsName = lazy.Regexp(`^(?:(?:train|training|run|exp|experiment)[-_.]?)?(?:config|configuration|cfg|args|arguments|h?params|hyper[-_]?param(?:eter)?s|hyp|opts?|options)\.(?:json|ya?ml)$`)
	// checkpointFolder holds a model's own description, which is the same in each and says nothing of the run.
	checkpointFolder = lazy.Regexp(`(?i)(?:^|/)[^/]*(?:checkpoint|ckpt|epoch|step|iter)[-_=]?\d+/|/checkpoints/\d+/`)
)

// Origin returns the folder of the run that a file of settings describes, and the file's path in it.
func Origin(name string) (dir, file string, ok bool) {
	if !strings.HasSuffix(name, "ml") && !strings.HasSuffix(name, "json") {
		return "", "", false
	}
	dir, file = path.Dir(name), path.Base(name)
	if !settingsName().MatchString(strings.ToLower(file)) || checkpointFolder().MatchString(name) {
		return "", "", false
	}
	if path.Base(dir) == ".hydra" {
		return path.Dir(dir), ".hydra/" + file, true
	}
	return dir, file, true
}

// Parse returns a log that holds only hyperparameters. It is nil for a file that is no mapping.
func Parse(name string, file *io.SectionReader) (*series.Log, error) {
	s := &settings{Log: &series.Log{}}
	if file.Size() > maxSize {
		s.Damagef("it is larger than %d MiB, the limit for settings, which were left out", maxSize>>20)
		return s.Log, nil
	}
	all, _, err := text.Head(file, maxSize)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(name, "json") {
		err = s.readJSON(pyjson.Parse(pyjson.Unwrap(all)))
	} else {
		err = s.readYAML([]byte(all))
	}
	switch {
	case errors.Is(err, errNoMapping):
		return nil, nil
	case err != nil:
		s.Damagef("%v", err)
	}
	s.unwrapWandB()
	return s.Log, nil
}

var (
	errNoMapping = errors.New("it is no mapping")
	errTooMany   = fmt.Errorf("it holds more than %d settings, the limit; the rest were left out", maxSettings)
	errTooDeep   = fmt.Errorf("its settings nest deeper than %d levels, the limit; the rest were left out", maxDepth)
)

func (s *settings) readJSON(top pyjson.Value) error {
	if !top.IsObject() {
		return errNoMapping
	}
	if err := s.addJSON("", top, 0); err != nil || top.Whole() {
		return err
	}
	return errors.New("it is cut off; the settings before the cut were kept")
}

func (s *settings) addJSON(prefix string, object pyjson.Value, depth int) error {
	for key, value := range object.Members() {
		name, err := s.enter(prefix, key, depth)
		switch text, isText := value.Text(); {
		case err != nil:
		case value.IsObject():
			err = s.addJSON(name, value, depth+1)
		case isText:
			s.SetHyperparameter(name, shorten(text))
		case value != "null":
			s.SetHyperparameter(name, shorten(strings.NewReplacer("[ ", "[", " ]", "]").Replace(strings.Join(strings.Fields(string(value)), " "))))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
