package page_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

// sweep has two rates with two seeds each. A higher index is a worse run.
func sweep() fstest.MapFS {
	tree := fstest.MapFS{}
	for i, name := range []string{"lr1_seed1", "lr1_seed2", "lr2_seed1", "lr2_seed2"} {
		log := synth.NewEvents(1e9).Summary(0, synth.Hyperparameter("lr", float64(1+i/2)), synth.Hyperparameter("seed", float64(i%2)), synth.Hyperparameter("depth", 3)).
			Curve("val/loss", 1, 1, float64(i)+9, float64(i)+1, float64(i)+1.5).Curve("val/acc", 1, 1, .1, .2, .3).Scalar("compile_time", 0, float64(9-i)).
			Summary(0, synth.Image("picture", nil)).Summary(3, synth.Image("picture", nil))
		tree[name+"/events.out.tfevents.1"] = &fstest.MapFile{Data: log.Data}
		for step := range 3 {
			tree[fmt.Sprintf("%s/step_%d.pt", name, step+1)] = &fstest.MapFile{Data: []byte("w")}
		}
	}
	return tree
}

func open(t *testing.T) *page.Session {
	t.Helper()
	s := page.NewSession(engine.Config{})
	testkit.Must(t, s.Add(t.Context(), engine.Folder{Name: "sweep", FS: sweep()}))
	after(t, s, `{}`)
	return s
}

func startedAt(t *testing.T, fragment map[string]string) *page.Session {
	t.Helper()
	s := page.NewSession(engine.Config{})
	s.Start(t.Context(), fragment)
	return s
}

func after(t *testing.T, s *page.Session, patch string) *page.Screen {
	t.Helper()
	testkit.Must(t, s.Update([]byte(patch)))
	screen, err := s.Screen(t.Context())
	testkit.Must(t, err)
	return screen
}

func TestSettingsSurviveTheFragmentAndNonsenseInItIsIgnored(t *testing.T) {
	screen := after(t, open(t), `{"metric": "123", "top": 0, "smoothing": 0, "logY": true, "pins": ["a&b"], "weights": {"a": 0.9}, "offset": -1}`)
	if got := startedAt(t, screen.Fragment).Settings.Fragment(); len(got) != 8 || !maps.Equal(got, screen.Fragment) {
		t.Errorf("got %v from %v", got, screen.Fragment)
	}
	if got := startedAt(t, map[string]string{"top": "-4", "mode": "up", "pins": "[", "x": "", "logX": "true"}).Settings.Fragment(); fmt.Sprint(got) != "map[logX:true]" {
		t.Errorf("got %v", got)
	}
}

func TestAnotherMetricResetsItsDirectionAndTheTicks(t *testing.T) {
	s := open(t)
	s.Toggle("pick", after(t, s, `{"mode": "min"}`).Ranking.Ranked.Rows[0].ID)
	if got := after(t, s, `{}`).Ranking; got.Ranked.Rows[0].Chosen || !strings.HasPrefix(got.Selection, "2 checkpoints") {
		t.Errorf("got %s", got.Selection)
	}
	if got := after(t, s, `{"metric": "val/acc"}`).Ranking; got.Mode != "max" || !strings.HasPrefix(got.Selection, "3 checkpoints") {
		t.Errorf("got %s, %s", got.Mode, got.Selection)
	}
}

func TestTicksThatAnotherMetricClearsAreToldOfAndCanBeBroughtBack(t *testing.T) {
	s := open(t)
	if got := after(t, s, `{"top": 2}`).Cleared; got != "" {
		t.Errorf("with no ticks by hand, it says %q", got)
	}
	id := after(t, s, `{}`).Ranking.Ranked.Rows[5].ID
	s.Toggle("pick", id)
	after(t, s, `{"metric": "val/acc"}`)
	if got := after(t, s, `{"top": 1}`).Cleared; !strings.Contains(got, "the 1 tick that you changed") {
		t.Errorf("got %q", got)
	}
	s.Toggle("restore", "")
	screen := after(t, s, `{}`)
	if !s.Settings.Picks[id] || screen.Cleared != "" || screen.Ranking.Metric != "val/acc" {
		t.Errorf("got %v and %q by %s", s.Settings.Picks, screen.Cleared, screen.Ranking.Metric)
	}
}

func TestSmoothingMovesTheRankingOnlyUnderItsRule(t *testing.T) {
	s := open(t)
	for _, c := range [][2]string{{`{"weights": {"val/loss": 0.9}}`, "step_2.pt"}, {`{"score": "smoothed"}`, "step_3.pt"}, {`{"weights": {"val/loss": 0}}`, "step_2.pt"}} {
		if got := after(t, s, c[0]).Ranking.Ranked.Rows[0].Name.String(); got != c[1] {
			t.Errorf("after %s the best is %s", c[0], got)
		}
	}
}
