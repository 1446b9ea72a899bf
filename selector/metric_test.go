package selector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

func TestABestFileWithOtherWeightsThanAtTheLowestLossShowsTheMetric(t *testing.T) {
	curves := []curve{values("logs", "val_loss", 0, 1, 0.9, 0.3, 0.5, 0.6), values("logs", "val_acc", 0, 1, 0.1, 0.4, 0.7, 0.6), values("logs", "val_mrr", 0, 1, 0.1, 0.8, 0.7, 0.6)}
	files := folder{
		"best.pt": weighing(3), "m_0.pt": weighing(1),
		"m_1.pt": weighing(2), "m_3.pt": weighing(4),
	}
	if r := files.rank(curves, selector.Options{}); r.Metric != "val_acc" || r.Entries[0].Checkpoint.Path != "best.pt" || !r.Entries[0].Guess {
		t.Errorf("got %+v by %s", r.Entries[0], r.Metric)
	}
}

func TestARewardThatOnlyFallsMayBeACost(t *testing.T) {
	for _, epochs := range []int64{8, 20} {
		falling := curve{".", "val_reward", 1, 1, epochs, func(step int64) float64 { return 4 + 1/float64(step) }}
		if r := (folder{}).rank([]curve{falling}, selector.Options{}); r.Mode != metric.Min || !r.ModeGuessed {
			t.Errorf("%d epochs: got %s (guess: %v)", epochs, r.Mode, r.ModeGuessed)
		}
	}
}

func TestAFileForEveryPointShowsNoMonitoredMetric(t *testing.T) {
	run := func(tag string, all ...float64) *series.Column {
		column := (&series.Log{}).Column(tag)
		for i, step := range []int64{103, 201, 307, 402, 509} {
			column.Add(series.Point{Step: step, Value: all[i]})
		}
		return column
	}
	log := &series.Log{Columns: []*series.Column{run("return_mean", 1, 2, 3, 4, 5), run("test_return_mean", 1, 2, 5, 4, 3)}}
	runs := []*series.Run{series.NewRun(series.Origin{Dir: "."}, series.File{Logs: []*series.Log{log}})}
	r := selector.NewCatalog("", strings.Fields("m_103.pt m_201.pt m_307.pt m_402.pt m_509.pt"), runs).Rank(selector.Options{})
	if r.Metric != "test_return_mean" || r.Entries[0].Checkpoint.Path != "m_307.pt" {
		t.Errorf("got %s by %s", r.Entries[0].Checkpoint.Path, r.Metric)
	}
}

func TestTheDefaultMetricAmongUnknownWords(t *testing.T) {
	loss := func(tag string) curve { return values(".", tag, 1, 1, 0.9, 0.7, 0.6, 0.5, 0.4) }
	score := func(tag string) curve { return values(".", tag, 1, 1, 0.2, 0.5, 0.8, 0.7, 0.75) }
	for want, curves := range map[string][]curve{
		"valid/smiles":             {loss("train/loss"), score("valid/smiles")},
		"valid/loss":               {loss("valid/loss"), score("valid/smiles")},
		"val/cut":                  {score("val/cut"), score("val/modularity")},
		"mIoU":                     {logged(".", "loss", 1, 1, 100), score("mIoU"), score("FA")},
		"chairs":                   {logged(".", "epe", 1, 1, 100), values(".", "chairs", 20, 20, 5, 3, 2, 2.5, 2.2)},
		"test/loss_view - l1_loss": {loss("test/loss_view - l1_loss"), score("test/loss_view - psnr")},
		"3d_valid":                 {loss("3d_eval"), loss("3d_valid")},
		"Strict":                   {loss("Loss"), score("Strict")},
		"Loss":                     {loss("Loss"), values(".", "gate", 1, 1, 0.1, 0.2, 0.3, 0.4, 0.5)},
		"val_mean_dice":            {score("val_1_dice"), score("val_2_dice"), score("val_mean_dice")},
	} {
		if got := (folder{}).rank(curves, selector.Options{}).Metric; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACounterIsNoMetric(t *testing.T) {
	curves := []curve{values("logs", "Eit", 10, 10, 10, 20, 30, 40), values("logs", "wibble", 10, 10, 3.5, 7.5, 6.5, 8.5)}
	if got := (folder{"m_10.pt": {}, "m_20.pt": {}}).rank(curves, selector.Options{}).Metric; got != "wibble" {
		t.Errorf("ranked by %s, want wibble", got)
	}
}

func TestImprovementsShowTheMetricWhereFilesHoldSeveralScores(t *testing.T) {
	losses, accuracies := []float64{0.91, 0.32, 0.43, 0.54, 0.65}, []float64{0.11, 0.22, 0.13, 0.34, 0.25}
	files := folder{}
	for _, epoch := range []int{0, 1, 3} {
		files[fmt.Sprintf("m_%d.pt", epoch)] = model(weights.Facts{Values: map[string]float64{"val_loss": losses[epoch], "val_acc": accuracies[epoch]}})
	}
	r := files.rank([]curve{values("logs", "val_loss", 0, 1, losses...), values("logs", "val_acc", 0, 1, accuracies...)}, selector.Options{})
	if r.Metric != "val_acc" || r.Entries[0].Checkpoint.Path != "m_3.pt" {
		t.Errorf("%s leads by %s, want m_3.pt by val_acc", r.Entries[0].Checkpoint.Path, r.Metric)
	}
}

func TestABareTotalIsTheLossOfTheTermsThatFall(t *testing.T) {
	curves := []curve{values(".", "total", 0, 1, 9, 5, 4, 3), values(".", "mse", 0, 1, 6, 3, 1, 2), values(".", "ssim", 0, 1, 3, 2, 3, 1)}
	if r := (folder{}).rank(curves, selector.Options{}); r.Metric != "total" || r.Mode != metric.Min || r.ModeGuessed {
		t.Errorf("ranked by %s, %s (guess: %v)", r.Metric, r.Mode, r.ModeGuessed)
	}
}

func TestTheFirstFilesRecordShowsNoDirection(t *testing.T) {
	files := folder{}
	for epoch, best := range map[int64]float64{0: 0.1746, 1: 0.2185, 2: 0.2638, 3: 0.2638} {
		files[fmt.Sprintf("m_%d.pt", epoch)] = model(weights.Facts{Epoch: &epoch, Values: map[string]float64{"monitor_best": best}})
	}
	r := files.rank([]curve{values("logs", "val_ERS", 0, 1, 0.1746, 0.2185, 0.2638, 0.2411)}, selector.Options{})
	if r.Mode != metric.Max || r.Entries[0].Checkpoint.Path != "m_2.pt" {
		t.Errorf("%s leads, by %s", r.Entries[0].Checkpoint.Path, r.Mode)
	}
}
