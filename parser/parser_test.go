package parser_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/series"
)

func parse(name string, data []byte) ([]*series.Log, error) {
	return parser.Parse(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

func points(logs []*series.Log) (all []string) {
	for _, log := range logs {
		for _, s := range series.NewRun(series.Origin{}, series.File{Logs: []*series.Log{log}}).Series {
			for p := range s.Raw.All() {
				all = append(all, strings.TrimSpace(fmt.Sprintf("%s %s@%d=%v", log.Part, s.Tag, p.Step, p.Value)))
			}
		}
	}
	return all
}

func notes(logs []*series.Log) (all string) {
	for _, log := range logs {
		all += strings.Join(log.Damage, "; ") + log.Unfinished
	}
	return all
}

func expect(t *testing.T, name, content, want string) []*series.Log {
	t.Helper()
	logs, err := parse(name, []byte(content))
	if got := strings.Join(points(logs), " "); err != nil || got != want {
		t.Errorf("%q:\n got %s (%v)\nwant %s", content, got, err, want)
	}
	return logs
}

func ExampleParse() {
	text := "epoch;val_loss\n0;0,9\n1;0,3\n"
	logs, err := parser.Parse("history.csv", io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))))
	if err != nil {
		panic(err)
	}
	for point := range logs[0].Column("val_loss").Points().All() {
		fmt.Println(point.Step, point.Value)
	}
	// Output:
	// 0 0.9
	// 1 0.3
}

func TestATableReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean, want = "step,loss,val_loss\n1,0.5,\n2000,1.25,1234.5\n", "loss@1=0.5 loss@2000=1.25 val_loss@2000=1234.5"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(clean, ",", "\t"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{
		clean, "\ufeff" + clean, string(wide), strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", "\r\r\n"),
		strings.ReplaceAll(clean, ",", ";"), strings.ReplaceAll(clean, ",", "|"), strings.ReplaceAll(clean, ",", "  ,  "),
		strings.ReplaceAll(clean, "\n", "\n\n,,\n"), strings.ReplaceAll(clean, "\n", ",\n"), strings.Replace(clean, "step", "Global Step", 1),
		"Results by step, run 7\n\n" + clean, "sep=,\n" + clean, "# a comment\n" + clean, "epoch,50,,\n" + clean,
		"step;loss;val_loss\n1;0,5;NA\n2.000;1,25;1.234,5\n",
		"\"step\",\"loss\",\"val_loss\"\n\"1\",\"0,5\",\"\"\n\"2000\",\"1,25\",\"1 234,5\"\n",
		"step,loss,val_loss\n1.0,5e-1,-\n\"2,000\",tensor(1.25),\"1,234.5\"\n",
		",step,loss,val_loss\n0,1,0.5,\n1,2000,1.25,1234.5\n",
		"step,tag,value\n1,loss,0.5\n2000,loss,1.25\n2000,val_loss,1234.5\n",
		"step,loss\n1,0.5\nstep,val_loss,loss\n2000,1234.5,1.25\n",
		"# my run\n" + `{"step": 1, "loss": 0.5}` + "\n" + `{"step": 2000, "loss": 1.25, "val_loss": 1234.5}` + "\n",
		"[\n " + `{"step": 1,` + "\n" + `"loss": 0.5}, {"step": 2000, "loss": 1.25, "val_loss": 1234.5}` + "\n]\n",
		`{"step": 1, "loss": 0.5, "note": "x"}` + "\n\n" + `{"step": 2000, "loss": "1.25", "val_loss": 1234.5, "list": [1]}`,
	} {
		if logs := expect(t, "log.csv", text, want); notes(logs) != "" {
			t.Errorf("%q: %s", text, notes(logs))
		}
	}
}

