package page_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/page"
)

func TestTheTableOfRuns(t *testing.T) {
	s := open(t)
	s.Toggle("column", "fact:compile_time")
	table := after(t, s, `{"tab": "runs"}`).Runs
	var titles []string
	for _, column := range table.Columns {
		titles = append(titles, column.Title)
	}
	if got := fmt.Sprint(titles, table.Rows.Rows[0].Cells, table.Shared); got != "[Run Best At step Last Duration compile_time lr seed] [lr2_seed2 4 2 4.50000 80ms 6 2 1] [[depth 3]]" {
		t.Errorf("got %s", got)
	}
}

func TestRunsAreGroupedByHyperparametersOrByPattern(t *testing.T) {
	for patch, want := range map[string]string{
		`{"group": "hyperparameters"}`:                    "[{lr=1 0 false} {lr=2 1 false}]",
		`{"group": "pattern"}`:                            "[{lr1 0 false} {lr2 1 false}]",
		`{"group": "pattern", "groupPattern": "(seed.)"}`: "[{seed1 0 false} {seed2 1 false}]",
		`{"runFilter": "^LR2", "hidden": ["lr2_seed1"]}`:  "[{lr2_seed2 3 false}]",
	} {
		s := open(t)
		after(t, s, patch)
		if got := fmt.Sprint(s.Chart(page.ChartQuery{Tag: "val/loss"}).Legend); got != want {
			t.Errorf("%s: got %s", patch, got)
		}
	}
}

func TestFinalistsAreComparedOnEveryMetricAndTheNearestSample(t *testing.T) {
	view := after(t, open(t), `{"tab": "compare", "top": 2}`).Compare
	if got := fmt.Sprint(view.Metrics.Rows, view.Samples[0].Cells[0].Step); got != "[{val/loss [{1  true} {1.50000  false}]} {val/acc [{0.200000  false} {0.300000  true}]}] 3" {
		t.Errorf("got %s", got)
	}
}

func TestSamplesNumberedByEpochFollowTheFinalistsEpoch(t *testing.T) {
	log := synth.NewEvents(1e9).Curve("val/loss", 100, 100, 3, 1, 2, 4).Curve("epoch", 100, 100, 0, 1, 2, 3)
	for epoch := range int64(4) {
		log.Summary(epoch, synth.Image("by epoch", nil)).Summary(100*epoch+100, synth.Image("by step", nil))
	}
	s := page.NewSession(engine.Config{}, nil)
	must(t, s.Add(t.Context(), engine.Folder{Name: "run", FS: fstest.MapFS{"events.out.tfevents.1": {Data: log.Data}}}))
	samples := after(t, s, `{"tab": "compare", "top": 1}`).Compare.Samples
	if got := fmt.Sprint(samples[0].Cells[0].Step, samples[1].Cells[0].Step); got != "1 200" {
		t.Errorf("got %s", got)
	}
}
