package engine_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

func (f files) asZip(t testing.TB, method uint16) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		member, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		testkit.Must(t, err)
		_, err = member.Write(f[name])
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	return out.Bytes()
}

func (f files) asTarGz(t testing.TB) []byte {
	var out bytes.Buffer
	compressed, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	w := tar.NewWriter(compressed)
	testkit.Must(t, errors.Join(err, w.AddFS(f.tree()), w.Close(), compressed.Close()))
	return out.Bytes()
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// meter counts the openings and the bytes read of a file system's files.
type meter struct {
	fs.ReadDirFS
	opened, read atomic.Int64
}

type countedFile struct {
	fs.File
	meter *meter
}

func (m *meter) Open(name string) (fs.File, error) {
	m.opened.Add(1)
	file, err := m.ReadDirFS.Open(name)
	return countedFile{file, m}, err
}

func (f countedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.meter.read.Add(int64(len(p)))
	return f.File.(io.ReaderAt).ReadAt(p, offset)
}

func inside(archive string) string { return strings.ReplaceAll(goodRanking, "ckpt/", archive+"/ckpt/") }

func TestARunIsRankedAndPackedFromItsArchive(t *testing.T) {
	deflated := goodRun().asZip(t, zip.Deflate)
	for name, data := range map[string][]byte{
		"stored.zip": goodRun().asZip(t, zip.Store), "run-20260101T1200Z-001.ZIP": deflated, "model.tar.gz": goodRun().asTarGz(t),
		"output.tgz/run.zip": files{"run.zip": deflated}.asTarGz(t),
	} {
		outer, _, _ := strings.Cut(name, "/")
		for _, folder := range []string{"", "downloads"} {
			r := rank(t, load(t, engine.Folder{Name: folder, FS: files{outer: data}.tree()}))
			expect(t, r, inside(name))
			if got := unzipped(t, r)[name+"/ckpt/step_20.pt"]; got != "ckpt/step_20.pt" {
				t.Errorf("%s: packed %q", name, got)
			}
		}
	}
}

func TestLogsAndWeightsMayBeArchivedApart(t *testing.T) {
	weights, logs := goodRun(), files{"tb/" + eventFile: goodRun()["tb/"+eventFile]}
	delete(weights, "tb/"+eventFile)
	expect(t, rank(t, files{"logs.zip": logs.asZip(t, zip.Deflate), "weights.tgz": weights.asTarGz(t)}.load(t)), inside("weights.tgz"))
	weights["logs.zip"] = logs.asZip(t, zip.Deflate)
	expect(t, rank(t, weights.load(t)), goodRanking)
}

func TestACheckpointThatIsAnArchiveStaysOne(t *testing.T) {
	for extension, members := range map[string]string{
		".zip": "data policy.pth policy.optimizer.pth", ".pth.tar": "a/1.pt a/2.pt",
		"_hf.zip": "model-00001-of-00002.safetensors model-00002-of-00002.safetensors eval_results.json",
	} {
		run := files{"tb/" + eventFile: goodRun()["tb/"+eventFile]}
		for step := 10; step <= 40; step += 10 {
			run[fmt.Sprint("ckpt/step_", step, extension)] = files{"x": fmt.Append(nil, step)}.with(members).asZip(t, zip.Store)
		}
		expect(t, rank(t, run.load(t)), strings.ReplaceAll(goodRanking, ".pt", extension))
	}
}

func TestOtherArchivesStayClosedAndCostLittle(t *testing.T) {
	run, log := files{}, events()
	for step := range int64(500) {
		log.Scalar("eval/mean_reward", 1000*(step+1), float64(step))
		run[fmt.Sprintf("rl_model_%d_steps.zip", 1000*(step+1))] = files{"policy.pth": fmt.Append(nil, step), "data": nil}.asZip(t, zip.Store)
	}
	run["PPO_1/"+eventFile] = log.Data
	run["data/images.tar.gz"] = files{"0.bytes": randomBytes(12 << 20), "labels.csv": nil}.asTarGz(t)
	run["data/tables.zip"] = files{}.with("train.csv test.csv").asZip(t, zip.Store)
	run["model.tar.gz"] = files{}.with("config.json weights.th").asTarGz(t)
	run["best.zip"] = goodRun().with("manifest.json ranking.csv report.html").asZip(t, zip.Store)
	m := &meter{ReadDirFS: run.tree()}
	w := load(t, engine.Folder{Name: "run", FS: m})
	if count, _ := w.Counts(); count != len(run) || m.opened.Load() > 100 || m.read.Load() > 5<<20 || len(w.Notes()) > 0 {
		t.Errorf("got %d files of %d, from %d openings and %d bytes: %q", count, len(run), m.opened.Load(), m.read.Load(), w.Notes())
	}
}

func TestAnArchiveOfTheRunBesideItCountsOnce(t *testing.T) {
	run := goodRun()
	run["backup.zip"] = goodRun().asZip(t, zip.Deflate)
	expect(t, rank(t, run.load(t)), goodRanking)

	other := goodRun()
	other["tb/"+eventFile] = later().Curve("val_loss", 10, 10, 0.1, 0.9, 0.9, 0.9).Data
	run["backup.zip"] = other.asZip(t, zip.Deflate)
	if got := chosen(rank(t, run.load(t))); !strings.HasPrefix(got, "backup.zip/ckpt/step_10.pt=0.1") {
		t.Errorf("another run with the same names: chose %s", got)
	}
}

func TestAnArchiveThatCannotBeUsedIsNamed(t *testing.T) {
	whole := goodRun().asZip(t, zip.Deflate)
	wrap := func(data []byte) []byte { return files{"run.zip": data}.asZip(t, zip.Store) }
	for note, data := range map[string][]byte{
		"run.zip: the archive is cut off":                       whole[:len(whole)/2],
		"run.zip: it is not a zip or tar archive":               []byte("<html>Quota exceeded</html>"),
		"run.zip/run.zip/run.zip: it lies inside 2 other archi": wrap(wrap(whole)),
	} {
		expect(t, rank(t, files{"run.zip": data}.load(t)), "", note)
	}
}

func TestFollowingListsAnArchiveAgainOnlyWhenItChanges(t *testing.T) {
	tree := files{"run.tgz": goodRun().asTarGz(t)}.tree()
	m := &meter{ReadDirFS: tree}
	w := load(t, engine.Folder{FS: m})
	before := m.read.Load()
	if changed, err := w.Refresh(t.Context()); changed || err != nil || m.read.Load() != before {
		t.Errorf("got %v and %v, and read %d bytes", changed, err, m.read.Load()-before)
	}
	run := goodRun()
	run["tb/"+eventFile] = events().Curve("val_loss", 10, 10, 0.5, 0.25, 0.375, 0.125, 1).Data
	tree["run.tgz"] = files{"run.tgz": run.asTarGz(t)}.tree()["run.tgz"]
	_, err := w.Refresh(t.Context())
	if testkit.Must(t, err); !strings.HasPrefix(chosen(rank(t, w)), "run.tgz/ckpt/step_40.pt") {
		t.Errorf("chose %s", chosen(rank(t, w)))
	}
}

func TestRankingADeflatedZipInflatesLittleOfItsCheckpoints(t *testing.T) {
	run := goodRun()
	for step := 10; step <= 40; step += 10 {
		run[fmt.Sprintf("ckpt/step_%d.pt", step)] = synth.Torch(synth.Dict{"step", step, "model", synth.StateDict(uint64(step), 1, 1500)})
	}
	data := run.asZip(t, zip.Deflate)
	m := &meter{ReadDirFS: files{"run.zip": data}.tree()}
	if expect(t, rank(t, load(t, engine.Folder{FS: m})), inside("run.zip")); m.read.Load() > int64(len(data)/4) {
		t.Errorf("read %d bytes of %d", m.read.Load(), len(data))
	}
}

func TestFollowingADatabaseNoticesItsWriteAheadLog(t *testing.T) {
	dir := files{}.with("lora_000000010.safetensors lora_000000020.safetensors").onDisk(t)
	trainer, err := sqlite3.Open(filepath.Join(dir, "loss_log.db"))
	testkit.Must(t, err)
	testkit.Must(t, trainer.Exec(`PRAGMA journal_mode = wal; CREATE TABLE steps (step, wall_time); CREATE TABLE metrics (step, key, value_real, value_text);
		INSERT INTO metrics VALUES (5, 'loss', 0.5, NULL), (10, 'loss', 0.5, NULL)`))
	w := load(t, engine.Folder{Name: "run", FS: os.DirFS(dir)})
	testkit.Must(t, trainer.Exec("INSERT INTO metrics VALUES (15, 'loss', 0.25, NULL), (20, 'loss', 0.25, NULL)"))
	_, err = w.Refresh(t.Context())
	testkit.Must(t, errors.Join(err, trainer.Close()))
	expect(t, rank(t, w), "lora_000000020.safetensors=0.25 lora_000000010.safetensors=0.5")
}

func TestAnArchiveWhoseLogGoesFurtherThanTheUnpackedOneIsOpened(t *testing.T) {
	run := files{"metrics.csv": table(800)}.with("step_700.pt step_800.pt")
	run["newer.zip"] = files{"metrics.csv": table(900)}.with("step_700.pt step_800.pt").asZip(t, zip.Deflate)
	if _, points := run.load(t).Counts(); points != 1700 {
		t.Errorf("there are %d points", points)
	}
	run["metrics.csv"] = table(950)
	if _, points := run.load(t).Counts(); points != 950 {
		t.Errorf("beside a longer log, there are %d points", points)
	}
}
