package page_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
	"github.com/podium-ml/podium/page/album"
	"github.com/podium-ml/podium/series"
)

func picture(tag, content string) []byte { return synth.Image(tag, []byte(content)) }

// contents reads a still, and names its checkpoints.
func contents(t *testing.T, s *page.Session, still *page.Still) string {
	t.Helper()
	if still == nil {
		return "none"
	}
	words := []string{still.Step}
	for _, sample := range still.Samples {
		items, err := album.Sample(s.Workspace, sample)
		testkit.Must(t, err)
		for _, item := range items {
			words = append(words, string(item.Data))
		}
	}
	for _, pick := range still.Picks {
		words = append(words, "<"+pick.Name+": "+pick.Detail+">")
	}
	return strings.TrimSpace(strings.Join(append(words, still.Caution), " "))
}

func at(step int64) map[string]int64 { return map[string]int64{"step": step} }

func frameAt(t *testing.T, s *page.Session, steps map[string]int64) string {
	t.Helper()
	frame := s.Frame(page.FrameQuery{Card: page.Card{Tag: "p", Kind: "image"}, Steps: steps})
	text := fmt.Sprint(frame.Stops)
	for i := range frame.Stills {
		text += fmt.Sprintf(" | %s %s", frame.Stills[i].Run, contents(t, s, &frame.Stills[i]))
	}
	return text
}

// illustrated logs a loss and a picture at steps 10, 20, 30 and so on, from a first step.
func illustrated(log *synth.Events, name string, first int64, losses ...float64) *synth.Events {
	for i, loss := range losses {
		step := first + 10*int64(i)
		log.Scalar("val_loss", step, loss).Summary(step, picture("p", fmt.Sprint(name, step)))
	}
	return log
}

func TestTheSliderSnapsToCheckpointsAndStartsAtTheBest(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{
		"a": illustrated(synth.NewEvents(1e9), "a", 10, 5, 1, 4, 3), "b": illustrated(synth.NewEvents(2e9), "b", 10, 7, 6, 8),
	}, "a/step_20.pt", "a/step_40.pt", "b/step_20.pt")
	testkit.Same(t, frameAt(t, s, nil), "[20 40] | a step 20 a20 <step_20.pt: No. 1 · 1> | b step 20 b20 <step_20.pt: No. 3 · 6>")
	testkit.Same(t, frameAt(t, s, at(33)), "[20 40] | a step 40 a40 <step_40.pt: No. 2 · 3> | b step 30 b30")
	after(t, s, `{"everyStep": true, "hidden": ["b"]}`)
	testkit.Same(t, frameAt(t, s, at(33)), "[10 20 30 40] | a step 30 a30")
}

func TestAListHoldsEveryStepWithTheLatestFirst(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{
		"a": illustrated(synth.NewEvents(1e9), "a", 10, 5, 1, 4), "b": illustrated(synth.NewEvents(2e9), "b", 10, 7, 6),
	}, "a/step_20.pt")
	frame := s.Frame(page.FrameQuery{Card: page.Card{Tag: "p", Kind: "image"}, Listed: 3})
	got := fmt.Sprint(frame.Unlisted)
	for i := range frame.Stills {
		got += " | " + contents(t, s, &frame.Stills[i])
	}
	testkit.Same(t, got, "2 | step 30 a30 | step 20 a20 <step_20.pt: No. 1 · 1> | step 20 b20")
}

func TestACheckpointIsTickedFromItsSample(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{".": illustrated(synth.NewEvents(1e9), "a", 10, 1, 2)}, "step_10.pt", "step_20.pt")
	after(t, s, `{"top": 1}`)
	query := page.FrameQuery{Card: page.Card{Tag: "p", Kind: "image"}, Steps: at(20)}
	s.Toggle("pick", s.Frame(query).Stills[0].Picks[0].ID)
	testkit.Same(t, fmt.Sprint(after(t, s, `{}`).Ranking.Ranked.Rows[1].Chosen, s.Frame(query).Ticked), "true [0 1]")
}

