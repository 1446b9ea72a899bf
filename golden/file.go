// Package golden compares a run with expected values, as Megatron-LM's functional tests do.
package golden

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/series"
)

// MaxSize is the largest golden file that is read.
const MaxSize = 64 << 20

// ErrNotGolden is returned for a file that is something else.
var ErrNotGolden = errors.New(`it is not a golden file: no tag in it has "values"`)

// File holds the expected values of each tag.
type File map[string]*Expected

// Expected is one tag's values.
type Expected struct {
	Start, End, Interval int64
	// ByPosition marks the list form, in which Start, End and Interval slice the logged series by position.
	// The steps of Values are then positions too.
	ByPosition bool
	// Values are in order. A missing one, written as a string, is +Inf.
	Values []series.Point
}

// Parse reads either form of golden file.
func Parse(data []byte) (File, error) {
	document := pyjson.Parse(strings.TrimPrefix(string(data), "\ufeff"))
	file := File{}
	for tag, entry := range document.Members() {
		values := entry.Field("values")
		if !document.IsObject() || !values.IsArray() && !values.IsObject() {
			continue
		}
		e := &Expected{
			Start: entry.Field("start_step").Int(), End: entry.Field("end_step").Int(),
			Interval: max(entry.Field("step_interval").Int(), 1), ByPosition: values.IsArray(),
		}
		if e.Start < 0 || e.Start > math.MaxInt32 && e.ByPosition || e.Interval > math.MaxInt32 {
			return nil, fmt.Errorf("%s: start_step or step_interval is out of range", tag)
		}
		for key, value := range values.Members() {
			point := series.Point{Step: e.Start + int64(len(e.Values))*e.Interval, Value: math.Inf(1)}
			if !e.ByPosition {
				var err error
				if point.Step, err = strconv.ParseInt(key, 10, 64); err != nil {
					return nil, fmt.Errorf("%s: the key %q is not a step", tag, key)
				}
			}
			if number, ok := value.Number(); ok {
				point.Value = Round(number)
			}
			e.Values = append(e.Values, point)
		}
		slices.SortStableFunc(e.Values, func(a, b series.Point) int { return cmp.Compare(a.Step, b.Step) })
		file[tag] = e
	}
	switch {
	case len(file) == 0:
		return nil, ErrNotGolden
	case !document.Whole():
		return nil, errors.New("the golden file is cut off")
	}
	return file, nil
}

// Round rounds the exact binary value to five decimals, as Python's round does. Multiplying by 1e5 would not.
func Round(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', 5, 64), 64)
	return rounded
}

// defaultInterval is Megatron-LM's.
const defaultInterval = 5

// Record makes a golden file from a run. Tags that old has keep their form and interval, or stay as they are if not recorded.
func Record(run map[string]series.Points, tags []string, old File) (File, error) {
	if len(tags) == 0 {
		tags = slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(rules)))
		tags = slices.DeleteFunc(tags, func(tag string) bool { return run[tag].Len() == 0 })
	}
	if len(tags) == 0 {
		return nil, errors.New("the log has none of Megatron-LM's tags; name the tags to record")
	}
	file := File{}
	maps.Copy(file, old)
	for _, tag := range tags {
		points := run[tag]
		if points.Len() == 0 {
			return nil, fmt.Errorf("the log has no tag %s", tag)
		}
		e := &Expected{Interval: defaultInterval}
		if before := old[tag]; before != nil {
			e.Interval, e.ByPosition = before.Interval, before.ByPosition
		}
		e.sample(points)
		file[tag] = e
	}
	return file, nil
}

func (e *Expected) sample(points series.Points) {
	if e.ByPosition {
		for e.End = int64(points.Len()); int64(len(e.Values))*e.Interval < e.End; {
			position := int64(len(e.Values)) * e.Interval
			e.Values = append(e.Values, series.Point{Step: position, Value: Round(points.At(int(position)).Value)})
		}
		return
	}
	// A long run is sampled more thinly, so that the file stays small enough to review.
	const few, most = 100, 2000
	stride, seen := points.Len()/most+1, map[int64]bool{}
	for i := 0; i < points.Len(); i += stride {
		point := points.At(i)
		if !seen[point.Step] && (i == 0 || stride > 1 || points.Len() <= few || point.Step%e.Interval == 0) {
			e.Values, seen[point.Step] = append(e.Values, series.Point{Step: point.Step}), true
		}
	}
	slices.SortStableFunc(e.Values, func(a, b series.Point) int { return cmp.Compare(a.Step, b.Step) })
	logged := e.logged(points)
	for i := range e.Values {
		e.Values[i].Value = Round(logged[e.Values[i].Step])
	}
	e.Start, e.End = e.Values[0].Step, e.Values[len(e.Values)-1].Step
}

// logged returns the run's value at each expected step that it has. The first at a step stands, as the earliest file does in Megatron-LM.
func (e *Expected) logged(points series.Points) map[int64]float64 {
	found := make(map[int64]float64, len(e.Values))
	// No expected step lies strictly between low and high.
	var low, high int64
	for point := range points.All() {
		if low < point.Step && point.Step < high {
			continue
		}
		i := sort.Search(len(e.Values), func(i int) bool { return e.Values[i].Step >= point.Step })
		if low, high = point.Step, math.MaxInt64; i < len(e.Values) {
			high = e.Values[i].Step
		}
		if _, seen := found[point.Step]; !seen && high == point.Step {
			found[point.Step] = point.Value
		}
	}
	return found
}

// JSON returns the file as Megatron-LM stores it, with the steps in order.
func (f File) JSON() ([]byte, error) {
	entries := map[string]json.RawMessage{}
	for tag, e := range f {
		var values []byte
		for _, point := range e.Values {
			if !e.ByPosition {
				values = fmt.Appendf(values, `"%d":`, point.Step)
			}
			if series.Finite(point.Value) {
				values = append(strconv.AppendFloat(values, point.Value, 'f', -1, 64), ',')
			} else {
				values = append(values, `"nan",`...)
			}
		}
		brackets := map[bool]string{true: "[]", false: "{}"}[e.ByPosition]
		entries[tag] = fmt.Appendf(nil, `{"start_step":%d,"end_step":%d,"step_interval":%d,"values":%c%s%c}`,
			e.Start, e.End, e.Interval, brackets[0], bytes.TrimSuffix(values, []byte(",")), brackets[1])
	}
	out, err := json.MarshalIndent(entries, "", "  ")
	return append(out, '\n'), err
}
