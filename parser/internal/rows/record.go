package rows

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// MaxDepth is how far nested objects are flattened into tags.
const MaxDepth = 4

// MaxList is the longest list inside a row whose numbers are read. Longer ones are predictions or histograms.
const MaxList = 32

// cocoNames are the twelve numbers of COCO's summary of boxes or masks. The first is the one that is reported.
var cocoNames = strings.Fields("mAP AP50 AP75 AP_small AP_medium AP_large AR1 AR10 AR100 AR_small AR_medium AR_large")

// AppendList adds the numbers of a list inside a row to its cells, if the list's name is a metric's.
func (t *Collector) AppendList(cells []Cell, name string, numbers []float64) []Cell {
	words := metric.Words(name)
	coco := len(numbers) == len(cocoNames) && (slices.Contains(words, "coco") || slices.Contains(words, "bbox"))
	switch {
	case len(numbers) > MaxList || !coco && !t.Column(name).Quality:
		return cells
	case len(numbers) == 1:
		return append(cells, t.Column(name).Cell(numbers[0]))
	}
	for i, number := range numbers {
		item := strconv.Itoa(i)
		if coco {
			item = cocoNames[i]
		}
		cells = append(cells, t.Column(name+"/"+item).Cell(number))
	}
	return cells
}
