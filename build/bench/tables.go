package bench

import (
	"archive/zip"

	"github.com/podium-ml/podium/internal/synth"
)

var (
	torch      = events("torch", "5M PyTorch scalars, one file", eventRun{steps: 500_000, tags: 10})
	oneCurve   = events("curve", "5M points in one curve", eventRun{steps: 5_000_000, tags: 1})
	small      = events("small", "2,000 points", eventRun{steps: 200, tags: 10})
	images     = events("images", "1 GB of images around 400k scalars", eventRun{steps: 40_000, tags: 10, image: 100_000, imageEvery: 4})
	manyRuns   = sweep("sweep", "Sweep of 200 runs, 4M scalars, 4,000 checkpoints", 200, 2000)
	histograms = input{"buckets", "400k histograms of 30 buckets", 400_000, smallHistograms}
	texts      = shortTexts("texts", "2M short texts", 200_000)
	manyTags   = events("tags", "2M scalars in 10,000 tags", eventRun{steps: 200, tags: 10_000})
	models     = weights("weights", "1.6 GB", 1600e6, false)
)

// table is one of docs/performance.md.
type table struct {
	name string
	// rounds is how often each row is measured. Those with a goal against a peer get several.
	rounds  int
	columns []string
	row     func(s Setup, in input, dir, best string) error
	inputs  []input
}

var tables = []table{
	{"loading", 5, loadingColumns, Setup.loading, []input{
		torch,
		events("tf2", "2M TF2 tensor scalars", eventRun{steps: 200_000, tags: 10, value: synth.Tensor}),
		manyRuns, histograms, texts, images,
	}},
	{"layouts", 3, loadingColumns, Setup.loading, []input{
		events("irregular", "2M scalars, tags in irregular order", eventRun{steps: 100_000, tags: 20, shuffled: true}),
		events("together", "2M scalars, 50 values an event", eventRun{steps: 40_000, tags: 50, together: true}),
		manyTags,
		events("far", "2M scalars, steps past 2^32", eventRun{steps: 200_000, tags: 10, stride: 1 << 22}),
		{"integers", "2M integer scalars", 2_000_000, integers},
		{"merged", "200k events of 5 scalars and 2 histograms", 1_400_000, mergedSummaries},
	}},
	{"start", 3, coldStartColumns, Setup.coldStart, []input{small, torch, manyRuns}},
	{"formats", 1, formatColumns, Setup.format, append(formats("1,000 points", 200), formats("1M points", 200_000)...)},
	{"features", 1, featuresColumns, Setup.features, []input{small, torch, oneCurve, manyRuns, manyTags}},
	{"zip", 3, handOverColumns, Setup.handOver, []input{weights("light", "3 MB", 3e6, false), models}},
	{"inside", 1, insideColumns, Setup.inside, []input{
		scoredInside("small", "20 checkpoints of 64 tensors", 20, 8),
		scoredInside("many", "2,000 checkpoints of 64 tensors", 2000, 8),
		scoredInside("deep", "200 checkpoints of 1,280 tensors", 200, 160),
	}},
	{"printed", 1, printedColumns, Setup.printed, []input{
		printedLog("lines", "200 MB of lines", 200e6, logLine),
		printedLog("bars-small", "100 MB of progress bars", 100e6, progressBar),
		printedLog("bars-large", "1 GB of progress bars", 1000e6, progressBar),
	}},
	{"archive", 1, archiveColumns, Setup.archive, []input{
		zippedRun("stored", "2 GB zip, stored", zip.Store),
		zippedRun("deflated", "2 GB zip, deflated", zip.Deflate),
	}},
	{"average", 1, averageColumns, Setup.average, []input{torchModels("light", "Three files of 1 MB", 64), torchModels("heavy", "Three files of 1 GB", 2000)}},
	{"commands", 5, commandColumns, Setup.commands, []input{small, manyRuns}},
	{"viewer", 1, viewerColumns, Setup.viewer, viewerInputs},
	{"serve", 3, serveColumns, Setup.serve, []input{manyRuns}},
	{"scale", 1, scaleColumns, Setup.scale, []input{
		events("50m", "50M points", eventRun{steps: 5_000_000, tags: 10}),
		sweep("2000", "2,000 runs, 40M points, 40,000 checkpoints", 2000, 2000),
		shortTexts("20m", "20M short texts", 2_000_000),
		{"50k", "50,000 checkpoints in one folder", 50_000, manyCheckpoints},
		events("10gb", "10 GB event file, 4M scalars", eventRun{steps: 400_000, tags: 10, image: 5_000_000, imageEvery: 200, sparse: true}),
		weights("20gb", "Zip of 20 GB", 20e9, true),
	}},
}