func TestAnAbandonedBranchsSampleIsNotACheckpointsOwn(t *testing.T) {
	resumed := synth.NewEvents(2e9).Curve("val_loss", 20, 10, 3, 1).Scalar("val_loss", 40, 2).Summary(40, picture("p", "new40"))
	s := dropped(t, map[string]*synth.Events{
		"events.out.tfevents.1": illustrated(synth.NewEvents(1e9), "old", 10, 9, 8, 7), "events.out.tfevents.2": resumed,
	}, "step_10.pt", "step_30.pt", "step_40.pt")
	view := after(t, s, `{"tab": "compare", "top": 1, "everyStep": true}`).Compare
	testkit.Same(t, contents(t, s, view.Samples[0].Cells[0]), "step 40 new40 10 steps later")
	testkit.Same(t, frameAt(t, s, at(30)), "[10 20 30 40] | run step 30 old30 abandoned at a restart")
}

func TestEveryItemOfABatchIsShownAlsoFromAFolderWithoutScalars(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{
		"logs/scalars": synth.NewEvents(1e9).Curve("val_loss", 10, 10, 1, 2),
		"logs/images":  synth.NewEvents(1e9).Summary(10, picture("p/image/0", "one"), picture("p/image/1", "two")).Summary(10, picture("p/image/2", "three")),
	}, "step_10.pt", "step_20.pt")
	row := after(t, s, `{"tab": "compare", "top": 1}`).Compare.Samples[0]
	testkit.Same(t, row.Tag+" "+contents(t, s, row.Cells[0]), "p/image step 10 one two three")
}

func TestARunThatLoggedOnlyPicturesIsNotTakenForItsNeighbour(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{
		"run1": synth.NewEvents(1e9).Curve("val_loss", 10, 10, 1, 2), "run2": synth.NewEvents(1e9).Summary(10, picture("p", "other")),
	}, "run1/step_10.pt", "run1/step_20.pt")
	view := after(t, s, `{"tab": "compare"}`).Compare
	testkit.Same(t, fmt.Sprint(view.Samples, view.Notes), "[] [Samples in 1 folder go with none of these. They are in Media.]")
	after(t, s, `{"tab": "media"}`)
	testkit.Same(t, frameAt(t, s, nil), "[10] | run2 step 10 other")
}

func TestSamplesNumberedByEpochFollowTheFinalistsEpoch(t *testing.T) {
	log := synth.NewEvents(1e9)
	for epoch, loss := range []float64{3, 1, 2, 4} {
		step := int64(100*epoch + 100)
		log.Scalar("val/loss", step, loss).Scalar("epoch", step, float64(epoch)).Summary(int64(epoch), picture("by epoch", "")).Summary(step, picture("by step", ""))
	}
	samples := after(t, dropped(t, map[string]*synth.Events{".": log}), `{"tab": "compare", "top": 1}`).Compare.Samples
	testkit.Same(t, samples[0].Cells[0].Step+", "+samples[1].Cells[0].Step, "epoch 1, step 200")
}

func TestHistogramsLeaveOutAbandonedStepsAndMarkCheckpoints(t *testing.T) {
	logged := func(time, centre float64, steps ...int64) *synth.Events {
		log := synth.NewEvents(time)
		for _, step := range steps {
			log.Scalar("val_loss", step, 1/float64(step)).Summary(step, synth.Histogram("w", centre-1, centre+1, 5))
		}
		return log
	}
	s := dropped(t, map[string]*synth.Events{"events.out.tfevents.1": logged(1e9, 5, 10, 20, 30), "events.out.tfevents.2": logged(2e9, 7, 20, 30, 40)}, "step_10.pt", "step_40.pt")
	card := after(t, s, `{"tab": "histograms"}`).Histograms.Sections[0].Cards[0]
	c := s.Chart(page.ChartQuery{Figure: "distribution", Reel: card.Reel, View: chart.View{Width: 400}})
	best := c.Markers[len(c.Markers)-1]
	testkit.Same(t, fmt.Sprint(c.Points(c.Lines[len(c.Lines)-1]), best.X, best.Y, best.Number, c.Notes), "[10 5 20 7 30 7 40 7] 40 7 1 [Left out: 2 steps abandoned at a restart.]")
}

