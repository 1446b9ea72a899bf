//go:build js && wasm

package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"syscall/js"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/page"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// viewMethods is the part of the worker's API that serves charts and the tabs beside the ranking.
func (w *worker) viewMethods() map[string]method {
	return map[string]method{
		"chart":  typed(w, w.chart),
		"probe":  typed(w, w.probe),
		"frame":  typed(w, w.frame),
		"sample": typed(w, w.sample),
		"export": w.long(typed(w, w.export)),
	}
}

func (w *worker) chart(_ context.Context, query page.ChartQuery, _ js.Value) (reply, error) {
	chart := w.session.Chart(query)
	data := make([]byte, 8*len(chart.Data))
	for i, v := range chart.Data {
		binary.LittleEndian.PutUint64(data[8*i:], math.Float64bits(v))
	}
	return reply{chart, bytesToJS(data).Get("buffer")}, nil
}

func (w *worker) probe(_ context.Context, query page.ChartQuery, _ js.Value) (reply, error) {
	return reply{value: w.session.Probe(query)}, nil
}

func (w *worker) frame(_ context.Context, query page.FrameQuery, _ js.Value) (reply, error) {
	return reply{value: w.session.Frame(query)}, nil
}

// mediaTypes are never one that a browser would run, whatever the bytes are. It tells formats of a kind apart by itself.
var mediaTypes = map[string]string{
	tfevents.Image: "image/png", tfevents.Audio: "audio/wav", tfevents.Text: "text/plain", engine.Video: "video/mp4",
}

// sample answers with a Blob for each item.
func (w *worker) sample(_ context.Context, sample series.FileSample, _ js.Value) (reply, error) {
	items, err := w.session.Workspace.Sample(sample)
	blobs := make([]any, len(items))
	for i, item := range items {
		blobs[i] = newBlob([]any{bytesToJS(item.Data)}, mediaTypes[item.Kind])
	}
	return reply{object: js.ValueOf(blobs)}, err
}

func (w *worker) export(ctx context.Context, params struct{ JSON, Filtered bool }, _ js.Value) (reply, error) {
	var out blobWriter
	count, err := w.session.Workspace.Export(ctx, &out, w.session.Export(params.JSON, params.Filtered))
	name, mediaType := w.fileName("scalars.csv"), "text/csv"
	if params.JSON {
		name, mediaType = w.fileName("scalars.json"), "application/json"
	}
	return reply{delivery{name, fmt.Sprintf("%s, with %s points, was handed to the browser.", name, human.Comma(count))}, out.blob(mediaType)}, err
}
