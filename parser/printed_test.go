package parser_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/parser/printed"
	"github.com/podium-ml/podium/series"
)

// outline describes logs in a line: the axis, each series as "tag step:value ...", and the mentions.
func outline(logs []*series.Log) string {
	var parts []string
	for _, log := range logs {
		axis := map[[2]bool]string{{}: "steps", {true, false}: "epochs", {false, true}: "positions"}[[2]bool{log.StepsAreEpochs, log.Unnumbered}]
		parts = append(parts, strings.TrimSpace(log.Part+" "+axis))
		for _, s := range series.NewRun(series.Origin{}, series.File{Logs: []*series.Log{log}}).Series {
			line := s.Tag
			for p := range s.Raw.All() {
				line += fmt.Sprintf(" %d:%.6g", p.Step, p.Value)
			}
			parts = append(parts, line)
		}
		for _, m := range log.Mentions {
			line := "<" + m.Name + ">"
			if m.Best {
				line += " best"
			}
			if m.Step != nil {
				line += fmt.Sprint(" at ", *m.Step)
			}
			if len(m.Values) > 0 {
				line += " " + strings.TrimPrefix(fmt.Sprint(m.Values), "map")
			}
			parts = append(parts, line)
		}
	}
	return strings.Join(parts, "; ")
}

// Each sample in the file is "== NAME: what it shows", the file's text, and "=> " with its outline.
func TestSamples(t *testing.T) {
	for _, sample := range samples(t) {
		logs, err := parse(sample.name, []byte(sample.content))
		if err != nil && !errors.Is(err, parser.ErrNotALog) {
			t.Errorf("%s: %v", sample.title, err)
		}
		if got := outline(logs); got != sample.want {
			t.Errorf("%s:\n got %s\nwant %s", sample.title, got, sample.want)
		}
	}
}

type sample struct{ title, name, content, want string }

func samples(t testing.TB) (all []sample) {
	t.Helper()
	controls := strings.NewReplacer("␍\n", "\r", "␍", "\r", "␛", "\x1b", "␉", "\t")
	for _, file := range []string{"printed", "histories", "tables"} {
		data := fixture(t, file+".txt")
		for _, section := range strings.Split("\n"+string(data), "\n== ")[1:] {
			title, rest, _ := strings.Cut(section, "\n")
			content, want, _ := strings.Cut(rest, "\n=>")
			name, _, _ := strings.Cut(title, ":")
			all = append(all, sample{title, name, controls.Replace(content + "\n"), strings.Join(strings.Fields(want), " ")})
		}
	}
	return all
}

func TestSamplesReadTheSameFromWindows(t *testing.T) {
	for _, sample := range samples(t) {
		logs, _ := parse(sample.name, []byte("\ufeff"+strings.ReplaceAll(sample.content, "\n", "\r\n")))
		if got := outline(logs); got != sample.want {
			t.Errorf("%s:\n got %s\nwant %s", sample.title, got, sample.want)
		}
	}
}

func TestPrintedNumbersAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var log, want []string
	for step := range 2000 {
		written := strconv.FormatFloat(random.NormFloat64()*100, "fe"[step%2], 1+random.IntN(18), 64)
		value, _ := strconv.ParseFloat(written, 64)
		log, want = append(log, fmt.Sprintf("step %d loss %s\n", step, written)), append(want, fmt.Sprintf("loss@%d=%v", step, value))
	}
	expect(t, "a.log", strings.Join(log, ""), strings.Join(want, " "))
}

func TestAPrintedLineGivesItsTime(t *testing.T) {
	for stamp, want := range map[string]float64{
		"2024-11-19 19:13:18,500 - INFO -": 1732043598.5, "[2024/11/19 19:13:18]": 1732043598, "2024-11-19T21:13:18+02:00": 1732043598,
		"11/12/2024 19:13:18": 0, "19:13:18": 0,
	} {
		logs := expect(t, "a.log", stamp+" epoch 1 loss 0.5\n", "loss@1=0.5")
		if got := logs[0].Columns[0].Points().First().Time; got != want {
			t.Errorf("%s: got %v, want %v", stamp, got, want)
		}
	}
}

func TestALastNumberThatWasCutIsLeftOut(t *testing.T) {
	for name, start := range map[string]string{"a.log": "epoch 1 loss 0.512\nepoch 2 loss 0.412\nepoch 3 loss ", "a.csv": "epoch,loss\n1,0.512\n2,0.412\n3,"} {
		for _, last := range []string{"0", "0.", "0.3"} {
			if logs := expect(t, name, start+last, "loss@1=0.512 loss@2=0.412"); !strings.Contains(notes(logs), "cut off in line") {
				t.Errorf("%s ending in %s: got %q", name, last, notes(logs))
			}
		}
		expect(t, name, start+"0.312", "loss@1=0.512 loss@2=0.412 loss@3=0.312")
		expect(t, name, start+"0.312\n"+strings.Repeat("\x00", 100), "loss@1=0.512 loss@2=0.412 loss@3=0.312")
	}
}

