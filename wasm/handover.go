//go:build js && wasm

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall/js"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/internal/unpack"
	"github.com/podium-ml/podium/page"
)

// delivery names a download, and says what to tell the user of it.
type delivery struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// fileName names a download after the dropped folder.
func (w *worker) fileName(suffix string) string {
	name, _, _ := strings.Cut(w.session.Workspace.Name(), " + ")
	name, _ = unpack.Stem(name)
	if strings.Contains(name, "tfevents") {
		name = "run" // An event file's name holds the host's.
	}
	return name + "-" + suffix
}

// deliver writes to the file whose handle came with the call. With none, it answers with a Blob for the page to download.
// fill returns what else the user should know.
func deliver(name, mediaType string, handles js.Value, fill func(output) (notes []string, err error)) (reply, error) {
	var notes []string
	write := func(out output) (err error) {
		notes, err = fill(out)
		return err
	}
	said := func(outcome string) delivery {
		return delivery{name, strings.Join(append([]string{outcome}, notes...), " ")}
	}
	if handles.Length() > 0 {
		name = handles.Index(0).Get("name").String()
		err := writeFile(handles.Index(0), write)
		return reply{value: said(name + " was saved.")}, err
	}
	var out blobWriter
	err := write(&out)
	blob := out.blob(mediaType)
	// A page cannot see a download fail, so it does not claim that the file was saved.
	return reply{said(fmt.Sprintf("%s (%s) was handed to the browser.", name, human.Bytes(int64(blob.Get("size").Float())))), blob}, err
}

// zip joins headers and the user's own Files, which the browser copies from disk.
func (w *worker) zip(ctx context.Context, _ none, handles js.Value) (reply, error) {
	result, live := w.session.Result, w.session.Settings.Live
	bundle, err := archive.NewBundle(ctx, result)
	if err != nil {
		return reply{}, err
	}
	return deliver(w.fileName("best.zip"), "application/zip", handles, func(out output) (notes []string, err error) {
		err = w.unlocked(func() error { return writeZip(ctx, bundle, out) })
		if changed := result.ChangedLogs(); len(changed) > 0 && !live {
			notes = append(notes, fmt.Sprintf("The log %s has changed since it was read; choose or drop the folder again to rank what is new.", changed[0]))
		}
		return notes, err
	})
}

func writeZip(ctx context.Context, bundle *archive.Bundle, out output) error {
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

func (w *worker) manifest(ctx context.Context, _ none, _ js.Value) (reply, error) {
	m, err := archive.Describe(ctx, w.session.Result)
	if err != nil {
		return reply{}, err
	}
	text, err := m.JSON()
	return reply{delivery{Name: manifest.Name}, newBlob([]any{bytesToJS(text)}, "application/json")}, err
}

func (w *worker) copy(ctx context.Context, _ none, handles js.Value) (reply, error) {
	bundle, err := archive.NewBundle(ctx, w.session.Result)
	if err != nil {
		return reply{}, err
	}
	folder, skipped := handles.Index(0), 0
	err = w.unlocked(func() error {
		skipped, err = bundle.Copy(ctx, directory{folder})
		return err
	})
	return reply{value: delivery{Message: bundle.Copied(folder.Get("name").String(), skipped)}}, err
}

// model returns the method that writes a mean or a converted model.
func (w *worker) model(choose func(*page.Session) (page.ModelFile, error)) method {
	return w.long(typed(w, func(ctx context.Context, _ none, handles js.Value) (reply, error) {
		file, err := choose(w.session)
		if err != nil {
			return reply{}, err
		}
		return deliver(w.fileName(file.Name), "application/octet-stream", handles, func(out output) ([]string, error) {
			return file.Write(ctx, out)
		})
	}))
}
