package engine

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// Missing is a checkpoint that a manifest lists, and that is not here as listed. It stops the hand-over until it is unticked.
type Missing struct {
	// ID is its key in Query.Picks.
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Lacking says what the manifest lists that is not here, or is "".
func (r *Result) Lacking() string {
	const most = 5
	if len(r.Missing) == 0 {
		return ""
	}
	texts := convertAll(r.Missing[:min(len(r.Missing), most)], func(m Missing) string { return m.Text })
	if more := len(r.Missing) - len(texts); more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return "The manifest lists checkpoints that are not here: " + strings.Join(texts, "; ") + "."
}

// ListedCRC returns the CRC-32 that the manifest gives a chosen file, or "".
func (r *Result) ListedCRC(name string) string { return r.listed[name].CRC32 }

// chooseListed chooses what a manifest lists. Its paths are only ever compared with those found here, never opened.
func (r *Result) chooseListed(ctx context.Context, m *manifest.Manifest) error {
	if len(r.Entries) == 0 {
		r.chooseNothing()
	}
	all, byBase := r.All(), map[string][]*selector.Entry{}
	for _, e := range all {
		e.Chosen = false
		for _, name := range pathsOf(e) {
			base := manifest.SafeName(path.Base(name))
			if same := byBase[base]; len(same) == 0 || same[len(same)-1] != e {
				byBase[base] = append(same, e)
			}
		}
	}
	wanted := slices.Clone(m.Checkpoints)
	for _, c := range m.Extras() {
		wanted = append(wanted, manifest.Checkpoint{Path: c.Path, Files: c.Files})
	}
	r.listed = map[string]manifest.File{}
	var absent []string
	for i := range wanted {
		c, candidates := &wanted[i], all
		if c.Path != "" {
			candidates = byBase[manifest.SafeName(path.Base(c.Path))]
		}
		found := matching(candidates, c)
		if err := r.Stat(ctx, found); err != nil {
			return err
		}
		if len(found) == 1 && r.Metric == m.Metric && contradicts(found[0], c) {
			r.refuseManifest(found[0], c)
			return nil
		}
		id, problem := "/manifest/"+strconv.Itoa(i), r.adopt(found, c)
		if problem == "" {
			absent = append(absent, r.w.absentFiles(found[0], c)...)
		}
		if picked, ticked := r.Query.Picks[id]; problem != "" && (picked || !ticked) {
			r.Missing = append(r.Missing, Missing{id, describeWanted(c) + " " + problem})
		}
	}
	r.promoteAdopted(m)
	r.noteAbsent(append(absent, r.w.absentCompanions(m)...))
	return nil
}

func describeWanted(c *manifest.Checkpoint) string {
	return cmp.Or(c.Path, c.Name, fmt.Sprintf("the checkpoint of step %s in %s", c.StepText(), c.Run))
}

// matching returns the entries that a manifest's checkpoint may stand for, by the strongest evidence that it holds.
func matching(entries []*selector.Entry, c *manifest.Checkpoint) []*selector.Entry {
	tests := []func(e *selector.Entry) bool{
		func(e *selector.Entry) bool { return e.Checkpoint.Path == c.Path },
		func(e *selector.Entry) bool {
			return endsAlike(manifest.SafeName(e.Checkpoint.Path), manifest.SafeName(c.Path))
		},
		func(e *selector.Entry) bool {
			return slices.ContainsFunc(e.Twins, func(twin string) bool { return endsAlike(twin, c.Path) })
		},
	}
	if c.Path == "" {
		// A file that a log here ties to another step or run is not the one, whatever its name.
		named := func(e *selector.Entry) bool {
			return c.Name != "" && e.Checkpoint != nil && e.Source == nil && e.Checkpoint.Matches(c.Name)
		}
		tests = []func(e *selector.Entry) bool{
			func(e *selector.Entry) bool {
				return e.Source != nil && e.Step != nil && c.Step != nil && *e.Step == *c.Step && endsAlike(manifest.WithoutHosts(RunName(e)), c.Run)
			},
			func(e *selector.Entry) bool {
				return named(e) && strings.Contains("/"+e.Checkpoint.Path, "/"+path.Base(c.Run)+"/")
			},
			named,
		}
	}
	for _, test := range tests {
		if found := slices.DeleteFunc(slices.Clone(entries), func(e *selector.Entry) bool { return !test(e) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// adopt chooses the one entry that was found for a listed checkpoint, or says why not.
// Where its log is not here, the entry takes the manifest's score.
func (r *Result) adopt(found []*selector.Entry, c *manifest.Checkpoint) (problem string) {
	switch {
	case len(found) == 0:
		return "was not found"
	case len(found) > 1:
		return fmt.Sprintf("could be %s or %s", Label(found[0]), Label(found[1]))
	case found[0].Broken:
		return "cannot be loaded: " + found[0].Reason
	}
	e := found[0]
	if problem := r.compareFiles(e, c); problem != "" {
		return problem
	}
	e.Chosen = true
	switch {
	case c.Rank == 0:
	case e.Rank == 0:
		e.Rank, e.Group, e.Step, e.Value, e.Guess, e.Reason = c.Rank, c.Group, c.Step, c.Value, c.Guess, ""
		e.Source, e.Flags = nil, append(slices.Clip(e.Flags), "scored by the manifest, not by a log here")
	case !sameScore(e.Value, c.Value):
		e.Flags = append(slices.Clip(e.Flags), fmt.Sprintf("the manifest gave it %.6g", c.Value))
	}
	return ""
}

// compareFiles says how an entry's files differ from those listed, and keeps the listing for when they are read.
func (r *Result) compareFiles(e *selector.Entry, c *manifest.Checkpoint) (problem string) {
	if e.Checkpoint == nil {
		return ""
	}
	inner := func(name, checkpoint string) string {
		return manifest.SafeName(strings.TrimPrefix(name, path.Dir(checkpoint)+"/"))
	}
	listed := map[string]manifest.File{}
	for _, f := range c.Files {
		listed[inner(f.Path, c.Path)] = f
	}
	for _, name := range r.FilesOf(e) {
		// A manifest that was made without the folder lists a size of 0.
		want, here := listed[inner(name, e.Checkpoint.Path)], r.w.fileAt(name).stamp
		if want.Size > 0 && here != nil && here.size != want.Size {
			return fmt.Sprintf("is another file here: %s has %s, not the %s listed", name, human.Count(here.size, "byte"), human.Comma(want.Size))
		}
		if want.SpotCheck != "" && cmp.Or(r.w.File(name).SpotCheck(), want.SpotCheck) != want.SpotCheck {
			return fmt.Sprintf("is another file here: %s has the size listed, but other contents, as if of another run", name)
		}
		r.listed[name] = want
	}
	return ""
}

// promoteAdopted moves entries that a manifest scored into the ranking, with their groups in its order.
func (r *Result) promoteAdopted(m *manifest.Manifest) {
	ranked, order := len(r.Entries), map[string]int{}
	for i, c := range slices.Backward(m.Checkpoints) {
		order[c.Group] = i
	}
	promote := func(e selector.Entry) bool {
		if e.Rank > 0 {
			r.Entries = append(r.Entries, e)
		}
		return e.Rank > 0
	}
	r.Unscored, r.Aliases = slices.DeleteFunc(r.Unscored, promote), slices.DeleteFunc(r.Aliases, promote)
	slices.SortStableFunc(r.Entries[ranked:], func(a, b selector.Entry) int {
		return cmp.Or(order[a.Group]-order[b.Group], cmp.Compare(a.Rank, b.Rank))
	})
	r.StepsOnly = r.StepsOnly && len(r.Entries) == ranked
}
