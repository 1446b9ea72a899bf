package selector

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// template is a compiled name pattern.
type template struct {
	pattern *regexp.Regexp
	// suffix is literal text at the end, which rules most names out cheaply.
	suffix string
	// loose says that a lone number stands between wildcards, so that the siblings must show which one is meant.
	loose bool
}

var placeholder = regexp.MustCompile(`\{(model|name|run|step|epoch|value)(?::0?(\d{1,2})d?)?\}|\{[^{}]*\}|\*`)

func compileTemplate(text string) *template {
	var pattern strings.Builder
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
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
	compiled, err := regexp.Compile(`(?is)^` + pattern.String() + regexp.QuoteMeta(text[done:]) + `$`)
	if err != nil {
		return nil
	}
	return &template{pattern: compiled, suffix: strings.ToLower(text[done:]), loose: strings.HasPrefix(text, "*{")}
}

func submatch(text string, at []int, group int) string {
	if at[2*group] < 0 {
		return ""
	}
	return text[at[2*group]:at[2*group+1]]
}

// tableTemplates compiles the table's templates on first use.
var tableTemplates = sync.OnceValue(func() map[string]*template {
	compiled := map[string]*template{}
	for _, trainer := range trainers {
		for _, convention := range trainer.Names {
			compiled[convention.Template] = compileTemplate(convention.Template)
		}
	}
	return compiled
})

// pins says which numbers of a name a template's fields fell on; -1 is none.
type pins struct {
	step, epoch, value int
	// modelEnd is the length of the model's name at the start of the name.
	modelEnd int
	loose    bool
}

func (t *template) match(n *name) (pins, bool) {
	if t == nil || !strings.HasSuffix(strings.ToLower(n.full), t.suffix) {
		return pins{}, false
	}
	at := t.pattern.FindStringSubmatchIndex(n.full)
	if at == nil {
		return pins{}, false
	}
	found := pins{step: -1, epoch: -1, value: -1, loose: t.loose}
	for group, field := range t.pattern.SubexpNames() {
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

// fillTemplate writes fields into a template. Those that are not known become *.
func fillTemplate(text, model string, numbers map[string]int64) string {
	filled := placeholder.ReplaceAllStringFunc(text, func(field string) string {
		parts := placeholder.FindStringSubmatch(field)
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
