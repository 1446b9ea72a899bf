package selector

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// Training is the logs of one training: its train and validation folders, and their copies in other formats.
type Training struct {
	// Name is the folder or file that its logs have in common.
	Name string
	Runs []*series.Run
	// Sources lists every series, sorted by tag, the best judge of each tag first.
	Sources []*Source

	byName map[string]*Source
	// parts are the trainings that this one was merged from, in order.
	parts   []*Training
	trainer *Trainer
	start   float64
	// These are worked out on first use.
	axes map[axisKey]*axis
	nan  *nanSearch
	// epochs is the series that says which epoch each step is in, or nil.
	epochs *Source
}

// Source is a series as a training sees it.
type Source struct {
	// Name is the tag, with its folder in front where a better judge has the same tag.
	Name, Tag string
	Run       *series.Run
	metric.Meaning
	// Series has several entries where the training went through several logs.
	Series []*series.Series

	// qualifier tells apart series of one tag and split, such as two evaluation sets.
	qualifier string
	curve     *series.Curve
	demerits  [11]byte
}

// Curve returns the source's points with restarts resolved.
func (s *Source) Curve() *series.Curve {
	if s.curve == nil {
		s.curve = series.Chain(s.Series...)
	}
	return s.curve
}

// Len returns the number of points logged.
func (s *Source) Len() int {
	total := 0
	for _, part := range s.Series {
		total += part.Raw.Len()
	}
	return total
}

// placement is where a run sits within its training.
type placement struct {
	home, qualifier string
	split           metric.Split
	// certain says that the split holds even if the run has no siblings.
	certain bool
	// alone is its home if no run of another split turns out to pair with it, or "" if it needs none.
	alone string
}

var hparamsFolder = regexp.MustCompile(`^\d{10}\.\d+$`)

func place(run *series.Run, eventDirs map[string]bool) placement {
	dir, base := run.Dir, path.Base(run.Dir)
	words := metric.Words(base)
	switch {
	case run.Format == series.Snapshot, run.Format == series.WandB, run.Format == series.MLflow:
		return placement{home: run.Name(), split: metric.Unstated}
	case run.Format == series.Events && hparamsFolder.MatchString(base):
		return placement{home: path.Dir(dir), split: metric.Unstated}
	case run.Format == series.Events && len(run.Series) == 1:
		// add_scalars gives each line a folder named after the tag.
		tag := run.Series[0].Tag
		for _, prefix := range []string{"/" + strings.ReplaceAll(tag, "/", "_") + "_", "/" + tag + "/"} {
			if at := strings.LastIndex("/"+dir, prefix); at >= 0 && !strings.Contains(dir[at+len(prefix)-1:], "/") {
				line := dir[at+len(prefix)-1:]
				return placement{home: path.Clean("./" + dir[:at]), qualifier: line, split: metric.SplitOf(metric.Words(line)), certain: true}
			}
		}
	}
	if run.Format == series.Events && len(words) > 1 && metric.IsSplitWord(words[0]) && (eventDirs[path.Dir(dir)] || words[1] == "inner") {
		return placement{home: path.Dir(dir), qualifier: base, split: metric.SplitOf(words[:1]), certain: true}
	}
	// The nearest segment that names a split loses that word.
	segments := strings.Split(run.Name(), "/")
	for i := len(segments) - 1; i >= max(0, len(segments)-2); i-- {
		words := metric.Words(strings.TrimSuffix(segments[i], path.Ext(run.File)))
		p := placement{split: metric.SplitOf(words), alone: run.Name()}
		if p.split == metric.Unstated {
			continue
		}
		if len(words) == 1 && i == len(segments)-1 {
			p.certain, p.alone = p.split != metric.Test, ""
		}
		segments[i] = strings.Join(slices.DeleteFunc(words, metric.IsSplitWord), "_")
		p.home = path.Join(append([]string{"."}, segments...)...)
		return p
	}
	return placement{home: run.Name(), split: metric.Unstated}
}

