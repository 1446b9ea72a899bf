package bench

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"

	"github.com/podium-ml/podium/internal/synth"
)

// illustrated writes a run that logs some values at each of its steps, and saves evenly among them.
func (g *generator) illustrated(folder string, steps int, values func(step int) [][]byte) {
	first := g.best == ""
	g.text(folder+eventFile, func(out *bufio.Writer) {
		log := synth.NewEvents(1.79e9)
		for step := 1; step <= steps; step++ {
			for _, value := range values(step) {
				log.Summary(int64(step), value)
			}
			if every := steps / saves; step%every == 0 {
				log.Scalar("val/loss", int64(step), validation(step/every, first))
				g.checkpoint(folder, step/every, int64(step))
			}
			_, _ = out.Write(log.Data) // Flush reports it.
			log.Data = log.Data[:0]
		}
	})
}

func pictureRuns(g *generator) {
	noise := image.NewRGBA(image.Rect(0, 0, 512, 512))
	for i := range noise.Pix {
		if noise.Pix[i] = byte(g.random.Uint32()); i%4 == 3 {
			noise.Pix[i] = 255
		}
	}
	var picture bytes.Buffer
	g.err = errors.Join(g.err, png.Encode(&picture, noise))
	for run := range 4 {
		g.illustrated(fmt.Sprintf("version_%d/", run), 100, func(int) [][]byte { return [][]byte{synth.Image("samples", picture.Bytes())} })
	}
}

func histogramRun(g *generator) {
	g.illustrated("", 1000, func(step int) (values [][]byte) {
		for layer := range 24 {
			values = append(values, synth.Bell(fmt.Sprintf("weights/layer_%d", layer), 0, g.noisy(float64(step)/1000)+0.2, 300))
		}
		return values
	})
}

// smallHistograms differ in length, since PyTorch leaves out the empty buckets at both ends.
func smallHistograms(g *generator) {
	g.illustrated("", 20_000, func(int) (values [][]byte) {
		for layer := range 20 {
			values = append(values, synth.Bell(fmt.Sprintf("weights/layer_%d", layer), 0, g.noisy(0), 28+g.random.IntN(5)))
		}
		return values
	})
}

func shortTexts(name, title string, steps int) input {
	const prompts = 10
	return input{name, title, steps * prompts, func(g *generator) {
		g.illustrated("", steps, func(step int) (values [][]byte) {
			for prompt := range prompts {
				text := fmt.Sprint("step ", step, ":", strings.Repeat(" word", g.random.IntN(10)))
				values = append(values, synth.Prose(fmt.Sprintf("answer_%d/text_summary", prompt), text))
			}
			return values
		})
	}}
}

func integers(g *generator) {
	g.illustrated("", 200_000, func(step int) (values [][]byte) {
		for counter := range 10 {
			values = append(values, synth.Integer(fmt.Sprint("tokens_", counter), int64(g.random.IntN(step*100))))
		}
		return values
	})
}

// mergedSummaries logs everything of a step in one event, as TensorFlow 1 does.
func mergedSummaries(g *generator) {
	g.illustrated("", 200_000, func(int) [][]byte {
		var merged []byte
		for i := range 5 {
			merged = append(merged, synth.Simple(fmt.Sprint("train/loss_", i), g.noisy(0))...)
		}
		for layer := range 2 {
			merged = append(merged, synth.Bell(fmt.Sprint("weights/layer_", layer), 0, g.noisy(0), 18+g.random.IntN(5))...)
		}
		return [][]byte{merged}
	})
}
