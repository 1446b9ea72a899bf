// Package golden compares a run with expected values, as Megatron-LM's functional tests do.
package golden

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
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
	document := pyjson.Parse(pyjson.Unwrap(strings.TrimPrefix(string(data), "\ufeff")))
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
				point.Value = roundFinely(number)
			}
			e.Values = append(e.Values, point)
		}
		slices.SortStableFunc(e.Values, func(a, b series.Point) int { return cmp.Compare(a.Step, b.Step) })
		file[tag] = e
	}
	switch {
	case document.IsObject() && !document.Whole() && (len(file) > 0 || bytes.Contains(data, []byte(`"start_step"`))):
		return nil, errors.New("the golden file is cut off")
	case len(file) == 0:
		return nil, ErrNotGolden
	}
	return file, nil
}

// Round rounds the exact binary value to five decimals, as Python's round does. Multiplying by 1e5 would not.
func Round(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', 5, 64), 64)
	return rounded
}

// roundFinely is Round, except that a small value keeps five digits, of which five decimals would leave few or none.
func roundFinely(v float64) float64 {
	const small = 0.01
	if math.Abs(v) >= small {
		return Round(v)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 4, 64), 64)
	return rounded
}

// coarse reports whether the values stop at five decimals, as those that Megatron-LM records do.
func (e *Expected) coarse() bool {
	return !slices.ContainsFunc(e.Values, func(p series.Point) bool { return series.Finite(p.Value) && Round(p.Value) != p.Value })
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
		brackets := "{}"
		if e.ByPosition {
			brackets = "[]"
		}
		entries[tag] = fmt.Appendf(nil, `{"start_step":%d,"end_step":%d,"step_interval":%d,"values":%c%s%c}`,
			e.Start, e.End, e.Interval, brackets[0], bytes.TrimSuffix(values, []byte(",")), brackets[1])
	}
	out, err := json.MarshalIndent(entries, "", "  ")
	return append(out, '\n'), err
}
