// Package pyjson walks JSON as Python writes it, with the bare NaN and Infinity that encoding/json refuses.
// It does not validate, keeps what it can of a cut-off text, and never recurses, whatever the nesting.
package pyjson

import (
	"encoding/json"
	"iter"
	"strconv"
	"strings"
)

// Value is the text of a JSON value. The zero value stands for one that is absent.
type Value string

// Parse returns the value that text holds.
func Parse(text string) Value { return Value(strings.TrimSpace(text)) }

// Fence starts the lines between which Markdown shows code.
const Fence = "```"

// Unwrap returns a file's text without what people put around a value: comment lines above it, and Markdown's fences.
func Unwrap(text string) string {
	for text = strings.TrimSpace(text); strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, Fence); {
		_, text, _ = strings.Cut(text, "\n")
		text = strings.TrimSpace(text)
	}
	return strings.TrimSpace(strings.TrimSuffix(text, Fence))
}

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v != "" && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v != "" && v[0] == '[' }

// Whole reports whether an object or an array is closed, with nothing after it.
func (v Value) Whole() bool {
	end, closed := skip(string(v))
	return closed && end == len(v)
}

// Number returns v if it is a number.
func (v Value) Number() (float64, bool) {
	if v == "" || strings.IndexByte("\"{[tfn", v[0]) >= 0 {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(v), 64)
	return number, err == nil
}

// Int returns v as a whole number, or 0.
func (v Value) Int() int64 {
	if whole, err := strconv.ParseInt(string(v), 10, 64); err == nil {
		return whole
	}
	if number, ok := v.Number(); ok && number > -1<<62 && number < 1<<62 {
		return int64(number)
	}
	return 0
}

// Text returns v if it is a string.
func (v Value) Text() (string, bool) {
	if len(v) < 2 || v[0] != '"' {
		return "", false
	}
	if strings.IndexByte(string(v), '\\') < 0 {
		return string(v[1 : len(v)-1]), true
	}
	var text string
	err := json.Unmarshal([]byte(v), &text)
	return text, err == nil
}

// Field returns a member of an object.
func (v Value) Field(name string) Value {
	for key, value := range v.Members() {
		if key == name {
			return value
		}
	}
	return ""
}

// Members yields an object's keys and values, or an array's values with empty keys.
// It leaves out a last number or string that may have been cut short.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() && !v.IsArray() {
			return
		}
		for rest := string(v[1:]); ; {
			var key string
			var value Value
			if v.IsObject() {
				value, rest = next(rest)
				key, _ = value.Text()
			}
			if value, rest = next(rest); value == "" || !yield(key, value) {
				return
			}
		}
	}
}

func next(text string) (value Value, rest string) {
	start := 0
	for start < len(text) && (text[start] <= ' ' || text[start] == ',' || text[start] == ':') {
		start++
	}
	text = text[start:]
	end, closed := skip(text)
	if value = Value(text[:end]); !closed && !value.IsObject() && !value.IsArray() {
		return "", ""
	}
	return value, text[end:]
}

// skip returns the length of the value that text starts with, and whether its end was seen.
func skip(text string) (end int, closed bool) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			if depth == 0 && i < len(text) {
				return i + 1, true
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return i + 1 + depth, true
			}
		case ',', ' ', '\n', '\r', '\t':
			if depth == 0 {
				return i, true
			}
		}
	}
	return len(text), false
}
