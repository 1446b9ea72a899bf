package bench

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/podium-ml/podium/internal/synth"
)

// scoredInside returns checkpoints with Adam's state and a score, and no log. A layer makes eight tensors.
func scoredInside(name, title string, count, layers int) input {
	return input{"inside-" + name, title, 0, func(g *generator) {
		best := count * bestSave / saves
		g.best = fmt.Sprintf("epoch_%d.pt", best)
		for epoch := 1; epoch <= count; epoch++ {
			model := synth.StateDict(uint64(epoch), layers, 32)
			g.torch(fmt.Sprintf("epoch_%d.pt", epoch), synth.Dict{
				"epoch", epoch, "model_state_dict", model, "optimizer_state_dict", synth.Adam(model, 100*epoch),
				"train_loss", 1 / float64(epoch), "val_loss", 0.3 + math.Abs(float64(epoch-best))/float64(count),
			})
		}
	}}
}

const rankScript = `
import os, sys, time, torch
os.chdir(sys.argv[1])
start = time.perf_counter()
best = min(os.listdir(), key=lambda name: torch.load(name, map_location="cpu", mmap=True)["val_loss"])
print(time.perf_counter() - start, best)`

var insideColumns = []string{"Input", "torch.load", "CLI", "Ratio", "Page"}

func (s Setup) inside(in input, dir, best string) error {
	m, err := s.medians(s.python("peer", best, rankScript, dir), s.rank(dir, best), s.page("load", dir, best))
	if err == nil {
		printRow(in.title, m["peer"], m["cli"], ratio(m["peer"], m["cli"]), m["page"])
	}
	return err
}

// wideModel returns 64 layers of one width. They share their bytes in memory, but not in a file.
func wideModel(seed uint64, width int) (model synth.Dict) {
	layer := synth.StateDict(seed, 1, width)[1].(*synth.View)
	for i := range 64 {
		view := *layer
		view.Storage = new(*layer.Storage)
		model = append(model, fmt.Sprintf("layers.%d.weight", i), &view)
	}
	return model
}

// torchModels returns three float32 checkpoints and their log.
func torchModels(name, title string, width int) input {
	return input{"average-" + name, title, 0, func(g *generator) {
		g.threeScores()
		g.best = "step_200.pt"
		for i := 1; i <= 3; i++ {
			g.torch(fmt.Sprintf("step_%d00.pt", i), synth.Dict{"step", 100 * i, "model", wideModel(uint64(i), width)})
		}
	}}
}

const averageScript = `
import glob, os, sys, time, torch
start = time.perf_counter()
first, *others = glob.glob(sys.argv[1] + "/*.pt")
mean = torch.load(first, map_location="cpu")
for name in others:
    for key, tensor in torch.load(name, map_location="cpu")["model"].items():
        mean["model"][key] += tensor
for tensor in mean["model"].values():
    tensor /= 1 + len(others)
torch.save(mean, sys.argv[2])
print(time.perf_counter() - start)
os.remove(sys.argv[2])`

var averageColumns = []string{"Input", "torch.load script", "To .pt", "Ratio", "Memory", "To .safetensors", "Last 2", "Convert", "Page"}

func (s Setup) average(in input, dir, best string) error {
	own, plain := dir+".out.pt", dir+".out.safetensors"
	m, err := s.medians(s.python("peer", "", averageScript, dir, own),
		watched("own", best, own, s.CLI, "average", dir, "-o", own),
		process("plain", best, plain, s.CLI, "average", dir, "-o", plain),
		process("last", best, own, s.CLI, "average", dir, "-o", own, "--last", "2"),
		process("convert", "", plain, s.CLI, "convert", filepath.Join(dir, best), "-o", plain),
		s.page("average", dir, best))
	if err == nil {
		printRow(in.title, m["peer"], m["own"], ratio(m["peer"], m["own"]), megabytes(m["ownMemory"]), m["plain"], m["last"], m["convert"], m["average"])
	}
	return err
}
