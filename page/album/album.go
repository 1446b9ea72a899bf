// Package album sorts a workspace's samples by run and tag, and finds the one that belongs to a checkpoint.
// A sample is read only when it is to be shown.
package album

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Album is all the images, sounds, texts and histograms of a workspace.
type Album struct {
	// Reels are sorted by tag, then by kind and run.
	Reels []*Reel
	// Untied counts the media files that belong to no step.
	Untied int
}

// New sorts the samples in the logs, and those saved as files.
func New(w *engine.Workspace) *Album {
	a := &Album{}
	trainings := w.Catalog().Trainings
	owners := map[*series.Run]*selector.Training{}
	for _, t := range trainings {
		for _, run := range t.Runs {
			owners[run] = t
		}
	}
	for _, run := range w.Logs() {
		if len(run.Tracks) > 0 && owners[run] == nil {
			owners[run] = ownerOf(run.Dir, trainings)
		}
		a.addLogged(run, owners[run])
	}
	a.addFiles(w)
	slices.SortStableFunc(a.Reels, func(x, y *Reel) int {
		return cmp.Or(selector.NaturalCompare(x.Tag, y.Tag), strings.Compare(x.Kind, y.Kind), selector.NaturalCompare(x.Run, y.Run))
	})
	return a
}

// Holds reports whether a sample is one of the album's, in every field.
func (a *Album) Holds(sample series.FileSample) bool {
	tag := reelTag(sample.Tag)
	return slices.ContainsFunc(a.Reels, func(r *Reel) bool { return r.Kind == sample.Kind && (r.saved || r.Tag == tag) && r.holds(sample) })
}

// mediaWords name a folder that holds a part of a training's logs, and is no training of its own.
var mediaWords = metric.SetOf(`image images img imgs picture pictures sample samples media audio text texts plot plots figure figures
	vis viz visual visuals histogram histograms hist weights gradients real fake generated predictions preview previews`)

// homeOf returns the folder of the training that a folder of samples would be from.
func homeOf(dir string) string {
	if slices.ContainsFunc(metric.Words(path.Base(dir)), func(word string) bool { return mediaWords[word] || metric.IsSplitWord(word) }) {
		return path.Dir(dir)
	}
	return dir
}

// ownerOf returns the one training that a log without scalars belongs to, or nil.
func ownerOf(dir string, trainings []*selector.Training) *selector.Training {
	isPart := homeOf(dir) != dir
	var nearest []*selector.Training
	deepest := 0
	for _, t := range trainings {
		home := t.Runs[0].Dir
		depth := series.SharedDepth(dir, home)
		if !isPart && !series.Within(dir, home) && !series.Within(home, dir) || depth < deepest {
			continue
		}
		if depth > deepest {
			nearest, deepest = nil, depth
		}
		nearest = append(nearest, t)
	}
	if len(nearest) != 1 {
		return nil
	}
	return nearest[0]
}

func (a *Album) addReel(tag, kind, folder string, t *selector.Training) *Reel {
	reel := &Reel{Tag: tag, Kind: kind, Run: folder, Folder: folder, Training: t}
	if t != nil {
		reel.Run = t.Name
	}
	a.Reels = append(a.Reels, reel)
	return reel
}

// writersEnding is what TensorFlow 1 adds to the tag of each item of a batch, and PyTorch to that of a text.
var writersEnding = lazy.Regexp(`(/image|/audio)/\d+$|/text_summary$`)

func reelTag(logged string) string { return writersEnding().ReplaceAllString(logged, "$1") }

func (a *Album) addLogged(run *series.Run, t *selector.Training) {
	type key struct{ tag, kind string }
	reels := map[key]*Reel{}
	for _, track := range run.Tracks {
		if tfevents.Readable(track.Kind) {
			k := key{reelTag(track.Tag), track.Kind}
			if reels[k] == nil {
				reels[k] = a.addReel(k.tag, k.kind, run.Dir, t)
			}
			reels[k].tracks = append(reels[k].tracks, track)
		}
	}
}

func (a *Album) addFiles(w *engine.Workspace) {
	var paths []string
	for name := range w.Paths() {
		if MediaKind(name) != "" {
			paths = append(paths, name)
		}
	}
	slices.SortFunc(paths, selector.NaturalCompare)
	type key struct {
		folder, pattern string
		training        *selector.Training
	}
	reels := map[key]*Reel{}
	a.Untied = len(paths)
	for _, file := range w.Catalog().StepsOfSamples(paths) {
		k := key{file.Folder, file.Pattern, file.Training}
		if reels[k] == nil {
			reels[k] = a.addSaved(file)
		}
		reel := reels[k]
		reel.Guess = reel.Guess || file.Guess
		reel.samples = append(reel.samples, series.FileSample{Sample: series.Sample{Kind: reel.Kind, Step: file.Step}, Path: file.Path})
		a.Untied--
	}
}

// addSaved starts the reel of a file and its like. Its tag leaves out a run's own folder, so that runs share it.
func (a *Album) addSaved(file selector.Sampled) *Reel {
	tag, home := file.Pattern, homeOf(file.Folder)
	if home != file.Folder {
		tag = path.Base(file.Folder) + "/" + tag
	}
	reel := a.addReel(tag, MediaKind(file.Path), file.Folder, file.Training)
	if reel.clock, reel.saved = file.Source, true; file.Training == nil {
		reel.Run = home
	}
	return reel
}

// Owns reports whether a reel shows the work of the run that wrote an entry.
func (r *Reel) Owns(e *selector.Entry) bool {
	if e.Step == nil || (e.Training == nil) != (r.Training == nil) {
		return false
	}
	if r.Training == nil {
		return e.Checkpoint != nil && series.Within(e.Checkpoint.Path, homeOf(r.Folder))
	}
	return r.Training == e.Training || r.Training == partThatWrote(e)
}

// partThatWrote returns the training of an entry, or the part of it where it went through several logs.
func partThatWrote(e *selector.Entry) *selector.Training {
	parts := e.Training.Parts()
	for i := len(parts) - 1; i > 0 && e.Source != nil; i-- {
		if source := parts[i].Find(e.Source.Name); source != nil {
			if first := source.Curve().Line().First(); first.Step <= *e.Step && (e.Time == 0 || first.Time <= e.Time) {
				return parts[i]
			}
		}
	}
	return parts[0]
}
