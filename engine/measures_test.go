package engine_test

import (
	"strings"
	"testing"

	"github.com/podium-ml/podium/engine"
)

func twoMeasures() files {
	log := events().Curve("val_loss", 1, 1, 0.5, 0.25, 0.375, 0.75).Curve("val_acc", 1, 1, 0.6, 0.7, 0.9, 0.8).Curve("epoch", 1, 1, 0, 0, 1, 1)
	return files{eventFile: log.Data}
}

func where(constraints ...string) func(*engine.Query) {
	return func(q *engine.Query) { q.Where = constraints }
}

func alsoAccuracy(q *engine.Query) { q.Metric, q.Also = "val_loss", []string{"val_acc"} }

func TestSeveralMetricsChooseTheBestByEachOnce(t *testing.T) {
	w := twoMeasures().with("step_1.pt step_2.pt step_3.pt step_4.pt").load(t)
	r := rank(t, w, alsoAccuracy, top(2))
	expect(t, r, "step_2.pt=0.25 step_3.pt=0.375 step_4.pt=0.75")
	contents := unzipped(t, r)
	for _, name := range []string{"manifest.json", "ranking.csv", "report.html"} {
		for _, part := range []string{"no. 2 by val_loss", "best by val_acc", "0.8"} {
			if !strings.Contains(contents[name], part) {
				t.Errorf("%s lacks %q:\n%s", name, part, contents[name])
			}
		}
	}
	expect(t, rank(t, w, alsoAccuracy, top(1), where("step!=3")), "step_2.pt=0.25 step_4.pt=0.75")
	expect(t, rank(t, twoMeasures().load(t), alsoAccuracy, top(1)), ".@2=0.25 .@3=0.375")
}

func TestConstraints(t *testing.T) {
	w := twoMeasures().with("step_1.pt step_2.pt step_3.pt step_4.pt").load(t)
	for constraint, want := range map[string]string{
		"step>=3": "step_3.pt=0.375", "val_acc < 0.65": "step_1.pt=0.5", "val_acc>=0.9": "step_3.pt=0.375", "val_acc>0.9": "",
		"epoch=1": "step_3.pt=0.375", "val_loss>5e-1": "step_4.pt=0.75",
	} {
		r := rank(t, w, top(1), where(constraint))
		if expect(t, r, want); (want == "") != (r.Problem != "") || want != "" && r.Entries[0].Rank != 1 {
			t.Errorf("%s: %s", constraint, r.Problem)
		}
	}
	expect(t, rank(t, twoMeasures().load(t), top(1), where("step>2", "val_acc<0.85")), ".@4=0.75")
	for _, constraint := range []string{"", "step", "step=>1", "<1", "step<one", "step<NaN"} {
		if err := (&engine.Query{Where: []string{constraint}}).Validate(); err == nil {
			t.Errorf("%q was taken", constraint)
		}
	}
}

func TestRemarksAreAboutTheLeaderThatMeetsTheConstraints(t *testing.T) {
	r := rank(t, twoMeasures().with("step_1.pt step_2.pt step_3.pt step_4.pt").load(t), top(1), where("step>=3"))
	if !strings.HasPrefix(r.Ties[0].Sentence, "step_3.pt is") || r.Notes[0] != "Without the constraints step_2.pt would lead." || r.Unsaved != nil {
		t.Errorf("got %q and %q", r.Ties[0].Sentence, r.Notes)
	}
}
