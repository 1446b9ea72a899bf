// Package ddc reads the Keras history that Deep Drug Coder pickles into each checkpoint archive.
package ddc

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/series"
)

// maxPickle bounds what an archive may expand to. A history of 100,000 epochs fits.
const maxPickle = 16 << 20

var archiveName = lazy.Regexp(`--\d+--[^/]*$`)

// Match reports whether a path is named as a Deep Drug Coder checkpoint is.
func Match(name string) bool {
	return strings.EqualFold(path.Ext(name), ".zip") && archiveName().MatchString(name)
}

// Parse returns the history, with epochs counted from 0 as Keras logs them. It is nil for an archive that has none.
func Parse(file *io.SectionReader) (*series.Log, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("it does not open as a zip: %w", err)
	}
	for _, entry := range archive.File {
		if path.Base(entry.Name) == "metadata.pickle" {
			return parseEntry(entry)
		}
	}
	return nil, nil
}

func parseEntry(entry *zip.File) (*series.Log, error) {
	// The zip reader refuses to expand an entry past its stated size.
	if entry.UncompressedSize64 > maxPickle {
		return nil, fmt.Errorf("its metadata.pickle is larger than %d MiB", maxPickle>>20)
	}
	reader, err := entry.Open()
	if err != nil {
		return nil, fmt.Errorf("metadata.pickle: %w", err)
	}
	data, err := io.ReadAll(reader)
	if err = errors.Join(err, reader.Close()); err != nil {
		return nil, fmt.Errorf("metadata.pickle: %w", err)
	}
	metadata, _, err := pickle.Decode(string(data))
	if err != nil {
		return nil, fmt.Errorf("metadata.pickle: %w", err)
	}
	return readHistory(metadata), nil
}

func readHistory(metadata pickle.Value) *series.Log {
	history := metadata.Field("_DDC__h")
	if history.Kind() != pickle.Dict {
		return nil
	}
	log := &series.Log{StepsAreEpochs: true, State: &series.State{Step: -1}}
	// A pickle can name one list many times over; reading it once keeps the work in step with the file.
	seen := map[pickle.Value]bool{}
	for tag, values := range history.Fields() {
		if seen[values] || tag == "" || len(log.Columns) == series.MaxTags {
			continue
		}
		seen[values] = true
		for epoch, item := range values.Items() {
			if value, ok := item.Number(); ok {
				log.Column(strings.Clone(tag)).Add(series.Point{Step: int64(epoch), Value: value})
				log.State.Step = max(log.State.Step, int64(epoch))
			}
		}
	}
	return log
}
