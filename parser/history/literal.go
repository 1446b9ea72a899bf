package history

import (
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/rows"
)

// literal reads JSON, and what Python prints for plain data.
type literal struct {
	rest string
	// failed is set at text that is neither, and cut where the text ends too soon.
	failed, cut bool
}

var (
	// call starts a value in a wrapper: tensor(0.5, device='cuda:0'), array([...]), defaultdict(<class 'list'>, {...}).
	call   = lazy.Regexp(`^[A-Za-z_][\w.]*\((?:<[^>]*>,)?`)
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
		if opening := call().FindString(l.rest); opening != "" {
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