// findTrainings groups runs. The trainings are sorted by name, and none is empty.
func findTrainings(runs []*series.Run) []*Training {
	eventDirs := map[string]bool{}
	for _, run := range runs {
		eventDirs[run.Dir] = eventDirs[run.Dir] || run.Format == series.Events
	}
	places := map[*series.Run]placement{}
	for _, run := range runs {
		places[run] = place(run, eventDirs)
	}
	// exp_train and exp_val are one training, but anna and anna_test are two.
	trains, evaluates := map[string]bool{}, map[string]bool{}
	for _, p := range places {
		trains[p.home], evaluates[p.home] = trains[p.home] || p.split == metric.Training, evaluates[p.home] || p.split.HeldOut()
	}
	for run, p := range places {
		if p.alone != "" && (!trains[p.home] || !evaluates[p.home]) {
			places[run] = placement{home: p.alone, split: metric.Unstated}
		}
	}
	byHome := map[string]*Training{}
	var trainings []*Training
	for _, run := range runs {
		original := run
		for original.Original != nil {
			original = original.Original
		}
		home := places[original].home
		if byHome[home] == nil {
			byHome[home] = &Training{}
			trainings = append(trainings, byHome[home])
		}
		byHome[home].Runs = append(byHome[home].Runs, run)
	}
	meanings := map[string]metric.Meaning{}
	for _, t := range trainings {
		t.index(places, meanings)
	}
	trainings = slices.DeleteFunc(trainings, func(t *Training) bool { return len(t.Sources) == 0 })
	slices.SortStableFunc(trainings, func(a, b *Training) int { return NaturalCompare(a.Name, b.Name) })
	return trainings
}

func (t *Training) index(places map[*series.Run]placement, meanings map[string]metric.Meaning) {
	slices.SortStableFunc(t.Runs, func(a, b *series.Run) int {
		return cmp.Or(cmp.Compare(a.Format, b.Format), compareBool(a.Original != nil, b.Original != nil))
	})
	t.Name = t.Runs[0].Name()
	if t.Runs[0].Format != series.Events && t.Runs[0].Format != series.Table {
		t.Name = t.Runs[0].Dir
	}
	splitsDiffer := slices.ContainsFunc(t.Runs, func(r *series.Run) bool {
		return r.Original == nil && places[r].split != places[t.Runs[0]].split
	})
	var sources []*Source
	for _, run := range t.Runs {
		if run.Original == nil && run != t.Runs[0] {
			t.Name = commonFolder(t.Name, run.Name())
		}
		if start, _ := run.Span(); start > 0 && (t.start == 0 || start < t.start) {
			t.start = start
		}
		p := places[run]
		for _, s := range run.Series {
			if _, known := meanings[s.Tag]; !known {
				meanings[s.Tag] = metric.Describe(s.Tag)
			}
			source := &Source{Tag: s.Tag, Run: run, Meaning: meanings[s.Tag], Series: []*series.Series{s}, qualifier: p.qualifier}
			if source.Split == metric.Unstated && (p.certain || splitsDiffer) && run.Original == nil {
				source.Split = p.split
			}
			sources = append(sources, source)
		}
	}
	t.setSources(sources, false)
}

// setSources keeps one source for each tag, split and qualifier. Later ones are dropped, or chained to the first.
func (t *Training) setSources(sources []*Source, chain bool) {
	compare := func(a, b *Source) int {
		return cmp.Or(strings.Compare(a.Tag, b.Tag), cmp.Compare(a.Split, b.Split), strings.Compare(a.qualifier, b.qualifier))
	}
	slices.SortStableFunc(sources, compare)
	t.byName = make(map[string]*Source, len(sources))
	for _, source := range sources {
		if last := len(t.Sources) - 1; last >= 0 && compare(t.Sources[last], source) == 0 {
			if chain {
				t.Sources[last].Series = slices.Concat(t.Sources[last].Series, source.Series)
			}
			continue
		}
		if source.Name = source.Tag; t.byName[source.Name] != nil {
			source.Name = path.Base(source.Run.Name()) + "/" + source.Tag
		}
		if t.byName[source.Name] == nil {
			t.byName[source.Name] = source
			t.Sources = append(t.Sources, source)
		}
		countsEpochs := source.Quantity == "epoch" || source.PerEpoch && (source.Quantity == "current" || source.Quantity == "")
		if countsEpochs && (t.epochs == nil || source.Len() > t.epochs.Len()) {
			t.epochs = source
		}
	}
	for _, source := range t.Sources {
		source.assess()
	}
	for i := range trainers {
		if trainers[i].wrote(t) {
			t.trainer = &trainers[i]
			break
		}
	}
}

