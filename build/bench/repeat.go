package bench

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/parser/wire"
)

const repeatedSize = 200e6

// summary is an event that holds logged values, as its writer encoded them.
type summary struct {
	time    float64
	step    int64
	content []byte
}

// repeated returns the event files of a real run, each carried on with its own values until together they are large.
func repeated(folder string) input {
	title := fmt.Sprintf("%s, repeated to %.0f MB", filepath.Base(folder), repeatedSize/1e6)
	return input{name: "repeated", title: title, write: func(g *generator) {
		logs, size := map[string][]summary{}, 1
		tree := os.DirFS(folder)
		err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !tfevents.Match(name) {
				return err
			}
			data, err := fs.ReadFile(tree, name)
			logs[name] = summariesIn(data)
			size += len(encode(logs[name], 0))
			return err
		})
		if g.err = errors.Join(g.err, err); size == 1 {
			g.err = errors.Join(g.err, errors.New("the folder has no event files to repeat"))
			return
		}
		for name, log := range logs {
			g.text(name, func(out *bufio.Writer) {
				for round := range 1 + repeatedSize/size {
					_, _ = out.Write(encode(log, round))
				}
			})
		}
	}}
}

// summariesIn trusts the file's framing, and stops where that fails.
func summariesIn(data []byte) []summary {
	const header, frame = 12, 16
	const timeField, stepField, summaryField = 1, 2, 5
	var all []summary
	for len(data) >= frame && binary.LittleEndian.Uint64(data) <= uint64(len(data)-frame) {
		size := binary.LittleEndian.Uint64(data)
		event := data[header:][:size]
		if content := wire.Find(event, summaryField); content != nil {
			all = append(all, summary{math.Float64frombits(wire.Uint(event, timeField)), int64(wire.Uint(event, stepField)), content})
		}
		data = data[frame+size:]
	}
	return all
}

// encode writes a log as it would go on after so many rounds of itself.
func encode(log []summary, round int) []byte {
	var events synth.Events
	var lastStep int64
	for _, s := range log {
		lastStep = max(lastStep, s.step)
	}
	for _, s := range log {
		events.Time = s.time + float64(round)*(log[len(log)-1].time-log[0].time+1)
		events.Summary(s.step+int64(round)*(lastStep+1), s.content)
	}
	return events.Data
}
