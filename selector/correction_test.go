package selector_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/weights"
)

func TestTheUserMaySayWhereAnUnnumberedFileLies(t *testing.T) {
	for at, want := range map[string]float64{"best": 0.3, "last": 0.6} {
		r := folder{"model.pt": model(weights.Facts{})}.rank(fiveEpochs, selector.Options{Override: selector.Override{At: at}})
		if r.Misfit != nil || len(r.Entries) != 1 || r.Entries[0].Value != want || r.Entries[0].Guess {
			t.Errorf("at %s: got %+v (%v), want a sure %g", at, r.Entries, r.Misfit, want)
		}
	}
}

func TestACorrectionThatFitsNothingIsAnError(t *testing.T) {
	files := folder{"m_1.pt": scoring(0.7), "m_2.pt": scoring(0.3)}
	for _, wrong := range []selector.Override{{Number: 3}, {Log: "elsewhere"}, {Template: "net-{step}.h5"}, {At: "best"}, {At: "middle"}} {
		if files.rank(fiveEpochs, selector.Options{Override: wrong}).Misfit == nil {
			t.Errorf("%+v was accepted", wrong)
		}
	}
}

func TestACorrectionMovesTheFilesThatOnlyANamePlaces(t *testing.T) {
	files := folder{"m_1.pt": weighing(1), "m_2.pt": weighing(2), "m_3.pt": weighing(3), "best.pt": weighing(4)}
	r := files.rank(fiveEpochs, selector.Options{Override: selector.Override{Offset: new(int64(0))}})
	if len(r.Entries) != 3 || r.Entries[0].Checkpoint.Path != "m_2.pt" || !r.Aliases[0].Chosen {
		t.Errorf("m_2.pt has the best point, so best.pt is packed without a rank; got %+v", r.Entries)
	}
}

func TestAGuessNamesTheCorrectionThatMakesItSure(t *testing.T) {
	twoTrials := []curve{values("a", "val_loss", 0, 1, 0.9, 0.3, 0.4), values("b", "val_loss", 0, 1, 0.9, 0.5, 0.6)}
	for _, c := range []struct {
		files  folder
		curves []curve
	}{
		{folder{"m_1.pt": {}, "m_3.pt": {}}, fiveEpochs},
		{folder{"best.pt": {}}, fiveEpochs},
		{folder{"a/model.pt": {}, "b/model.pt": {}}, twoTrials},
	} {
		guessed := c.files.rank(c.curves, selector.Options{})
		if !guessed.Entries[0].Guess || guessed.Ties[0].Confirmation == nil {
			t.Fatalf("got %+v", guessed.Ties)
		}
		sure := c.files.rank(c.curves, selector.Options{Override: *guessed.Ties[0].Confirmation})
		if !slices.EqualFunc(sure.Entries, guessed.Entries, func(a, b selector.Entry) bool { return a.Value == b.Value && !a.Guess }) || !strings.Contains(sure.Ties[0].Sentence, "you said so") {
			t.Errorf("after %+v, got %+v", *guessed.Ties[0].Confirmation, sure.Ties)
		}
	}
}
