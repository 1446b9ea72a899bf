// Package bench measures Podium side by side with other tools, on inputs that it generates, and prints Markdown tables.
package bench

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/podium-ml/podium/internal/synth"
)

// Setup says where things are.
type Setup struct {
	CLI string
	// Loader and Python return the paths of the peers, and install them when they are first needed.
	Loader, Python func() (string, error)
	BrowserEnv     []string
	// Dir keeps the inputs between runs.
	Dir string
	// Filter is a table, perhaps followed by a slash and an input, or else a folder of the user's. "" is all but "scale".
	Filter string
}

var (
	torch      = events("torch", "5M PyTorch scalars, one file", eventRun{steps: 500_000, tags: 10})
	oneCurve   = events("curve", "5M points in one curve", eventRun{steps: 5_000_000, tags: 1})
	small      = events("small", "2,000 points", eventRun{steps: 200, tags: 10})
	images     = events("images", "1 GB of images around 400k scalars", eventRun{steps: 40_000, tags: 10, image: 100_000, imageEvery: 4})
	manyRuns   = sweep("sweep", "Sweep of 200 runs, 4M scalars, 4,000 checkpoints", 200, 2000)
	histograms = input{"buckets", "400k histograms of 30 buckets", 400_000, smallHistograms}
	texts      = input{"texts", "2M short texts", 2_000_000, shortTexts}
	manyTags   = events("tags", "2M scalars in 10,000 tags", eventRun{steps: 200, tags: 10_000})
	models     = weights("weights", "1.6 GB", 1600e6, false)
)

// Run prints the tables.
func Run(s Setup) error {
	var err error
	if s.Dir, err = filepath.Abs(s.Dir); err != nil {
		return err
	}
	if info, err := os.Stat(s.Filter); err == nil && info.IsDir() {
		return s.ownRun(s.Filter)
	}
	tables := []struct {
		name    string
		columns []string
		row     func(in input, dir, best string) error
		inputs  []input
	}{
		{"loading", loadingColumns, s.loading, []input{
			torch,
			events("tf2", "2M TF2 tensor scalars", eventRun{steps: 200_000, tags: 10, value: synth.Tensor}),
			manyRuns, histograms, texts, images,
			events("irregular", "2M scalars, tags in irregular order", eventRun{steps: 100_000, tags: 20, shuffled: true}),
			events("together", "2M scalars, 50 values an event", eventRun{steps: 40_000, tags: 50, together: true}),
			manyTags,
			events("far", "2M scalars, steps past 2^32", eventRun{steps: 200_000, tags: 10, stride: 1 << 22}),
		}},
		{"start", []string{"Input", "Takes a drop", "Ranked"}, s.coldStart, []input{small, torch, manyRuns}},
		{"formats", []string{"Log", "Page", "CLI"}, s.format, append(formats("1,000 points", 200), formats("1M points", 200_000)...)},
		{"features", []string{"Input", "Zoom", "Smoothing", "Other metric", "Curves tab", "Longest task", "Save", "Reopen", "Live update", "Export, page", "Export, CLI", "Check, page", "Check, CLI"},
			s.features, []input{small, torch, oneCurve, manyRuns, manyTags}},
		{"zip", []string{"Weights", "client-zip", "Zip, page", "Ratio", "With CRCs known", "cp", "Zip, CLI", "Of cp", "Copy, page", "Copy, CLI", "Average, page", "Average, CLI"},
			s.handOver, []input{weights("light", "3 MB", 3e6, false), models}},
		{"inside", insideColumns, s.inside, []input{
			scoredInside("small", "20 checkpoints of 64 tensors", 20, 8),
			scoredInside("many", "2,000 checkpoints of 64 tensors", 2000, 8),
			scoredInside("tiny", "2,000 checkpoints of 16 tensors", 2000, 2),
			scoredInside("deep", "200 checkpoints of 1,280 tensors", 200, 160),
		}},
		{"printed", printedColumns, s.printed, []input{
			printedLog("lines", "200 MB of lines", 200e6, logLine),
			printedLog("bars-small", "100 MB of progress bars", 100e6, progressBar),
			printedLog("bars-large", "1 GB of progress bars", 1000e6, progressBar),
		}},
		{"archive", archiveColumns, s.archive, []input{
			zippedRun("stored", "2 GB zip, stored", zip.Store),
			zippedRun("deflated", "2 GB zip, deflated", zip.Deflate),
		}},
		{"average", averageColumns, s.average, []input{torchModels("light", "Three files of 1 MB", 64), torchModels("heavy", "Three files of 1 GB", 2000)}},
		{"commands", commandColumns, s.commands, []input{small, manyRuns}},
		{"viewer", viewerColumns, s.viewer, viewerInputs},
		{"scale", []string{"Input", "Page", "Bytes a point", "Longest task", "CLI"}, s.scale, []input{
			events("50m", "50M points", eventRun{steps: 5_000_000, tags: 10}),
			sweep("2000", "2,000 runs, 40M points, 40,000 checkpoints", 2000, 2000),
			{"50k", "50,000 checkpoints in one folder", 50_000, manyCheckpoints},
			events("10gb", "10 GB event file, 4M scalars", eventRun{steps: 400_000, tags: 10, image: 5_000_000, imageEvery: 200, sparse: true}),
			weights("20gb", "Zip of 20 GB", 20e9, true),
		}},
	}
	wanted, only, _ := strings.Cut(s.Filter, "/")
	found := false
	for _, table := range tables {
		if wanted != table.name && (wanted != "" || table.name == "scale") {
			continue
		}
		printHeader(table.columns...)
		for _, in := range table.inputs {
			if !strings.Contains(in.name, only) {
				continue
			}
			found = true
			dir, best, err := in.prepare(s.Dir)
			if err == nil {
				err = table.row(in, dir, best)
			}
			if err != nil {
				return err
			}
		}
	}
	if !found {
		return errors.New("no such benchmark or folder")
	}
	return nil
}

