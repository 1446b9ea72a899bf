package engine

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// fill sets every exported field, so that one that is added later and not stored fails the test.
func fill(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMicro(1_700_000_000_123_456)))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() && depth < 3 {
				fill(field, depth+1)
			}
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), depth)
	case kind == reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		fill(item, depth)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), item)
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString("text")
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func throughJSON[T any](t *testing.T, value T) (back T) {
	t.Helper()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func TestAllThatACheckpointOrALogSaysIsStored(t *testing.T) {
	var facts weights.Facts
	fill(reflect.ValueOf(&facts).Elem(), 0)
	if got := throughJSON(t, storeFacts(facts)).restore(); !reflect.DeepEqual(got, facts) {
		t.Errorf(" got %+v\nwant %+v", got, facts)
	}
	odd := weights.Facts{Epoch: new(int64(0)), Histories: map[string][]float64{"loss": {math.NaN(), math.Inf(-1)}}}
	if got := throughJSON(t, storeFacts(odd)).restore(); fmt.Sprint(*got.Epoch, got.Histories) != "0 map[loss:[NaN -Inf]]" {
		t.Errorf("got %+v", got)
	}

	log := &series.Log{}
	fill(reflect.ValueOf(log).Elem(), 0)
	log.Columns, log.Tracks, log.Read = nil, nil, 0
	if got := throughJSON(t, storeLog(log)).restore(); !reflect.DeepEqual(got, log) {
		t.Errorf(" got %+v\nwant %+v", got, log)
	}
}
