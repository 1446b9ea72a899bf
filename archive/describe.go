// Package archive hands a choice of checkpoints over: as a manifest, a zip or a copy.
package archive

import (
	"context"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/selector"
)

// Describe returns the manifest of a choice, in a form that is safe to pass on.
// Where only steps could be ranked, it carries the logs, so that the choice can be finished where the weights are.
func Describe(ctx context.Context, r *engine.Result) (*manifest.Manifest, error) {
	m, err := identify(ctx, r)
	if err == nil && r.StepsOnly && len(r.Entries) > 0 {
		if m.Logs = r.PortableLogs(); m.Logs == nil {
			m.Notes = append(m.Notes, "The metric has too many points to be carried, so this manifest finds only checkpoints at the steps that it lists.")
		}
	}
	return m, err
}

// identify is Outline with the spot checks, by which the manifest knows its files from those of another run.
func identify(ctx context.Context, r *engine.Result) (*manifest.Manifest, error) {
	m, err := Outline(ctx, r)
	if err != nil {
		return nil, err
	}
	w, largest := r.Workspace(), map[string]bool{}
	for _, e := range r.Chosen() {
		if name := r.LargestWeights(e); name != "" {
			largest[name] = true
		}
	}
	listed := slices.DeleteFunc(m.Files(), func(f *manifest.File) bool { return !largest[f.Path] })
	files := make([]engine.File, len(listed))
	for i, f := range listed {
		files[i] = w.File(f.Path)
	}
	return m, w.Each(ctx, len(files), func(_ context.Context, i int) error {
		listed[i].SpotCheck = files[i].SpotCheck()
		return nil
	})
}

// Outline is Describe without the logs and the spot checks, for showing.
func Outline(ctx context.Context, r *engine.Result) (*manifest.Manifest, error) {
	if err := r.Workspace().Stat(ctx, r.Companions); err != nil {
		return nil, err
	}
	m := r.Question()
	m.Unscored, m.Aliases, m.Companions = unranked(r, r.Unscored), unranked(r, r.Aliases), describeFiles(r, r.Companions)
	m.Ties, m.Checkpoints, m.Hyperparameters = []manifest.Tie{}, []manifest.Checkpoint{}, map[string]map[string]string{}
	described := map[*selector.Training]bool{nil: true}
	for i := range r.Entries {
		e := &r.Entries[i]
		if !e.Chosen {
			continue
		}
		c := describeEntry(r, e)
		if m.Checkpoints = append(m.Checkpoints, c); !described[e.Training] {
			described[e.Training] = true
			if safe := manifest.Harmless(engine.Hyperparameters(e.Training)); len(safe) > 0 {
				m.Hyperparameters[c.Run] = safe
			}
		}
	}
	for _, tie := range r.Ties {
		m.Ties = append(m.Ties, manifest.Tie{Sentence: manifest.WithoutHosts(tie.Sentence), Sure: tie.Sure})
	}
	m.Notes = []string{}
	for _, note := range slices.Concat(r.Notes, r.Workspace().WordNotes(engine.Note.Summary)) {
		m.Notes = append(m.Notes, manifest.WithoutHosts(note))
	}
	m.AssignNames()
	return m, nil
}

func describeEntry(r *engine.Result, e *selector.Entry) manifest.Checkpoint {
	c := manifest.Checkpoint{
		Rank: e.Rank, Group: manifest.WithoutHosts(e.Group), Name: manifest.WithoutHosts(e.Name), Run: manifest.WithoutHosts(engine.RunName(e)),
		Step: e.Step, Value: e.Value, Raw: e.Raw, Guess: e.Guess, Twins: e.Twins,
		Values: r.Values(e), ChosenFor: r.Reasons(e), Files: describeFiles(r, r.FilesOf(e)),
	}
	for _, flag := range e.Flags {
		c.Flags = append(c.Flags, manifest.WithoutHosts(flag))
	}
	if e.Checkpoint != nil {
		c.Path = e.Checkpoint.Path
	}
	if s := e.Source; s != nil && s.Tag != r.Metric && s.Name != r.Metric {
		c.Metric = s.Tag
	}
	return c
}

func unranked(r *engine.Result, entries []selector.Entry) []manifest.Unranked {
	listed := make([]manifest.Unranked, len(entries))
	for i := range entries {
		e := &entries[i]
		listed[i] = manifest.Unranked{Path: e.Checkpoint.Path, Reason: manifest.WithoutHosts(e.Reason), Packed: e.Chosen}
		if e.Chosen {
			listed[i].Files = describeFiles(r, r.FilesOf(e))
			listed[i].Reason = strings.Join(append(r.Reasons(e), listed[i].Reason), "; ")
		}
	}
	return listed
}

func describeFiles(r *engine.Result, names []string) []manifest.File {
	files := make([]manifest.File, len(names))
	for i, name := range names {
		files[i] = manifest.File{Path: name, Size: r.Workspace().File(name).Size()}
	}
	return files
}
