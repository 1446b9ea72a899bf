package training

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// seat is where a run sits within its training.
type seat struct {
	home string
	// line is the name of one line of a chart, or of an evaluation set.
	line  string
	split metric.Split
	// certain says that the split holds even if the run has no siblings.
	certain bool
	// alone is its home if no run of another split turns out to pair with it, or "" if it needs none.
	alone string
	// process says that it is the log of one of several processes.
	process bool
}

var (
	hparamsFolder = lazy.Regexp(`^\d{10}\.\d+$`)
	processNumber = lazy.Regexp(`(?i)[-_.]?(?:rank|gpu|worker|proc|process)[-_]?(\d{1,4})`)
)

// Group joins runs into trainings. These are sorted by name, and none is empty.
func Group(runs []*series.Run) []*Training {
	logs := slices.DeleteFunc(slices.Clone(runs), func(run *series.Run) bool { return len(run.Series) == 0 && !run.Format.Traits().Tracker })
	seats := seatAll(logs)
	byHome := map[string][]*series.Run{}
	for _, run := range logs {
		original := run
		for original.Original != nil {
			original = original.Original
		}
		byHome[seats[original].home] = append(byHome[seats[original].home], run)
	}
	meanings := metric.Meanings{}
	var trainings []*Training
	for _, members := range byHome {
		if t := ofRuns(members, seats, meanings); len(t.Sources) > 0 {
			trainings = append(trainings, t)
		}
	}
	slices.SortFunc(trainings, func(a, b *Training) int {
		return cmp.Or(NaturalCompare(a.Name, b.Name), strings.Compare(a.Runs[0].Name(), b.Runs[0].Name()))
	})
	attachConfigs(trainings, runs)
	return trainings
}

func seatAll(runs []*series.Run) map[*series.Run]seat {
	splitDirs := map[string]bool{}
	for _, run := range runs {
		splitDirs[run.Dir] = splitDirs[run.Dir] || run.Format.Traits().SplitFolders
	}
	seats := map[*series.Run]seat{}
	trains, evaluates := map[string]bool{}, map[string]bool{}
	for _, run := range runs {
		s := seatOf(run, splitDirs)
		seats[run] = s
		trains[s.home], evaluates[s.home] = trains[s.home] || s.split == metric.Training, evaluates[s.home] || s.split.HeldOut()
	}
	for run, s := range seats {
		// exp_train and exp_val are one training, but anna and anna_test are two.
		if s.alone != "" && (!trains[s.home] || !evaluates[s.home]) {
			seats[run] = seat{home: s.alone, split: metric.Unstated}
			if run.File != "" && metric.SplitOf(metric.Words(run.File)) == s.split && s.split.HeldOut() {
				seats[run] = seat{home: s.alone, split: s.split, certain: true}
			}
		}
	}
	seatProcesses(seats)
	return seats
}

func seatOf(run *series.Run, splitDirs map[string]bool) seat {
	dir, base, traits := run.Dir, path.Base(run.Dir), run.Format.Traits()
	words := metric.Words(base)
	switch {
	case traits.Whole:
		return seat{home: run.Name(), split: metric.Unstated}
	case !traits.SplitFolders:
	case hparamsFolder().MatchString(base):
		return seat{home: path.Dir(dir), split: metric.Unstated}
	case len(run.Series) == 1:
		// add_scalars gives each line a folder named after the tag.
		tag := run.Series[0].Tag
		for _, prefix := range []string{"/" + strings.ReplaceAll(tag, "/", "_") + "_", "/" + tag + "/"} {
			if at := strings.LastIndex("/"+dir, prefix); at >= 0 && !strings.Contains(dir[at+len(prefix)-1:], "/") {
				line := dir[at+len(prefix)-1:]
				return seat{home: path.Clean("./" + dir[:at]), line: line, split: metric.SplitOf(metric.Words(line)), certain: true}
			}
		}
	}
	if traits.SplitFolders && len(words) > 1 && metric.IsSplitWord(words[0]) && (splitDirs[path.Dir(dir)] || words[1] == "inner") {
		return seat{home: path.Dir(dir), line: base, split: metric.SplitOf(words[:1]), certain: true}
	}
	// The nearest segment that names a split loses that word.
	segments := strings.Split(run.Name(), "/")
	for i := len(segments) - 1; i >= max(0, len(segments)-2); i-- {
		words := metric.Words(strings.TrimSuffix(segments[i], path.Ext(run.File)))
		s := seat{split: metric.SplitOf(words), alone: run.Name()}
		if s.split == metric.Unstated {
			continue
		}
		// People call the log of a whole training train.log, so only a folder's name holds by itself.
		if len(words) == 1 && i == len(segments)-1 && (run.File == "" || s.split == metric.Validation) {
			s.certain, s.alone = s.split != metric.Test, ""
		}
		segments[i] = strings.Join(slices.DeleteFunc(words, metric.IsSplitWord), "_")
		s.home = path.Join(append([]string{"."}, segments...)...)
		return s
	}
	return seat{home: run.Name(), split: metric.Unstated}
}

// seatProcesses gives one home to logs that differ only in a process's number. Those run from 0 with no gap, unlike LoRA ranks.
func seatProcesses(seats map[*series.Run]seat) {
	numbers := map[string]map[int]bool{}
	for _, s := range seats {
		if found := processNumber().FindStringSubmatch(s.home); found != nil {
			home := processNumber().ReplaceAllString(s.home, "")
			if numbers[home] == nil {
				numbers[home] = map[int]bool{}
			}
			number, _ := strconv.Atoi(found[1])
			numbers[home][number] = true
		}
	}
	for run, s := range seats {
		if len(numbers) == 0 {
			return
		}
		home := processNumber().ReplaceAllString(s.home, "")
		if seen := numbers[home]; home != s.home && len(seen) > 1 && seen[0] && seen[len(seen)-1] && !seen[len(seen)] {
			s.home, s.process = home, true
			seats[run] = s
		}
	}
}

