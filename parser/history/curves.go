package history

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/series"
)

// curve is a list of numbers in the tree.
type curve struct {
	spot
	numbers
	// steps are set where the values have their own, and axis says whether they are "epoch" or "step".
	steps []float64
	axis  string
	// averaged says that each value is the mean of a list.
	averaged bool
}

// meansIn reads a list of lists of numbers, such as the rewards of each evaluation's episodes.
func meansIn(items list) (found curve, ok bool) {
	for _, item := range items {
		inner, _ := item.(numbers)
		if len(inner.values) == 0 {
			return curve{}, false
		}
		found.values = append(found.values, mean(inner.values))
	}
	found.averaged = true
	return found, len(items) > 0
}

// pairsIn reads a list such as [(100, 0.5), (200, 0.4)].
func pairsIn(items list) (found curve, ok bool) {
	found.axis = "step"
	for _, item := range items {
		pair, _ := item.(numbers)
		if len(pair.values) != 2 || !isCount(pair.values[0]) {
			return curve{}, false
		}
		found.steps, found.values = append(found.steps, pair.values[0]), append(found.values, pair.values[1])
	}
	return found, len(items) > 0
}

func isFraction(number float64) bool { return number != math.Trunc(number) }

func isCount(number float64) bool { return number == math.Trunc(number) && rows.IsStep(number) }

// counter is a list that may give the steps or epochs of others.
type counter struct {
	curve
	split metric.Split
	// serves is the tag that it counts for, or "" for any.
	serves string
}

// counterOf reports whether a list counts epochs or steps, as "epoch" and "val_steps" do.
func counterOf(c curve) (counter, bool) {
	words := metric.Words(c.tag)
	split := metric.SplitOf(words)
	role := roleOf(strings.Join(slices.DeleteFunc(words, metric.IsSplitWord), " "))
	// A list may count for one other alone: loss_T and loss_steps for loss, and loss/steps for loss/values.
	serves := ""
	if cut := strings.LastIndexAny(c.tag, "_/"); cut > 0 && !role.Counts() {
		serves, role = c.tag[:cut], roleOf(c.tag[cut+1:])
	}
	if c.axis = "step"; role == rows.Epoch {
		c.axis = "epoch"
	}
	// The steps of each episode are a length, which goes up and down.
	rising := slices.IsSorted(c.values) && (len(c.values) == 1 || len(c.values) > 1 && c.values[0] < c.values[len(c.values)-1])
	whole := !slices.ContainsFunc(c.values, func(value float64) bool { return !isCount(value) })
	return counter{c, split, serves}, role.Counts() && whole && (rising || role == rows.Epoch && len(c.values) > 0 && serves == "")
}

// roleOf also knows two names that count only as lists. In a table's row they may be a setting or a temperature.
func roleOf(name string) rows.Role {
	switch strings.ToLower(name) {
	case "episodes":
		return rows.Epoch
	case "t":
		return rows.Step
	}
	return rows.Describe(name).Role
}

// fit is higher for the counter that better suits a list of its length: one of the same split, and epochs before steps.
func (c counter) fit(split metric.Split) int {
	fit := 0
	if c.split == split {
		fit += 2
	}
	if c.axis == "epoch" {
		fit++
	}
	return fit
}

type group struct {
	part, serves string
	length       int
}

// number gives the lists their steps, from a counter of the same length. It returns the lists that are not counters.
func number(curves []curve) []curve {
	// Only a few counters can be meant, however many a file holds.
	const most = 8
	served := map[group]bool{}
	for i, c := range curves {
		curves[i].tag = strings.TrimSuffix(c.tag, "/values")
		served[group{c.part, curves[i].tag, len(c.values)}] = true
	}
	counters := map[group][]counter{}
	curves = slices.DeleteFunc(curves, func(c curve) bool {
		found, ok := counterOf(c)
		key := group{c.part, found.serves, len(c.values)}
		if ok = ok && (key.serves == "" || served[key]); ok && len(counters[key]) < most {
			counters[key] = append(counters[key], found)
		}
		return ok || len(c.values) == 0 || c.tag == ""
	})
	for i, c := range curves {
		rivals := counters[group{c.part, c.tag, len(c.values)}]
		if rivals == nil {
			rivals = counters[group{c.part, "", len(c.values)}]
		}
		if c.steps == nil && rivals != nil {
			split := metric.Describe(c.tag).Split
			best := slices.MaxFunc(rivals, func(a, b counter) int { return a.fit(split) - b.fit(split) })
			curves[i].steps, curves[i].axis = best.values, best.axis
		}
	}
	// With no counter to show that the outer list runs through the training, it may as well run through folds.
	return slices.DeleteFunc(curves, func(c curve) bool { return c.averaged && c.steps == nil })
}

// logsOf returns a log for each training that has a list of scores. A run counts one thing on its axis,
// so lists that count another, or nothing, form a run beside it.
func logsOf(curves []curve, namedAsScores bool) ([]*series.Log, error) {
	if len(curves) > series.MaxTags {
		return nil, series.ErrTooManyTags
	}
	curves = number(curves)
	// axes holds the axis of the score that ranks each training, and splits that score's split.
	axes, splits := map[string]string{}, map[string]metric.Split{}
	for _, c := range curves {
		meaning := metric.Describe(c.tag)
		telling := meaning.Loss || meaning.Split != metric.Unstated || c.steps != nil || namedAsScores
		// In a file such as curves.npz, the split may be the only name.
		scores := rows.IsScore(c.tag) || namedAsScores && meaning.Quantity == "" && slices.ContainsFunc(c.values, isFraction)
		if best, seen := splits[c.part]; scores && telling && (!seen || meaning.Split < best) {
			axes[c.part], splits[c.part] = c.kind(), meaning.Split
		}
	}
	var logs []*series.Log
	byPart := map[string]*series.Log{}
	for _, c := range curves {
		axis, scored := axes[c.part]
		if !scored {
			continue
		}
		part := c.part
		if len(axes) == 1 {
			part = ""
		}
		if c.kind() != axis {
			part = path.Join(part, fmt.Sprint("by ", c.kind()))
		}
		if byPart[part] == nil {
			if len(logs) == rows.MaxParts {
				return nil, rows.ErrTooManyParts
			}
			byPart[part] = &series.Log{Part: strings.Clone(part), Unnumbered: c.steps == nil, StepsAreEpochs: c.kind() == "epoch"}
			logs = append(logs, byPart[part])
		}
		c.addTo(byPart[part].Column(strings.Clone(c.tag)))
	}
	return logs, nil
}

// kind says what a list's axis counts.
func (c curve) kind() string {
	if c.steps == nil {
		return "position"
	}
	return c.axis
}

func (c curve) addTo(column *series.Column) {
	for i, value := range c.values {
		point := series.Point{Step: int64(i), Value: value}
		if c.steps != nil {
			point.Step = int64(c.steps[i])
		}
		if !c.gaps[i] {
			column.Add(point)
		}
	}
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