func TestTheCardsOfOneTagShareTheirAxisOfValuesAcrossRuns(t *testing.T) {
	around := func(centre float64) *synth.Events {
		log := synth.NewEvents(1e9)
		for _, step := range []int64{1, 2} {
			log.Scalar("val_loss", step, 1).Summary(step, synth.Histogram("w", centre-1, centre+1, 5))
		}
		return log
	}
	s := dropped(t, map[string]*synth.Events{"a": around(0), "b": around(10)})
	cards := after(t, s, `{"tab": "histograms"}`).Histograms.Sections[0].Cards
	testkit.Same(t, fmt.Sprint(len(cards)), "2")
	for _, card := range cards {
		view := chart.View{Width: 620, Height: 300}
		ridges := s.Chart(page.ChartQuery{Figure: "ridges", Reel: card.Reel, View: view})
		bands := s.Chart(page.ChartQuery{Figure: "distribution", Reel: card.Reel, View: view})
		// The values run from -1 to 11. Beyond them lie a margin, and a gutter without ticks.
		testkit.Same(t, fmt.Sprintf("%.2f %v %.2f", ridges.X.Range, ridges.X.Ticks[len(ridges.X.Ticks)-1].At, bands.Y.Range), "[-1.20 12.53] 10 [-1.96 11.96]")
	}
}

func TestTheSweepSaysWhichRunsDivergedAndThatItsAxisIsLogarithmic(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{
		"a": synth.NewEvents(1e9).Curve("val_loss", 1, 1, 3, 2),
		"b": synth.NewEvents(1e9).Curve("val_loss", 1, 1, 5, math.NaN()),
	})
	after(t, s, `{"tab": "runs", "logY": true}`)
	query := page.ChartQuery{Figure: "scatter", View: chart.View{Width: 400, Height: 300}, Y: 5}
	c, rows := s.Chart(query), s.Probe(query).Rows
	testkit.Same(t, fmt.Sprint(c.Notes, strings.HasSuffix(c.Caption, ", log y"), rows[0].Cells, rows[1].Cells), "[1 run ended in NaN or infinity.] true [5] [not finite]")
	testkit.Same(t, s.Chart(page.ChartQuery{Tag: "val_loss", View: query.View}).Caption, "by step, log y")
}

func TestWhatIsLoggedAndNotShownIsNamed(t *testing.T) {
	curve := synth.Bytes(1, synth.Text(1, "pr/cat"), synth.Bytes(8, synth.Varint(1, 7)), synth.Plugin("pr_curves"))
	log := synth.NewEvents(1).Event(0, synth.Text(4, "graph")).Summary(1, curve).Curve("loss", 1, 1, 2, 1)
	s := dropped(t, map[string]*synth.Events{".": log}, "projector_config.pbtxt")
	testkit.Same(t, after(t, s, `{"tab": "curves"}`).Curves.Unshown, "Logged, but not shown: a graph, embeddings, precision-recall curves (pr/cat).")
}

func TestARestartsFirstSampleAtStepZeroAbandonsNothing(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{
		"events.out.tfevents.1": illustrated(synth.NewEvents(1e9), "old", 10, 1, 2),
		"events.out.tfevents.2": illustrated(synth.NewEvents(2e9).Summary(0, picture("p", "check")), "new", 30, 3),
	}, "step_10.pt", "step_30.pt")
	testkit.Same(t, contents(t, s, after(t, s, `{"tab": "compare"}`).Compare.Samples[0].Cells[0]), "step 10 old10")
}

// firstCard describes the Media tab's first card as it opens.
func firstCard(t *testing.T, s *page.Session, steps map[string]int64) string {
	t.Helper()
	gallery := after(t, s, `{"tab": "media"}`).Media
	frame := s.Frame(page.FrameQuery{Card: gallery.Sections[0].Cards[0], Steps: steps})
	text := gallery.Sections[0].Cards[0].Tag
	for i := range frame.Stills {
		text += " | " + contents(t, s, &frame.Stills[i])
	}
	return strings.TrimSpace(text + " " + gallery.Unshown)
}

