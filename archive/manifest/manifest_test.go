package manifest_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/series"
)

// hollowZip reads as a zip whose members are all zeros, without storing them.
type hollowZip map[int64][]byte

func (h hollowZip) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	for at, part := range h {
		if at < offset+int64(len(p)) && offset < at+int64(len(part)) {
			copy(p[max(0, at-offset):], part[max(0, offset-at):])
		}
	}
	return len(p), nil
}

func TestZip64SizesAndOffsets(t *testing.T) {
	for _, sizes := range [][]int64{{4<<30 + 1, 5}, {1<<32 - 1, 5}, {3 << 29, 3 << 29, 3 << 29, 5}, make([]int64, 70_000)} {
		members := make([]manifest.Member, len(sizes))
		for i, size := range sizes {
			members[i] = manifest.Member{Name: "é", Size: size}
		}
		layout, err := manifest.Lay(members)
		if err != nil {
			t.Fatal(err)
		}
		offsets, last := layout.Offsets(members), len(sizes)-1
		end := offsets[last] + sizes[last]
		file := hollowZip{end: layout.Directory, offsets[last] - int64(len(layout.Headers[last])): layout.Headers[last]}
		reader, err := zip.NewReader(io.NewSectionReader(file, 0, 1<<40), end+int64(len(layout.Directory)))
		if err != nil {
			t.Fatal(err)
		}
		got, err := reader.File[last].DataOffset()
		if first := reader.File[0]; err != nil || got != offsets[last] || first.UncompressedSize64 != uint64(sizes[0]) || first.Method != zip.Store || first.NonUTF8 {
			t.Errorf("%d members: the last is at %d, want %d; error %v", len(sizes), got, offsets[last], err)
		}
	}
}

func TestNoNameLeavesItsFolder(t *testing.T) {
	for name, want := range map[string]string{
		"a/b c/é.pt": "a/b c/é.pt", `..\..\x.pt`: ".._.._x.pt", "../x": "_.._/x", "/etc/x": "__/etc/x", "C:/x": "C_/x", ".. /x": "_.. _/x", "a\nb\x1b": "a_b_", "\xff.pt": "\xff.pt",
	} {
		if got := manifest.SafeName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestNamesThatOnlySomeSystemsTellApartGetANote(t *testing.T) {
	compose := strings.NewReplacer("e\u0301", "é").Replace
	if notes := manifest.Clashes([]string{"a/Model.pt", "a/model.pt", "e\u0301.pt", "é.pt", "b"}, compose); len(notes) != 2 {
		t.Errorf("got %q", notes)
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
	harmless := map[string]string{"lr": "0.001", "model": "meta-llama/Llama-3-8B", "max_tokens": "512", "tokenizer": "bpe", "betas": "[0.9, 0.99]"}
	all := map[string]string{
		"hub_token": "abc", "apiKey": "abc", "db.PASSWORD": "abc", "WANDB_API_KEY": "abc", "master_addr": "node7",
		"note": "hf_abcdefgh", "id": strings.Repeat("0a", 20), "args": "--token abc",
		"data": "/home/ann/data", "dirs": `["/scratch/a"]`, "win": `C:\Users\ann`, "store": "s3://bucket", "mail": "ann@example.com",
		"node": "GPU-Box-7", "logging_dir": "runs/Jan01_22-53-09_otherbox",
	}
	maps.Copy(all, harmless)
	if got := manifest.NewRedactor([]string{"a/events.out.tfevents.1700000000.gpu-box-7.123.0"}).Hyperparameters(all); !maps.Equal(got, harmless) {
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
		if text, err := m.JSON(); err != nil || !manifest.IsOwn(m.CSV()) || bytes.Contains(m.Report(nil), []byte("<script")) {
			t.Errorf("%v: %s", err, text)
		}
	})
}
