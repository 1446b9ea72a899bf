package manifest_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/series"
)

func TestNoNameLeavesItsFolder(t *testing.T) {
	for name, want := range map[string]string{
		"a/b c/é.pt": "a/b c/é.pt", `..\..\x.pt`: ".._.._x.pt", "../x": "_.._/x", "/etc/x": "__/etc/x", "C:/x": "C_/x", ".. /x": "_.. _/x", "a\nb\x1b": "a_b_", "\xff.pt": "\xff.pt",
		`loss:0.5 <a|b> "c"?*.pt`: "loss_0.5 _a_b_ _c___.pt", "aux/NUL.pt": "_aux/_NUL.pt", "auxiliary.pt": "auxiliary.pt", "v1./x": "v1._/x",
	} {
		if got := manifest.SafeName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestNamesThatOnlySomeSystemsTellApartAreStoredApart(t *testing.T) {
	m := &manifest.Manifest{}
	for _, name := range []string{"a/Model.pt", "a/model.pt", "e\u0301.pt", "é.pt", "a:b", "a_b", "a/Model.pt"} {
		m.Companions = append(m.Companions, manifest.File{Path: name})
	}
	m.AssignNames()
	var got []string
	for _, file := range m.Files() {
		got = append(got, file.StoredAs)
	}
	if want := []string{"", "a/model~2.pt", "", "é~2.pt", "a_b", "a_b~2", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestADamagedManifestIsToldFromAnotherFile(t *testing.T) {
	for text, want := range map[string]error{
		`{"format": 1, "metric": "a", "checkpo`:                          manifest.ErrDamaged,
		`{"format": 1, "metric": "a", "checkpoints": [{"rank": "one"}]}`: manifest.ErrDamaged,
		`{"name": "a web app"}`:                                          manifest.ErrNotManifest,
		"\uFEFF" + `{"format": 1, "metric": "a", "checkpoints": []}`:     nil,
	} {
		if _, err := manifest.Parse([]byte(text)); !errors.Is(err, want) || strings.Contains(fmt.Sprint(err), "unmarshal") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `"><script>alert(1)</script>`
	m := &manifest.Manifest{
		Metric: "=cmd()" + markup, Notes: []string{markup}, Ties: []manifest.Tie{{Sentence: markup}},
		Checkpoints:     []manifest.Checkpoint{{Rank: 1, Path: "@" + markup, Run: "+1", Group: "-" + markup, Step: new(int64(-3)), Value: -0.5}},
		Unscored:        []manifest.Unranked{{Path: markup, Reason: markup, Packed: true}},
		Hyperparameters: map[string]map[string]string{markup: {markup: markup}},
	}
	if report := m.Report([][]series.Point{{{Step: 1, Value: 1}}}); bytes.Contains(report, []byte("<script")) || !bytes.Contains(report, []byte("<polyline")) {
		t.Errorf("got %s", report)
	}
	rows, err := csv.NewReader(bytes.NewReader(m.CSV())).ReadAll()
	if want := []string{"1", "'-" + markup, "'@" + markup, "'+1", "-3", "-0.5", "'=cmd()" + markup, "0", ""}; err != nil || !slices.Equal(rows[1], want) {
		t.Errorf("got %q, %v", rows, err)
	}
}

func TestOnlyHarmlessHyperparametersArePassedOn(t *testing.T) {
	harmless := map[string]string{"lr": "0.001", "model_name": "resnet50", "max_steps": "50000", "amp": "True", "eps": "1e-08", "train.optimizer": "AdamW", "betas": "[0.9, 0.99]"}
	all := map[string]string{
		"hub_token": "abc", "apiKey": "abc", "db.PASSWORD": "abc", "WANDB_API_KEY": "abc", "master_addr": "node7",
		"note": "hf_abcdefgh", "id": strings.Repeat("0a", 20), "args": "--token abc",
		"data": "/home/ann/data", "dirs": `["/scratch/a"]`, "win": `C:\Users\ann`, "store": "s3://bucket", "mail": "ann@example.com",
		"db_pw": "hunter2", "pin": "123456", "machine": "alice-laptop", "model": "/home/ann/m", "/home/ann": "1", "model_key": "abc",
		"node": "GPU-Box-7", "logging_dir": "runs/Jan01_22-53-09_otherbox",
	}
	maps.Copy(all, harmless)
	if got := manifest.Harmless(all); !maps.Equal(got, harmless) {
		t.Errorf("got %v", got)
	}
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(`{"format":1,"metric":"a","checkpoints":[{"path":"../a","step":1,"files":[{"path":"/a\\b","size":-1}]}],"aliases":[{"packed":true}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := manifest.Parse(data)
		if err != nil {
			return
		}
		for _, file := range m.Files() {
			if name := manifest.SafeName(file.Path); !filepath.IsLocal(name) || strings.Contains(name, `\`) {
				t.Errorf("%q would be stored as %q", file.Path, name)
			}
		}
		if text, err := m.JSON(); err != nil || len(m.CSV()) == 0 || bytes.Contains(m.Report(nil), []byte("<script")) {
			t.Errorf("%v: %s", err, text)
		}
	})
}
