package engine

import (
	"fmt"

	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// Sample reads a logged image, sound or text from its file.
func (w *Workspace) Sample(sample series.FileSample) ([]byte, error) {
	f := w.files[sample.Path]
	if f == nil {
		return nil, fmt.Errorf("%s is not in the workspace", sample.Path)
	}
	o, err := f.open()
	if err != nil {
		return nil, err
	}
	defer o.release()
	return tfevents.ReadSample(o.SectionReader, sample.Sample)
}
