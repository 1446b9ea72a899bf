package album

import (
	"cmp"
	"context"
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// Video is the kind of sample that only a file can be.
const Video = "video"

var mediaKinds = map[string]string{
	".png": tfevents.Image, ".jpg": tfevents.Image, ".jpeg": tfevents.Image, ".gif": tfevents.Image, ".webp": tfevents.Image, ".bmp": tfevents.Image,
	".wav": tfevents.Audio, ".mp3": tfevents.Audio, ".flac": tfevents.Audio, ".ogg": tfevents.Audio, ".opus": tfevents.Audio, ".m4a": tfevents.Audio,
	".mp4": Video, ".webm": Video,
}

// MediaKind returns the kind of sample that a file could be by its name, or "".
func MediaKind(name string) string {
	extension := strings.ToLower(path.Ext(name))
	// Most text files are logs and lists.
	if extension == ".txt" && strings.Contains(strings.ToLower(name), "sample") {
		return tfevents.Text
	}
	return mediaKinds[extension]
}

// Sample reads the images, sounds or texts of a logged record, or a sample that is a file of its own.
func Sample(w *engine.Workspace, sample series.FileSample) ([]tfevents.Item, error) {
	o, err := w.Open(sample.Path)
	if err != nil {
		return nil, err
	}
	defer o.Release()
	kind := MediaKind(sample.Path)
	if kind == "" {
		return tfevents.ReadSample(o.SectionReader, sample.Sample)
	}
	if o.Size() > tfevents.MaxSample {
		return nil, tfevents.ErrLargeSample
	}
	data := make([]byte, o.Size())
	_, err = io.ReadFull(o, data)
	return []tfevents.Item{{Kind: kind, Data: data}}, err
}

// Histograms reads several at once, since a browser's reads mostly wait. One that fails is nil, and the first error is returned.
func Histograms(ctx context.Context, w *engine.Workspace, samples []series.FileSample) ([]series.Histogram, error) {
	histograms, failures := make([]series.Histogram, len(samples)), make([]error, len(samples))
	err := w.EachLookup(ctx, len(samples), func(_ context.Context, i int) error {
		var o *engine.Opened
		if o, failures[i] = w.Open(samples[i].Path); failures[i] == nil {
			defer o.Release()
			histograms[i], failures[i] = tfevents.ReadHistogram(o.SectionReader, samples[i].Sample)
		}
		return nil
	})
	return histograms, cmp.Or(err, cmp.Or(failures...))
}
