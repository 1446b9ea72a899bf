package page_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/export"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

// dropped opens a folder of logs, with other files that hold their own names.
func dropped(t *testing.T, logs map[string]*synth.Events, others ...string) *page.Session {
	t.Helper()
	tree := fstest.MapFS{}
	for name, log := range logs {
		if !strings.Contains(name, "tfevents") {
			name = strings.TrimPrefix(name+"/events.out.tfevents.1", "./")
		}
		tree[name] = &fstest.MapFile{Data: log.Data}
	}
	for _, name := range others {
		tree[name] = &fstest.MapFile{Data: []byte(name)}
	}
	s := page.NewSession(engine.Config{})
	testkit.Must(t, s.Add(t.Context(), engine.Folder{Name: "run", FS: tree}))
	after(t, s, `{}`)
	return s
}

// configured starts a log with hyperparameters, given as names and texts in turn.
func configured(settings ...string) *synth.Events {
	var entries [][]byte
	for ; len(settings) > 1; settings = settings[2:] {
		entries = append(entries, synth.Bytes(1, synth.Text(1, settings[0]), synth.Bytes(2, synth.Text(3, settings[1]))))
	}
	metadata := synth.Bytes(9, synth.Bytes(1, synth.Text(1, "hparams"), synth.Bytes(2, synth.Bytes(3, entries...))))
	return synth.NewEvents(1e9).Summary(0, synth.Bytes(1, synth.Text(1, "_hparams_/session_start_info"), metadata))
}

func keys(s *page.Session, tag string) string {
	var names []string
	for _, key := range s.Chart(page.ChartQuery{Tag: tag}).Legend {
		if key.Colour >= 0 {
			names = append(names, fmt.Sprint(key.Name, ":", key.Colour))
		}
	}
	return fmt.Sprint(names)
}

func columnKeys(table *page.RunTable) (keys []string) {
	for _, column := range table.Columns {
		keys = append(keys, column.Key)
	}
	return keys
}

func TestTheTableOfRunsIsSortedAndItsColumnsAreChosen(t *testing.T) {
	s := open(t)
	s.Toggle("column", "fact:compile_time")
	table := after(t, s, `{"tab": "runs"}`).Runs
	testkit.Same(t, fmt.Sprint(columnKeys(table), table.Rows.Rows[0].Name, table.Rows.Rows[0].Cells, table.Shared),
		"[best step last setting:lr duration fact:compile_time setting:seed] lr2_seed2 [4 2 4.50000 2 80ms 6 1] [[depth 3]]")
	table = after(t, s, `{"runColumns": {"best:val/acc": true, "there:val/acc": true, "duration": false, "fact:compile_time": false}}`).Runs
	testkit.Same(t, fmt.Sprint(table.Rows.Rows[0].Name, table.Rows.Rows[0].Cells, table.Summary), "lr1_seed1 [1 2 1.50000 0.300000 0.200000 1 0]4 of 4 runs · 7 of 10 columns")
}

func TestWhatWasSweptComesBeforeWhatOnlySomeRunsSet(t *testing.T) {
	many := []string{"lr", "0.1"}
	for i := range 150 {
		many = append(many, fmt.Sprint("a", i), "1")
	}
	s := dropped(t, map[string]*synth.Events{"a": configured(many...).Curve("loss", 1, 1, 2, 1), "b": configured("lr", "0.2").Curve("loss", 1, 1, 2, 1)})
	table := after(t, s, `{"tab": "runs", "columnFilter": "a149"}`).Runs
	testkit.Same(t, fmt.Sprint(table.Columns[3].Title, " ", table.Against, " ", table.Summary, " ", table.Choices[0].Key), "lr lr 2 of 2 runs · 100 of 155 columns setting:a149")
}

func TestConditionsOnHyperparametersFilterEveryTab(t *testing.T) {
	for condition, want := range map[string]string{
		`"lr", "relation": "≥", "value": "2"`:   "[lr2_seed1:2 lr2_seed2:3]",
		`"lr", "relation": "≤", "value": "1.5"`: "[lr1_seed1:0 lr1_seed2:1]",
		`"seed", "relation": "=", "value": "1"`: "[lr1_seed2:1 lr2_seed2:3]",
		`"seed", "relation": "≠", "value": "1"`: "[lr1_seed1:0 lr2_seed1:2]",
	} {
		s := open(t)
		screen := after(t, s, `{"tab": "curves", "having": [{"name": `+condition+`}, {"name": "of other data", "value": "1"}]}`)
		testkit.Same(t, keys(s, "val/loss")+screen.Curves.Runs.Note, want+"The conditions in Runs leave out 2 runs.")
		testkit.Same(t, fmt.Sprint(len(s.Chart(page.ChartQuery{Figure: "scatter"}).Markers)), "2")
	}
}