func TestAnExcerptShowsWhatWasRead(t *testing.T) {
	logs := expect(t, "a.log", "Starting\n\x1b[1mEpoch 1/2\x1b[0m Val: loss 0.5\nEpoch 2/2 Val: loss 0.4\n", "val/loss@1=0.5 val/loss@2=0.4")
	if got := fmt.Sprint(logs[0].Excerpts); got != "[{2 Epoch 1/2 Val: loss 0.5 epoch 1, val/loss = 0.5}]" {
		t.Errorf("got %s", got)
	}
}

func TestAPatternReadsWhatHasNoLabels(t *testing.T) {
	const log = "#1\nA 0.5\nB 0.7\nsaved a1.pt\n#2\nA 0.4\nB 0.6\n"
	for expression, want := range map[string]string{
		`#(?P<epoch>\d+)|B (?P<val_loss>\S+)`: "epochs; val_loss 1:0.7 2:0.6; <a1.pt> at 1",
		`(?P<split>[AB]) (?P<loss>\S+)`:       "positions; A/loss 0:0.5 1:0.4; B/loss 0:0.7 1:0.6; <a1.pt> at 0",
	} {
		pattern, err := printed.NewPattern(expression)
		if err != nil {
			t.Fatal(err)
		}
		logs, format, err := parser.Read("a.log", io.NewSectionReader(strings.NewReader(log), 0, int64(len(log))), parser.Options{Pattern: pattern})
		if got := outline(logs); got != want || format != series.Printed || err != nil {
			t.Errorf("%s: got %s (%v), want %s", expression, got, err, want)
		}
	}
	for _, expression := range []string{`(`, `(?P<epoch>\d+) (\S+)`} {
		if _, err := printed.NewPattern(expression); err == nil {
			t.Errorf("%s was taken", expression)
		}
	}
}

func TestOnlyAFileThatLooksLikeALogGetsACause(t *testing.T) {
	const words = "Starting\nLoading data\nTraceback (most recent call last):\n"
	for _, c := range []struct{ name, content, cause string }{
		{"train.log", words, "no labelled number"},
		{"log.csv", strings.Repeat("title\n", 51) + "step,val_loss\n1,1\n", "first 50 lines"},
		{"history.json", `{"a": [1, 2]}`, "no list of numbers"},
		{"history.pkl", "\x80\x04}", "cut off"},
		{"results/TD3.npy", string(fixture(t, "val_loss.npy")), "does not say what"},
		{"train.log", "", ""},
		{"notes.txt", words, ""},
		{"wandb/run-1/logs/debug.log", words, ""},
	} {
		_, err := parse(c.name, []byte(c.content))
		nothing, told := errors.AsType[*parser.NothingError](err)
		if !errors.Is(err, parser.ErrNotALog) || told != (c.cause != "") || told && !strings.Contains(nothing.Cause, c.cause) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.cause)
		}
	}
}

func barsOf(epochs, states int) []byte {
	var log bytes.Buffer
	for epoch := range epochs {
		for state := range states {
			fmt.Fprintf(&log, "\rEpoch %d: %3d%%|███▌      | %d/%d [00:%02d<00:10, 12.34it/s, loss=%.4f]", epoch, state*100/states, state+1, states, state%60, 1/float64(state+1))
		}
		log.WriteString("\n")
	}
	return log.Bytes()
}

func TestRedrawingABarTakesNoMemory(t *testing.T) {
	allocations := func(states int) float64 {
		data := barsOf(3, states)
		return testing.AllocsPerRun(1, func() { _, _ = parse("a.log", data) })
	}
	if few, many := allocations(2000), allocations(20_000); many > 2*few {
		t.Errorf("%v allocations for ten times the states that took %v", many, few)
	}
}

