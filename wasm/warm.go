//go:build js && wasm

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"syscall/js"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/page"
)

const rehearsals, rehearsedRuns, rehearsedSaves = 10, 20, 20

// warmUp ranks a made-up sweep while the user looks for a folder, until ctx ends. Browsers compile
// WebAssembly function by function as it is used, and optimise only what has run for a while.
func warmUp(ctx context.Context, config engine.Config) error {
	folder := engine.Folder{Name: "rehearsal", FS: newRehearsal()}
	for range rehearsals {
		session := page.NewSession(config, nil)
		if err := session.Add(ctx, folder); err != nil {
			return err
		}
		for _, tag := range []string{"", "train/loss_0"} {
			session.Settings.Metric = tag
			screen, err := session.Screen(ctx)
			if err != nil {
				return err
			}
			if _, err := json.Marshal([]any{screen, session.Chart(page.ChartQuery{Tag: screen.Ranking.Metric, Marked: true})}); err != nil {
				return err
			}
			yield()
		}
	}
	return nil
}

var _ fs.ReadDirFS = rehearsal{}

// rehearsal is a folder of runs in which every file is the same log.
type rehearsal struct{ log js.Value }

func newRehearsal() rehearsal {
	events := synth.NewEvents(1)
	for step := range int64(10 * rehearsedSaves) {
		for tag := range 8 {
			events.Scalar(fmt.Sprint("train/loss_", tag), 10*step, float64(step%7))
		}
		if step%10 == 0 {
			events.Scalar("val/loss", 10*step, 1/float64(1+step))
		}
	}
	return rehearsal{newBlob([]any{bytesToJS(events.Data)}, "")}
}

func (r rehearsal) Open(name string) (fs.File, error) { return openBlob(name, r.log), nil }

func (r rehearsal) ReadDir(name string) ([]fs.DirEntry, error) {
	var names []string
	switch {
	case name == ".":
		for run := range rehearsedRuns {
			names = append(names, fmt.Sprintf("run_%d/", run))
		}
	case path.Dir(name) == ".":
		names = []string{"checkpoints/", "events.out.tfevents.1"}
	default:
		for save := range rehearsedSaves {
			names = append(names, fmt.Sprintf("step_%d.pt", 100*save))
		}
	}
	return entriesOf(strings.Join(names, "\x00")), nil
}
