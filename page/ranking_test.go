package page_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

// twoMeasures has a loss and an accuracy that disagree. Steps 2, 3 and 4 are unbeaten.
func twoMeasures(t *testing.T) *page.Session {
	t.Helper()
	run := runOf("my run", 1, 2, 3, 4, 5, 6)
	run.FS.(fstest.MapFS)["metrics.csv"].Data = []byte("step,val_loss,val_acc\n1,9,10\n2,1,50\n3,2,60\n4,3,90\n5,4,55\n6,5,70\n")
	s := page.NewSession(engine.Config{})
	testkit.Must(t, s.Add(t.Context(), run))
	after(t, s, `{"top": 1}`)
	return s
}

func describe(rows []page.Row, test func(page.Row) bool) string {
	var described []string
	for _, row := range rows {
		if test(row) {
			described = append(described, fmt.Sprint(row.Step, row.Values))
		}
	}
	return strings.Join(described, " ")
}

func chosen(row page.Row) bool { return row.Chosen }

func TestAColumnChoosesOnlyWhenAskedAndLosesNoTick(t *testing.T) {
	s := twoMeasures(t)
	s.Toggle("pick", after(t, s, `{}`).Ranking.Ranked.Rows[5].ID)
	for _, c := range [][2]string{
		{`{"columns": ["val_acc"]}`, "2[50] 1[10]"},
		{`{"also": ["val_acc"]}`, "2[50] 4[90] 1[10]"},
		{`{"where": ["val_acc>=55", "step!=4"]}`, "3[60] 6[70]"},
	} {
		if got := describe(after(t, s, c[0]).Ranking.Ranked.Rows, chosen); got != c[1] {
			t.Errorf("after %s the ticked are %s, want %s", c[0], got, c[1])
		}
	}
	if got := after(t, s, `{"metric": "val_acc"}`).Ranking.Measures; len(got) > 0 {
		t.Errorf("the metric is its own column: %v", got)
	}
}

func TestTheScatterMarksWhatNothingBeatsOnBoth(t *testing.T) {
	s := twoMeasures(t)
	rows := after(t, s, `{"columns": ["val_acc"]}`).Ranking.Ranked.Rows
	if got := describe(rows, func(row page.Row) bool { return row.Unbeaten }); got != "2[50] 3[60] 4[90]" {
		t.Errorf("the unbeaten rows are %s", got)
	}
	query := page.ChartQuery{Figure: "tradeoff", View: chart.View{Width: 600, Height: 300}, X: 3.9, Y: 56}
	c := s.Chart(query)
	var markers []string
	for _, m := range c.Markers {
		markers = append(markers, fmt.Sprint(m.Style, " ", m.X, " ", m.Y))
	}
	want := "[unscored 4 55 unscored 5 70 unscored 9 10 ranked 1 50 ranked 2 60 ranked 3 90] [1 50 2 60 3 90] step_5.pt"
	if got := fmt.Sprint(markers, c.Points(c.Lines[0]), " ", s.Probe(query).Title); got != want || c.Markers[3].ID != rows[0].ID {
		t.Errorf("got %s", got)
	}
}

func TestThePruneCommandKeepsWhatThePageKeeps(t *testing.T) {
	s := twoMeasures(t)
	plan := func(patch string) *page.Pruning {
		if after(t, s, patch).Ranking.Pruning != nil {
			t.Errorf("a plan outlived %s", patch)
		}
		testkit.Must(t, s.PlanPruning(t.Context()))
		return after(t, s, `{}`).Ranking.Pruning
	}
	// Of six files of 17 bytes, the best by each metric and the newest stay.
	got := plan(`{"also": ["val_acc"], "unit": "step", "offset": 0}`)
	if want := "podium prune './my run' --metric val_loss --mode min --metric val_acc --mode max --top 1 --unit step"; !strings.HasPrefix(got.Command, want) ||
		!strings.HasPrefix(got.Text, "Deleting 3 checkpoints would free 51 B") {
		t.Errorf("got %v", got)
	}
	s.Toggle("pick", after(t, s, `{}`).Ranking.Ranked.Rows[5].ID)
	if got := plan(`{}`); got.Command != "podium prune './my run' --manifest manifest.json" || !strings.HasPrefix(got.Text, "Deleting 2") {
		t.Errorf("got %v", got)
	}
}

func TestACorrectionStaysWithItsFamilyAndCanBeUndone(t *testing.T) {
	s := twoMeasures(t)
	family := after(t, s, `{}`).Ranking.Join.Family
	corrected := after(t, s, `{"offset": -1}`)
	if got := corrected.Ranking.Ranked.Rows[0].Path; got != "step_3.pt" || family == "" || corrected.Settings.Family != family {
		t.Errorf("%s leads, for the family %q", got, corrected.Settings.Family)
	}
	if after(t, s, `{"offset": 1000}`).Ranking.Join.Misfit == "" {
		t.Error("a correction that fits nothing is no error")
	}
	s.Toggle("correction", "")
	if got := after(t, s, `{}`).Ranking; got.Join.Corrected || got.Ranked.Rows[0].Path != "step_2.pt" {
		t.Errorf("got %v", got.Join)
	}
}

