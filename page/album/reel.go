package album

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Reel is the samples of one tag in one log, or one family of files.
type Reel struct {
	Tag, Kind string
	// Run is the name of the training, or else Folder.
	Run, Folder string
	// Training is nil where the samples belong to none.
	Training *selector.Training
	// Guess says that the steps of its files are not certain.
	Guess bool

	// tracks are those of a log. Their samples are listed on first use.
	tracks  []series.FileTrack
	samples []series.FileSample
	// saved says that each sample is a file.
	saved bool
	// The rest is worked out on first use. clock is the series that counts steps as the samples do, or with
	// byEpoch the one whose values they count. history has the training's restarts.
	shots   []Shot
	clock   *selector.Source
	byEpoch bool
	history history
}

// Shot is what one start of a training logged at one step.
type Shot struct {
	Step int64
	// Abandoned says that a restart went back before it.
	Abandoned bool
	// Samples say where its items are: one for each record or file.
	Samples []series.FileSample

	moment moment
}

// Unit is what the steps of the shots count.
func (r *Reel) Unit() string {
	if r.Shots(); r.byEpoch {
		return "epoch"
	}
	return "step"
}

// Shots are sorted by step, and then by when they were logged. There is at least one.
func (r *Reel) Shots() []Shot {
	if r.shots != nil {
		return r.shots
	}
	if !r.saved {
		r.samples = series.Samples(r.tracks)
	}
	if r.Training != nil && !r.saved {
		r.findClock()
	}
	logged := make([]Shot, len(r.samples))
	// later is the lowest step in the files after the one in hand, and lowest the lowest from that one on.
	later, lowest := int64(math.MaxInt64), int64(math.MaxInt64)
	for i, sample := range slices.Backward(r.samples) {
		if !r.saved && i+1 < len(r.samples) && sample.Path != r.samples[i+1].Path {
			later = lowest
		}
		lowest = min(lowest, sample.Step)
		at := r.history.momentOf(sample.Time, sample.Step, r.byEpoch)
		logged[i] = Shot{sample.Step, sample.Step >= later, r.samples[i : i+1 : i+1], at}
		// The scalars know better, since a restart may well log a first sample at step 0.
		if r.history.Curve != nil && sample.Time > 0 {
			logged[i].Abandoned = !r.history.leadsTo(at, r.history.Current)
		}
	}
	slices.SortStableFunc(logged, func(a, b Shot) int { return cmp.Compare(a.Step, b.Step) })
	r.shots = logged[:1]
	for _, shot := range logged[1:] {
		last := &r.shots[len(r.shots)-1]
		held, next := last.Samples[len(last.Samples)-1], shot.Samples[0]
		switch {
		case shot.Step != last.Step || shot.moment.branch != last.moment.branch || !r.saved && held.Path != next.Path:
			r.shots = append(r.shots, shot)
		case held != next:
			last.Samples = append(last.Samples, next)
		}
	}
	return r.shots
}

// findClock looks at where each series stood when the last sample was logged. Callbacks often number samples
// by epoch in a log whose scalars count steps, and the reverse.
func (r *Reel) findClock() {
	last := r.samples[len(r.samples)-1]
	then := func(source *selector.Source) series.Point {
		line := source.Curve().Line()
		if last.Time == 0 {
			return line.Last()
		}
		return line.At(max(line.Search(func(p series.Point) bool { return p.Time > last.Time })-1, 0))
	}
	misfit := func(count float64) float64 { return math.Abs(math.Log((count + 1) / (float64(last.Step) + 1))) }
	// Counts within this factor of each other are the same count.
	const alike = math.Ln2
	least := math.Inf(1)
	for _, source := range r.Training.Sources {
		off := max(misfit(float64(then(source).Step)), alike)
		if r.clock == nil || off < least || off == least && source.Len() > r.clock.Len() {
			r.clock, least = source, off
		}
	}
	if epochs := r.Training.Epochs(); epochs != nil && last.Step > 0 && max(misfit(then(epochs).Value), alike) < least {
		r.clock, r.byEpoch = epochs, true
	}
	if r.clock != nil {
		r.history = history{r.clock.Curve()}
	}
}

// Position returns where an entry stands among the shots' steps.
func (r *Reel) Position(e *selector.Entry) (int64, bool) {
	if r.Shots(); r.clock == nil || e.Source == nil {
		return *e.Step, true
	}
	clock := cmp.Or(e.Training.Find(r.clock.Name), r.clock)
	if !r.byEpoch {
		return e.StepOn(clock)
	}
	epoch, _, known := e.Reading(clock)
	return int64(epoch.Value), known && series.Finite(epoch.Value)
}

// Nearest returns the shot nearest to an entry among those of the weights that led to it or came of it, and how far
// after the entry it is. Of two equally near it takes the earlier, and of two at one step the one logged later.
func (r *Reel) Nearest(e *selector.Entry) (shot *Shot, gap int64) {
	position, known := r.Position(e)
	if !known {
		return nil, 0
	}
	branch := r.history.momentOf(e.Time, position, r.byEpoch).branch
	fits := func(s *Shot) bool {
		if branch == r.history.current() {
			return !s.Abandoned
		}
		return r.history.leadsTo(s.moment, branch)
	}
	after := r.Through(position)
	for i := after - 1; i >= 0 && shot == nil; i-- {
		if fits(&r.shots[i]) {
			shot, gap = &r.shots[i], r.shots[i].Step-position
		}
	}
	for i := after; i < len(r.shots) && (shot == nil || r.shots[i].Step-position < -gap); i++ {
		if fits(&r.shots[i]) {
			shot, gap = &r.shots[i], r.shots[i].Step-position
		}
	}
	return shot, gap
}

// Through returns how many shots have a step up to and including step.
func (r *Reel) Through(step int64) int {
	shots := r.Shots()
	return sort.Search(len(shots), func(i int) bool { return shots[i].Step > step })
}

func (r *Reel) holds(sample series.FileSample) bool {
	for i := r.Through(sample.Step) - 1; i >= 0 && r.shots[i].Step == sample.Step; i-- {
		if slices.Contains(r.shots[i].Samples, sample) {
			return true
		}
	}
	return false
}