func BenchmarkPrinted(b *testing.B) {
	var lines bytes.Buffer
	for step := range 200_000 {
		fmt.Fprintf(&lines, "2024-11-19 19:13:%02d,755 - INFO - Epoch %d/200, step %d, loss: %.4f, acc: %.2f%%, lr: 1.0e-03\n", step%60, step/1000, step, 1/float64(step+1), float64(step%1000)/10)
	}
	for name, data := range map[string][]byte{"lines": lines.Bytes(), "bars": barsOf(20, 10_000)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := parse("a.log", data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func seedsFor(f *testing.F, endings ...string) (seeds []string) {
	f.Helper()
	for _, sample := range samples(f) {
		if slices.Contains(endings, path.Ext(sample.name)) {
			seeds = append(seeds, sample.content)
		}
	}
	return seeds
}

func FuzzPrinted(f *testing.F) {
	fuzz(f, "nohup.out", prefixed("Epoch 1 loss 0.5\nEpoch 2 "), seedsFor(f, ".log", ".out")...)
}

func FuzzNotebook(f *testing.F) {
	fuzz(f, "a.ipynb", prefixed(`{"cells": [{"outputs": [{"text": `), seedsFor(f, ".ipynb")...)
}

func FuzzHistory(f *testing.F) {
	fuzz(f, "loss_history.txt", prefixed(`{"val_loss": [`), seedsFor(f, ".json", ".txt")...)
}

func TestScoresAreFoundAmidTextThatNeverRepeats(t *testing.T) {
	var log strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&log, "sample: x%dy goes on\nstep %d loss 0.5\n", i, i)
	}
	log.WriteString("Validation\nstep 3000 accuracy 0.5\nstep 3001 accuracy 0.6\nsaved a.pt\n")
	logs, err := parse("a.log", []byte(log.String()))
	if got := outline(logs); err != nil || !strings.HasPrefix(got, "steps; accuracy 3000:0.5 3001:0.6; loss 0:0.5") || !strings.HasSuffix(got, "2999:0.5; <a.pt> at 3001") {
		t.Errorf("got %.100s (%v)", got, err)
	}
}

// afterProse puts a log behind so much text that never repeats that all its lines go through the sieve.
func afterProse(log string) []byte {
	var prose strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&prose, "x%dy\n", i)
	}
	return []byte(prose.String() + log)
}

func TestTheSieveChangesNothingThatIsRead(t *testing.T) {
	for _, s := range samples(t) {
		if !strings.HasSuffix(s.name, ".log") {
			continue
		}
		want, _ := parse(s.name, []byte("x0y\n"+s.content))
		if got, _ := parse(s.name, afterProse(s.content)); outline(got) != outline(want) {
			t.Errorf("%s:\n got %s\nwant %s", s.content, outline(got), outline(want))
		}
	}
}

func TestScoresKeepTheirNumbersWhenFreeTextIsSiftedOut(t *testing.T) {
	expect(t, "a.log", string(afterProse(`id=3fa9c2d41b step 1 | asked for 12 or so of them at once, really | loss 0.5 | from in/7_a.json
id=bb71e90c55 step 2 | a rather different prompt with no count in there | loss 0.25 | from in/b.json
`)), "loss@1=0.5 loss@2=0.25")
}

func TestTypesetBlanksAndDigitsReadAsPlainOnes(t *testing.T) {
	const at = 1710497400
	for name, text := range map[string]string{
		"a.log":   "2024-03-15\u00a010:10:00 epoch\u00a01 loss ０．５\n2024-03-15 10:20:00 epoch 2 loss 0.25\n",
		"a.csv":   "epoch,loss,timestamp\n１,０．５,2024-03-15\u00a010:10:00\n2,0.25,2024-03-15 10:20:00\n",
		"a.jsonl": "```json\n" + `{"epoch": 1, "loss": 0.5, "timestamp": "2024-03-15T12:10:00+02:00"}` + "\n" + `{"epoch": 2, "loss": 0.25}` + "\n```\n",
	} {
		logs := expect(t, name, text, "loss@1=0.5 loss@2=0.25")
		if got := logs[0].Column("loss").Points().First().Time; got != at || notes(logs) != "" {
			t.Errorf("%s: the time is %v; %s", name, got, notes(logs))
		}
	}
}

func TestJSONReadsTheSameInAFenceOrUnderAComment(t *testing.T) {
	for name, text := range map[string]string{
		"log.json":           `[{"step": 1, "loss": 0.5}, {"step": 2, "loss": 0.25}]`,
		"history.json":       `{"step": [1, 2], "loss": [0.5, 0.25]}`,
		"trainer_state.json": `{"log_history": [{"step": 1, "loss": 0.5}, {"step": "2", "loss": "0.25"}]}`,
	} {
		for _, wrapped := range []string{"```json\r\n" + text + "\r\n```\r\n", "// exported\n" + text} {
			if logs := expect(t, name, wrapped, "loss@1=0.5 loss@2=0.25"); notes(logs) != "" {
				t.Errorf("%s: %s", name, notes(logs))
			}
		}
	}
}
