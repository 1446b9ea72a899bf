package selector_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// This file plays a training as it would run, knowing nothing of how the selector reads it.

// moment is the end of an epoch.
type moment struct {
	// epoch counts from 1, and step is the batches done.
	epoch, step int64
	value, best float64
}

// script is how a training program logs and names.
type script struct {
	name string
	// tag is the validation loss, which it logs in logDir at x.
	tag, logDir string
	x           func(m moment) int64
	file        func(m moment) string
	// epochTag, if set, is logged with each evaluation. facts, if set, is what a checkpoint stores.
	epochTag func(m moment) float64
	facts    func(m moment) weights.Facts
	// loss is "", "epoch" or "batch": how often the training loss is logged.
	loss string
	// evaluatesFirst logs the untrained model; renames gives a name that is taken a -v suffix.
	evaluatesFirst, renames, savesFirst bool
	nicknames                           []string
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func scripts(random *rand.Rand) []script {
	model := pick(random, "model", "resnet50", "net_v2", "unet3d_256", "my model (1)", "llama-3-8b", "モデル", "take_e2_s1", "lr0.001", "drop_0.5")
	atStep := func(m moment) int64 { return m.step }
	fromZero := func(m moment) float64 { return float64(m.epoch - 1) }
	nameBase, logBase, storedBase := random.Int64N(2), random.Int64N(2), random.Int64N(2)
	first := random.IntN(4) == 0
	if first {
		logBase = 1
	}
	if nameBase == 1 && logBase == 1 && random.IntN(3) == 0 {
		// It stores the epoch to resume from.
		storedBase = 2
	}
	label, withValue := pick(random, "epoch", "epoch_", "e", "ep-", "", "época", "エポック"), pick(random, "", "", "", "_%.4f", "_val_loss_%.3f")
	byEpoch := func(m moment) string {
		name := fmt.Sprintf("ckpt/%s_%s%d", model, label, m.epoch-1+nameBase)
		if withValue != "" {
			name += fmt.Sprintf(withValue, m.value)
		}
		return name + ".pt"
	}
	stores := pick(random, "", "", "epoch", "step", "score", "record")
	homeMade := func(s script) script {
		s.tag, s.logDir, s.evaluatesFirst, s.savesFirst = "val/loss", "runs/tb", first, withValue == "" && stores < "record" && random.IntN(4) == 0
		s.loss, s.nicknames = pick(random, "", "epoch", "batch"), pick(random, nil, nil, []string{"best"}, []string{"best", "last"})
		s.facts = func(m moment) weights.Facts {
			epoch := new(m.epoch - 1 + storedBase)
			return map[string]weights.Facts{
				"epoch": {Epoch: epoch}, "step": {Step: &m.step},
				"score":  {Epoch: epoch, Values: map[string]float64{"val_loss": m.value}},
				"record": {Epoch: epoch, Values: map[string]float64{"best_val_loss": m.best}},
			}[stores]
		}
		return s
	}
	return []script{
		{name: "Keras", tag: "epoch_loss", logDir: "logs/validation", x: func(m moment) int64 { return m.epoch - 1 },
			file: func(m moment) string { return fmt.Sprintf("ckpt/%s-%02d.keras", model, m.epoch) }},
		{name: "Keras with values", tag: "epoch_loss", logDir: "logs/validation", x: func(m moment) int64 { return m.epoch - 1 },
			file: func(m moment) string { return fmt.Sprintf("ckpt/%s.%02d-%.4f.h5", model, m.epoch, m.value) }},
		{name: "Lightning", tag: "val_loss", logDir: "logs/tb", epochTag: fromZero, renames: true, x: func(m moment) int64 { return m.step - 1 },
			file: func(m moment) string { return fmt.Sprintf("checkpoints/epoch=%d-step=%d.ckpt", m.epoch-1, m.step) }},
		{name: "Lightning with two optimizers", tag: "val_loss", logDir: "logs/tb", epochTag: fromZero, renames: true, x: func(m moment) int64 { return m.step - 1 },
			file: func(m moment) string { return fmt.Sprintf("checkpoints/epoch=%d-step=%d.ckpt", m.epoch-1, 2*m.step) }},
		{name: "Hugging Face", tag: "eval/loss", logDir: "runs/tb", x: atStep, evaluatesFirst: first, loss: "batch",
			file: func(m moment) string { return fmt.Sprintf("checkpoint-%d/model.safetensors", m.step) }},
		{name: "Stable-Baselines3", tag: "eval/loss", logDir: "tb/PPO", x: atStep,
			file: func(m moment) string { return fmt.Sprintf("%s_%d_steps.zip", model, m.step) }},
		homeMade(script{name: "home-made, by step", x: func(m moment) int64 { return m.step - 1 + logBase },
			file: func(m moment) string { return fmt.Sprintf("ckpt/%s_%d.pth", model, m.step) }}),
		homeMade(script{name: "home-made, by epoch", x: func(m moment) int64 { return m.epoch - 1 + logBase }, file: byEpoch}),
		homeMade(script{name: "home-made, epochs against steps", x: atStep, file: byEpoch}),
		homeMade(script{name: "home-made, with an epoch tag", x: atStep, file: byEpoch, epochTag: func(m moment) float64 { return float64(m.epoch - 1 + logBase) }}),
	}
}

// world is a folder as a training leaves it.
type world struct {
	script
	random *rand.Rand
	now    float64
	files  map[string]weights.File
	// truth is the validation loss of the weights in each checkpoint; saved lists the numbered ones, oldest first.
	truth map[string]float64
	saved []string
	logs  map[string][]series.File
	about string
}

func (w *world) pass(seconds float64) float64 {
	w.now += seconds * (0.8 + 0.4*w.random.Float64())
	return w.now
}

func (w *world) write(name string, facts weights.Facts) {
	w.files[name] = weights.File{Size: 1, Modified: time.UnixMicro(int64(w.now * 1e6)), Facts: facts}
}

func (w *world) save(name string, m moment) {
	var facts weights.Facts
	if w.facts != nil {
		facts = w.facts(m)
		facts.Content, facts.Weights, facts.Layout = weights.Model, weights.Digest(math.Float64bits(m.value)), 1
	}
	w.write(name, facts)
	w.truth[name] = m.value
}

func simulate(random *rand.Rand, s script) *world {
	w := &world{script: s, random: random, now: 1.7e9, files: map[string]weights.File{}, truth: map[string]float64{}, logs: map[string][]series.File{}}
	epochs, length, every := 6+random.Int64N(30), 20+random.Int64N(400), pick[int64](random, 1, 1, 2, 5)
	keep, pace := pick(random, "all", "all", "last", "best", "improving"), pick(random, 0.2, 30, 900)
	legs := [][2]int64{{1, epochs}}
	switch crash := every + 1 + random.Int64N(epochs-every); pick(random, "", "", "", "resume", "again", "shorter") {
	case "resume":
		legs = [][2]int64{{1, crash}, {every*(1+random.Int64N(crash/every)) + 1, epochs}}
	case "again":
		legs = [][2]int64{{1, crash}, {1, epochs}}
	case "shorter":
		legs = [][2]int64{{1, epochs}, {1, crash}}
	}
	newFolder, keepsRecord, best := random.IntN(2) == 0 && s.name[0] != 'K', random.IntN(2) == 0, math.Inf(1)
	for i, leg := range legs {
		dir, log := s.logDir, &series.Log{}
		if newFolder {
			dir = fmt.Sprintf("%s/version_%d", dir, i)
		}
		if !keepsRecord || leg[0] == 1 {
			best = math.Inf(1)
		}
		w.pass(5 * pace)
		if s.evaluatesFirst && leg[0] == 1 {
			w.evaluate(log, moment{value: 3 + random.Float64()})
		}
		for epoch := leg[0]; epoch <= leg[1]; epoch++ {
			m := moment{epoch: epoch, step: epoch * length, value: 0.2 + 1/float64(epoch) + 0.3*random.Float64()}
			improved := m.value < best
			best, m.best = min(best, m.value), min(best, m.value)
			w.runEpoch(log, m, length, pace, epoch%every == 0 && keep != "improving" || keep == "improving" && improved, improved)
		}
		name := fmt.Sprintf("%s/events.%d", dir, i)
		w.pass(pick(random, 0.01, 0.01, 0.2, 3) * pace)
		w.write(name, weights.Facts{})
		if log.Len() > 0 {
			w.logs[dir] = append(w.logs[dir], series.File{Path: name, Logs: []*series.Log{log}})
		}
	}
	w.prune(keep, len(legs))
	w.about = fmt.Sprintf("%s, legs %v, every %d, keeping %s, times %s", s.name, legs, every, keep, w.disturbTimes(pace))
	return w
}

func (w *world) evaluate(log *series.Log, m moment) {
	x := max(w.x(m), 0)
	log.Column(w.tag).Add(series.Point{Step: x, Time: w.now, Value: m.value})
	if w.epochTag != nil {
		log.Column("epoch").Add(series.Point{Step: x, Time: w.now, Value: w.epochTag(m)})
	}
}

func (w *world) runEpoch(log *series.Log, m moment, length int64, pace float64, saves, improved bool) {
	const batchesLogged = 4
	for part := range int64(batchesLogged) {
		if w.pass(0.8 * pace / batchesLogged); w.loss == "batch" {
			log.Column("train/loss").Add(series.Point{Step: m.step - length + (part+1)*length/batchesLogged - 1, Time: w.now, Value: m.value * (0.5 + w.random.Float64())})
		}
	}
	saveNumbered := func() {
		name := w.file(m)
		for version := 1; w.renames && w.truth[name] != 0; version++ {
			name = strings.Replace(w.file(m), ".ckpt", fmt.Sprintf("-v%d.ckpt", version), 1)
		}
		w.pass(0.01 * pace)
		w.save(name, m)
		w.saved = append(slices.DeleteFunc(w.saved, func(old string) bool { return old == name }), name)
	}
	if saves && w.savesFirst {
		saveNumbered()
	}
	if w.pass(0.15 * pace); w.loss == "epoch" {
		log.Column("train/loss").Add(series.Point{Step: w.x(m), Time: w.now, Value: m.value * 0.8})
	}
	if w.evaluate(log, m); saves && !w.savesFirst {
		saveNumbered()
	}
	for _, nickname := range w.nicknames {
		if nickname == "last" || improved {
			w.pass(0.01 * pace)
			w.save("ckpt/"+nickname+".pt", m)
		}
	}
}

func (w *world) prune(keep string, legs int) {
	if keep == "best" {
		slices.SortFunc(w.saved, func(a, b string) int { return int(math.Copysign(1, w.truth[b]-w.truth[a])) })
	}
	if (keep == "last" || keep == "best") && (!w.renames || legs == 1) {
		for _, name := range w.saved[:max(0, len(w.saved)-3)] {
			delete(w.truth, name)
			delete(w.files, name)
		}
	}
}

// disturbTimes does to the files' times what copies, clones and file servers do.
func (w *world) disturbTimes(pace float64) string {
	names := slices.Sorted(maps.Keys(w.files))
	times := make([]time.Time, len(names))
	for i, name := range names {
		times[i] = w.files[name].Modified
	}
	how, copied := pick(w.random, "kept", "kept", "skewed", "copied", "cloned", "shuffled"), time.UnixMicro(int64(w.pass(pick(w.random, 1, 1e5)*pace)*1e6))
	skew := time.Duration(pick(w.random, -3600, -1.1*pace, 0.9*pace, 7.3*pace, 86400) * float64(time.Second))
	if how == "shuffled" {
		w.random.Shuffle(len(times), func(i, j int) { times[i], times[j] = times[j], times[i] })
	}
	for i, name := range names {
		file := w.files[name]
		file.Modified = map[string]time.Time{
			"kept": times[i], "shuffled": times[i], "skewed": times[i].Add(skew), "cloned": copied, "copied": copied.Add(time.Duration(i) * 30 * time.Millisecond),
		}[how]
		w.files[name] = file
	}
	return how
}

func (w *world) catalog() *selector.Catalog {
	folder := selector.Folder{Paths: slices.Sorted(maps.Keys(w.files)), Inspect: func(paths []string) []weights.File {
		files := make([]weights.File, len(paths))
		for i, name := range paths {
			files[i] = w.files[path.Clean(name)]
		}
		return files
	}}
	for _, dir := range slices.Sorted(maps.Keys(w.logs)) {
		folder.Runs = append(folder.Runs, series.NewRun(series.Origin{Dir: dir}, w.logs[dir]...))
	}
	return folder.Catalog()
}
