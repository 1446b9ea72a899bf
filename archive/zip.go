package archive

import (
	"context"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/podium-ml/podium/engine"
)

// ZipPart is a stretch of a zip: bytes, or else a whole file of the user's.
type ZipPart struct {
	Bytes []byte
	// File is open; the caller closes it.
	File fs.File
}

func (b *Bundle) members() []Member {
	members := make([]Member, len(b.items))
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
		members = append(members, Member{Name: d.name, Size: int64(len(d.content)), Modified: b.newest(), CRC32: crc32.ChecksumIEEE(d.content)})
	}
	layout, err := Lay(members)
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
	draft, err := Lay(members)
	if err != nil {
		return err
	}
	offsets, j := draft.Offsets(members), b.w.NewJob("Writing the zip", b.Size())
	if err := b.w.Each(ctx, len(b.items), func(ctx context.Context, i int) error {
		return b.stream(ctx, b.items[i], j, io.NewOffsetWriter(out, offsets[i]))
	}); err != nil {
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

// checkedFrame is frame, after a reading for the checksums that are not known yet.
func (b *Bundle) checkedFrame(ctx context.Context) (headers [][]byte, tail []byte, err error) {
	if err := b.Checksum(ctx); err != nil {
		return nil, nil, err
	}
	return b.frame()
}

// ZipSize returns how many bytes StreamZip will write. It takes the checksums, which Podium's own files hold.
func (b *Bundle) ZipSize(ctx context.Context) (int64, error) {
	headers, tail, err := b.checkedFrame(ctx)
	size := b.Size() + int64(len(tail))
	for _, header := range headers {
		size += int64(len(header))
	}
	return size, err
}

// StreamZip writes the zip from start to end, as a pipe needs. That takes a first reading for the checksums.
func (b *Bundle) StreamZip(ctx context.Context, out io.Writer) error {
	headers, tail, err := b.checkedFrame(ctx)
	if err != nil {
		return err
	}
	job := b.w.NewJob("Writing the zip", b.Size())
	for i, it := range b.items {
		if _, err := out.Write(headers[i]); err != nil {
			return err
		}
		if _, err := it.file.Stream(ctx, out, job); err != nil {
			return err
		}
	}
	_, err = out.Write(tail)
	return err
}

// Unchecksummed returns the bundle if some of its CRCs are still unknown and it is no larger than limit, or else nil.
func Unchecksummed(ctx context.Context, r *engine.Result, limit int64) (*Bundle, error) {
	var total int64
	unknown := false
	for _, e := range r.Chosen() {
		for _, name := range r.FilesOf(e) {
			file := r.Workspace().File(name)
			_, known := file.Checksum()
			total, unknown = total+file.Size(), unknown || !known
		}
	}
	if !unknown || total > limit || !r.Workspace().Connected() {
		return nil, nil
	}
	return NewBundle(ctx, r)
}

// Checksum reads the files whose CRC is not known yet. Calling it early makes ZipParts quick.
func (b *Bundle) Checksum(ctx context.Context) error {
	job := b.w.NewJob("Checking the files", b.Size())
	return b.w.Each(ctx, len(b.items), func(ctx context.Context, i int) error {
		it := b.items[i]
		if sum, known := it.file.Checksum(); known && b.SHA256 == nil && !it.file.Frozen() {
			job.Advance(it.Size)
			return it.setChecksum(sum)
		}
		return b.stream(ctx, it, job, io.Discard)
	})
}

// ZipParts returns the zip as parts to be joined, so that a browser can copy the files straight from disk.
func (b *Bundle) ZipParts(ctx context.Context) ([]ZipPart, error) {
	headers, tail, err := b.checkedFrame(ctx)
	if err != nil {
		return nil, err
	}
	parts := make([]ZipPart, 2*len(b.items), 2*len(b.items)+1)
	err = b.w.Each(ctx, len(b.items), func(_ context.Context, i int) error {
		it := b.items[i]
		o, err := it.file.Open()
		if err != nil {
			return err
		}
		parts[2*i].Bytes, parts[2*i+1].File = headers[i], o.Handle
		// A browser finds out that a file has changed only when it reads from it.
		if _, err := o.ReadAt(make([]byte, 1), 0); err != nil && it.Size > 0 {
			return &engine.ChangedError{Path: it.file.Path, Err: err}
		}
		return nil
	})
	return append(parts, ZipPart{Bytes: tail}), err
}
