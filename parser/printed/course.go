package printed

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
)

// course is how one counter ran through a log.
type course struct {
	last, lastEpoch float64
	seen, varies    bool
	// late says that scores had repeated without it before it came, as they have before a closing summary.
	late bool
	// restarts counts the times that it went back. With a new epoch, it either went on (kept) or did not (reset).
	restarts, kept, reset int
}

func (c *course) follow(count, inEpoch float64) {
	if c.seen {
		c.varies = c.varies || count != c.last
		switch {
		case inEpoch > c.lastEpoch && count > c.last:
			c.kept++
		case inEpoch > c.lastEpoch:
			c.reset++
		case count < c.last:
			c.restarts++
		}
	}
	c.last, c.lastEpoch, c.seen = count, inEpoch, true
}

// count gives each row the counters that stood when it was printed. It reports which counters the log has.
func (j *journal) count() (has [counters]bool) {
	for _, counts := range []int{fold, epoch} {
		if has[counts] = j.trust(counts); has[counts] {
			j.findLeaders(counts)
		}
		j.spread(counts)
	}
	has[step] = j.trustSteps(has[epoch])
	j.markBatches()
	if has[step] {
		j.findLeaders(step)
	}
	j.spread(step)
	if has[step] && has[epoch] && !j.stepsSeparateEpochs() {
		has[step] = false
		for _, k := range j.kinds {
			k.batch = k.counter[step] != absent && !k.bar && !k.closes
		}
	}
	return has
}

// proven reports whether a line shows by itself that its counter is the training's, and no setting.
func (k *kind) proven() bool { return k.given || k.opens && k.scores }

// trust finds the kinds whose epoch, or fold, is the training's: it changes, or heads a line of scores.
func (j *journal) trust(counts int) (found bool) {
	courses := make([]course, len(j.kinds))
	for i := range j.rows {
		if r := &j.rows[i]; !missing(r.at[counts]) {
			courses[r.kind].follow(r.at[counts], 0)
		}
	}
	for i, k := range j.kinds {
		k.trusted[counts] = courses[i].varies || courses[i].seen && k.proven()
		found = found || k.trusted[counts] && !k.isMention
	}
	for _, k := range j.kinds {
		// A save may be announced under another count than the training's own, and must not move it.
		k.trusted[counts] = k.trusted[counts] && (!found || !k.isMention)
	}
	return slices.ContainsFunc(j.kinds, func(k *kind) bool { return k.trusted[counts] })
}

// trustSteps finds the kinds whose step runs through the whole training, and not only through an epoch or an evaluation.
func (j *journal) trustSteps(hasEpochs bool) (found bool) {
	type counter struct{ name, heading string }
	courses, byKind := map[counter]*course{}, make([]*course, len(j.kinds))
	for i, k := range j.kinds {
		if key := (counter{k.stepName, k.heading}); k.counter[step] != absent && (!k.bar || k.stepName != "") && !k.isMention {
			if courses[key] == nil {
				courses[key] = &course{}
			}
			byKind[i] = courses[key]
		}
	}
	uncounted, repeated, printed := 0, false, make([]bool, len(j.kinds))
	for i := range j.rows {
		if r := &j.rows[i]; byKind[r.kind] != nil && !missing(r.at[step]) {
			c := byKind[r.kind]
			c.late = c.late || !c.seen && repeated
			c.follow(r.at[step], r.at[epoch])
		} else if j.kinds[r.kind].scores {
			uncounted, repeated, printed[r.kind] = uncounted+1, repeated || printed[r.kind], true
		}
	}
	fewestRestarts, bestRank := math.MaxInt, math.MaxInt
	for i, k := range j.kinds {
		c := byKind[i]
		switch {
		case c == nil:
			continue
		case hasEpochs && c.kept+c.reset > 0:
			k.trusted[step] = c.kept > c.reset
		case k.stepRank >= innerRank:
			// With nothing else to go by, a count that starts again between other scores is that of an epoch.
			k.trusted[step] = !hasEpochs && c.varies && (c.restarts == 0 || uncounted < c.restarts)
		default:
			k.trusted[step] = c.varies || k.proven() && !c.late
		}
		if k.trusted[step] && c.varies {
			fewestRestarts, bestRank = min(fewestRestarts, c.restarts), min(bestRank, k.stepRank)
		}
	}
	for i, k := range j.kinds {
		if k.trusted[step] && !k.given && bestRank < math.MaxInt {
			const resumes = 2
			lesser := k.stepRank > bestRank && (k.stepRank >= innerRank || !k.scores)
			k.trusted[step] = !lesser && (k.heading == "" || k.heading == "train" || byKind[i].restarts < fewestRestarts+resumes)
		}
		found = found || k.trusted[step] && (!hasEpochs || k.counter[epoch] != absent || k.stepName != "")
	}
	return found
}

