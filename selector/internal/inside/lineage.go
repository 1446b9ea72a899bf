package inside

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// Lineage is the checkpoints of one model in one folder, as a training made of their own scores.
type Lineage struct {
	*training.Training
	// Steps says where each checkpoint lies on its curves. One that says nothing of that is missing.
	Steps map[*discover.Checkpoint]int64
	// Earned holds the records that a checkpoint was the first to hold.
	Earned map[*discover.Checkpoint][]Earned
}

// Earned is a record that is taken for a checkpoint's own score.
type Earned struct {
	Score
	// Sure says that no unsaved epoch can have set it.
	Sure bool
}

// Kin is a family with the accounts of its members.
type Kin struct {
	*discover.Family
	Accounts []*Account
}

// NewLineage joins families. wanted says which scores to draw. It returns nil if there are none.
func NewLineage(name, dir string, kin []Kin, wanted func(Kin, *Score) bool) *Lineage {
	l := &Lineage{Steps: stepsOf(kin), Earned: map[*discover.Checkpoint][]Earned{}}
	type key struct {
		quantity string
		split    metric.Split
		ema      bool
	}
	tags, meanings, points := map[key]string{}, map[string]metric.Meaning{}, map[string][]series.Point{}
	var order []string
	var longest *Account
	for _, k := range kin {
		l.earn(k, bestOf(kin))
	}
	for _, k := range kin {
		for i, a := range k.Accounts {
			// Of two scores at one step the first is drawn.
			var scores []Score
			for _, earned := range l.Earned[a.Checkpoint] {
				scores = append(scores, earned.Score)
			}
			for _, s := range append(scores, a.Scores...) {
				if !wanted(k, &s) {
					continue
				}
				at := key{s.Quantity, s.Split, s.EMA}
				if tags[at] == "" {
					tags[at], meanings[s.Tag], order = s.Tag, s.Meaning, append(order, s.Tag)
				}
				step, placed := l.Steps[a.Checkpoint]
				if !placed {
					step = int64(i)
				}
				points[tags[at]] = append(points[tags[at]], series.Point{Step: step, Value: s.Value})
			}
			if _, placed := l.Steps[a.Checkpoint]; placed && a.Rounds() > 0 && (longest == nil || a.Rounds() > longest.Rounds()) {
				longest = a
			}
		}
	}
	if order == nil {
		return nil
	}
	log := &series.Log{}
	for _, tag := range order {
		slices.SortStableFunc(points[tag], func(a, b series.Point) int { return cmp.Compare(a.Step, b.Step) })
		for _, point := range l.filledIn(points[tag], longest, meanings[tag]) {
			log.Column(tag).Add(point)
		}
	}
	l.Training = training.OfScores(name, series.NewRun(series.Origin{Dir: dir, Format: series.Embedded}, series.File{Logs: []*series.Log{log}}), meanings)
	return l
}

// stepsOf places checkpoints by the counters in their names, and the others by their stored ones, shifted alike.
func stepsOf(kin []Kin) map[*discover.Checkpoint]int64 {
	steps := map[*discover.Checkpoint]int64{}
	var shift int64
	byStep := false
	for _, k := range kin {
		for _, a := range k.Accounts {
			if !k.Counts() {
				break
			}
			steps[a.Checkpoint] = a.Name.Numbers[k.Main()].Whole
			if near := func(stored *int64) bool {
				return stored != nil && max(*stored-steps[a.Checkpoint], steps[a.Checkpoint]-*stored) <= 1
			}; near(a.Epoch) {
				shift = steps[a.Checkpoint] - *a.Epoch
			} else if near(a.Step) {
				shift, byStep = steps[a.Checkpoint]-*a.Step, true
			}
		}
	}
	for _, k := range kin {
		for _, a := range k.Accounts {
			if stored := cmp.Or(a.Epoch, a.Step); !k.Counts() && byStep && a.Step != nil {
				steps[a.Checkpoint] = *a.Step + shift
			} else if !k.Counts() && !byStep && stored != nil {
				steps[a.Checkpoint] = *stored + shift
			}
		}
	}
	return steps
}

