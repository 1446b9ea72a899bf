package history

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/rows"
)

// maxDepth is how far below the top a history is looked for.
const maxDepth = 8

// The values of a file, whatever its format, are nil, a float64, a string, or one of these.
type (
	// numbers is a list of nothing but numbers. Where gaps[i] is set, item i was None.
	numbers struct {
		values []float64
		gaps   map[int]bool
	}
	list []any
	dict []entry
)

type entry struct {
	key   string
	value any
}

func (d dict) get(key string) any {
	for _, e := range d {
		if e.key == key {
			return e.value
		}
	}
	return nil
}

// listBuilder keeps a list as numbers for as long as it can.
type listBuilder struct {
	numbers
	items list
}

func (b *listBuilder) add(item any) {
	if one, ok := item.(numbers); ok && len(one.values) == 1 && one.gaps == nil && b.items == nil {
		item = one.values[0]
	}
	if content, ok := item.(string); ok {
		if number, err := strconv.ParseFloat(content, 64); err == nil {
			item = number
		} else if rows.IsBlank(content) {
			item = nil
		}
	}
	number, numeric := item.(float64)
	switch {
	case b.items != nil:
		b.items = append(b.items, item)
	case numeric:
		b.values = append(b.values, number)
	case item == nil:
		if b.gaps == nil {
			b.gaps = map[int]bool{}
		}
		b.gaps[len(b.values)] = true
		b.values = append(b.values, 0)
	default:
		b.items = append(make(list, len(b.values)), item)
	}
}

func (b *listBuilder) result() any {
	if b.items != nil {
		return b.items
	}
	return b.numbers
}

// literal reads JSON, and what Python prints for plain data.
type literal struct {
	rest string
	// failed is set at text that is neither, and cut where the text ends too soon.
	failed, cut bool
}

var (
	// call starts a value in a wrapper: tensor(0.5, device='cuda:0'), array([...]), defaultdict(<class 'list'>, {...}).
	call   = regexp.MustCompile(`^[A-Za-z_][\w.]*\((?:<[^>]*>,)?`)
	escape = strings.NewReplacer(`\\`, `\`, `\'`, `'`)
)

// peek returns the first byte of the next item, or 0 at the end.
func (l *literal) peek() byte {
	for ; l.rest != ""; l.rest = l.rest[1:] {
		if c := l.rest[0]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
	l.cut = true
	return 0
}

func (l *literal) value(depth int) any {
	const deepest = 200
	switch c := l.peek(); {
	case c == 0 || depth > deepest || strings.IndexByte("}])", c) >= 0:
		l.failed = l.failed || c != 0
		return nil
	case c == '{':
		var d dict
		l.members('}', func() {
			key := l.value(depth + 1)
			if number, ok := key.(float64); ok {
				key = strconv.FormatFloat(number, 'f', -1, 64)
			}
			name, _ := key.(string)
			d = append(d, entry{name, l.value(depth + 1)})
		})
		return d
	case c == '[' || c == '(':
		var b listBuilder
		l.members(map[byte]byte{'[': ']', '(': ')'}[c], func() {
			if item := l.value(depth + 1); !l.cut {
				b.add(item)
			}
		})
		return b.result()
	case c == '"' || c == '\'':
		return l.text(c)
	}
	return l.word(depth)
}

func (l *literal) members(closer byte, read func()) {
	for l.rest = l.rest[1:]; !l.failed && l.peek() != 0; read() {
		if l.rest[0] == closer {
			l.rest = l.rest[1:]
			return
		}
	}
}

func (l *literal) text(quote byte) any {
	for i := 1; i < len(l.rest); i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case quote:
			quoted := l.rest[:i+1]
			l.rest = l.rest[i+1:]
			content, ok := pyjson.Value(quoted).Text()
			if !ok {
				content = escape.Replace(quoted[1:i])
			}
			if number, err := strconv.ParseFloat(content, 64); err == nil && strings.Contains(content, ".") {
				return number
			}
			return content
		}
	}
	l.rest, l.cut = "", true
	return nil
}

func (l *literal) word(depth int) any {
	end := strings.IndexAny(l.rest, " ,:()[]{}\t\r\n")
	if end < 0 {
		l.rest, l.cut = "", true
		return nil
	}
	if l.rest[end] == '(' {
		if opening := call.FindString(l.rest); opening != "" {
			l.rest = l.rest[len(opening):]
			inner := l.value(depth + 1)
			_, l.rest, _ = strings.Cut(l.rest, ")")
			return inner
		}
	}
	word := l.rest[:end]
	l.rest = l.rest[end:]
	if number, err := strconv.ParseFloat(word, 64); err == nil {
		return number
	}
	if !rows.IsBlank(word) && !strings.EqualFold(word, "true") && !strings.EqualFold(word, "false") {
		l.failed = true
	}
	return nil
}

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
