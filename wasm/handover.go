//go:build js && wasm

package main

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"syscall/js"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/internal/unpack"
	"github.com/podium-ml/podium/page"
)

// deliver writes to the file whose handle came with the call. With none, it returns a Blob for the page to download.
func (w *worker) deliver(download *page.Download, given handles) (page.Delivery, js.Value, error) {
	var notes []string
	write := func(out output) (err error) {
		notes, err = w.Write(download, joining{out})
		return err
	}
	if given.Length() > 0 {
		err := writeFile(given.Index(0), write)
		return page.Saved(given.Index(0).Get("name").String(), notes), js.Undefined(), err
	}
	var out blobWriter
	err := write(&out)
	blob := out.blob(download.MediaType)
	return page.Handed(download.Name, int64(blob.Get("size").Float()), notes), blob, err
}

// joining makes a zip by joining headers and the user's own Files, which the browser copies from disk.
type joining struct{ output }

// Abort has nothing to do, since the browser takes each write at once.
func (joining) Abort(error) {}

func (out joining) Zip(ctx context.Context, bundle *archive.Bundle) error {
	parts, err := bundle.ZipParts(ctx)
	for _, part := range parts {
		switch {
		case err != nil:
		case part.File == nil:
			_, err = out.Write(part.Bytes)
		default:
			err = cmp.Or(writeMember(part.File, out), ctx.Err())
		}
		if part.File != nil {
			_ = part.File.Close() // It was only read.
		}
	}
	return err
}

func writeMember(file fs.File, out output) error {
	if blob, ok := blobOf(file); ok {
		return out.writeBlob(blob)
	}
	_, err := io.CopyBuffer(out, file, make([]byte, 1<<20))
	return err
}

// blobOf finds a file's bytes on the user's disk, unless they have to be inflated from an archive.
func blobOf(file fs.File) (js.Value, bool) {
	switch file := file.(type) {
	case *blobFile:
		return file.blob, true
	case *unpack.File:
		outer, offset, stored := file.Extent()
		if blob, ok := blobOf(outer); ok && stored {
			return blob.Call("slice", offset, offset+file.Size()), true
		}
	}
	return js.Undefined(), false
}
