package engine

import (
	"golang.org/x/text/unicode/norm"

	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
)

// RunName returns the folder of the log that scored an entry.
func RunName(e *selector.Entry) string {
	switch {
	case e.Source == nil:
		return "."
	case len(e.Source.Series) > 1:
		return e.Training.Name
	}
	return e.Source.Run.Dir
}

// Manifest describes the choice, in a form that is safe to pass on.
func (r *Result) Manifest(ctx context.Context) (*manifest.Manifest, error) {
	var logPaths []string
	for name, f := range r.w.files {
		if f.logs != nil {
			logPaths = append(logPaths, name)
		}
	}
	redactor := manifest.NewRedactor(logPaths)
	m := &manifest.Manifest{
		Format: manifest.Format, Metric: r.Metric, Mode: string(r.Mode), Score: string(r.Score),
		Top: r.Query.Top, Together: r.Query.Together, WeightsOnly: r.Query.WeightsOnly,
		Ties: []manifest.Tie{}, Checkpoints: []manifest.Checkpoint{}, Notes: []string{},
		Unscored: r.unranked(r.Unscored, redactor), Aliases: r.unranked(r.Aliases, redactor),
		Hyperparameters: map[string]map[string]string{},
	}
	if r.Score == selector.Smoothed {
		m.Smoothing = r.Query.Smoothing
	}
	described := map[*selector.Training]bool{nil: true}
	for i := range r.Entries {
		e := &r.Entries[i]
		if !e.Chosen {
			continue
		}
		c := manifest.Checkpoint{
			Rank: e.Rank, Group: redactor.Text(e.Group), Name: redactor.Text(e.Name), Run: redactor.Text(RunName(e)), Step: e.Step,
			Value: e.Value, Raw: e.Raw, Guess: e.Guess, Flags: r.Flags(e), Files: r.w.describe(r.FilesOf(e)),
		}
		if e.Checkpoint != nil {
			c.Path = e.Checkpoint.Path
		}
		if m.Checkpoints = append(m.Checkpoints, c); !described[e.Training] {
			described[e.Training] = true
			if safe := redactor.Hyperparameters(Hyperparameters(e.Training)); len(safe) > 0 {
				m.Hyperparameters[c.Run] = safe
			}
		}
	}
	companions := r.Companions()
	if err := r.w.measure(ctx, r.w.filesAt(companions)); err != nil {
		return nil, err
	}
	m.Companions = r.w.describe(companions)
	for _, tie := range r.Ties {
		m.Ties = append(m.Ties, manifest.Tie{Sentence: redactor.Text(tie.Sentence), Sure: tie.Sure})
	}
	var names []string
	for _, file := range m.Files() {
		names = append(names, file.Path)
	}
	for _, note := range append(r.AllNotes(), manifest.Clashes(names, norm.NFC.String)...) {
		m.Notes = append(m.Notes, redactor.Text(note))
	}
	return m, nil
}

// Hyperparameters returns the settings of all of a training's runs.
func Hyperparameters(t *selector.Training) map[string]string {
	all := map[string]string{}
	for _, run := range t.Runs {
		maps.Copy(all, run.Hyperparameters)
	}
	return all
}

// Companions returns the files outside the chosen checkpoints that are needed to use them.
func (r *Result) Companions() []string {
	companions, packed := map[string]bool{}, map[string]bool{}
	for _, e := range r.Chosen() {
		if e.Checkpoint == nil {
			continue
		}
		for _, name := range r.w.catalog.Companions(e.Checkpoint) {
			companions[name] = true
		}
		for _, name := range r.FilesOf(e) {
			packed[name] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(companions)), func(name string) bool { return packed[name] })
}

func (r *Result) unranked(entries []selector.Entry, redactor manifest.Redactor) []manifest.Unranked {
	listed := make([]manifest.Unranked, len(entries))
	for i := range entries {
		e := &entries[i]
		if listed[i] = (manifest.Unranked{Path: e.Checkpoint.Path, Reason: redactor.Text(e.Reason), Packed: e.Chosen}); e.Chosen {
			listed[i].Files = r.w.describe(r.FilesOf(e))
		}
	}
	return listed
}

func (w *Workspace) describe(names []string) []manifest.File {
	files := make([]manifest.File, len(names))
	for i, name := range names {
		files[i].Path = name
		if s := w.fileAt(name).stamp; s != nil {
			files[i].Size = s.size
		}
		if safe := manifest.SafeName(name); safe != name {
			files[i].StoredAs = safe
		}
	}
	return files
}

// Restore makes a query ask what a manifest answered, and choose what it chose.
func (q *Query) Restore(m *manifest.Manifest) {
	q.Metric, q.Mode, q.Score = m.Metric, metric.Mode(m.Mode), selector.Rule(m.Score)
	q.Smoothing, q.Top = cmp.Or(m.Smoothing, q.Smoothing), m.Top
	q.Together, q.WeightsOnly = m.Together, q.WeightsOnly || m.WeightsOnly
	q.Manifest, q.Picks = m, nil
}

