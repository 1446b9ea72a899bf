package pair

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Joiner turns offers into trainings to weigh. It keeps what several families share.
type Joiner struct {
	merged  map[string][]*training.Training
	indexes map[offerKey]*index
}

type offerKey struct {
	first *training.Training
	count int
}

// NewJoiner returns an empty one.
func NewJoiner() *Joiner {
	return &Joiner{map[string][]*training.Training{}, map[offerKey]*index{}}
}

// Candidates returns an offer's logs with those that log the same things joined in order of time, as legs of one
// history. It returns nothing where many families and many logs leave no clue.
func (j *Joiner) Candidates(offer Offer, accounts []*inside.Account) []*training.Training {
	logs := offer.Logs
	if offer.Contested && len(logs) > fewLogs {
		key := offerKey{logs[0], len(logs)}
		if j.indexes[key] == nil {
			j.indexes[key] = newIndex(logs)
		}
		logs = j.indexes[key].likely(accounts)
	}
	if len(logs) < 2 {
		return logs
	}
	var key strings.Builder
	for _, t := range logs {
		key.WriteString(t.Runs[0].Name() + "\x00")
	}
	if j.merged[key.String()] == nil {
		j.merged[key.String()] = mergeAlike(logs)
	}
	return j.merged[key.String()]
}

func mergeAlike(logs []*training.Training) []*training.Training {
	// A folder has more kinds of log than this only if they are not logs.
	const mostKinds = 6
	alike := map[string][]*training.Training{}
	for _, t := range logs {
		alike[t.Judges()[0].Name] = append(alike[t.Judges()[0].Name], t)
	}
	names := slices.SortedFunc(maps.Keys(alike), func(a, b string) int {
		return cmp.Or(training.CompareJudges(alike[a][0].Judges()[0], alike[b][0].Judges()[0]), strings.Compare(a, b))
	})
	var merged []*training.Training
	for _, name := range names[:min(len(names), mostKinds)] {
		slices.SortStableFunc(alike[name], func(a, b *training.Training) int { return cmp.Compare(a.Start, b.Start) })
		merged = append(merged, training.Merge(alike[name]))
	}
	return merged
}

// index finds, among many logs, the few that a family's scores or times point to.
type index struct {
	// byStart is sorted.
	byStart []*training.Training
	// byValue holds the logs by each rounded value of their evaluations, for each rounding asked for.
	byValue map[float64]map[int64][]*training.Training
}

func newIndex(logs []*training.Training) *index {
	byStart := slices.SortedStableFunc(slices.Values(logs), func(a, b *training.Training) int { return cmp.Compare(a.Start, b.Start) })
	return &index{byStart, map[float64]map[int64][]*training.Training{}}
}

func (x *index) likely(accounts []*inside.Account) []*training.Training {
	votes := map[*training.Training]int{}
	for _, a := range accounts[max(0, len(accounts)-fewLogs):] {
		for _, score := range a.Scores {
			// Finer than this, a float32 and a float64 would part.
			unit := max(2*score.Rounding, 1e-5)
			if holders := x.values(unit)[int64(math.Round(score.Value/unit))]; len(holders) <= manyLogs {
				for _, t := range holders {
					votes[t]++
				}
			}
		}
		started, _ := slices.BinarySearchFunc(x.byStart, a.Modified, func(t *training.Training, at float64) int { return cmp.Compare(t.Start, at) })
		for _, t := range x.byStart[max(0, started-fewLogs):started] {
			if t.Start > 0 && a.Modified < t.End+(t.End-t.Start)/4 {
				votes[t]++
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b *training.Training) int {
		return cmp.Or(votes[b]-votes[a], training.NaturalCompare(a.Name, b.Name))
	})
	ranked = ranked[:min(len(ranked), fewLogs)]
	return slices.DeleteFunc(slices.Clone(ranked), func(t *training.Training) bool { return 2*votes[t] <= votes[ranked[0]] })
}

func (x *index) values(unit float64) map[int64][]*training.Training {
	// A checkpoint's score is one of a log's first few evaluations.
	const mostJudges = 4
	if x.byValue[unit] == nil {
		holders := map[int64][]*training.Training{}
		for _, t := range x.byStart {
			for _, s := range t.Judges()[:min(len(t.Judges()), mostJudges)] {
				if !s.IsEvaluation() {
					continue
				}
				for point := range s.Curve().Line().All() {
					key := int64(math.Round(point.Value / unit))
					if held := holders[key]; len(held) == 0 || held[len(held)-1] != t {
						holders[key] = append(held, t)
					}
				}
			}
		}
		x.byValue[unit] = holders
	}
	return x.byValue[unit]
}
