package golden

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/podium-ml/podium/series"
)

// defaultInterval is Megatron-LM's.
const defaultInterval = 5

// All values of a short run are recorded, and so many of a long one that the file can still be reviewed.
const fewValues, mostValues = 100, 2000

// Record makes a golden file from a run. Tags that old has keep their form and interval, or stay as they are if not recorded.
func Record(run map[string]series.Points, tags []string, old File) (File, error) {
	if len(tags) == 0 {
		tags = slices.DeleteFunc(slices.Sorted(maps.Keys(run)), func(tag string) bool {
			return run[tag].Len() == 0 || old[tag] == nil && ruleFor(tag) == nil
		})
	}
	if len(tags) == 0 {
		return nil, errors.New("the log has none of Megatron-LM's tags; name the tags to record")
	}
	file := File{}
	maps.Copy(file, old)
	for _, tag := range tags {
		if run[tag].Len() == 0 {
			return nil, fmt.Errorf("the log has no tag %s", tag)
		}
		for p := range run[tag].All() {
			// No run could agree with these. +Inf is recorded as a missing value.
			if math.IsNaN(p.Value) || math.IsInf(p.Value, -1) {
				return nil, fmt.Errorf("%s is %v at step %d, which no check would pass; nothing was recorded", tag, p.Value, p.Step)
			}
		}
		file[tag] = record(run[tag], cmp.Or(old[tag], &Expected{Interval: defaultInterval}))
		if !slices.ContainsFunc(file[tag].Values, func(p series.Point) bool { return series.Finite(p.Value) }) {
			return nil, fmt.Errorf("%s has no finite value to record", tag)
		}
	}
	return file, nil
}

func record(points series.Points, before *Expected) *Expected {
	if before.ByPosition {
		return recordList(points, before.Interval)
	}
	e := &Expected{Interval: before.Interval, Values: sample(points, before.Interval)}
	e.Start, e.End = e.Values[0].Step, e.Values[len(e.Values)-1].Step
	// The keyed form has one value a step. Folds, or a run that was appended, need the list.
	repeats := false
	e.eachLogged(points, func(i int, value float64) {
		repeats = repeats || cmp.Compare(roundFinely(value), e.Values[i].Value) != 0
	})
	if repeats {
		return recordList(points, int64(points.Len()/mostValues+1))
	}
	return e
}

func recordList(points series.Points, interval int64) *Expected {
	e := &Expected{End: int64(points.Len()), Interval: interval, ByPosition: true}
	for position := int64(0); position < e.End; position += interval {
		e.Values = append(e.Values, series.Point{Step: position, Value: roundFinely(points.At(int(position)).Value)})
	}
	return e
}

// sample takes the first and the last point, and between them the multiples of the interval, as Megatron-LM does.
// Steps that miss those, as Lightning's 49, 99 and so on do, are taken evenly.
func sample(points series.Points, interval int64) []series.Point {
	count, multiples := points.Len(), 0
	for point := range points.All() {
		if point.Step%interval == 0 {
			multiples++
		}
	}
	byInterval := count > fewValues && multiples <= mostValues && 2*int64(multiples)*interval >= int64(count)
	var taken []series.Point
	i, stride := 0, count/mostValues+1
	for point := range points.All() {
		if i == 0 || i == count-1 || byInterval && point.Step%interval == 0 || !byInterval && i%stride == 0 {
			taken = append(taken, series.Point{Step: point.Step, Value: roundFinely(point.Value)})
		}
		i++
	}
	slices.SortStableFunc(taken, func(a, b series.Point) int { return cmp.Compare(a.Step, b.Step) })
	return slices.CompactFunc(taken, func(a, b series.Point) bool { return a.Step == b.Step })
}
