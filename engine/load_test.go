package engine_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

// busyFolder refuses, as a browser does, to read its log through the first few openings. The log may grow after each.
type busyFolder struct {
	fstest.MapFS
	refusals, openings int
	growth             []byte
	lock               sync.Mutex
}

type refused struct {
	fs.File
	info fs.FileInfo
}

func (r refused) Stat() (fs.FileInfo, error) { return r.info, nil }

func (refused) ReadAt([]byte, int64) (int, error) { return 0, errors.New("it has changed") }

func (b *busyFolder) Open(name string) (fs.File, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	file, err := b.MapFS.Open(name)
	if err != nil || !strings.Contains(name, "tfevents") {
		return file, err
	}
	if b.openings++; b.openings > b.refusals {
		return file, nil
	}
	info, err := file.Stat()
	b.MapFS[name] = &fstest.MapFile{Data: slices.Concat(b.MapFS[name].Data, b.growth)}
	return refused{file, info}, err
}

func TestALogThatIsWrittenBetweenOpeningAndReadingIsOpenedAgain(t *testing.T) {
	point := events().Scalar("lr", 1, 0.1).Data
	for name, c := range map[string]struct {
		refusals, openings int
		growth             []byte
		want               string
	}{
		"written twice":          {2, 3, point, goodRanking},
		"written without an end": {100, 3, point, ""},
		"unreadable":             {100, 2, nil, ""},
	} {
		folder := &busyFolder{MapFS: goodRun().tree(), refusals: c.refusals, growth: c.growth}
		w := load(t, engine.Folder{Name: "run", FS: folder})
		if got := chosen(rank(t, w)); got != c.want || folder.openings != c.openings || (len(w.Notes()) == 0) != (c.want != "") {
			t.Errorf("%s: chose %q after %d openings, with the notes %q", name, got, folder.openings, w.Notes())
		}
	}
}

func TestSamplesCountTowardsTheLimitOnMemory(t *testing.T) {
	log := events().Scalar("loss", 1, 1).Summary(1, synth.Prose("notes", "a")).Summary(2, synth.Prose("notes", "b"))
	for limit, refused := range map[int64]bool{8: true, 9: false} {
		err := engine.New(engine.Config{MaxPoints: limit}).Add(t.Context(), engine.Folder{FS: files{eventFile: log.Data}.tree()})
		if errors.As(err, new(*engine.TooManyPointsError)) != refused {
			t.Errorf("with a limit of %d: %v", limit, err)
		}
	}
}

func TestReadingAFolderAgainNeedsRoomForBothReadings(t *testing.T) {
	for limit, want := range map[int64]error{6: engine.ErrNoRoomForBoth, 7: nil} {
		w, folder := engine.New(engine.Config{MaxPoints: limit}), engine.Folder{Name: "run", FS: goodRun().tree()}
		testkit.Must(t, w.Add(t.Context(), folder))
		if err := w.Add(t.Context(), folder); !errors.Is(err, want) {
			t.Errorf("four points twice, with a limit of %d: got %v, want %v", limit, err, want)
		}
		expect(t, rank(t, w), goodRanking)
	}
}

func TestACrowdOfLogsIsToldOfThoughSomeAreEmpty(t *testing.T) {
	run := files{}
	for job := 100; job < 350; job++ {
		run[fmt.Sprintf("slurm-%d.out", job)] = []byte("epoch 1 val_loss 0.5\nepoch 2 val_loss 0.25\nepoch 3 val_loss 0.125\n")
	}
	run["slurm-225.out"] = nil
	w := run.load(t)
	if _, points := w.Counts(); points != 0 || len(w.Notes()) != 1 || !strings.Contains(w.Notes()[0], "it and 249 files like it were not read") {
		t.Errorf("there are %d points, and the notes %q", points, w.Notes())
	}
}

type unlistable struct{}

func (unlistable) Open(string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: "/home/someone/run", Err: fs.ErrPermission}
}

func TestAFolderThatCannotBeListedKeepsItsCause(t *testing.T) {
	err := engine.New(engine.Config{}).Add(t.Context(), engine.Folder{Name: "run", FS: unlistable{}})
	if got := engine.Explain(err); !errors.Is(err, fs.ErrPermission) || got != "run: it could not be read (permission denied)" {
		t.Errorf("got %s", got)
	}
}
