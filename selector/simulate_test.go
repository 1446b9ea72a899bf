package selector_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// moment is the end of an epoch in a simulated training.
type moment struct {
	model string
	// epoch counts from 1, and step is the batches done.
	epoch, step int64
	value       float64
}

// script is how a trainer logs and names.
type script struct {
	name string
	// tag is the validation metric, which it logs in logDir at x.
	tag, logDir string
	x           func(m moment) int64
	file        func(m moment) string
	// also logs what else is logged with an evaluation.
	also func(m moment, log func(tag string, value float64))
	// renames says that a name clash gets a -v suffix, instead of overwriting.
	renames bool
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func lightningEpoch(m moment, log func(string, float64)) { log("epoch", float64(m.epoch-1)) }

func scripts(random *rand.Rand) []script {
	atStep := func(m moment) int64 { return m.step }
	nameBase, logBase := random.Int64N(2), random.Int64N(2)
	label := pick(random, "epoch", "epoch_", "e", "ep-", "", "época", "エポック")
	withValue := pick(random, "", "", "_%.4f", "_val_loss_%.3f")
	byEpoch := func(m moment) string {
		name := fmt.Sprintf("ckpt/%s_%s%d", m.model, label, m.epoch-1+nameBase)
		if withValue != "" {
			name += fmt.Sprintf(withValue, m.value)
		}
		return name + ".pt"
	}
	return []script{
		{name: "Keras", tag: "epoch_loss", logDir: "logs/validation", x: func(m moment) int64 { return m.epoch - 1 },
			file: func(m moment) string { return fmt.Sprintf("ckpt/%s-%02d.keras", m.model, m.epoch) }},
		{name: "Keras with values", tag: "epoch_loss", logDir: "logs/validation", x: func(m moment) int64 { return m.epoch - 1 },
			file: func(m moment) string { return fmt.Sprintf("ckpt/%s.%02d-%.4f.h5", m.model, m.epoch, m.value) }},
		{name: "Lightning", tag: "val_loss", logDir: "version_0", also: lightningEpoch, renames: true, x: func(m moment) int64 { return m.step - 1 },
			file: func(m moment) string {
				return fmt.Sprintf("version_0/checkpoints/epoch=%d-step=%d.ckpt", m.epoch-1, m.step)
			}},
		{name: "Lightning with values", tag: "val_loss", logDir: "version_0", also: lightningEpoch, x: func(m moment) int64 { return m.step - 1 },
			file: func(m moment) string {
				return fmt.Sprintf("version_0/checkpoints/%s-epoch=%02d-val_loss=%.4f.ckpt", m.model, m.epoch-1, m.value)
			}},
		{name: "Hugging Face", tag: "eval/loss", logDir: "runs/Jan01_10-00-00_box", x: atStep,
			file: func(m moment) string { return fmt.Sprintf("checkpoint-%d/model.safetensors", m.step) }},
		{name: "Ultralytics", tag: "metrics/mAP50-95(B)", logDir: ".", x: func(m moment) int64 { return m.epoch },
			file: func(m moment) string { return fmt.Sprintf("weights/epoch%d.pt", m.epoch-1) }},
		{name: "Stable-Baselines3", tag: "eval/mean_reward", logDir: "tb/PPO_1", x: atStep,
			file: func(m moment) string { return fmt.Sprintf("%s_%d_steps.zip", m.model, m.step) }},
		{name: "home-made, by step", tag: "val/loss", logDir: "tb", x: func(m moment) int64 { return m.step - logBase },
			file: func(m moment) string { return fmt.Sprintf("ckpt/%s_%d.pth", m.model, m.step) }},
		{name: "home-made, by epoch", tag: "val_loss", logDir: "tb", x: func(m moment) int64 { return m.epoch - 1 + logBase }, file: byEpoch},
		{name: "home-made, epochs against steps", tag: "val_loss", logDir: "tb", x: atStep, file: byEpoch},
		{name: "home-made, with an epoch tag", tag: "val_loss", logDir: "tb", x: atStep, file: byEpoch,
			also: func(m moment, log func(string, float64)) { log("epoch", float64(m.epoch-1+logBase)) }},
	}
}

// simulate trains with a random schedule, and returns the run, and the true value of each file left on disk.
func simulate(random *rand.Rand, s script) (*series.Run, map[string]float64, string) {
	model := pick(random, "model", "resnet50", "net_v2", "unet3d_256", "my model (1)", "llama-3-8b", "モデル", "take_e2_s1")
	epochs, length, every := 6+random.Int64N(30), 20+random.Int64N(400), pick[int64](random, 1, 1, 2, 5)
	keep := pick(random, "all", "all", "last", "best", "improving")
	legs := [][2]int64{{1, epochs}}
	switch crash := every + 1 + random.Int64N(epochs-every); pick(random, "", "", "resume", "again") {
	case "resume":
		legs = [][2]int64{{1, crash}, {every*(1+random.Int64N(crash/every)) + 1, epochs}}
	case "again":
		legs = [][2]int64{{1, crash}, {1, epochs}}
	}
	var files []series.File
	truth, time, best := map[string]float64{}, 1e9, math.Inf(1)
	var saved []string
	staleFiles := 0
	for _, leg := range legs {
		log := &series.Log{}
		files = append(files, series.File{Logs: []*series.Log{log}})
		for epoch := leg[0]; epoch <= leg[1]; epoch++ {
			m := moment{model, epoch, epoch * length, 0.2 + 1/float64(epoch) + 0.3*random.Float64()}
			add := func(tag string, value float64) {
				time++
				log.Column(tag).Add(series.Point{Step: s.x(m), Time: time, Value: value})
			}
			if add(s.tag, m.value); s.also != nil {
				s.also(m, add)
			}
			if _, stale := truth[s.file(m)]; stale && keep == "improving" && m.value >= best {
				staleFiles++
			}
			if epoch%every != 0 || keep == "improving" && m.value >= best {
				continue
			}
			name := s.file(m)
			if _, clash := truth[name]; clash && s.renames {
				name = strings.Replace(name, ".ckpt", "-v1.ckpt", 1)
			}
			truth[name], best = m.value, min(best, m.value)
			saved = append(slices.DeleteFunc(saved, func(old string) bool { return old == name }), name)
		}
	}
	// A file left from before a restart, among a full set, looks exactly like one that was saved again. Nothing can tell them apart.
	if staleFiles > 0 && int64(len(truth)) >= epochs/every {
		return nil, nil, ""
	}
	if keep == "best" {
		slices.SortFunc(saved, func(a, b string) int { return int(math.Copysign(1, truth[b]-truth[a])) })
	}
	if (keep == "last" || keep == "best") && (!s.renames || len(legs) == 1) {
		for _, name := range saved[:max(0, len(saved)-3)] {
			delete(truth, name)
		}
	}
	return series.NewRun(series.Origin{Dir: s.logDir}, files...), truth, fmt.Sprintf("%s, legs %v, every %d, keeping %s", s.name, legs, every, keep)
}

// Run with -v to see how often the answer is a guess, or there is none.
func TestSimulatedTrainingsNeverGetAWrongAnswerAsSure(t *testing.T) {
	type tally struct{ sure, guessed, guessedWrong, unscored int }
	tallies := map[string]*tally{}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 1))
		for _, s := range scripts(random) {
			run, truth, about := simulate(random, s)
			if run == nil {
				continue
			}
			var paths []string
			for path := range truth {
				paths = append(paths, path)
			}
			slices.Sort(paths)
			r := selector.NewCatalog("", paths, []*series.Run{run}).Rank(selector.Options{})
			wrong, guess, scored := "", false, 0
			for _, e := range r.Entries {
				if e.Checkpoint == nil {
					continue
				}
				scored, guess = scored+1, guess || e.Guess
				// Where only the value in a name was used, it is rounded.
				if want := truth[e.Checkpoint.Files[0]]; math.Abs(e.Value-want) > 6e-4 {
					if wrong = e.Checkpoint.Path; !e.Guess {
						t.Errorf("seed %d, %s: %s is sure to be %v, but is %v\n%v\n%v", seed, about, wrong, e.Value, want, paths, r.Ties)
					}
				}
			}
			if tallies[s.name] == nil {
				tallies[s.name] = &tally{}
			}
			switch count := tallies[s.name]; {
			case scored < len(truth):
				if count.unscored++; !strings.HasPrefix(s.name, "home-made") {
					t.Errorf("seed %d, %s: %d of %d are scored\n%v\n%+v", seed, about, scored, len(truth), paths, r.Unscored[:min(1, len(r.Unscored))])
				}
			case guess && wrong != "":
				count.guessedWrong++
			case guess:
				count.guessed++
			default:
				count.sure++
			}
		}
	}
	for _, s := range scripts(rand.New(rand.NewPCG(0, 0))) {
		count := tallies[s.name]
		if t.Logf("%-32s %+v", s.name, *count); count.sure < 200 {
			t.Errorf("%s is sure only %d times in 600", s.name, count.sure)
		}
	}
}
