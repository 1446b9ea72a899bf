package history

import (
	"github.com/podium-ml/podium/internal/pickle"
)

// unpickler converts a pickle's values. Its budget ends the work on one that holds a value many times over.
type unpickler struct{ budget int }

func (u *unpickler) convert(v pickle.Value, depth int) any {
	if u.budget--; u.budget < 0 || depth > maxDepth {
		return nil
	}
	if number, ok := v.Number(); ok {
		return number
	}
	if content, ok := v.Text(); ok {
		return content
	}
	if values, ok := v.Array(u.budget); ok {
		u.budget -= len(values)
		return numbers{values: values}
	}
	switch v.Kind() {
	case pickle.Dict:
		var d dict
		for key, value := range v.Fields() {
			if d = append(d, entry{key, u.convert(value, depth+1)}); u.budget < 0 {
				break
			}
		}
		return d
	case pickle.List:
		var b listBuilder
		for _, item := range v.Items() {
			if b.add(u.convert(item, depth+1)); u.budget < 0 {
				break
			}
		}
		return b.result()
	case pickle.Object:
		return u.convert(contentOf(v), depth+1)
	}
	return nil
}

// contentOf returns the dictionary in Keras's History, or in the array that numpy.save wraps one in.
func contentOf(object pickle.Value) pickle.Value {
	state := object.State()
	if state.Kind() == pickle.List {
		return state.Index(state.Len() - 1).Index(0)
	}
	return state.Field("history")
}

func decodePickle(data string) (any, error) {
	value, _, err := pickle.Decode(data)
	if err != nil {
		return nil, err
	}
	// No value takes less than a byte, unless it is a repeat.
	u := unpickler{budget: 2 * len(data)}
	return u.convert(value, 0), nil
}
