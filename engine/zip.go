package engine

import (
	"context"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
)

// ZipPart is a stretch of a zip: bytes, or else a whole file of the user's.
type ZipPart struct {
	Bytes []byte
	// File is open; the caller closes it.
	File fs.File
}

func (b *Bundle) members() []manifest.Member {
	members := make([]manifest.Member, len(b.items))
	for i, it := range b.items {
		members[i] = it.Member
	}
	return members
}

// frame returns the header of each item, and all that follows the last one.
func (b *Bundle) frame() (headers [][]byte, tail []byte, err error) {
	documents, err := b.documents(func(string, []byte) bool { return false })
	if err != nil {
		return nil, nil, err
	}
	members := b.members()
	for _, d := range documents {
		members = append(members, manifest.Member{Name: d.name, Size: int64(len(d.content)), Modified: b.newest(), CRC32: crc32.ChecksumIEEE(d.content)})
	}
	layout, err := manifest.Lay(members)
	if err != nil {
		return nil, nil, err
	}
	for i, d := range documents {
		tail = append(append(tail, layout.Headers[len(b.items)+i]...), d.content...)
	}
	return layout.Headers[:len(b.items)], append(tail, layout.Directory...), nil
}

// WriteZip writes the zip in one pass: the files go to their places in parallel, and the headers follow.
func (b *Bundle) WriteZip(ctx context.Context, out io.WriterAt) error {
	members := b.members()
	draft, err := manifest.Lay(members)
	if err != nil {
		return err
	}
	offsets, j := draft.Offsets(members), b.newJob("Writing the zip")
	if err := b.w.Each(ctx, len(b.items), func(ctx context.Context, i int) error {
		return b.stream(ctx, b.items[i], j, io.NewOffsetWriter(out, offsets[i]))
	}); err != nil {
		return err
	}
	if err := b.verify(ctx); err != nil {
		return err
	}
	headers, tail, err := b.frame()
	if err != nil {
		return err
	}
	for i, header := range headers {
		if _, err := out.WriteAt(header, offsets[i]-int64(len(header))); err != nil {
			return err
		}
	}
	last := len(members) - 1
	_, err = out.WriteAt(tail, offsets[last]+members[last].Size)
	return err
}

// Unchecksummed returns the bundle if some of its CRCs are still unknown and it is no larger than limit, or else nil.
func (r *Result) Unchecksummed(ctx context.Context, limit int64) (*Bundle, error) {
	var total int64
	unknown := false
	for _, e := range r.Chosen() {
		size, _ := r.Size(e)
		total += size
		unknown = unknown || slices.ContainsFunc(r.FilesOf(e), func(name string) bool { return r.w.fileAt(name).checksum == nil })
	}
	if !unknown || total > limit || !r.w.Connected() {
		return nil, nil
	}
	return r.Bundle(ctx)
}

// Checksum reads the files whose CRC is not known yet. Calling it early makes ZipParts quick.
func (b *Bundle) Checksum(ctx context.Context) error {
	j := b.newJob("Checking the files")
	return b.w.Each(ctx, len(b.items), func(ctx context.Context, i int) error {
		it := b.items[i]
		if known := it.file.checksum; known != nil && b.SHA256 == nil && !it.file.frozen {
			it.CRC32 = *known
			j.advance(it.Size)
			return nil
		}
		return b.stream(ctx, it, j, io.Discard)
	})
}

// ZipParts returns the zip as parts to be joined, so that a browser can copy the files straight from disk.
func (b *Bundle) ZipParts(ctx context.Context) ([]ZipPart, error) {
	if err := b.Checksum(ctx); err != nil {
		return nil, err
	}
	headers, tail, err := b.frame()
	if err != nil {
		return nil, err
	}
	parts := make([]ZipPart, 2*len(b.items), 2*len(b.items)+1)
	err = b.w.Each(ctx, len(b.items), func(_ context.Context, i int) error {
		it := b.items[i]
		o, err := it.file.openUnchanged(it.path)
		if err != nil {
			return err
		}
		parts[2*i].Bytes, parts[2*i+1].File = headers[i], o.Handle
		// A browser finds out that a file has changed only when it reads from it.
		if _, err := o.ReadAt(make([]byte, 1), 0); err != nil && it.Size > 0 {
			return &ChangedError{it.path, err}
		}
		return nil
	})
	return append(parts, ZipPart{Bytes: tail}), err
}

// ChangedLogs names the logs of chosen entries that are no longer as they were read.
func (r *Result) ChangedLogs() []string {
	const most = 20
	dirs := map[string]bool{}
	for _, e := range r.Chosen() {
		if e.Source != nil {
			dirs[e.Source.Run.Dir] = true
		}
	}
	var changed []string
	looked := 0
	for name, f := range r.w.files {
		if f.logs == nil || f.fs == nil || !dirs[path.Dir(name)] || looked == most {
			continue
		}
		looked++
		o, err := f.open()
		if err == nil {
			_, err = o.ReadAt(make([]byte, min(1, o.Size())), 0)
			o.Release()
		}
		if err != nil && f.stamp.size > 0 || err == nil && !o.stamp.equal(*f.stamp) {
			changed = append(changed, name)
		}
	}
	return changed
}
