package bench

import (
	"fmt"
)

var viewerColumns = []string{"Input", "Action", "Answer", "Memory grows by"}

// viewerActions says what each input's job in e2e/measure-viewer.js does.
var viewerActions = map[string]string{
	"media":      "A step of the slider",
	"histograms": "A card that has not been read",
	"sweep":      "Another metric",
}

var viewerInputs = []input{
	{"media", "4 runs with 100 pictures of 512 × 512, 315 MB", 0, pictureRuns},
	{"histograms", "24 tags of 1,000 histograms of 300 buckets, 117 MB", 0, histogramRun},
	manyRuns,
}

func (s Setup) viewer(in input, dir, best string) error {
	m, err := s.medians(s.page(in.name, dir, best))
	if err == nil {
		printRow(in.title, viewerActions[in.name], m["answer"], fmt.Sprintf("%.0f MB", m["growth"]/1e6))
	}
	return err
}
