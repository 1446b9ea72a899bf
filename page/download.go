package page

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/internal/unpack"
)

// Download is a file that has been settled on, and is yet to be written by Endpoint.Write.
type Download struct {
	Name, MediaType string

	// write returns what else the user should know.
	write func(context.Context, Output) (notes []string, err error)
}

// Output is where a download goes.
type Output interface {
	io.Writer
	// Zip writes a bundle, for which each transport has a best way.
	Zip(context.Context, *archive.Bundle) error
	// Abort is called from another goroutine on a Cancel, to end a Write that may wait for long.
	Abort(cause error)
}

// Delivery names a download, and says what to tell the user of it.
type Delivery struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// Handed tells of a download that went to the browser. Nobody sees it fail there, so this does not claim that it was saved.
func Handed(name string, size int64, notes []string) Delivery {
	return delivered(name, fmt.Sprintf("%s (%s) was handed to the browser.", name, human.Bytes(size)), notes)
}

// Saved tells of a download that was written straight to a file.
func Saved(name string, notes []string) Delivery { return delivered(name, name+" was saved.", notes) }

func delivered(name, outcome string, notes []string) Delivery {
	return Delivery{name, strings.Join(append([]string{outcome}, notes...), " ")}
}

// Write writes a download, and returns what the user should know of it. Calls get through whenever it waits for out.
func (e *Endpoint) Write(download *Download, out Output) (notes []string, err error) {
	defer e.beginJob()()
	ctx := e.jobs.context()
	defer context.AfterFunc(ctx, func() { out.Abort(ctx.Err()) })()
	e.lock.Lock()
	defer e.lock.Unlock()
	return download.write(ctx, unlockedOutput{e, out})
}

type unlockedOutput struct {
	endpoint *Endpoint
	Output
}

func (u unlockedOutput) Write(data []byte) (n int, err error) {
	err = u.endpoint.unlocked(func() error {
		n, err = u.Output.Write(data)
		return err
	})
	return n, err
}

func (u unlockedOutput) Zip(ctx context.Context, bundle *archive.Bundle) error {
	return u.endpoint.unlocked(func() error { return u.Output.Zip(ctx, bundle) })
}

// fileName names a download after the folder.
func (s *Session) fileName(suffix string) string {
	name, _, _ := strings.Cut(s.Workspace.Name(), " + ")
	name, _ = unpack.Stem(name)
	if strings.Contains(name, "tfevents") {
		name = "run" // An event file's name holds the host's.
	}
	return name + "-" + suffix
}

func (c call) zip(none) (*Download, error) {
	result, live := c.Result, c.Settings.Live
	bundle, err := archive.NewBundle(c.ctx, result)
	return &Download{c.fileName("best.zip"), "application/zip", func(ctx context.Context, out Output) (notes []string, err error) {
		if err := out.Zip(ctx, bundle); err != nil || live {
			return nil, err
		}
		if changed := result.ChangedLogs(ctx); len(changed) > 0 {
			others := ""
			if len(changed) > 1 {
				others = ", like " + human.Count(len(changed)-1, "other")
			}
			notes = append(notes, fmt.Sprintf("The log %s has changed since it was read%s. %s", changed[0], others, c.howToReadAgain()))
		}
		return notes, nil
	}}, err
}

func (c call) manifest(none) (*Download, error) {
	m, err := archive.Describe(c.ctx, c.Result)
	if err != nil {
		return nil, err
	}
	text, err := m.JSON()
	return &Download{manifest.Name, "application/json", func(_ context.Context, out Output) ([]string, error) {
		_, err := out.Write(text)
		return nil, err
	}}, err
}

func (c call) average(none) (*Download, error) { return c.model(c.Average()) }
func (c call) convert(none) (*Download, error) { return c.model(c.Convert()) }

func (c call) model(file ModelFile, err error) (*Download, error) {
	return &Download{c.fileName(file.Name), "application/octet-stream", func(ctx context.Context, out Output) ([]string, error) {
		return file.selection.Write(ctx, out, file.options)
	}}, err
}

// copy saves what a zip would hold into a folder.
func (c call) copy(none) (Answer, error) {
	bundle, err := archive.NewBundle(c.ctx, c.Result)
	if err != nil {
		return Answer{}, err
	}
	folder, name := c.browser.Destination()
	skipped := 0
	err = c.endpoint.unlocked(func() error {
		skipped, err = bundle.Copy(c.ctx, folder)
		return err
	})
	return Answer{Value: Delivery{Message: bundle.Copied(name, skipped)}}, err
}