// follow chooses what a manifest lists. Its paths are only ever compared with those found here, never opened.
func (r *Result) follow(m *manifest.Manifest) {
	byBase := map[string][]*selector.Entry{}
	all := r.All()
	for _, e := range all {
		if e.Chosen = false; e.Checkpoint != nil {
			base := baseOf(e.Checkpoint.Path)
			byBase[base] = append(byBase[base], e)
		}
	}
	wanted := slices.Clone(m.Checkpoints)
	for _, c := range slices.Concat(m.Aliases, m.Unscored) {
		if c.Packed {
			wanted = append(wanted, manifest.Checkpoint{Path: c.Path})
		}
	}
	for _, c := range wanted {
		found := all
		if c.Path != "" {
			found = byBase[baseOf(c.Path)]
		}
		switch found = matching(found, &c); {
		case len(found) == 0:
			r.Missing = append(r.Missing, describeWanted(&c)+" was not found")
		case len(found) > 1:
			r.Missing = append(r.Missing, fmt.Sprintf("%s could be %s or %s", describeWanted(&c), ID(found[0]), ID(found[1])))
		default:
			r.adopt(found[0], &c)
		}
	}
	r.promoteAdopted()
}

func baseOf(name string) string { return name[strings.LastIndex(name, "/")+1:] }

func describeWanted(c *manifest.Checkpoint) string {
	return cmp.Or(c.Path, c.Name, fmt.Sprintf("the checkpoint of step %s in %s", c.StepText(), c.Run))
}

// endsAlike reports whether one path is the other with folders in front, as when a run is opened from another level.
func endsAlike(a, b string) bool {
	return a == b || a == "." || b == "." || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}

// matching returns the entries that a manifest's checkpoint may stand for, by the strongest evidence that it holds.
func matching(entries []*selector.Entry, c *manifest.Checkpoint) []*selector.Entry {
	where := func(entries []*selector.Entry, test func(e *selector.Entry) bool) []*selector.Entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e *selector.Entry) bool { return !test(e) })
	}
	if c.Path != "" {
		if exact := where(entries, func(e *selector.Entry) bool { return e.Checkpoint.Path == c.Path }); len(exact) > 0 {
			return exact
		}
		return where(entries, func(e *selector.Entry) bool { return endsAlike(e.Checkpoint.Path, c.Path) })
	}
	byStep := where(entries, func(e *selector.Entry) bool {
		return e.Source != nil && e.Step != nil && c.Step != nil && *e.Step == *c.Step && endsAlike(manifest.Redactor{}.Text(RunName(e)), c.Run)
	})
	if len(byStep) > 0 || c.Name == "" {
		return byStep
	}
	// A file that a log here ties to another step or run is not the one, whatever its name.
	byName := where(entries, func(e *selector.Entry) bool {
		return e.Checkpoint != nil && e.Source == nil && e.Checkpoint.Matches(c.Name)
	})
	inRun := where(byName, func(e *selector.Entry) bool {
		return strings.Contains("/"+e.Checkpoint.Path, "/"+baseOf(c.Run)+"/")
	})
	if len(inRun) > 0 {
		return inRun
	}
	return byName
}

// adopt chooses an entry. Where its log is not here, it takes the manifest's score.
func (r *Result) adopt(e *selector.Entry, c *manifest.Checkpoint) {
	e.Chosen = true
	switch gap := e.Value - c.Value; {
	case c.Rank == 0:
	case e.Rank == 0:
		e.Rank, e.Group, e.Step, e.Value, e.Guess, e.Reason = c.Rank, c.Group, c.Step, c.Value, c.Guess, ""
		e.Source, e.Flags = nil, append(e.Flags, "scored by the manifest, not by a log here")
	case gap*gap > 1e-10*c.Value*c.Value:
		e.Flags = append(e.Flags, fmt.Sprintf("the manifest gave it %.6g", c.Value))
	}
}

// promoteAdopted moves entries that a manifest scored into the ranking.
func (r *Result) promoteAdopted() {
	ranked := len(r.Entries)
	promote := func(e selector.Entry) bool {
		if e.Rank > 0 {
			r.Entries = append(r.Entries, e)
		}
		return e.Rank > 0
	}
	r.Unscored, r.Aliases = slices.DeleteFunc(r.Unscored, promote), slices.DeleteFunc(r.Aliases, promote)
	slices.SortStableFunc(r.Entries[ranked:], func(a, b selector.Entry) int {
		return cmp.Or(strings.Compare(a.Group, b.Group), cmp.Compare(a.Rank, b.Rank))
	})
	r.StepsOnly = r.StepsOnly && len(r.Entries) == ranked
}
