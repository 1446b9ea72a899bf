//go:build js && wasm

package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"syscall/js"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/page"
	"github.com/podium-ml/podium/series"
)

// viewMethods is the part of the worker's API that serves charts and the tabs beside the ranking.
func (w *worker) viewMethods() map[string]method {
	return map[string]method{
		"chart":  typed(w, w.chart),
		"probe":  typed(w, w.probe),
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

func (w *worker) sample(_ context.Context, sample series.FileSample, _ js.Value) (reply, error) {
	data, err := w.session.Workspace.Sample(sample)
	// The type is never one that a browser would run, whatever the bytes are.
	mediaType := map[string]string{"image": "image/png", "audio": "audio/wav", "text": "text/plain"}[sample.Kind]
	return reply{object: newBlob([]any{bytesToJS(data)}, mediaType)}, err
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
