//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/page"
)

// The sweep is large enough that few of its files are looked into. More rehearsals would keep the browser's optimiser
// busy with code that hardly runs, when the drop needs the core.
const rehearsals, rehearsedRuns, rehearsedSaves = 8, 21, 20

const longestTurn = 4 * time.Millisecond

// warmUp ranks a made-up sweep while the user looks for a folder, until ctx ends. Browsers compile
// WebAssembly function by function as it is used, and optimise only what has run for a while.
func warmUp(ctx context.Context, config engine.Config) error {
	// A drop must not wait for a whole rehearsal.
	lastYield := time.Now()
	config.Kept, config.Progress = nil, func(string, int64, int64) {
		if time.Since(lastYield) > longestTurn {
			lastYield = time.Now()
			yield()
		}
	}
	folder := engine.Folder{Name: "rehearsal", FS: newRehearsal()}
	for range rehearsals {
		yield()
		session := page.NewSession(config)
		if err := session.Add(ctx, folder); err != nil {
			return err
		}
		for _, tag := range []string{"", "train/loss"} {
			if yield(); ctx.Err() != nil {
				return ctx.Err()
			}
			session.Settings.Metric = tag
			screen, err := session.Screen(ctx)
			if err != nil {
				return err
			}
			if _, err := json.Marshal([]any{screen, session.Chart(page.ChartQuery{Tag: screen.Ranking.Metric, Marked: true})}); err != nil {
				return err
			}
		}
	}
	return nil
}

var _ fs.ReadDirFS = rehearsal{}

// rehearsal is a folder of runs that all have the same files, which it holds by their base names.
type rehearsal map[string][]byte

const rehearsedLog = "events.out.tfevents.1"

func newRehearsal() rehearsal {
	files, events := rehearsal{}, synth.NewEvents(1)
	for step := int64(1); step <= 10*rehearsedSaves; step++ {
		for _, tag := range []string{"train/loss", "train/accuracy", "lr"} {
			events.Scalar(tag, step, float64(step%7))
		}
		if events.Summary(step, synth.Prose("answer", "words")); step%10 == 0 {
			events.Scalar("val/loss", step, 1/float64(step))
			files[fmt.Sprintf("step_%d.pt", step)] = synth.Torch(synth.Dict{"step", int(step), "model", synth.StateDict(uint64(step), 4, 1)})
		}
	}
	files[rehearsedLog] = events.Data
	return files
}

func (r rehearsal) Open(name string) (fs.File, error) {
	base := path.Base(name)
	return heldFile{bytes.NewReader(r[base]), &info{name: base, size: int64(len(r[base]))}}, nil
}

type heldFile struct {
	*bytes.Reader
	info *info
}

func (f heldFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f heldFile) Close() error               { return nil }

func (r rehearsal) ReadDir(name string) ([]fs.DirEntry, error) {
	var names []string
	switch {
	case name == ".":
		for run := range rehearsedRuns {
			names = append(names, fmt.Sprintf("run_%d/", run))
		}
	case path.Dir(name) == ".":
		names = []string{"checkpoints/", rehearsedLog}
	default:
		for save := range rehearsedSaves {
			names = append(names, fmt.Sprintf("step_%d.pt", 10*(save+1)))
		}
	}
	return entriesOf(strings.Join(names, "\x00")), nil
}
