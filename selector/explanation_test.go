package selector_test

import (
	"strings"
	"testing"

	"github.com/podium-ml/podium/selector"
)

func TestNotesClaimNoMoreThanIsSo(t *testing.T) {
	parabola := curve{".", "val_loss", 1, 1, 20, func(step int64) float64 { return 1 + float64((step-10)*(step-10))/100 }}
	files := folder{"step_9.pt": {}, "step_10.pt": {}, "step_20.pt": {}}
	for name, options := range map[string]selector.Options{"no noise": {}, "a save under way": {Unready: map[string]bool{"step_10.pt": true}}} {
		if notes := files.rank([]curve{parabola}, options).Notes; len(notes) > 0 {
			t.Errorf("%s: %q", name, notes)
		}
	}
}

func TestCloseLeadersOfTwoRunsAreNamedWithTheirFolders(t *testing.T) {
	curves := []curve{values("a", "val_loss", 1, 1, 9, 4, 7, 3.01, 6, 5, 8, 4), values("b", "val_loss", 1, 1, 9, 5, 8, 4, 7, 3, 8, 5)}
	notes := strings.Join((folder{"a/step_4.pt": {}, "b/step_6.pt": {}}).rank(curves, selector.Options{Together: true}).Notes, " ")
	if !strings.Contains(notes, "The leaders, b/step_6.pt and a/step_4.pt,") {
		t.Errorf("got %s", notes)
	}
}

func TestAFileThatMayWinIsExplainedWhateverItsRank(t *testing.T) {
	curves := []curve{values("logs", "val_loss", 10, 10, 0.9, 0.5, 0.25, 0.6, 0.7)}
	r := folder{"step_20.pt": weighing(1), "step_40.pt": weighing(2), "model.pt": weighing(3)}.rank(curves, selector.Options{Top: 1})
	if len(r.Ties) != 2 || r.Ties[1].Rival == nil || r.Ties[1].Rival.Winner != "model.pt" {
		t.Errorf("got %+v", r.Ties)
	}
}
