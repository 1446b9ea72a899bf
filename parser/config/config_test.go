package config_test

import (
	"fmt"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/podium-ml/podium/parser/config"
	"github.com/podium-ml/podium/series"
)

func parse(t *testing.T, name, text string) *series.Log {
	t.Helper()
	log, err := config.Parse(name, io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestOrigin(t *testing.T) {
	for name, want := range map[string]string{
		"version_0/hparams.yaml": "version_0 hparams.yaml", "args.yaml": ". args.yaml", "a/Config.json": "a Config.json",
		"a/train_config.yml": "a train_config.yml", "out/10-00/.hydra/config.yaml": "out/10-00 .hydra/config.yaml",
		"out/.hydra/hydra.yaml": "", "out/checkpoint-500/config.json": "", "a/tokenizer_config.json": "", "conda.yaml": "",
	} {
		if dir, file, _ := config.Origin(name); strings.TrimSpace(dir+" "+file) != want {
			t.Errorf("%s: got %q and %q, want %q", name, dir, file, want)
		}
	}
}

func TestSettingsAreFlattened(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       map[string]string
	}{
		{"config.yaml", "lr: 1e-3\r\nmodel:\r\n  sizes: [64, 32]\r\n  note: ~\r\ncallbacks:\r\n- monitor: val/acc\r\n",
			map[string]string{"lr": "1e-3", "model.sizes": "[64, 32]", "callbacks.0.monitor": "val/acc"}},
		{"hparams.yaml", "args: !!python/object:argparse.Namespace\n  betas: !!python/tuple [0.9, 0.99]\n", map[string]string{"args.betas": "[0.9, 0.99]"}},
		{"args.yaml", "base: &b {lr: 1, wd: 2}\nrun:\n  lr: 3\n  <<: *b\n", map[string]string{"base.lr": "1", "base.wd": "2", "run.lr": "3", "run.wd": "2"}},
		{"config.json", "\ufeff{\"clip\": Infinity, \"data\": {\"name\": \"a b\", \"size\": [\n 1,\n 2\n]}, \"seed\": null}",
			map[string]string{"clip": "Infinity", "data.name": "a b", "data.size": "[1, 2]"}},
		{"config.yaml", "_wandb:\n  value:\n    cli_version: 0.25.1\nopt:\n  value:\n    lr: 0.1\n", map[string]string{"opt.lr": "0.1"}},
	} {
		if log := parse(t, c.name, c.text); !maps.Equal(log.Hyperparameters, c.want) || log.Damage != nil {
			t.Errorf("%q: got %v and %v", c.text, log.Hyperparameters, log.Damage)
		}
	}
}

func TestWhatIsNoMappingIsLeftAlone(t *testing.T) {
	for name, text := range map[string]string{"args.json": "[1, 2]", "args.yaml": "- a\n", "hparams.yaml": ""} {
		if log := parse(t, name, text); log != nil {
			t.Errorf("%s: got %v", name, log)
		}
	}
}

func TestDamageAndLimitsAreNamed(t *testing.T) {
	laughs := "a0: &a0 {x: 1}\n"
	for i := range 12 {
		laughs += strings.ReplaceAll(fmt.Sprintf("a%d: &a%[1]d {a: @, b: @, c: @, d: @, e: @}\n", i+1), "@", fmt.Sprint("*a", i))
	}
	for _, c := range [][3]string{
		{"config.yaml", "a: 1\nb: secret: 2\n", "line 2"},
		{"config.yaml", laughs, "more than 5000 settings"},
		{"config.yaml", "a: &a {b: *a}", "deeper than 16"},
		{"config.json", `{"a": 1, "b": {"c`, "cut off"},
		{"config.json", strings.Repeat(" ", 2<<20), "larger than 1 MiB"},
	} {
		if got := strings.Join(parse(t, c[0], c[1]).Damage, "; "); !strings.Contains(got, c[2]) {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &a [1, *a]\nb: {<<: [{c: 1}], d: [{e: 2}]}\n")
	f.Add(`{"a": {"b": [1, NaN]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"config.yaml", "config.json"} {
			if log := parse(t, name, text); log != nil && len(log.Hyperparameters) > 5000 {
				t.Errorf("%d settings", len(log.Hyperparameters))
			}
		}
	})
}