func TestAWrongSettingIsRefusedInWords(t *testing.T) {
	for patch, want := range map[string]string{
		`{"top": 1.5}`:       `The setting "top" must be a whole number of ordinary size.`,
		`{"logY": "yes"}`:    `The setting "logY" cannot have that value.`,
		`{"where": ["acc"]}`: `A constraint is a tag`,
	} {
		if err := twoMeasures(t).Update([]byte(patch)); err == nil || !strings.HasPrefix(page.Explain(err), want) {
			t.Errorf("%s: got %v", patch, err)
		}
	}
}

func TestTicksOnStepsPassToTheirCheckpoints(t *testing.T) {
	for _, name := range []string{"run", "weights"} {
		logs, weights := halves(runOf("run", 9, 1, 2, 3, 7, 8))
		weights.Name = name
		delete(weights.FS.(fstest.MapFS), "step_5.pt")
		s := page.NewSession(engine.Config{})
		testkit.Must(t, s.Add(t.Context(), logs))
		for _, row := range after(t, s, `{}`).Ranking.Ranked.Rows {
			if strings.ContainsAny(row.Step, "356") {
				s.Toggle("pick", row.ID)
			}
		}
		testkit.Must(t, s.Add(t.Context(), weights))
		ranking := after(t, s, `{}`).Ranking
		if got := describe(ranking.Ranked.Rows, chosen); got != "2[] 4[] 6[]" || ranking.StepsOnly || !strings.Contains(fmt.Sprint(ranking.Notes), "Step 5 was ticked") {
			t.Errorf("with the folder %s the ticked are %s; %v", name, got, ranking.Notes)
		}
		s.Toggle("pick", ranking.Ranked.Rows[1].ID)
		if got := describe(after(t, s, `{}`).Ranking.Ranked.Rows, chosen); got != "2[] 3[] 4[] 6[]" {
			t.Errorf("a step overrules its checkpoint: %s", got)
		}
	}
}

func TestAManifestOfAnotherRunGivesWayToTheBestHere(t *testing.T) {
	s := page.NewSession(engine.Config{})
	testkit.Must(t, s.Add(t.Context(), runOf("run", 9, 8, 7), loose("manifest.json",
		`{"format":1,"metric":"val_loss","top":1,"checkpoints":[{"rank":1,"path":"step_1.pt","step":1,"value":2}]}`)))
	screen := after(t, s, `{}`)
	if got := describe(screen.Ranking.Ranked.Rows, chosen); got != "3[] 2[] 1[]" || !strings.Contains(screen.Notice, "of another run") {
		t.Errorf("the ticked are %s, with the notice %q", got, screen.Notice)
	}
}

func TestAWrongConstraintLosesNoCheckpointAndBlamesNoLink(t *testing.T) {
	for _, patch := range []string{`{"where": ["acc>1"]}`, `{"where": ["val_acc>100"]}`} {
		screen := after(t, twoMeasures(t), patch)
		if got := screen.Ranking; got.Problem == "" || got.CanPack || len(got.Notes) > 0 || !strings.Contains(screen.Summary, "6 checkpoints") {
			t.Errorf("%s: got %s; %s %v", patch, screen.Summary, got.Problem, got.Notes)
		}
	}
}

func TestThePruneCommandNamesFoldersAsTheyAreOnDisk(t *testing.T) {
	tab := newTab(t, browser{})
	for run := range 2 {
		log, tree := synth.NewEvents(1e9), fstest.MapFS{}
		for step := int64(100); step <= 600; step += 100 {
			log.Scalar("val_loss", step, float64(step)+float64(run))
			tree[fmt.Sprintf("step_%d.pt", step)] = &fstest.MapFile{Data: []byte("w")}
		}
		tree["events.out.tfevents.1"] = &fstest.MapFile{Data: log.Data}
		tab.drop(engine.Folder{Name: "run", FS: tree})
	}
	command := func() string {
		testkit.Must(t, tab.PlanPruning(t.Context()))
		paths, _, _ := strings.Cut(tab.screen().Ranking.Pruning.Command, " --")
		return paths
	}
	testkit.Same(t, command(), "podium prune PARENT1/run PARENT2/run")
	tab.remove("run")
	testkit.Same(t, command(), "podium prune ./run")
}

func TestSeveralModelsLeadToTheModelKey(t *testing.T) {
	testkit.Same(t, page.Explain(&mean.SeveralModelsError{Checkpoint: "a.pt", Models: []string{"G", "D"}}),
		"a.pt holds several models (G, D); name one. The Model key, under More, takes the name.")
}