func TestKindsOfTable(t *testing.T) {
	expect(t, "a.log", "epoch,phase,loss\n1,train,2\n1,val,3\n", "train/loss@1=2 val/loss@1=3")
	expect(t, "a.csv", "fold,epoch,loss\n0,1,2\n1,1,3\n", "fold0 loss@1=2 fold1 loss@1=3")
	expect(t, "a.csv", "epoch,iter,loss\n0,0,4\n0,1,3\n1,0,2\n", "epoch@0=0 epoch@1=0 epoch@2=1 loss@0=4 loss@1=3 loss@2=2")
	expect(t, "a.csv", "Epoch,loss\n1/2,4\n2/2,nan\n", "loss@1=4 loss@2=NaN")
	expect(t, "run-a-tag-val_loss.csv", "Wall time,Step,Value\n1e9,5,0.5\n", "val_loss@5=0.5")
	expect(t, "results.txt", "epoch   loss\n  1    0.5\n", "loss@1=0.5")
	expect(t, "metrics.json", `{"iteration": 19, "val": {"loss": NaN, "acc": -Infinity}}`, "val/acc@19=-Inf val/loss@19=NaN")
	expect(t, "a.csv", "step,wibble\n1,2\n2,3\n", "wibble@1=2 wibble@2=3")
}

func TestAnAmbiguousTableIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"step;loss\n1;1,234\n2;2,345\n": `line 2: "1,234" in column "loss" could be a fraction`,
		"step,loss\n1,0,5\n2,0,4\n":     "line 2 has 3 fields but the header has 2; if its numbers have commas",
		"step,loss,loss\n1,0.5,0.4\n":   `two columns are named "loss"`,
		lfsPointer:                      "Git LFS pointer",
	} {
		if _, err := parse("log.csv", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

var lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 12345\n"

func TestDamagedRowsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"step,loss,acc\n1,2,3\n2,1.":             "cut off in line 3",
		"step,loss,acc\n1,2,3\n2,oops,\n":        `line 3: "oops" in column "loss"`,
		`{"step":1,"loss":2,"acc":3}` + "\n{\"s": "cut off in line 2",
	} {
		if logs := expect(t, "log.csv", text, "acc@1=3 loss@1=2"); !strings.Contains(notes(logs), want) {
			t.Errorf("%q: got %q, want %s", text, notes(logs), want)
		}
	}
}

// endless is a huge file of which only the start may be read.
type endless struct{ head, row string }

func (e endless) ReadAt(p []byte, offset int64) (int, error) {
	if offset > 1<<20 {
		return 0, errors.New("read too far")
	}
	return copy(p, (e.head + strings.Repeat(e.row, 2<<20/len(e.row)))[offset:]), nil
}

func TestADataSetIsNotALogAndIsNotReadWhole(t *testing.T) {
	for _, file := range []endless{
		{"id,text,label\n", "1,hello,0\n"},
		{"step,type,amount,isFraud\n", "1,PAYMENT,9839.64,0\n"},
		{"", `{"text": "a step", "label": 1}` + "\n"},
		{"", "The loss of 10 men was a step back.\n"},
	} {
		if _, err := parser.Parse("train.csv", io.NewSectionReader(file, 0, 1<<40)); !errors.Is(err, parser.ErrNotALog) {
			t.Errorf("%q: got %v", file.row, err)
		}
	}
}

const state = `{"best_metric": 0.25, "global_step": 20, "log_history": [{"loss": NaN, "step": 10}, {"step": 20, "eval_loss": 0.25, "x": "\"}"}]}`

func TestTrainerState(t *testing.T) {
	logs := expect(t, "checkpoint-20/trainer_state.json", state, "eval_loss@20=0.25 loss@10=NaN")
	if got := logs[0].State; got.Step != 20 || *got.Best != 0.25 {
		t.Errorf("got %+v", got)
	}
}

var mlflowRun = "mlruns/1/" + strings.Repeat("ab", 16)