func TestRunsAreGroupedByHyperparametersOrByPattern(t *testing.T) {
	for patch, want := range map[string]string{
		`{"group": "hyperparameters"}`:                    "[lr=1:0 lr=2:1]",
		`{"group": "pattern"}`:                            "[lr1:0 lr2:1]",
		`{"group": "pattern", "groupPattern": "(seed.)"}`: "[seed1:0 seed2:1]",
		`{"runFilter": "^LR2", "hidden": ["lr2_seed1"]}`:  "[lr2_seed2:3]",
	} {
		s := open(t)
		after(t, s, patch)
		testkit.Same(t, keys(s, "val/loss"), want)
	}
}

func TestDifferentModelsAreNotAveragedAndWhatIsIgnoredIsNamed(t *testing.T) {
	logs := map[string]*synth.Events{}
	for i, model := range []string{"bert", "bert", "roberta", "roberta"} {
		name := fmt.Sprint("r", i)
		logs[name] = configured("model_name_or_path", model, "output_dim", fmt.Sprint(i/3), "output_dir", name, "data_seed", name).Curve("loss", 1, 1, 2, 1)
	}
	s := dropped(t, logs)
	testkit.Same(t, after(t, s, `{"tab": "curves", "group": "hyperparameters"}`).Curves.Grouping, "4 runs in 3 groups. Ignored: data_seed, output_dir.")
}

func TestTheSidebarReadsTheSmoothingThatTheChartsHave(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{"a": synth.NewEvents(1).Curve("val/loss", 1, 1, 2, 1), "b": synth.NewEvents(1).Curve("lr", 1, 1, make([]float64, 200)...)})
	for _, c := range [][2]string{{`{"tab": "curves"}`, "0.6 on 1 of 2 charts"}, {`{"hidden": ["b"]}`, "0 "}, {`{"smoothAll": true}`, "0.6 "}} {
		curves := after(t, s, c[0]).Curves
		testkit.Same(t, fmt.Sprint(curves.Smoothing, " ", curves.Smoothed), c[1])
	}
	testkit.Same(t, fmt.Sprint(s.Chart(page.ChartQuery{Tag: "val/loss"}).Smoothing), "0.6")
}

func TestAFilteredExportHoldsWhatIsCharted(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{"train": synth.NewEvents(1).Curve("loss", 1, 1, 7, 8), "validation": synth.NewEvents(1).Curve("loss", 1, 1, 2, 1)})
	after(t, s, `{"tagFilter": "train/loss"}`)
	var out bytes.Buffer
	count, err := export.Write(t.Context(), s.Workspace, &out, s.Export(false, true))
	if testkit.Must(t, err); count != 2 || !strings.Contains(out.String(), "train,loss,2,8,") {
		t.Errorf("got %s", &out)
	}
}

func TestFinalistsAreComparedOnEveryMetricAndTheNearestSample(t *testing.T) {
	s := open(t)
	view := after(t, s, `{"tab": "compare", "top": 2}`).Compare
	testkit.Same(t, fmt.Sprint(view.Metrics.Rows), "[{val/loss  [{1  true} {1.50000  false}]} {val/acc  [{0.200000  false} {0.300000  true}]}"+
		" {compile_time logged once by the run [{9 at 0 false} {9 at 0 false}]}]")
	testkit.Same(t, fmt.Sprint(view.Finalists[0].Run, " ", view.Samples[0].Cells[0].Step, ", ", view.Samples[0].Cells[0].Caution), "lr1_seed1 step 3, 1 step later")
	testkit.Same(t, fmt.Sprint(after(t, s, `{"top": 3}`).Compare.Metrics.Rows[3:]), "[{seed hyperparameter [{0  false} {0  false} {1  false}]}]")
}

