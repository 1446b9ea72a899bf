package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/podium-ml/podium/engine"
)

// Destination is a folder to copy into.
type Destination interface {
	fs.FS
	// Write makes a file, and the folders above it, from what fill writes.
	// The file appears whole or not at all.
	Write(name string, modified time.Time, fill func(io.Writer) error) error
}

// errDiffers stops a comparison.
var errDiffers = errors.New("archive: contents differ")

// Copy puts the bundle into a folder, and returns how many files were there already.
// It replaces nothing but empty files, which an interrupted browser leaves. If a different file has the name of
// one of the user's, it writes nothing. Podium's own files take another name.
func (b *Bundle) Copy(ctx context.Context, to Destination) (skipped int, err error) {
	present, j := make([]bool, len(b.items)), b.w.NewJob("Copying", b.Size())
	if err := b.w.Each(ctx, len(b.items), func(ctx context.Context, i int) error {
		var err error
		present[i], err = b.alreadyCopied(ctx, b.items[i], j, to)
		return err
	}); err != nil {
		return 0, err
	}
	if err := b.w.Each(ctx, len(b.items), func(ctx context.Context, i int) error {
		if present[i] {
			return nil
		}
		it := b.items[i]
		return to.Write(it.Name, it.Modified, func(out io.Writer) error {
			return b.stream(ctx, it, j, out)
		})
	}); err != nil {
		return 0, err
	}
	documents, err := b.documents(func(name string, content []byte) bool { return isTaken(to, name, content) })
	for _, d := range documents {
		if err == nil {
			err = to.Write(d.name, b.newest(), writing(d.content))
		}
	}
	for _, there := range present {
		if there {
			skipped++
		}
	}
	return skipped, err
}

// Copied says in a sentence what Copy did.
func (b *Bundle) Copied(folder string, skipped int) string {
	if skipped > 0 {
		return fmt.Sprintf("Copied %s to %s; %d were there already.", b.Contents(), folder, skipped)
	}
	return fmt.Sprintf("Copied %s to %s.", b.Contents(), folder)
}

func (b *Bundle) alreadyCopied(ctx context.Context, it *item, job *engine.Job, to Destination) (bool, error) {
	err := compare(to, it.Name, it.Size, func(out io.Writer) error { return b.stream(ctx, it, job, out) })
	switch {
	case errors.Is(err, fs.ErrNotExist) && !errors.As(err, new(*engine.ChangedError)):
		return false, nil
	case errors.Is(err, errDiffers):
		return false, fmt.Errorf("%s is already there with other contents; nothing was copied, so move it or choose another folder", it.Name)
	}
	return err == nil, err
}

// isTaken reports whether a file of this name holds anything but content.
func isTaken(folder fs.FS, name string, content []byte) bool {
	err := compare(folder, name, int64(len(content)), writing(content))
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

func writing(content []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	}
}

// compare returns nil if a file holds the size bytes that fill writes, and errDiffers if it holds others.
// An empty file counts as one that does not exist.
func compare(folder fs.FS, name string, size int64, fill func(io.Writer) error) error {
	there, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = there.Close() }() // It was only read.
	switch info, err := there.Stat(); {
	case err != nil, info.IsDir():
		return errDiffers
	case info.Size() == size:
		return fill(&comparer{other: there})
	case info.Size() == 0:
		return fs.ErrNotExist
	}
	return errDiffers
}

// comparer fails when what is written is not what other holds.
type comparer struct {
	other  io.Reader
	buffer []byte
}

func (c *comparer) Write(p []byte) (int, error) {
	if len(c.buffer) < len(p) {
		c.buffer = make([]byte, len(p))
	}
	if _, err := io.ReadFull(c.other, c.buffer[:len(p)]); err != nil {
		return 0, err
	}
	if !bytes.Equal(p, c.buffer[:len(p)]) {
		return 0, errDiffers
	}
	return len(p), nil
}
