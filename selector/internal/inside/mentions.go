package inside

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/series"
)

// mentions finds the log lines that name a checkpoint.
type mentions struct {
	// last holds each run's last mention of each base name; "" stands for a best model with no name.
	last map[*series.Run]map[string]*series.Mention
	// scored lists the runs at or below a folder that give a name scores.
	scored map[scoredKey][]*series.Run
}

type scoredKey struct{ dir, name string }

func indexMentions(runs []*series.Run) mentions {
	m := mentions{map[*series.Run]map[string]*series.Mention{}, map[scoredKey][]*series.Run{}}
	for _, run := range runs {
		if len(run.Mentions) == 0 {
			continue
		}
		last := map[string]*series.Mention{}
		for i := range run.Mentions {
			mention := &run.Mentions[i]
			// A line that only loads the file, after the training, must not hide the one that saved it.
			if name := mention.Name[strings.LastIndex(mention.Name, "/")+1:]; (name != "" || mention.Best) && (last[name] == nil || mention.Step != nil || len(mention.Values) > 0 && last[name].Step == nil) {
				last[name] = mention
			}
		}
		m.last[run] = last
		for name, mention := range last {
			for dir := run.Dir; len(mention.Values) > 0 && name != ""; dir = path.Dir(dir) {
				if m.scored[scoredKey{dir, name}] = append(m.scored[scoredKey{dir, name}], run); dir == path.Dir(dir) {
					break
				}
			}
		}
	}
	return m
}

// namesOf returns what a log may call a checkpoint: its name, its stem, or an id among its folders.
func namesOf(c *discover.Checkpoint) []string {
	const idLength = 16
	names := []string{path.Base(c.Path), c.Name.Stem}
	for segment := range strings.SplitSeq(path.Dir(c.Path), "/") {
		if len(segment) >= idLength {
			names = append(names, segment)
		}
	}
	return names
}

// agreesOnFolder reports whether a mention's path could be the checkpoint's.
func agreesOnFolder(mention *series.Mention, c *discover.Checkpoint) bool {
	written, actual := discover.Key(path.Base(path.Dir(mention.Name))), discover.Key(path.Base(path.Dir(c.Path)))
	return written == "" || actual == "" || written == actual
}

// Mention returns the last place where a run names a checkpoint or, for a best file, says that it saved the best.
func (r *Reader) Mention(run *series.Run, c *discover.Checkpoint, best bool) *series.Mention {
	last := r.mentions.last[run]
	if last == nil {
		return nil
	}
	for _, name := range namesOf(c) {
		if mention := last[name]; mention != nil && agreesOnFolder(mention, c) && (mention.Step != nil || !best) {
			return mention
		}
	}
	if best {
		return last[""]
	}
	return nil
}

// addMentioned takes the scores that the nearest logs give a checkpoint by name.
func (r *Reader) addMentioned(a *Account) {
	if len(r.mentions.scored) == 0 {
		return
	}
	// Among more logs than this, none is the nearest.
	const mostLogs = 16
	for _, name := range namesOf(a.Checkpoint) {
		for dir := path.Dir(a.Path); ; dir = path.Dir(dir) {
			runs := r.mentions.scored[scoredKey{dir, name}]
			if len(runs) > 0 && len(runs) <= mostLogs {
				r.addScoresOfOneFolder(a, name, runs, dir == path.Dir(a.Path))
			}
			if len(runs) > 0 || dir == path.Dir(dir) {
				break
			}
		}
	}
}

// addScoresOfOneFolder takes the scores of logs that do not disagree. A console repeats a file of results, and
// each metric may have its own.
func (r *Reader) addScoresOfOneFolder(a *Account, name string, runs []*series.Run, beside bool) {
	scores, home := map[string]float64{}, ""
	for _, run := range runs {
		mention := r.mentions.last[run][name]
		// A log in another run's folder speaks of that run's file of the same name.
		ownsAnother := !beside && run.Dir != "." && len(r.tree.Matching(run.Dir, name)) > 0
		if !agreesOnFolder(mention, a.Checkpoint) || ownsAnother || mention.Step != nil && !beside {
			continue
		}
		if home != "" && home != run.Dir {
			return
		}
		home = run.Dir
		for tag, value := range mention.Values {
			earlier, known := scores[tag]
			if !known || series.RoundsTo(value, earlier) {
				scores[tag] = value
			} else if !series.RoundsTo(earlier, value) {
				// They are of two trainings, or two sets of data.
				return
			}
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(scores)) {
		r.add(a, Score{Tag: tag, Value: scores[tag], Rounding: series.Rounding(scores[tag]), Origin: InLine})
	}
}
