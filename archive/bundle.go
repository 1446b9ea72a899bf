package archive

import (
	"context"
	"fmt"
	"hash"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Bundle is the chosen files and the documents that explain them. Once made, it does not depend on the workspace.
type Bundle struct {
	Manifest *manifest.Manifest
	// Remarks say what is not handed over as it was. The manifest's notes hold them too.
	Remarks []string
	// SHA256, if set, makes the digests of a SHA256SUMS file. It is handed in so that the page need not link Go's cryptography.
	SHA256 func() hash.Hash

	w      *engine.Workspace
	items  []*item
	curves [][]series.Point
}

// item is a file of a bundle.
type item struct {
	Member
	file engine.File
	// listedCRC is what the manifest that chose the file says of it, or "".
	listedCRC string
	sha256    []byte
}

// document is one of Podium's own files.
type document struct {
	name    string
	content []byte
}

// NewBundle gathers what is to be handed over.
func NewBundle(ctx context.Context, r *engine.Result) (*Bundle, error) {
	if lacking := r.Lacking(); lacking != "" {
		return nil, &engine.NothingError{Reason: lacking}
	}
	m, err := identify(ctx, r)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Manifest: m, w: r.Workspace(), curves: reportCurves(r)}
	packed := map[string]bool{}
	for _, listed := range m.Files() {
		if !packed[listed.Path] {
			packed[listed.Path] = true
			it := &item{Member: Member{Name: listed.StoredName()}, file: b.w.File(listed.Path), listedCRC: r.ListedCRC(listed.Path)}
			b.aimTracker(r, it)
			b.items = append(b.items, it)
		}
	}
	m.Notes = append(m.Notes, b.Remarks...)
	switch {
	case len(b.items) > 0:
		return b, b.verify(ctx)
	case r.Problem != "":
		return nil, &engine.NothingError{Reason: r.Problem}
	case r.StepsOnly:
		return nil, &engine.NothingError{Reason: "There are only logs here, and no checkpoint to pack. Add the folder with the weights."}
	}
	return nil, &engine.NothingError{Reason: "No checkpoint is chosen."}
}

func reportCurves(r *engine.Result) [][]series.Point {
	const columns, most = 400, 8
	var curves [][]series.Point
	var drawn []*selector.Source
	for _, e := range r.Chosen() {
		if e.Source == nil || slices.Contains(drawn, e.Source) || len(drawn) == most {
			continue
		}
		drawn = append(drawn, e.Source)
		line := e.Training.Line(e.Source)
		edges := make([]float64, columns+1)
		for i := range edges {
			edges[i] = float64(line.First().Step) + float64(line.Last().Step-line.First().Step)*float64(i)/columns
		}
		curves = append(curves, series.Thin(line, series.Columns{Edges: edges}, 0).Raw)
	}
	return curves
}

// Size returns the bytes of the user's files.
func (b *Bundle) Size() int64 {
	var total int64
	for _, it := range b.items {
		total += it.Size
	}
	return total
}

// Contents says in a phrase what the bundle holds.
func (b *Bundle) Contents() string {
	return fmt.Sprintf("%s (%s) and the manifest", human.Count(len(b.items), "file"), human.Bytes(b.Size()))
}

// verify checks that every file is still there, and unchanged.
func (b *Bundle) verify(ctx context.Context) error {
	return b.w.Each(ctx, len(b.items), func(_ context.Context, i int) error {
		it := b.items[i]
		o, err := it.file.Open()
		if err != nil {
			return err
		}
		defer o.Release()
		it.Size, it.Modified = o.Size(), o.Modified()
		return nil
	})
}

// stream sends a file to out, and takes its checksums on the way.
func (b *Bundle) stream(ctx context.Context, it *item, job *engine.Job, out io.Writer) error {
	var digest hash.Hash
	if b.SHA256 != nil {
		digest = b.SHA256()
		out = io.MultiWriter(out, digest)
	}
	sum, err := it.file.Stream(ctx, out, job)
	if err != nil {
		return err
	}
	if digest != nil {
		it.sha256 = digest.Sum(nil)
	}
	return it.setChecksum(sum)
}

func (it *item) setChecksum(sum uint32) error {
	if it.CRC32 = sum; it.listedCRC != "" && it.listedCRC != it.checksumText() {
		return &engine.NothingError{Reason: it.file.Path + " is not the file that the manifest lists: its CRC-32 differs."}
	}
	return nil
}

func (it *item) checksumText() string { return fmt.Sprintf("%08x", it.CRC32) }

// documents writes Podium's own files, once the checksums are known. taken marks further names to avoid.
func (b *Bundle) documents(taken func(name string, content []byte) bool) ([]document, error) {
	byPath, used := map[string]*item{}, map[string]bool{}
	for _, it := range b.items {
		top, _, _ := strings.Cut(it.Name, "/")
		byPath[it.file.Path], used[strings.ToLower(top)] = it, true
	}
	for _, listed := range b.Manifest.Files() {
		listed.Size, listed.CRC32 = byPath[listed.Path].Size, byPath[listed.Path].checksumText()
	}
	text, err := b.Manifest.JSON()
	if err != nil {
		return nil, err
	}
	documents := []document{{manifest.Name, text}, {manifest.RankingName, b.Manifest.CSV()}, {manifest.ReportName, b.Manifest.Report(b.curves)}}
	if b.SHA256 != nil {
		var sums []byte
		for _, it := range b.items {
			sums = fmt.Appendf(sums, "%x  %s\n", it.sha256, it.Name)
		}
		documents = append(documents, document{manifest.SumsName, sums})
	}
	for i := range documents {
		documents[i].name = manifest.FreeName(documents[i].name, func(name string) bool { return used[strings.ToLower(name)] || taken(name, documents[i].content) })
	}
	return documents, nil
}

// newest returns the time to give Podium's own files, so that the same choice makes the same bytes.
func (b *Bundle) newest() time.Time {
	return slices.MaxFunc(b.items, func(x, y *item) int { return x.Modified.Compare(y.Modified) }).Modified
}
