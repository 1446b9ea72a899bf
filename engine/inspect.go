package engine

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// inspector looks into files for the selector, which knows neither of contexts nor of errors.
type inspector struct {
	w   *Workspace
	ctx context.Context //nolint:containedctx // It is that of the call into the selector that is under way.
	// interrupted says that the catalog was given empty answers, and must be made again.
	interrupted bool
}

// inspect returns what each file shows. A file is looked into once, until it changes.
func (v *view) inspect(paths []string) []weights.File {
	ctx, w := v.inspector.ctx, v.inspector.w
	if ctx == nil {
		ctx = context.Background()
	}
	unseen := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(name string) bool { return !v.files[name].needsLook() })
	if len(unseen) > 0 {
		job := w.NewJob("Looking into checkpoints", int64(len(unseen)))
		if err := w.EachLookup(ctx, len(unseen), func(_ context.Context, i int) error {
			v.look(unseen[i])
			job.Advance(1)
			return nil
		}); err != nil {
			v.inspector.interrupted = true
		}
		if slices.ContainsFunc(unseen, func(name string) bool { return v.files[name].facts != nil }) {
			*w.revision++
		}
	}
	seen := make([]weights.File, len(paths))
	for i, name := range paths {
		if f := v.files[name]; f != nil {
			seen[i] = f.seen()
		}
	}
	return seen
}

func (f *file) needsLook() bool {
	if f == nil || f.fs == nil || f.facts != nil || f.link.toFolder {
		return false
	}
	// A log's stamp is all there is to see, unless the same file may describe a checkpoint.
	return f.logs == nil || slices.Contains([]series.Format{series.Embedded, series.History, series.Results, series.Config}, f.format)
}

// look leaves a file that cannot be opened without facts, since the cause may pass. Packing it gives the error.
func (v *view) look(name string) {
	f := v.files[name]
	o, err := f.open()
	if f.unopened = err != nil; f.unopened {
		return
	}
	defer o.Release()
	inspect := weights.Inspect
	if f.headOnly {
		inspect = weights.InspectHead
	}
	f.facts = new(inspect(f.name, o.SectionReader))
	if f.takeStamp(o); f.link.target == "" {
		f.pointsTo = v.pointedAt(name, o)
	}
}

// pointedAt returns the neighbour that a one-line text names. Git writes such texts where it can make no link.
func (v *view) pointedAt(name string, o *Opened) string {
	text := weights.TextLink(o.SectionReader)
	if target := path.Join(path.Dir(name), text); text != "" && target != name && v.files[target] != nil {
		return text
	}
	return ""
}

func (f *file) seen() weights.File {
	seen := weights.File{Link: f.pointsTo}
	if f.link.target != "" {
		seen.Link = relative(path.Dir(f.name), f.link.target)
	}
	if f.stamp != nil {
		seen.Size, seen.Modified = f.stamp.size, f.stamp.modified
	}
	if f.facts != nil {
		seen.Facts = *f.facts
	}
	return seen
}

// relative returns the way from a folder to a target.
func relative(dir, target string) string {
	up := ""
	for ; dir != "." && !strings.HasPrefix(target, dir+"/"); dir = path.Dir(dir) {
		up += "../"
	}
	return up + strings.TrimPrefix(target, dir+"/")
}

// stat takes the stamps of files that have none, without looking into them.
func (w *Workspace) stat(ctx context.Context, files []*file) error {
	unstamped := map[*file]bool{}
	for _, f := range files {
		if f.stamp == nil && f.fs != nil && !f.link.toFolder {
			unstamped[f] = true
		}
	}
	if files = slices.Collect(maps.Keys(unstamped)); len(files) > 0 {
		*w.revision++
	}
	return w.EachLookup(ctx, len(files), func(_ context.Context, i int) error {
		if o, err := files[i].open(); err == nil {
			files[i].takeStamp(o)
			o.Release()
		}
		return nil
	})
}

// takeStamp keeps an earlier stamp, so that a change since then is noticed.
func (f *file) takeStamp(o *Opened) {
	if f.stamp == nil {
		f.stamp = &o.stamp
	}
	if f.ends == 0 && !f.sequential && f.stamp.equal(o.stamp) {
		f.ends = sumOfEnds(o, o.Size())
	}
}
