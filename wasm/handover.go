//go:build js && wasm

package main

import (
	"context"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
)

// delivery names a download, and says what to tell the user of it.
type delivery struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// fileName names a download after the dropped folder.
func (w *worker) fileName(suffix string) string {
	name, _, _ := strings.Cut(w.session.Workspace.Name(), " + ")
	if strings.Contains(name, "tfevents") {
		name = "run" // An event file's name holds the host's.
	}
	return name + "-" + suffix
}

// zip answers with a Blob made of headers and the user's own Files, which the browser copies from disk.
func (w *worker) zip(ctx context.Context, _ none, _ js.Value) (reply, error) {
	bundle, err := w.session.Result.Bundle(ctx)
	if err != nil {
		return reply{}, err
	}
	var parts []engine.ZipPart
	err = w.unlocked(func() error {
		parts, err = bundle.ZipParts(ctx)
		return err
	})
	pieces := make([]any, len(parts))
	for i, part := range parts {
		if file, ok := part.File.(*blobFile); ok {
			pieces[i], _ = file.blob, file.Close()
		} else {
			pieces[i] = bytesToJS(part.Bytes)
		}
	}
	if err != nil {
		return reply{}, err
	}
	blob, name := newBlob(pieces, "application/zip"), w.fileName("best.zip")
	// A page cannot see a download fail, so it does not claim that the file was saved.
	message := fmt.Sprintf("%s (%s) was handed to the browser.", name, human.Bytes(int64(blob.Get("size").Float())))
	if changed := w.session.Result.ChangedLogs(); len(changed) > 0 && !w.session.Settings.Live {
		message += fmt.Sprintf(" The log %s has changed since it was read; choose or drop the folder again to rank what is new.", changed[0])
	}
	return reply{delivery{name, message}, blob}, nil
}

func (w *worker) manifest(ctx context.Context, _ none, _ js.Value) (reply, error) {
	m, err := w.session.Result.Manifest(ctx)
	if err != nil {
		return reply{}, err
	}
	text, err := m.JSON()
	return reply{delivery{Name: archive.ManifestName}, newBlob([]any{bytesToJS(text)}, "application/json")}, err
}

func (w *worker) copy(ctx context.Context, _ none, handles js.Value) (reply, error) {
	bundle, err := w.session.Result.Bundle(ctx)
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

func (w *worker) average(ctx context.Context, _ none, _ js.Value) (reply, error) {
	var out blobWriter
	notes, err := w.session.Result.Average(ctx, &out)
	return reply{delivery{w.fileName("mean.safetensors"), strings.Join(notes, " ")}, out.blob("application/octet-stream")}, err
}
