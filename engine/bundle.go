package engine

import (
	"context"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/internal/crc"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Bundle is the chosen files and the documents that explain them. Once made, it does not depend on the workspace.
type Bundle struct {
	Manifest *manifest.Manifest
	// SHA256, if set to sha256.New, adds a SHA256SUMS file. It is passed in to keep the crypto packages out of the page.
	SHA256 func() hash.Hash

	w      *Workspace
	items  []*item
	curves [][]series.Point
}

// item is a file of a bundle.
type item struct {
	manifest.Member
	path   string
	file   *file
	sha256 []byte
}

// document is one of Podium's own files.
type document struct {
	name    string
	content []byte
}

// Bundle gathers what is to be handed over.
func (r *Result) Bundle(ctx context.Context) (*Bundle, error) {
	if len(r.Missing) > 0 {
		return nil, &NothingError{"The manifest lists checkpoints that are not here: " + strings.Join(r.Missing[:min(len(r.Missing), 5)], "; ") + "."}
	}
	m, err := r.Manifest(ctx)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Manifest: m, w: r.w, curves: r.reportCurves()}
	stored := map[string]string{}
	for _, listed := range m.Files() {
		name := manifest.SafeName(listed.Path)
		if other, taken := stored[name]; taken && other != listed.Path {
			return nil, fmt.Errorf("%q and %q would have the same name in the archive; rename one", other, listed.Path)
		} else if !taken {
			stored[name] = listed.Path
			b.items = append(b.items, &item{Member: manifest.Member{Name: name}, path: listed.Path, file: r.w.fileAt(listed.Path)})
		}
	}
	switch {
	case len(b.items) > 0:
		return b, b.verify(ctx)
	case r.Problem != "":
		return nil, &NothingError{r.Problem}
	case r.StepsOnly:
		return nil, &NothingError{"There are only logs here, and no checkpoint to pack. Add the folder with the weights."}
	}
	return nil, &NothingError{"No checkpoint is chosen."}
}

func (r *Result) reportCurves() [][]series.Point {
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
	return b.w.eachLookup(ctx, len(b.items), func(_ context.Context, i int) error {
		it := b.items[i]
		o, err := it.file.openUnchanged(it.path)
		if err != nil {
			return err
		}
		defer o.Release()
		it.file.stamp, it.Size, it.Modified = &o.stamp, o.stamp.size, o.stamp.modified
		return nil
	})
}

func (b *Bundle) newJob(name string) *job {
	j := &job{w: b.w, name: name}
	j.total.Store(b.Size())
	return j
}

const chunkSize = 1 << 20

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// stream sends a file to out, and takes its checksums on the way.
func (b *Bundle) stream(ctx context.Context, it *item, j *job, out io.Writer) error {
	o, err := it.file.openUnchanged(it.path)
	if err != nil {
		return err
	}
	defer o.Release()
	chunk, _ := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)
	var digest hash.Hash
	if b.SHA256 != nil {
		digest = b.SHA256()
		out = io.MultiWriter(out, digest)
	}
	var sum uint32
	for offset := int64(0); offset < it.Size; offset += chunkSize {
		data := chunk[:min(chunkSize, it.Size-offset)]
		if n, err := o.ReadAt(data, offset); n < len(data) {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return &ChangedError{it.path, err}
		}
		if _, err := out.Write(data); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		sum = crc.Consume(sum, data)
		j.advance(int64(len(data)))
	}
	if past, _ := o.whole.ReadAt(chunk[:1], it.Size); past > 0 || it.file.checksum != nil && *it.file.checksum != sum {
		return &ChangedError{Path: it.path}
	}
	if it.CRC32, it.file.checksum = sum, &sum; digest != nil {
		it.sha256 = digest.Sum(nil)
	}
	return nil
}

// documents writes Podium's own files, once the checksums are known. taken marks further names to avoid.
func (b *Bundle) documents(taken func(name string, content []byte) bool) ([]document, error) {
	byPath, used := map[string]*item{}, map[string]bool{}
	for _, it := range b.items {
		top, _, _ := strings.Cut(it.Name, "/")
		byPath[it.path], used[strings.ToLower(top)] = it, true
	}
	for _, listed := range b.Manifest.Files() {
		listed.Size, listed.CRC32 = byPath[listed.Path].Size, fmt.Sprintf("%08x", byPath[listed.Path].CRC32)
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
