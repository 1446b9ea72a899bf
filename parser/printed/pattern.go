package printed

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// Pattern is a user's regular expression for the lines of a log.
type Pattern struct{ expression *regexp.Regexp }

var counterGroups = map[string]int{"epoch": epoch, "step": step, "fold": fold}

// splitGroup is the group whose text goes in front of the tags.
const splitGroup = "split"

// NewPattern checks a regular expression. Its groups named step, epoch and fold give the position, one named split
// gives the split, and each other named group gives a value under that name.
func NewPattern(expression string) (*Pattern, error) {
	compiled, err := regexp.Compile(expression)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("the pattern is not a regular expression: %s in %s", fault.Code, fault.Expr)
	} else if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(compiled.SubexpNames(), func(name string) bool {
		_, counts := counterGroups[name]
		return name != "" && name != splitGroup && !counts
	}) {
		return nil, errors.New(`the pattern has no named group for a value; write one like (?P<epoch>\d+) .* (?P<val_loss>\S+)`)
	}
	return &Pattern{compiled}, nil
}

// Parse reads the lines that the pattern matches. It returns no logs if there are none.
func (p *Pattern) Parse(name string, file *io.SectionReader) ([]*series.Log, error) {
	r, shapes := newReader(), map[string]*shape{}
	err := r.readAll(name, file, func(line []byte) {
		// The lines are also read as usual, for their times and for the checkpoints that they name.
		usual := r.shapeOf(line)
		said := r.numbers
		for _, match := range p.expression.FindAllSubmatchIndex(line, -1) {
			r.numbers = nil
			s := p.shapeOf(line, match, &r.numbers)
			if key := fmt.Sprint(s.counter, s.fields); shapes[key] == nil {
				shapes[key] = s
			} else {
				s = shapes[key]
			}
			r.scored, r.counts = true, true
			r.take(line, s)
		}
		if r.numbers = said; usual.mention.saves {
			r.addMention(row{at: nowhere, time: r.time}, line, usual)
		}
	})
	if errors.Is(err, text.ErrNotALog) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	logs, err := r.logs(false)
	return slices.DeleteFunc(logs, func(log *series.Log) bool { return log.Len() == 0 }), err
}

// shapeOf returns the shape of one match, and appends its numbers.
func (p *Pattern) shapeOf(line []byte, match []int, numbers *[]number) *shape {
	s := newShape()
	s.given = true
	split := ""
	for group, name := range p.expression.SubexpNames() {
		from, to := match[2*group], match[2*group+1]
		if name == "" || from < 0 {
			continue
		}
		if name == splitGroup {
			split = string(line[from:to])
			continue
		}
		value, err := rows.PointDecimals.Parse(string(line[from:to]))
		if err != nil {
			continue
		}
		if counts, ok := counterGroups[name]; ok {
			s.counter[counts] = len(*numbers)
		} else {
			s.fields = append(s.fields, field{name: name, quality: true, slot: len(*numbers), over: absent, mean: absent})
		}
		*numbers = append(*numbers, number{value: value})
	}
	for i := range s.fields {
		s.fields[i].split = split
	}
	if s.counter[step] != absent {
		s.stepName = "step"
	}
	s.scores = len(s.fields) > 0
	s.closes = s.scores
	return s
}