func ofRuns(runs []*series.Run, seats map[*series.Run]seat, meanings metric.Meanings) *Training {
	slices.SortStableFunc(runs, func(a, b *series.Run) int {
		return cmp.Or(cmp.Compare(b.Format.Traits().Precision, a.Format.Traits().Precision), FalseFirst(a.Original != nil, b.Original != nil))
	})
	name := runs[0].Name()
	if runs[0].Format.Traits().Whole && !strings.Contains(runs[0].File, "/") {
		name = runs[0].Dir
	}
	splitsDiffer := slices.ContainsFunc(runs, func(r *series.Run) bool { return r.Original == nil && seats[r].split != seats[runs[0]].split })
	var sources []*Source
	shares := map[*Source][]*series.Series{}
	byTag := map[string]*Source{}
	for _, run := range runs {
		if run.Original == nil && run != runs[0] {
			name = commonFolder(name, run.Name())
		}
		s, batches := seats[run], trainingPoints(run)
		lossIsTrainings := s.split.HeldOut() && evaluatesApart(run, meanings)
		for _, logged := range run.Series {
			source := &Source{Tag: logged.Tag, Run: run, Meaning: s.meaning(logged.Tag, meanings), Series: []*series.Series{logged}, line: s.line}
			if source.Split == metric.Unstated && (s.certain || splitsDiffer) && run.Original == nil && (!source.Loss || !lossIsTrainings) {
				source.Split = s.split
			}
			if source.Split == metric.Unstated && logged.Raw.Len() == batches {
				source.Split = metric.Training
			}
			if key := logged.Tag + strconv.Itoa(int(source.Split)); s.process {
				byTag[key] = cmp.Or(byTag[key], source)
				shares[byTag[key]] = append(shares[byTag[key]], logged)
			}
			sources = append(sources, source)
		}
	}
	for source, all := range shares {
		source.Series = []*series.Series{series.Pool(all...)}
	}
	return build(name, runs, sources, false)
}

// evaluatesApart reports whether a file has a reward, or a tag that names its held-out data itself. A plain loss
// beside that is the training's, even in eval.csv.
func evaluatesApart(run *series.Run, meanings metric.Meanings) bool {
	return run.File != "" && slices.ContainsFunc(run.Series, func(s *series.Series) bool {
		meaning := meanings.Of(s.Tag)
		return !meaning.Decoy && (meaning.Reward || meaning.Split.HeldOut() && metric.SplitOf(metric.Words(s.Tag)).HeldOut())
	})
}

// trainingPoints returns the length by which a run's format shows a series to be of the training data, or -1.
func trainingPoints(run *series.Run) int {
	if loss := run.Find("loss"); loss != nil && run.Format.Traits().PlainIsTraining {
		return loss.Raw.Len()
	}
	return -1
}

// meaning reads a tag together with its line, which says what a chart called "Metrics" shows.
func (s seat) meaning(tag string, meanings metric.Meanings) metric.Meaning {
	meaning := meanings.Of(tag)
	if s.line != "" && meanings.Of(s.line).Mode != "" && meanings.Of(s.line).Quantity != meaning.Quantity {
		meaning = meanings.Of(tag + "/" + s.line)
	}
	if s.line != "" && s.split != metric.Unstated && meaning.Split != metric.Unstated && !meanings.Of(s.line).Decoy && meaning.Split.HeldOut() != s.split.HeldOut() {
		meaning.Split = s.split
	}
	return meaning
}

// attachConfigs gives each config file to the few trainings at or below its folder.
func attachConfigs(trainings []*Training, runs []*series.Run) {
	// One training may leave several logs, but a config above more than this is a sweep's default, not a run's.
	const mostLogs = 4
	var below map[string][]*Training
	for _, run := range runs {
		if len(run.Series) > 0 || len(run.Hyperparameters) == 0 || run.Format.Traits().Tracker {
			continue
		}
		if below == nil {
			below = ByFolder(trainings)
		}
		owners := below[run.Dir]
		if len(owners) == 0 {
			owners = below[path.Dir(run.Dir)]
		}
		for _, t := range owners {
			if len(owners) <= mostLogs {
				t.Runs = append(t.Runs, run)
			}
		}
	}
}

// ByFolder lists, for each folder, the trainings with a log at or below it.
func ByFolder(trainings []*Training) map[string][]*Training {
	below := map[string][]*Training{}
	for _, t := range trainings {
		for _, run := range t.Runs {
			for dir := run.Dir; len(run.Series) > 0; dir = path.Dir(dir) {
				if held := below[dir]; len(held) > 0 && held[len(held)-1] == t {
					break
				}
				if below[dir] = append(below[dir], t); dir == path.Dir(dir) {
					break
				}
			}
		}
	}
	return below
}

// OfScores makes a training of the scores that checkpoints hold.
func OfScores(name string, run *series.Run, meanings map[string]metric.Meaning) *Training {
	sources := make([]*Source, len(run.Series))
	for i, s := range run.Series {
		sources[i] = &Source{Tag: s.Tag, Run: run, Meaning: meanings[s.Tag], Series: []*series.Series{s}, stored: true}
	}
	return build(name, []*series.Run{run}, sources, false)
}
