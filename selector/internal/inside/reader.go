package inside

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// Reader makes accounts from what has been seen so far.
type Reader struct {
	*Files
	tree      discover.Tree
	histories map[string]*series.Run
	// results holds the logs of one point, by their folder.
	results  map[string][]*series.Run
	mentions mentions
	tags     map[string]storedTag
	labels   map[string]string
}

// NewReader returns a reader for the checkpoints of a tree.
func NewReader(files *Files, tree discover.Tree, runs []*series.Run) *Reader {
	r := &Reader{Files: files, tree: tree, histories: map[string]*series.Run{}, results: map[string][]*series.Run{}, mentions: indexMentions(runs), tags: map[string]storedTag{}, labels: map[string]string{}}
	for _, run := range runs {
		if run.Format.Traits().InCheckpoint {
			r.histories[run.Dir], r.histories[run.Name()] = run, run
		} else if !slices.ContainsFunc(run.Series, func(s *series.Series) bool { return s.Raw.Len() > 1 }) {
			r.results[run.Dir] = append(r.results[run.Dir], run)
		}
	}
	return r
}

// History returns the log that a checkpoint holds, or nil.
func (r *Reader) History(c *discover.Checkpoint) *series.Run { return r.histories[c.Path] }

// stateInside names the files that trainers, and people, put beside the weights in a checkpoint's folder.
var stateInside = strings.Fields(strings.ToLower(
	"meta.json metadata.json metrics.json state.json info.json results.json eval_results.json scores.json training_state.json " +
		strings.Join(trainer.Gather(func(t *trainer.Trainer) []string { return t.StateFiles }), " ")))

// Telling returns the files that say most about a checkpoint.
func (r *Reader) Telling(f *discover.Family, c *discover.Checkpoint) []string {
	// The epoch may be stored with the optimizer, but not in the tenth shard.
	most := 3
	if r.History(c) != nil {
		most = 1
	}
	return append(slices.Clip(c.Weights[:min(len(c.Weights), most)]), r.stateFiles(f, c)...)
}

func (r *Reader) stateFiles(f *discover.Family, c *discover.Checkpoint) []string {
	var found []string
	for _, file := range c.Files {
		extension := path.Ext(file)
		isIndex := strings.HasSuffix(file, ".index.json")
		if isIndex || c.Folder && trainer.BaseMatches(stateInside, file) || !c.Folder && (extension == ".json" || extension == ".yaml" || extension == ".yml") {
			found = append(found, file)
		}
	}
	for _, m := range f.Matches {
		for _, template := range m.Trainer.StateFiles {
			name := path.Join(f.Dir, discover.Fill(template, "", f.Numbers(c)))
			found = append(found, r.tree.Matching(path.Dir(name), path.Base(name))...)
		}
	}
	return found
}

// Account returns what is known of a checkpoint. It opens no file.
func (r *Reader) Account(f *discover.Family, c *discover.Checkpoint) *Account {
	a := &Account{Checkpoint: c}
	if run := r.History(c); run != nil {
		r.addHistory(a, run)
	}
	if len(c.Weights) > 0 && r.seen[c.Weights[0]] != nil {
		r.addLooks(a, f)
	}
	for _, run := range r.results[c.Path] {
		for _, s := range run.Series {
			r.add(a, Score{Tag: s.Tag, Value: s.Raw.First().Value, Rounding: series.Rounding(s.Raw.First().Value), Origin: InFile})
		}
	}
	r.addMentioned(a)
	r.addName(a, f)
	if f.Nickname == discover.Best {
		// The best file is the one that set the record.
		for _, record := range a.Records {
			if !record.isInitial() && !slices.ContainsFunc(a.Scores, func(s Score) bool { return s.Quantity == record.Quantity && s.Split.HeldOut() }) {
				record.Record = true
				r.add(a, record)
			}
		}
	}
	return a
}

func (r *Reader) addLooks(a *Account, f *discover.Family) {
	main := r.seen[a.Weights[0]]
	a.Looked, a.Modified, a.Content, a.Size = true, r.Modified(a.Weights[0]), main.Content, main.Size
	if models := slices.DeleteFunc(slices.Clone(a.WeightsOnly(nil)), func(file string) bool { return !slices.Contains(a.Weights, file) }); len(models) == 1 {
		// One part of several, such as a frozen encoder, may be the same in different checkpoints.
		a.Digest, a.Layout = main.Weights, main.Layout
	}
	if main.Link != "" && !a.Folder {
		a.Target = path.Join(f.Dir, main.Link)
	}
	for _, name := range slices.Concat(a.Weights, r.stateFiles(f, a.Checkpoint)) {
		file := r.seen[name]
		if file == nil {
			continue
		}
		if facts, listed := file.Others[path.Base(a.Path)]; listed && !slices.Contains(a.Files, name) {
			r.addFacts(a, &facts, f.Nickname)
		} else if len(file.Others) == 0 || slices.Contains(a.Files, name) {
			r.addFacts(a, &file.Facts, f.Nickname)
		}
		if file.Content == weights.Model {
			a.Content = weights.Model
		}
		if file.Flaw != weights.Whole && a.Flaw != weights.Cut && slices.Contains(a.Weights, name) {
			a.Flaw, a.FlawIn = file.Flaw, name
		}
		for _, needed := range file.Needs {
			if len(r.tree.Matching(path.Dir(name), needed)) == 0 {
				a.Lacks = cmp.Or(a.Lacks, needed)
			}
		}
	}
}