// merge joins the logs of one training that was restarted in a new folder each time.
func merge(parts []*Training) *Training {
	if len(parts) == 1 {
		return parts[0]
	}
	merged := &Training{Name: parts[0].Name, parts: parts, start: parts[0].start}
	var sources []*Source
	for _, part := range parts {
		merged.Name = commonFolder(merged.Name, part.Name)
		merged.Runs = append(merged.Runs, part.Runs...)
		for _, source := range part.Sources {
			copied := *source
			copied.curve = nil
			sources = append(sources, &copied)
		}
	}
	merged.setSources(sources, true)
	return merged
}

// folderName returns the name of a training's folder, which some trainers put in their checkpoints' names.
func (t *Training) folderName(root string) string {
	name := path.Join(root, t.Name)
	if t.Runs[0].File != "" && path.Base(name) == t.Runs[0].File || path.Base(name) == "eval" {
		name = path.Dir(name)
	}
	if name == "." {
		return ""
	}
	return path.Base(name)
}

// Parts returns the trainings that t was merged from, or t itself.
func (t *Training) Parts() []*Training {
	if t.parts != nil {
		return t.parts
	}
	return []*Training{t}
}

func commonFolder(a, b string) string {
	return path.Join(append([]string{"."}, strings.Split(a, "/")[:series.SharedDepth(a, b)]...)...)
}

// Find returns the source with a name, or else the one that means the same, as eval_loss does for eval/loss.
func (t *Training) Find(name string) *Source {
	if t == nil || name == "" {
		return nil
	}
	if source := t.byName[name]; source != nil {
		return source
	}
	meaning := metric.Describe(name)
	for _, source := range t.Sources {
		if source.Quantity == meaning.Quantity && source.Decoy == meaning.Decoy &&
			(source.Split == meaning.Split || source.Split >= metric.Unstated && meaning.Split == metric.Training) {
			return source
		}
	}
	return nil
}

// firstTag returns the first name that fits a pattern, or "".
func (t *Training) firstTag(pattern string) string {
	prefix, _, wild := strings.Cut(pattern, "*")
	if !wild {
		if t.byName[pattern] != nil {
			return pattern
		}
		return ""
	}
	from, _ := slices.BinarySearchFunc(t.Sources, prefix, func(s *Source, prefix string) int { return strings.Compare(s.Tag, prefix) })
	for _, source := range t.Sources[from:] {
		if !strings.HasPrefix(source.Tag, prefix) {
			break
		}
		if glob(pattern, source.Tag) {
			return source.Name
		}
	}
	return ""
}

// Epochs returns the series that says which epoch each step is in, or nil.
func (t *Training) Epochs() *Source { return t.epochs }

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// NaturalCompare orders text as people do: version_2 comes before version_10.
func NaturalCompare(a, b string) int {
	shared := 0
	for shared < len(a) && shared < len(b) && a[shared] == b[shared] {
		shared++
	}
	digitsA, digitsB := shared, shared
	for digitAt(a, digitsA) {
		digitsA++
	}
	for digitAt(b, digitsB) {
		digitsB++
	}
	inNumber := digitAt(a, shared-1) || digitsA > shared && digitsB > shared
	if fraction := strings.HasSuffix(strings.TrimRight(a[:shared], "0123456789"), "0."); inNumber && !fraction && digitsA != digitsB {
		return cmp.Compare(digitsA, digitsB)
	}
	return strings.Compare(a, b)
}
