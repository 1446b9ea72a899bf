package history

import (
	"strconv"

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