func TestSamplesSavedAsFilesAreTiedToStepsAndADataSetIsNot(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{"logs": synth.NewEvents(1e9).Curve("val_loss", 120, 120, 2, 1, 3)},
		"step_120.pt", "step_240.pt", "step_360.pt", "data/cat_1.png", "data/cat_2.png",
		"samples/step_000120_0.png", "samples/step_000240_0.png", "samples/step_000240_1.png")
	testkit.Same(t, firstCard(t, s, nil), "samples/step_{step}_{n}.png | step 240 samples/step_000240_0.png samples/step_000240_1.png <step_240.pt: No. 1 · 1>"+
		" Tied to no step, and so not shown: 2 media files.")
}

func TestSamplesInOneFolderAStepAreTiedToSteps(t *testing.T) {
	for _, c := range []struct{ tag, steps, files string }{
		{"samples/step_{step}/{n}.png", "120 240 360", "samples/step_#/0.png samples/step_#/1.png"},
		{"samples/step_{step}/{n}.png", "240", "samples/step_#/0.png samples/step_#/1.png"},
		{"samples/{step}/img_{n}.png", "120 240 360", "samples/#/img_48213.png samples/#/img_50001.png"},
		{"checkpoint-{step}/val/cat.png", "120 240", "checkpoint-#/val/cat.png"},
		{"samples/{n}/step_{step}.png", "120 240", "samples/0/step_#.png samples/1/step_#.png"},
		{"step_{step}.png", "120 240", "epochs50/step_#.png"},
	} {
		files := strings.Fields("step_120.pt step_240.pt step_360.pt data/1/cat.png data/2/cat.png")
		for step := range strings.FieldsSeq(c.steps) {
			files = append(files, strings.Fields(strings.ReplaceAll(c.files, "#", step))...)
		}
		s := dropped(t, map[string]*synth.Events{"logs": synth.NewEvents(1e9).Curve("val_loss", 120, 120, 2, 1, 3)}, files...)
		testkit.Same(t, firstCard(t, s, nil), c.tag+" | step 240 "+strings.ReplaceAll(c.files, "#", "240")+" <step_240.pt: No. 1 · 1> Tied to no step, and so not shown: 2 media files.")
	}
}

func TestWithoutALogACheckpointIsChosenFromItsOwnFoldersSample(t *testing.T) {
	var files []string
	for _, run := range []string{"a", "b"} {
		files = append(files, run+"/voice_step1.pt", run+"/voice_step2.pt", run+"/voice_step1.wav", run+"/voice_step2.wav")
	}
	s := dropped(t, nil, files...)
	after(t, s, `{"hidden": ["b"]}`)
	testkit.Same(t, firstCard(t, s, at(1)), "voice_step{step}.wav | step 1 a/voice_step1.wav <voice_step1.pt: not ranked>")
}

func TestACheckpointThatSurvivesFromAnAbandonedBranchHasThatBranchsSample(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{
		"events.out.tfevents.1": illustrated(synth.NewEvents(1e9), "old", 10, 9, 8, 7, 1), "events.out.tfevents.2": illustrated(synth.NewEvents(2e9), "new", 20, 6, 5),
	}, "step_10.pt", "step_20.pt", "step_40.pt")
	cells := after(t, s, `{"tab": "compare", "top": 2}`).Compare.Samples[0].Cells
	testkit.Same(t, contents(t, s, cells[0])+", "+contents(t, s, cells[1]), "step 40 old40 abandoned at a restart, step 20 new20")
}

func TestOnlyASampleThatWasOfferedIsRead(t *testing.T) {
	s := dropped(t, map[string]*synth.Events{".": illustrated(synth.NewEvents(1e9), "a", 10, 1, 2)}, "data/private.png")
	offered := s.Frame(page.FrameQuery{Card: page.Card{Tag: "p", Kind: "image"}, Steps: at(20)}).Stills[0].Samples[0]
	endpoint := page.NewEndpoint(s)
	read := func(sample series.FileSample) string {
		params, err := json.Marshal(sample)
		testkit.Must(t, err)
		answer, err := endpoint.Call(page.Request{Method: "sample", Params: params})
		return fmt.Sprintf("%s %v", answer.Media, err)
	}
	testkit.Same(t, read(offered), "[{image/png a20}] <nil>")
	moved, other := offered, offered
	moved.Offset, other.Path = 0, "data/private.png"
	testkit.Same(t, read(moved)+read(other), strings.Repeat("[] there is no such sample", 2))
}