func TestMLflow(t *testing.T) {
	expect(t, mlflowRun+"/metrics/val/loss", "1000 0.5 0\r\n2000 nan 1 set digest\n3000 0.2", "val/loss@0=0.5 val/loss@1=NaN")
	if logs := expect(t, mlflowRun+"/params/lr", "0.1", ""); logs[0].Hyperparameters["lr"] != "0.1" {
		t.Errorf("got %v", logs[0].Hyperparameters)
	}
}

func TestWandBUsesTheTrainingPosition(t *testing.T) {
	declared := synth.Bytes(12, synth.Text(2, "val/*"), synth.Text(4, "tick"))
	for want, run := range map[string]*synth.WandB{
		"a@0=1 a@1=NaN":                         synth.NewWandB().Log("a", "1", "text", `"x"`, "image", `{"_type": "image-file", "width": 3}`).Log("a", "NaN"),
		"a@50=1 b@50=2 train/global_step@50=50": synth.NewWandB().Log("a", "1", "train/global_step", "50").Log("b", "2"),
		"a@1=1 tick@0=7 val/b@7=2":              synth.NewWandB().Record(declared).Log("tick", "7").Log("a", "1", "val/b", "2"),
		"a@5=1 a@6=2 epoch@5=5 epoch@6=6":       synth.NewWandB().Log("a", "1", "epoch", "5").Log("a", "2", "epoch", "6"),
		"val.loss@0=1":                          synth.NewWandB().Log("val", `{"loss": 1}`),
	} {
		expect(t, "run-a.wandb", string(run.Data), want)
	}
}

func TestWandBConfigAndGoals(t *testing.T) {
	run := synth.NewWandB().Config("optimizer", `{"lr": 0.1, "name": "adam"}`, "_wandb", `{"a": 1}`).
		Record(synth.Bytes(12, synth.Text(1, "score"), synth.Bytes(7, synth.Varint(1, 1))))
	log := expect(t, "run-a.wandb", string(run.Data), "")[0]
	if got := fmt.Sprint(log.Hyperparameters, log.Goals); got != "map[optimizer.lr:0.1 optimizer.name:adam] map[score:min]" {
		t.Errorf("got %s", got)
	}
}

func TestWandBReadsOnFromTheBlockAfterDamage(t *testing.T) {
	run := synth.NewWandB().Log("a", "1").Log("a", "2", "pad", `"`+strings.Repeat("x", 70_000)+`"`).Log("a", "3")
	expect(t, "run-a.wandb", string(run.Data), "a@0=1 a@1=2 a@2=3")
	if logs := expect(t, "run-a.wandb", string(run.Data[:32768]), "a@0=1"); !strings.Contains(notes(logs), "cut off") {
		t.Errorf("cut at a block's end: got %q", notes(logs))
	}
	run.Data[40_000] ^= 1
	if logs := expect(t, "run-a.wandb", string(run.Data), "a@0=1 a@2=3"); !strings.Contains(notes(logs), "byte 32768 fails its checksum") {
		t.Errorf("got %q", notes(logs))
	}
}

func archiveOf(pickle []byte) []byte {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	entry, _ := writer.Create("metadata.pickle")
	_, _ = entry.Write(pickle)
	_ = writer.Close()
	return out.Bytes()
}

func corpusFile(t testing.TB, pattern string) (name string, data []byte) {
	t.Helper()
	found, _ := filepath.Glob("../testdata/corpus/" + pattern)
	if len(found) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	data, err := os.ReadFile(found[0])
	if err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(found[0]), data
}

func TestPicklesAreReadWithoutRunningOrExpanding(t *testing.T) {
	logs, err := parse(corpusFile(t, "keras-ddc/run/*--02--*"))
	if got := points(logs); err != nil || !slices.Contains(got, "lr@0=0.6000000238418579") || !slices.Contains(got, "val_loss@1=0.40606629848480225") {
		t.Errorf("got %v, %v", got, err)
	}
	for pickle, want := range map[string]string{
		"\x80\x03cos\nsystem\nX\x04\x00\x00\x00true\x85R.": "not a table",
		"\x80\x04\x8e\xff\xff\xff\xff\xff\xff\xff\x7f.":    "malformed",
		strings.Repeat("N", 17<<20):                        "larger than 16 MiB",
		strings.Repeat("]", 5<<20) + ".":                   "malformed",
	} {
		if _, err := parse("m--1--0.1.zip", archiveOf([]byte(pickle))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", pickle, err, want)
		}
	}
}