// ownRun measures loading on a folder of the user's, as it is and made large.
func (s Setup) ownRun(folder string) error {
	printHeader(loadingColumns...)
	if err := s.loading(input{title: filepath.Base(folder)}, folder, ""); err != nil {
		return err
	}
	in := repeated(folder)
	dir := filepath.Join(s.Dir, in.name)
	_, err := in.generate(dir)
	if err == nil {
		err = s.loading(in, dir, "")
	}
	return errors.Join(err, os.RemoveAll(dir))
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

func printHeader(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// printRow takes text, and times in seconds.
func printRow(cells ...any) {
	for _, cell := range cells {
		if seconds, ok := cell.(float64); ok && seconds < 1 {
			cell = fmt.Sprintf("%.0f ms", 1000*seconds)
		} else if ok {
			cell = fmt.Sprintf("%.2f s", seconds)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func ratio(a, b float64) string { return fmt.Sprintf("%.2fx", a/b) }

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }

func longestTask(m sample) any {
	if m["longTask"] == 0 {
		return "< 50 ms"
	}
	return m["longTask"]
}

func bytesPerPoint(in input, m sample) string {
	if in.points < 1e6 {
		return megabytes(m["memory"]) + " in all"
	}
	return fmt.Sprintf("%.1f", m["memory"]/float64(in.points))
}

var loadingColumns = []string{"Work", "Peer", "Peer, keeping all", "Page", "Ratio", "Bare read", "Bytes a point", "CLI", "Ratio"}

func (s Setup) loading(in input, dir, best string) error {
	m, err := rounds(5, s.peer("peer", dir), s.page("load", dir, best), s.rank(dir, best))
	if err == nil {
		err = s.peer("all", dir, "--samples-per-plugin", "scalars=all")(m)
	}
	if err == nil {
		printRow(in.title, m["peer"], m["all"], m["page"], ratio(m["peer"], m["page"]), m["read"], bytesPerPoint(in, m), m["cli"], ratio(m["peer"], m["cli"]))
	}
	return err
}

func (s Setup) coldStart(in input, dir, best string) error {
	m, err := rounds(3, s.page("coldStart", dir, best))
	if err == nil {
		printRow(in.title, m["ready"], m["page"])
	}
	return err
}

func (s Setup) format(in input, dir, best string) error {
	m, err := rounds(3, s.page("load", dir, best), s.rank(dir, best))
	if err == nil {
		printRow(in.title, m["page"], m["cli"])
	}
	return err
}

// features records a golden file first, for both to check.
func (s Setup) features(in input, dir, best string) error {
	golden := dir + ".golden.json"
	if err := process("", "", "", s.CLI, "check", dir, "--golden", golden, "--update")(sample{}); err != nil {
		return err
	}
	m, err := rounds(3, s.page("features", dir, best),
		process("exportCLI", "", "", s.CLI, "scalars", dir, "--raw"),
		process("checkCLI", "PASS", "", s.CLI, "check", dir, "--golden", golden))
	if err == nil {
		printRow(in.title, m["zoom"], m["smoothing"], m["metric"], m["curves"], longestTask(m), m["save"], m["reopen"], m["live"], m["export"], m["exportCLI"], m["check"], m["checkCLI"])
	}
	return err
}

func (s Setup) handOver(in input, dir, best string) error {
	out := dir + ".out"
	m, err := rounds(3, s.page("handOver", dir, best),
		process("cp", "", out, "cp", "-r", dir, out),
		process("zipCLI", best, out, s.CLI, "zip", dir, "-o", out),
		process("copyCLI", best, out, s.CLI, "copy", dir, "-o", out),
		process("averageCLI", best, out, s.CLI, "average", dir, "-o", out))
	if err == nil {
		printRow(in.title, m["clientZip"], m["zip"], ratio(m["clientZip"], m["zip"]), m["zipAgain"], m["cp"], m["zipCLI"], ratio(m["zipCLI"], m["cp"]),
			m["copy"], m["copyCLI"], m["average"], m["averageCLI"])
	}
	return err
}

func (s Setup) scale(in input, dir, best string) error {
	steps := []step{s.page("load", dir, best), s.rank(dir, best)}
	if in.points == 0 {
		steps = []step{s.page("zipOnly", dir, best), process("cli", best, dir+".out", s.CLI, "zip", dir, "-o", dir+".out")}
	}
	m, err := rounds(1, steps...)
	if err == nil {
		printRow(in.title, m["page"], bytesPerPoint(in, m), longestTask(m), m["cli"])
	}
	return err
}
