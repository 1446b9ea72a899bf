package discover

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Template is a compiled name pattern.
type Template struct {
	// pattern is compiled when a name first passes the literals. It gives nil for a text that makes no expression.
	pattern func() *regexp.Regexp
	// literals are its plain text in lower case, which rules most names out cheaply.
	literals []string
	// loose says that a lone number stands between wildcards, so that the siblings must show which one is meant.
	loose bool
}

var placeholder = lazy.Regexp(`\{(model|name|run|step|epoch|value)(?::0?(\d{1,2})d?)?\}|\{[^{}]*\}|\*`)

// Compile reads a name pattern such as {model}_s{step}.pth.
func Compile(text string) *Template {
	var pattern strings.Builder
	done := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		pattern.WriteString(regexp.QuoteMeta(text[done:at[0]]))
		done = at[1]
		switch field, width := submatch(text, at, 1), submatch(text, at, 2); field {
		case "step", "epoch":
			// A width of two is too common to tell anything.
			if digits, _ := strconv.Atoi(width); digits > 2 {
				fmt.Fprintf(&pattern, `(?P<%s>\d{%d,})`, field, digits)
			} else {
				fmt.Fprintf(&pattern, `(?P<%s>\d+)`, field)
			}
		case "value":
			pattern.WriteString(`-?(?P<value>\d+\.\d+)`)
		case "":
			pattern.WriteString(`.*?`)
		default:
			pattern.WriteString(`(?P<model>.+)`)
		}
	}
	compiled := sync.OnceValue(func() *regexp.Regexp {
		compiled, _ := regexp.Compile(`(?is)^` + pattern.String() + regexp.QuoteMeta(text[done:]) + `$`)
		return compiled
	})
	return &Template{pattern: compiled, literals: placeholder().Split(strings.ToLower(text), -1), loose: strings.HasPrefix(text, "*{")}
}

func submatch(text string, at []int, group int) string {
	if at[2*group] < 0 {
		return ""
	}
	return text[at[2*group]:at[2*group+1]]
}

// tableTemplates compiles the table's templates on first use.
var tableTemplates = sync.OnceValue(func() map[string]*Template {
	compiled := map[string]*Template{}
	for _, row := range trainer.All() {
		for _, convention := range row.Names {
			compiled[convention.Template] = Compile(convention.Template)
		}
	}
	return compiled
})

// Pins says which numbers of a name a template's fields fell on; -1 is none.
type Pins struct {
	step, epoch, value int
	// modelEnd is the length of the model's name at the start of the name.
	modelEnd int
	loose    bool
}

func (t *Template) mayMatch(lowerCase string) bool {
	return strings.HasSuffix(lowerCase, t.literals[len(t.literals)-1]) && strings.HasPrefix(lowerCase, t.literals[0]) &&
		!slices.ContainsFunc(t.literals, func(literal string) bool { return !strings.Contains(lowerCase, literal) })
}

// Match reports whether a name fits, and where.
func (t *Template) Match(n *Name) (Pins, bool) {
	if t == nil || !t.mayMatch(strings.ToLower(n.Full)) || t.pattern() == nil {
		return Pins{}, false
	}
	at := t.pattern().FindStringSubmatchIndex(n.Full)
	if at == nil {
		return Pins{}, false
	}
	found := Pins{step: -1, epoch: -1, value: -1, loose: t.loose}
	for group, field := range t.pattern().SubexpNames() {
		index := n.numberAt(at[2*group])
		switch field {
		case "step":
			found.step = index
		case "epoch":
			found.epoch = index
		case "value":
			found.value = index
		case "model":
			if at[2*group] == 0 {
				found.modelEnd = at[2*group+1]
			}
		}
	}
	return found, true
}

// Fill writes fields into a template. Those that are not known become *.
func Fill(text, model string, numbers map[string]int64) string {
	filled := placeholder().ReplaceAllStringFunc(text, func(field string) string {
		parts := placeholder().FindStringSubmatch(field)
		if number, ok := numbers[parts[1]]; ok {
			width, _ := strconv.Atoi(parts[2])
			return fmt.Sprintf("%0*d", width, number)
		}
		if model != "" && (parts[1] == "model" || parts[1] == "name" || parts[1] == "run") {
			return model
		}
		return "*"
	})
	return strings.TrimSuffix(filled, "/")
}
