package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
)

// Destination is a folder to copy into.
type Destination interface {
	fs.FS
	// Write makes a file, and the folders above it, from what fill writes.
	// The file appears whole or not at all.
	Write(name string, modified time.Time, fill func(io.Writer) error) error
}

// errDiffers stops a comparison.
var errDiffers = errors.New("engine: contents differ")

// Copy puts the bundle into a folder, and returns how many files were there already.
// It writes nothing if a different file has the name of one of them.
func (b *Bundle) Copy(ctx context.Context, to Destination) (skipped int, err error) {
	present, j := make([]bool, len(b.items)), b.newJob("Copying")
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
			if err := b.stream(ctx, it, j, out); err != nil {
				return err
			}
			o, err := it.file.openUnchanged(it.path)
			if err == nil {
				o.Release()
			}
			return err
		})
	}); err != nil {
		return 0, err
	}
	documents, err := b.documents(func(name string, content []byte) bool { return isForeign(to, name, content) })
	for _, d := range documents {
		err = errors.Join(err, to.Write(d.name, b.newest(), func(out io.Writer) error {
			_, err := out.Write(d.content)
			return err
		}))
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

func (b *Bundle) alreadyCopied(ctx context.Context, it *item, j *job, to Destination) (bool, error) {
	there, err := (&file{fs: to, name: it.Name}).open()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer there.Release()
	if err = errDiffers; there.Size() == it.Size {
		err = b.stream(ctx, it, j, &comparer{other: there})
	}
	if errors.Is(err, errDiffers) {
		return false, fmt.Errorf("%s is already there with other contents; nothing was copied, so move it or choose another folder", it.Name)
	}
	return err == nil, err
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

// isForeign reports whether a file of this name exists and is not from an earlier copy.
func isForeign(folder fs.FS, name string, ours []byte) bool {
	there, err := (&file{fs: folder, name: name}).open()
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer there.Release()
	content, err := io.ReadAll(io.LimitReader(there, manifest.MaxSize))
	return err != nil || !manifest.IsOwn(content) && !bytes.Equal(content, ours)
}