// Formats with checksums or closing brackets can tell every cut. Each byte of those with checksums is flipped too.
func TestRealFilesSurviveEveryCutAndFlip(t *testing.T) {
	for pattern, checksummed := range map[string]bool{
		"tf-checkpoint/run/logs/test/*": true, "wandb-offline/run/wandb/*/*": true, "keras-ddc/run/*--02--*": true,
		"hf-trainer/run/checkpoint-30/trainer_state.json": false, "mlflow/run/mlruns/*/*/metrics/val_loss": false,
	} {
		name, data := corpusFile(t, pattern)
		data = data[:min(len(data), 4000)]
		logs, _ := parse(name, data)
		whole := points(logs)
		check := func(what string, damaged []byte, mustSay bool) {
			logs, err := parse(name, damaged)
			got := points(logs)
			if slices.ContainsFunc(got, func(p string) bool { return !slices.Contains(whole, p) }) {
				t.Fatalf("%s, %s: invented a point among %v", name, what, got)
			}
			if mustSay && len(got) < len(whole) && err == nil && notes(logs) == "" {
				t.Fatalf("%s, %s: lost points without a word", name, what)
			}
		}
		for at := range data {
			if check(fmt.Sprint("cut at ", at), data[:at], strings.HasSuffix(name, ".json")); checksummed {
				data[at] ^= 0x10
				check(fmt.Sprint("flipped at ", at), data, true)
				data[at] ^= 0x10
			}
		}
	}
}

func fuzz(f *testing.F, name string, wrap func([]byte) []byte, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, content := range [][]byte{data, wrap(data)} {
			logs, _ := parse(name, content)
			for _, log := range logs {
				for _, s := range series.NewRun(series.Origin{}, series.File{Logs: []*series.Log{log}}).Series {
					if s.Curve().Line().Len() == 0 || s.Raw.Len() > len(content) {
						t.Errorf("%s has %d points from %d bytes, and %d on its line", s.Tag, s.Raw.Len(), len(content), s.Curve().Line().Len())
					}
				}
			}
		}
	})
}

func prefixed(head string) func([]byte) []byte {
	return func(data []byte) []byte { return append([]byte(head), data...) }
}

func FuzzTable(f *testing.F) {
	fuzz(f, "log.csv", prefixed("epoch,step,fold,loss\n"), "step;loss\n1;0,5\n", "0,1,2,3\n1,0,2,\"4\"\n", `{"step":1,"a":{"loss":NaN}}`)
}

func FuzzTrainerState(f *testing.F) {
	fuzz(f, "trainer_state.json", prefixed(`{"log_history":[`), state, strings.Repeat("[", 1000))
}

func FuzzMLflow(f *testing.F) { fuzz(f, mlflowRun+"/metrics/a", prefixed("1 "), "1 0.5 2\n") }

func FuzzWandB(f *testing.F) {
	row := synth.NewWandB().Log("a", "1", "global_step", "3", "b", `{"c":1}`).Data
	fuzz(f, "a.wandb", func(data []byte) []byte { return synth.NewWandB().Record(data).Record(data).Data }, string(row), string(row[14:]))
}

func FuzzPickle(f *testing.F) {
	fuzz(f, "m--1--0.zip", archiveOf, "\x80\x04}\x94\x8c\x07_DDC__h}(\x8c\x01a](G\x3f\xf0\x00\x00\x00\x00\x00\x00K\x01eus.")
}