// earn gives each record of a family to the checkpoint that set it. That is the first to hold it, or the one before
// where the loop saves before it updates the record, as a first file with the starting value shows.
// A best file from between the two set it, and may itself hold the record before.
func (l *Lineage) earn(k Kin, best *Account) {
	for i, a := range k.Accounts {
		for _, record := range a.Records {
			if !k.Counts() || record.isInitial() || slices.ContainsFunc(a.Scores, func(s Score) bool { return s.Quantity == record.Quantity && s.Split != metric.Training }) {
				continue
			}
			setter, sure := a, l.Steps[a.Checkpoint] <= 1
			if i > 0 {
				before := k.Accounts[i-1]
				if held := find(before.Records, record.Meaning); held != nil && held.Value == record.Value {
					continue
				}
				// With the first files gone, nothing shows whether the record lags.
				first := find(k.Accounts[0].Records, record.Meaning)
				if sure = l.Steps[a.Checkpoint]-l.Steps[before.Checkpoint] == 1 && l.Steps[k.Accounts[0].Checkpoint] <= 1; first == nil || first.isInitial() {
					setter = before
				} else if l.liesBetween(best, before, a) && best.lags(record) {
					setter, sure = best, true
				}
			}
			l.Earned[setter.Checkpoint] = append(l.Earned[setter.Checkpoint], Earned{record, sure})
		}
	}
}

// bestOf returns the unnumbered file that is called best, or nil.
func bestOf(kin []Kin) *Account {
	if i := slices.IndexFunc(kin, func(k Kin) bool { return k.Nickname == discover.Best && !k.Counts() }); i >= 0 {
		return kin[i].Accounts[0]
	}
	return nil
}

func (l *Lineage) liesBetween(a, after, upTo *Account) bool {
	if a == nil {
		return false
	}
	step, placed := l.Steps[a.Checkpoint]
	return placed && step > l.Steps[after.Checkpoint] && step <= l.Steps[upTo.Checkpoint]
}

// lags reports whether the file's only score is an earlier record than one that a later file holds.
func (a *Account) lags(record Score) bool {
	own := a.Score(record.Meaning)
	return own != nil && own.Record && record.Mode.Better(record.Value, own.Value)
}

// MayBeRecord reports whether a score that a family holds under a plain name behaves as the best so far does, over
// saves that skip epochs: it never worsens, and repeats exactly.
func (k Kin) MayBeRecord(meaning metric.Meaning) bool {
	repeats, skips := false, false
	for i := 1; i < len(k.Accounts) && k.Counts(); i++ {
		before, now := k.Accounts[i-1].Score(meaning), k.Accounts[i].Score(meaning)
		if before == nil || now == nil || now.Origin != InFile || meaning.Split.HeldOut() || meaning.Mode.Better(before.Value, now.Value) {
			return false
		}
		repeats = repeats || before.Value == now.Value
		skips = skips || k.Accounts[i].Name.Numbers[k.Main()].Whole-k.Accounts[i-1].Name.Numbers[k.Main()].Whole > 1
	}
	return repeats && skips
}

// filledIn returns the curve that a checkpoint stores, if the others' scores lie on it, and otherwise those scores.
func (l *Lineage) filledIn(points []series.Point, holder *Account, meaning metric.Meaning) []series.Point {
	points = slices.CompactFunc(points, func(a, b series.Point) bool { return a.Step == b.Step })
	if holder == nil {
		return points
	}
	for key, curve := range holder.Curves {
		if other := metric.Describe(key); other.Quantity != meaning.Quantity || other.Split != meaning.Split || other.EMA != meaning.EMA {
			continue
		}
		first := l.Steps[holder.Checkpoint] - int64(len(curve)-1)
		offCurve := slices.ContainsFunc(points, func(p series.Point) bool {
			return p.Step < first || p.Step-first >= int64(len(curve)) || !series.RoundsTo(curve[p.Step-first], p.Value)
		})
		if offCurve {
			break
		}
		filled := make([]series.Point, len(curve))
		for i, value := range curve {
			filled[i] = series.Point{Step: first + int64(i), Value: value}
		}
		return filled
	}
	return points
}
