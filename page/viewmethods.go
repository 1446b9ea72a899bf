package page

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/page/album"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// viewMethods are the rows of Methods that serve charts and samples.
var viewMethods = map[string]Method{
	"chart":  method[chart.Chart](WithBuffer, call.chart),
	"probe":  asking((*Session).Probe),
	"frame":  asking((*Session).Frame),
	"sample": method[none](WithMedia, call.sample),
}

// chart answers with the points beside the rest, as a Float64Array takes them.
func (c call) chart(query ChartQuery) (Answer, error) {
	drawn := c.Chart(query)
	buffer := make([]byte, 8*len(drawn.Data))
	for i, v := range drawn.Data {
		binary.LittleEndian.PutUint64(buffer[8*i:], math.Float64bits(v))
	}
	return Answer{Value: drawn, Buffer: buffer}, nil
}

// mediaTypes are never one that a browser would run, whatever the bytes are. It tells formats of a kind apart by itself.
var mediaTypes = map[string]string{
	tfevents.Image: "image/png", tfevents.Audio: "audio/wav", tfevents.Text: "text/plain", album.Video: "video/mp4",
}

var errNoSuchSample = errors.New("there is no such sample")

// sample reads without the lock, so that the files of a frame are read side by side.
func (c call) sample(sample series.FileSample) (Answer, error) {
	// The view may be on another machine, and is given no file but those that it was offered.
	if c.Result == nil || sample.Kind == tfevents.Histogram || !c.cache().album().Holds(sample) {
		return Answer{}, errNoSuchSample
	}
	var items []tfevents.Item
	ranked := c.Result.Workspace()
	err := c.endpoint.unlocked(func() (err error) {
		items, err = album.Sample(ranked, sample)
		return err
	})
	media := make([]Medium, len(items))
	for i, item := range items {
		media[i] = Medium{mediaTypes[item.Kind], item.Data}
	}
	return Answer{Media: media}, err
}