func TestAFinalistWithNoFileShowsItsStepOnce(t *testing.T) {
	logs := map[string]*synth.Events{".": synth.NewEvents(1e9).Curve("val_loss", 1000, 1000, 1, 2)}
	alone := after(t, dropped(t, logs), `{"tab": "compare"}`).Compare.Finalists[0]
	testkit.Same(t, fmt.Sprintf("%q %q", alone.Name, alone.Step), `"Step 1,000" ""`)
	testkit.Same(t, after(t, dropped(t, logs, "step_1000.pt", "step_2000.pt"), `{"tab": "compare"}`).Compare.Finalists[0].Step, "1,000")
}

func TestValuesLoggedOnceAreListedAmongTheCurves(t *testing.T) {
	view := after(t, open(t), `{"tab": "curves", "tagFilter": "compile", "runFilter": "lr2"}`).Curves
	testkit.Same(t, fmt.Sprint(view.Sections, view.Once.Rows), "[] [{compile_time lr2_seed1 2 7 0} {compile_time lr2_seed2 3 6 0}]")
}

func TestANewRankingDoesNotWaitForSizes(t *testing.T) {
	logs, files := map[string]*synth.Events{}, []string{}
	for run := range 500 { // In a smaller folder, the ranking looks at every file anyway.
		name := fmt.Sprint("run", 100+run)
		logs[name], files = synth.NewEvents(1e9).Curve("val_loss", 100, 100, 999, float64(run)), append(files, name+"/step_200.pt")
	}
	s := dropped(t, logs, files...)
	last := func() string {
		rows := after(t, s, `{}`).Ranking.Ranked.Rows
		return fmt.Sprint(rows[len(rows)-1].Size, " ", rows[len(rows)-1].Unmeasured)
	}
	testkit.Same(t, last(), " true")
	s.Scroll("ranked", 0)
	testkit.Same(t, last(), "18 B false")
}

func comparedRow(t *testing.T, s *page.Session, tag string) string {
	t.Helper()
	for _, row := range after(t, s, `{"tab": "compare"}`).Compare.Metrics.Rows {
		if row.Tag == tag {
			return fmt.Sprint(row.Cells)
		}
	}
	return "none"
}

func TestTheDirectionThatTheUserGaveAMetricHoldsInEveryTab(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{".": synth.NewEvents(1e9).Curve("val/loss", 1, 1, 1, 2).Curve("val/acc", 1, 1, .5, .25)}, "step_1.pt", "step_2.pt")
	table := after(t, s, `{"metric": "val/loss", "columns": ["val/acc"], "modes": {"val/acc": "min"}, "tab": "runs", "runColumns": {"best:val/acc": true}}`).Runs
	testkit.Same(t, table.Rows.Rows[0].Cells[slices.Index(columnKeys(table), "best:val/acc")], "0.250000")
	testkit.Same(t, comparedRow(t, s, "val/acc"), "[{0.500000  false} {0.250000  true}]")
}

func TestCompareSaysWhereAValueIsFromAnotherAxis(t *testing.T) {
	log := synth.NewEvents(1e9)
	for epoch := range int64(3) {
		log.Scalar("train/loss", 1000*(epoch+1), float64(9-epoch)).Scalar("val/loss", epoch+1, float64(3-epoch))
	}
	s := dropped(t, map[string]*synth.Events{".": log}, "epoch_1.pt", "epoch_2.pt", "epoch_3.pt")
	after(t, s, `{"top": 1}`)
	testkit.Same(t, comparedRow(t, s, "train/loss"), "[{7 at 3,000 on its own axis false}]")
}

func TestMarkersThatWouldOverlapAreCountedAndNamedAsTheirRowsAre(t *testing.T) {
	losses := make([]float64, 900)
	for i := range losses {
		losses[i] = float64(i + 1)
	}
	s := dropped(t, map[string]*synth.Events{".": synth.NewEvents(1e9).Curve("val/loss", 1000, 1000, losses...)})
	name := after(t, s, `{"top": 900}`).Ranking.Ranked.Rows[0].Name.String()
	c := s.Chart(page.ChartQuery{View: chart.View{Width: 400, Height: 300}, Tag: "val/loss", Marked: true})
	testkit.Same(t, name+" | "+c.Markers[len(c.Markers)-1].Label, "Step 1,000 | #1 Step 1,000: 1")
	testkit.Same(t, fmt.Sprint(c.Notes), fmt.Sprintf("[%d of 900 checkpoints are marked, since the rest would overlap; zoom in for more.]", len(c.Markers)))
}
