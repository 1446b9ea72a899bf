package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestBestPrintsPathsThatOpenFromTheCurrentFolder(t *testing.T) {
	dir := finishedRun(t)
	t.Chdir(filepath.Join(dir, "runs"))
	if out, _ := podium(t, exitDone, "best", "..", "--top", "2"); out != filepath.FromSlash("../checkpoint-200\n../checkpoint-300\n") {
		t.Errorf("printed %q", out)
	}
	if out, _ := podium(t, exitNothing, "best"); out != "" {
		t.Errorf("with logs alone: printed %q", out)
	}
}

func TestRunsAndTagsListWhatAFolderHolds(t *testing.T) {
	t.Chdir(finishedRun(t))
	out, _ := podium(t, exitDone, "runs")
	holds(t, strings.Join(strings.Fields(out), " "), "CHECKPOINTS runs - 1970-01-01 00:00 600 1 6 6")
	out, _ = podium(t, exitDone, "tags")
	holds(t, strings.Join(strings.Fields(out), " "), "eval/loss min 1 6 2 9 the default metric")
	out, _ = podium(t, exitDone, "tags", "--json")
	holds(t, out, `"name": "eval/loss"`, `"default": true`)
	if out, _ = podium(t, exitNothing, "runs", t.TempDir(), "--json"); out != "[]\n" {
		t.Errorf("an empty folder: printed %q", out)
	}
}

func TestPodiumsOwnZipIsRankedWhenItIsAllThereIs(t *testing.T) {
	packed := filepath.Join(t.TempDir(), "best.zip")
	podium(t, exitDone, "zip", finishedRun(t), "-o", packed)
	out, _ := podium(t, exitDone, "rank", packed, "--top", "1")
	holds(t, out, "1     best.zip/checkpoint-200")
}
