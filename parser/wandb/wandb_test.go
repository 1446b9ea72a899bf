package wandb_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/parser/wandb"
	"github.com/podium-ml/podium/series"
)

func TestARunHasItsLastDisplayName(t *testing.T) {
	named := func(name string) []byte { return synth.Bytes(17, synth.Text(1, "x7k2"), synth.Text(8, name)) }
	if got := parse(t, synth.NewWandB().Record(named("draft")).Record(named("wide-resnet")).Record(named(""))).Title; got != "wide-resnet" {
		t.Errorf("got %q", got)
	}
}

func parse(t *testing.T, run *synth.WandB) *series.Log {
	t.Helper()
	log, err := wandb.Parse(io.NewSectionReader(bytes.NewReader(run.Data), 0, int64(len(run.Data))))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestMediaThatTheClientFlattenedGiveNoCurves(t *testing.T) {
	item := func(json string, keys ...string) []byte {
		var nested []byte
		for _, key := range keys {
			nested = append(nested, synth.Text(2, key)...)
		}
		return synth.Bytes(1, nested, synth.Text(16, json))
	}
	log := parse(t, synth.NewWandB().Record(synth.Bytes(2,
		item("28", "val", "digit", "width"), item(`"image-file"`, "val", "digit", "_type"), item("9", "val", "digit", "bins", "size"),
		item("0.5", "val", "digits"),
	)))
	if len(log.Columns) != 1 || log.Columns[0].Tag != "val.digits" {
		t.Errorf("got %d columns, the first being %s", len(log.Columns), log.Columns[0].Tag)
	}
}

func TestTheLastAndMostSpecificAxisCounts(t *testing.T) {
	named := func(name, axis string) []byte { return synth.Bytes(12, synth.Text(1, name), synth.Text(4, axis)) }
	glob := func(pattern, axis string) []byte { return synth.Bytes(12, synth.Text(2, pattern), synth.Text(4, axis)) }
	for about, records := range map[string][2][]byte{
		"a name declared anew":      {named("loss", "wrong"), named("loss", "right")},
		"a name before a glob":      {named("loss", "right"), glob("loss*", "wrong")},
		"the longer glob":           {glob("lo*", "right"), glob("*", "wrong")},
		"an axis that has no value": {glob("*", "right"), named("loss", "absent")},
	} {
		log := parse(t, synth.NewWandB().Record(records[0]).Record(records[1]).Log("loss", "1", "wrong", "3", "right", "7"))
		if got := log.Column("loss").Points().First().Step; got != 7 {
			t.Errorf("%s: the loss is at step %d", about, got)
		}
	}
}

func TestManyTagsAndAxesArePlacedInGoodTime(t *testing.T) {
	const rows = 60_000
	run := synth.NewWandB()
	for row := range rows {
		run.Log("step", fmt.Sprint(2*row), fmt.Sprint("sample", row), "1")
		run.Record(synth.Bytes(12, synth.Text(1, fmt.Sprint("sample", row)), synth.Text(4, "step")))
	}
	start := time.Now()
	if got := parse(t, run).Column("sample50000").Points().First().Step; got != 100_000 || time.Since(start) > 10*time.Second {
		t.Errorf("got step %d after %v", got, time.Since(start))
	}
}

func TestALongKeyIsNotRepeatedForEachMember(t *testing.T) {
	key, object := strings.Repeat("k", 1000), `{"a": 1, "b": 2}`
	log := parse(t, synth.NewWandB().Config(key, object).Log(key, object))
	if log.Hyperparameters[key] != object || len(log.Columns) > 0 || len(log.Damage) != 1 {
		t.Errorf("got %d settings, %d columns and %q", len(log.Hyperparameters), len(log.Columns), log.Damage)
	}
}
