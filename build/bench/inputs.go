package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/synth"
)

// input is a generated training folder in which best is the best checkpoint.
type input struct {
	name, title string
	points      int
	write       func(g *generator)
}

// Every input has saves checkpoints a run, and its lowest validation loss at the bestSave-th.
const saves, bestSave = 20, 13

// trainingLoss has Megatron-LM's name, which a golden check looks for.
const trainingLoss = "lm loss"

const eventFile = "events.out.tfevents.1790000000.bench"

// generator writes files, and remembers the first error.
type generator struct {
	dir    string
	random *rand.Rand
	best   string
	err    error
}

func (g *generator) file(name string, fill func(out *os.File) error) {
	name = filepath.Join(g.dir, name)
	err := os.MkdirAll(filepath.Dir(name), 0o777)
	var file *os.File
	if err == nil {
		file, err = os.Create(name)
	}
	if err == nil {
		err = errors.Join(fill(file), file.Close())
	}
	g.err = errors.Join(g.err, err)
}

func (g *generator) text(name string, fill func(out *bufio.Writer)) {
	g.file(name, func(file *os.File) error {
		out := bufio.NewWriterSize(file, 1<<20)
		fill(out)
		return out.Flush()
	})
}

// prepare generates the input unless it is there, and returns its folder and its best checkpoint.
func (in input) prepare(root string) (dir, best string, err error) {
	dir = filepath.Join(root, in.name)
	if known, err := os.ReadFile(dir + ".best"); err == nil {
		return dir, string(known), nil
	}
	if best, err = in.generate(dir); err != nil {
		return "", "", err
	}
	return dir, best, os.WriteFile(dir+".best", []byte(best), 0o666)
}

// generate writes the input afresh, and returns its best checkpoint.
func (in input) generate(dir string) (best string, err error) {
	g := &generator{dir: dir, random: rand.New(rand.NewPCG(1, 2)), err: os.RemoveAll(dir)}
	in.write(g)
	return g.best, g.err
}

func (g *generator) noisy(progress float64) float64 {
	return 0.2 + math.Exp(-5*progress) + 0.05*g.random.NormFloat64()
}

// validation returns the loss at a save. Only the first run holds the best of all.
func validation(save int, first bool) float64 {
	if first {
		return 0.3 + 0.01*math.Abs(float64(save-bestSave))
	}
	return 0.5 - 0.001*float64(save)
}

func (g *generator) checkpoint(run string, save int, step int64) {
	name := fmt.Sprintf("%scheckpoints/step_%d.pt", run, step)
	// Each has weights of its own, and says its step.
	model := synth.StateDict(g.random.Uint64(), 8, 8)
	if g.torch(name, synth.Dict{"step", int(step), "model", model, "optimizer", synth.Adam(model, int(step))}); save == bestSave && g.best == "" {
		g.best = name
	}
}

// eventRun describes one run of event files.
type eventRun struct {
	folder      string
	steps, tags int
	// stride is 1 where it is 0.
	stride int64
	value  func(tag string, value float64) []byte
	// shuffled logs the tags in a new order at each step; together logs them in one event.
	shuffled, together bool
	// image, if set, is logged every imageEvery steps. With sparse it is a hole in the file.
	image, imageEvery int
	sparse            bool
}

func (g *generator) events(run eventRun) {
	first := g.best == ""
	tags := make([]string, run.tags)
	for i := range tags {
		tags[i] = fmt.Sprintf("train/%s_%d", []string{"loss", "accuracy", "grad_norm"}[i%3], i)
	}
	tags[0] = trainingLoss
	picture := make([]byte, run.image)
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture)
	g.file(run.folder+eventFile, func(out *os.File) error {
		events, values := synth.NewEvents(1.79e9), [][]byte{}
		for i := 1; i <= run.steps; i++ {
			step := int64(i) * max(run.stride, 1)
			if values = values[:0]; run.shuffled {
				g.random.Shuffle(len(tags), func(a, b int) { tags[a], tags[b] = tags[b], tags[a] })
			}
			for _, tag := range tags {
				if value := run.value(tag, g.noisy(float64(i)/float64(run.steps))); run.together {
					values = append(values, value)
				} else {
					events.Summary(step, value)
				}
			}
			if run.together {
				events.Summary(step, values...)
			}
			if every := run.steps / saves; i%every == 0 {
				events.Summary(step, run.value("val/loss", validation(i/every, first)))
				g.checkpoint(run.folder, i/every, step)
			}
			hole := 0
			if run.image > 0 && i%run.imageEvery == 0 {
				if events.Summary(step, synth.Image("samples", picture)); run.sparse {
					hole = run.image
				}
			}
			if len(events.Data) > 1<<20 || i == run.steps || hole > 0 {
				if err := writeWithHole(out, events.Data, hole); err != nil {
					return err
				}
				events.Data = events.Data[:0]
			}
		}
		return nil
	})
}

// writeWithHole leaves the image that ends data unwritten. Its checksum is then wrong, but no loader reads it.
func writeWithHole(out *os.File, data []byte, hole int) error {
	const footer = 4
	_, headErr := out.Write(data[:len(data)-footer-hole])
	_, seekErr := out.Seek(int64(hole), io.SeekCurrent)
	_, tailErr := out.Write(data[len(data)-footer:])
	return errors.Join(headErr, seekErr, tailErr)
}

func events(name, title string, run eventRun) input {
	if run.value == nil {
		run.value = synth.Simple
	}
	return input{name, title, run.steps * run.tags, func(g *generator) { g.events(run) }}
}

