//go:build js && wasm

package main

import (
	"bytes"
	"fmt"
	"io"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

const warmUpRounds = 12

// warmUp ranks a made-up run while the user looks for a folder. Browsers compile WebAssembly
// function by function as it is used, and optimise only what has run for a while.
func warmUp() {
	events := synth.NewEvents(1)
	var paths []string
	for step := range int64(200) {
		events.Scalar("loss", 1000+step, float64(step%7))
		paths = append(paths, fmt.Sprintf("step_%d.pt", 1000+step))
	}
	data := bytes.Repeat(events.Data[len(synth.NewEvents(1).Data):], 100)
	logs, err := parser.Parse("tfevents", io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil {
		panic(err)
	}
	catalog := selector.NewCatalog("", paths, []*series.Run{series.NewRun(series.Origin{Dir: "."}, series.File{Logs: logs})})
	ranking := catalog.Rank(selector.Options{Top: 1})
	chart.Draw(chart.Request{Tag: ranking.Metric, Runs: []chart.Run{{Training: ranking.Trainings[0]}}, Smoothing: 0.5})
}
