package pickle

import (
	"iter"
	"math"
	"strconv"
)

// Fields yields the pairs of a Dict in order. Keys that are integers or classes are spelled out, and others but text are empty.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; v.Kind() == Dict && i < v.Len(); i++ {
			if !yield(v.child(Dict, 2*i).key(), v.child(Dict, 2*i+1)) {
				return
			}
		}
	}
}

func (v Value) key() string {
	if text, ok := v.Text(); ok {
		return text
	}
	if _, name := v.Class(); v.Kind() == Class {
		return name
	}
	if v.IsTensor() {
		return ""
	}
	if number, ok := v.Number(); ok && number == math.Trunc(number) {
		return strconv.FormatInt(int64(number), 10)
	}
	return ""
}

// Field returns what a Dict holds under a key.
func (v Value) Field(name string) Value {
	for key, value := range v.Fields() {
		if key == name {
			return value
		}
	}
	return Value{}
}