func sweep(name, title string, runs, steps int) input {
	return input{name, title, runs * steps * 10, func(g *generator) {
		for i := range runs {
			g.events(eventRun{folder: fmt.Sprintf("version_%d/", i), steps: steps, tags: 10, value: synth.Simple})
		}
	}}
}

var columns = []string{"train_loss", "train_accuracy", "grad_norm", "lr", "throughput"}

// rows calls log for each step of a log that has five values a row, and a sixth at each save.
func (g *generator) rows(steps int, log func(step int, tags, values []string)) {
	for step := 1; step <= steps; step++ {
		tags, values := columns, make([]string, len(columns))
		for i := range values {
			values[i] = strconv.FormatFloat(g.noisy(float64(step)/float64(steps)), 'g', -1, 64)
		}
		if every := steps / saves; step%every == 0 {
			tags, values = append(tags[:len(tags):len(tags)], "eval_loss"), append(values, fmt.Sprint(validation(step/every, true)))
			g.checkpoint("", step/every, int64(step))
		}
		log(step, tags, values)
	}
}

func jsonRow(step int, tags, values []string) string {
	row := fmt.Sprintf(`{"step": %d`, step)
	for i, tag := range tags {
		row += fmt.Sprintf(`, %q: %s`, tag, values[i])
	}
	return row + "}"
}

// formats returns an input of each other log format.
func formats(size string, steps int) []input {
	writers := []struct {
		title string
		write func(g *generator)
	}{
		{"CSV", func(g *generator) {
			g.text("metrics.csv", func(out *bufio.Writer) {
				fmt.Fprintf(out, "step,%s,eval_loss\n", strings.Join(columns, ","))
				g.rows(steps, func(step int, _, values []string) {
					fmt.Fprintf(out, "%d,%s\n", step, strings.Join(append(values, "")[:len(columns)+1], ","))
				})
			})
		}},
		{"JSON Lines", func(g *generator) {
			g.text("metrics.jsonl", func(out *bufio.Writer) {
				g.rows(steps, func(step int, tags, values []string) { fmt.Fprintln(out, jsonRow(step, tags, values)) })
			})
		}},
		{"trainer_state.json", func(g *generator) {
			g.text("trainer_state.json", func(out *bufio.Writer) {
				fmt.Fprint(out, `{"log_history": [{}`)
				g.rows(steps, func(step int, tags, values []string) { fmt.Fprint(out, ",\n", jsonRow(step, tags, values)) })
				fmt.Fprint(out, "]}")
			})
		}},
		{"W&B", func(g *generator) {
			run := synth.NewWandB()
			g.rows(steps, func(step int, tags, values []string) {
				row := []string{"global_step", strconv.Itoa(step), "_timestamp", fmt.Sprint(1790000000 + step)}
				for i, tag := range tags {
					row = append(row, tag, values[i])
				}
				run.Log(row...)
			})
			g.text("wandb/run-1/run-1.wandb", func(out *bufio.Writer) { _, _ = out.Write(run.Data) })
		}},
		{"MLflow", func(g *generator) {
			lines := map[string][]byte{}
			g.rows(steps, func(step int, tags, values []string) {
				for i, tag := range tags {
					lines[tag] = fmt.Appendf(lines[tag], "%d %s %d\n", 1790000000000+step, values[i], step)
				}
			})
			for tag, text := range lines {
				g.text("mlruns/0/"+strings.Repeat("a", 32)+"/metrics/"+tag, func(out *bufio.Writer) { _, _ = out.Write(text) })
			}
		}},
	}
	inputs := make([]input, len(writers))
	for i, w := range writers {
		inputs[i] = input{fmt.Sprintf("format%d-%s", i, size), w.title + ", " + size, steps * len(columns), w.write}
	}
	return inputs
}

// threeScores writes a log in which the second of the steps 100, 200 and 300 is the best.
func (g *generator) threeScores() {
	log := synth.NewEvents(1.79e9).Curve("val/loss", 100, 100, 0.5, 0.3, 0.4)
	g.text(eventFile, func(out *bufio.Writer) { _, _ = out.Write(log.Data) })
}

// weights returns a run whose three best checkpoints are bfloat16 models of size bytes in all.
func weights(name, title string, size int64, sparse bool) input {
	return input{name, title, 0, func(g *generator) {
		g.threeScores()
		g.best = "step_200.safetensors"
		for i := range 3 {
			g.file(fmt.Sprintf("step_%d00.safetensors", i+1), func(out *os.File) error {
				header := synth.SafetensorsHeader("BF16", 2, size/6*2)
				_, err := out.Write(header)
				if sparse {
					return errors.Join(err, out.Truncate(int64(len(header))+size/6*2))
				}
				_, copyErr := io.CopyN(out, rand.NewChaCha8([32]byte{byte(i)}), size/6*2)
				return errors.Join(err, copyErr)
			})
		}
	}}
}

func manyCheckpoints(g *generator) {
	const count = 50_000
	log := synth.NewEvents(1.79e9)
	for save := 1; save <= count; save++ {
		log.Scalar("val/loss", int64(save*100), validation(save, true))
		g.checkpoint("", save, int64(save*100))
	}
	g.file(eventFile, func(out *os.File) error {
		_, err := out.Write(log.Data)
		return err
	})
}

func (g *generator) torch(name string, value any) {
	g.file(name, func(out *os.File) error { return synth.WriteTorch(out, value) })
}