func (j *journal) markBatches() {
	for _, k := range j.kinds {
		k.batch = k.counter[step] != absent && !k.trusted[step] && !k.bar
	}
}

// findLeaders finds the kinds that are printed ahead of the line that names their epoch, as a validation is
// ahead of "Epoch 3 done". They show by coming before the first such line.
func (j *journal) findLeaders(counts int) {
	names := func(r row) bool { return j.kinds[r.kind].trusted[counts] }
	first, last := slices.IndexFunc(j.rows, names), len(j.rows)-1
	for !names(j.rows[last]) {
		last--
	}
	counter := j.kinds[j.rows[first].kind]
	closes := counter.closes && counts != step
	if !closes && len(counter.fields) > 0 {
		return
	}
	before, between, after := make([]bool, len(j.kinds)), make([]bool, len(j.kinds)), make([]bool, len(j.kinds))
	for i := first; i < len(j.rows); i++ {
		between[j.rows[i].kind] = between[j.rows[i].kind] || i < last
		after[j.rows[i].kind] = i > last
	}
	begun := false
	for _, r := range j.rows[:first] {
		before[r.kind] = true
	}
	// A line that only names an epoch is its heading, if the training's own lines come after it.
	if !closes && slices.ContainsFunc(j.kinds, func(k *kind) bool { return between[k.index] && !before[k.index] && k.trains() && !k.trusted[counts] }) {
		return
	}
	for _, r := range j.rows[:first] {
		// One that also follows the last line may be an evaluation from before the training, unless that had begun.
		if k := j.kinds[r.kind]; between[r.kind] || k.isMention && closes {
			k.leads[counts] = k.leads[counts] || !after[r.kind] || closes && (begun || k.trains())
			begun = begun || k.leads[counts] && k.scores
		}
	}
}

// trains reports whether a kind's lines are printed while the model learns.
func (k *kind) trains() bool {
	return k.heading == "train" || k.heading == "" && k.counter[step] != absent ||
		len(k.fields) > 0 && splitOf(metric.Words(k.tags[0])) == "train"
}

// spread gives a counter to the rows that do not name it, from the row before them or, for leaders, after them.
func (j *journal) spread(counts int) {
	current, anyLeads := math.NaN(), false
	for i := range j.rows {
		r := &j.rows[i]
		k := j.kinds[r.kind]
		anyLeads = anyLeads || k.leads[counts]
		switch {
		case k.trusted[counts] && !missing(r.at[counts]):
			current = r.at[counts]
		case k.isMention && k.mention.recalled && !missing(r.at[counts]):
		case counts == step && k.batch && !missing(r.at[step]):
			// The count of a batch is still needed, to tell where a pass through the data ends.
			r.batch, r.at[step] = float32(r.at[step]), current
		case !k.isMention || missing(r.at[counts]) || counts == step && (k.stepName == "" || r.at[step] < current):
			r.at[counts] = current
		}
	}
	current = math.NaN()
	for i := len(j.rows) - 1; i >= 0 && anyLeads; i-- {
		if r := &j.rows[i]; j.kinds[r.kind].trusted[counts] {
			current = r.at[counts]
		} else if j.kinds[r.kind].leads[counts] {
			r.at[counts] = current
		}
	}
}

// stepsSeparateEpochs reports whether steps are printed often enough for each epoch's scores to have their own.
func (j *journal) stepsSeparateEpochs() bool {
	last := make([]*row, len(j.kinds))
	for i := range j.rows {
		r := &j.rows[i]
		if k, before := j.kinds[r.kind], last[r.kind]; before != nil && k.scores && !k.trusted[step] && !k.bar &&
			same(r.at[step], before.at[step]) && r.at[epoch] > before.at[epoch] {
			return false
		}
		last[r.kind] = r
	}
	return true
}

// countEpochs makes steps of epochs with fractions, as Hugging Face prints them, by numbering the different ones.
// It reports false if all epochs are whole.
func (j *journal) countEpochs() bool {
	if !slices.ContainsFunc(j.rows, func(r row) bool { return r.at[epoch] > math.Floor(r.at[epoch]) }) {
		return false
	}
	var epochs []float64
	for i := range j.rows {
		if !missing(j.rows[i].at[epoch]) {
			epochs = append(epochs, j.rows[i].at[epoch])
		}
	}
	slices.Sort(epochs)
	epochs = slices.Compact(epochs)
	for i := range j.rows {
		r := &j.rows[i]
		if position, found := slices.BinarySearch(epochs, r.at[epoch]); found {
			r.at[step] = float64(position + 1)
		}
	}
	return true
}
