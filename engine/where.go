package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// These stand in a constraint for where an entry lies in its log.
const stepTag, epochTag = "step", "epoch"

// constraint is "TAG OP NUMBER".
type constraint struct {
	text, tag string
	// orders holds the results of comparing a value with the bound that meet it.
	orders []int
	bound  float64
}

var (
	constraintForm = lazy.Regexp(`^\s*(.*[^\s<>=!])\s*([<>=!]+)\s*([^\s<>=!]+)\s*$`)
	operators      = map[string][]int{"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "=": {0}, "==": {0}, "!=": {-1, 1}}
)

func parseConstraints(texts []string) ([]constraint, error) {
	constraints := make([]constraint, len(texts))
	for i, text := range texts {
		parts := append(constraintForm().FindStringSubmatch(text), "", "", "", "")
		bound, err := strconv.ParseFloat(parts[3], 64)
		if err != nil || !series.Finite(bound) || operators[parts[2]] == nil {
			return nil, fmt.Errorf("a constraint is a tag, one of < <= > >= = != and a number, as in val/wer<0.2, not %q", text)
		}
		constraints[i] = constraint{strings.TrimSpace(text), parts[1], operators[parts[2]], bound}
	}
	return constraints, nil
}

func (c constraint) metBy(value float64) bool {
	// Event files hold 32-bit numbers, in which 0.9 is a little less than 0.9.
	if value == float64(float32(c.bound)) && c.tag != stepTag {
		value = c.bound
	}
	return slices.Contains(c.orders, cmp.Compare(value, c.bound))
}

// constrain ranks again, without the entries that fail a constraint.
func (r *Result) constrain(constraints []constraint) {
	kept := r.rankWithin(r.options, constraints)
	switch leader := &r.Entries[0]; {
	case len(kept.Entries) == 0:
		r.Problem = fmt.Sprintf("Nothing meets %s.%s", strings.Join(r.Query.Where, " and "), r.spans(constraints))
	case Label(&kept.Entries[0]) != Label(leader):
		kept.Notes = slices.Insert(kept.Notes, 0, fmt.Sprintf("Without the constraints %s would lead.", Label(leader)))
	}
	r.Ranking = kept
}

func (r *Result) rankWithin(options selector.Options, constraints []constraint) selector.Ranking {
	options.Exclude = func(e *selector.Entry) string { return r.unmet(e, constraints) }
	return r.w.catalog.Rank(options)
}

// spans says, in a sentence for each constraint, which values the entries do have.
func (r *Result) spans(constraints []constraint) string {
	var text strings.Builder
	for _, c := range constraints {
		values := slices.DeleteFunc(convertAll(r.Entries, func(e selector.Entry) float64 { return r.quantity(&e, c.tag) }), math.IsNaN)
		if len(values) > 0 {
			fmt.Fprintf(&text, " %s goes from %.6g to %.6g.", c.tag, slices.Min(values), slices.Max(values))
		}
	}
	return text.String()
}

// unmet says which constraint an entry fails, or is "".
func (r *Result) unmet(e *selector.Entry, constraints []constraint) string {
	for _, c := range constraints {
		switch value := r.quantity(e, c.tag); {
		case math.IsNaN(value):
			return fmt.Sprintf("it has no %s to test %s by", c.tag, c.text)
		case !c.metBy(value):
			return "it does not meet " + c.text
		}
	}
	return ""
}

// quantity returns what a constraint's tag stands for, or NaN.
func (r *Result) quantity(e *selector.Entry, tag string) float64 {
	inEpochs := e.Source != nil && e.Source.Run.StepsAreEpochs
	switch {
	case e.Step != nil && (tag == stepTag || tag == epochTag && inEpochs):
		return float64(*e.Step)
	case tag == epochTag && e.Training != nil:
		point, _ := reading(e, e.Training.Epochs())
		return point.Value
	case tag == stepTag || tag == epochTag:
		return math.NaN()
	}
	if value, ok := r.scoreBy(e, tag); ok {
		return value
	}
	return math.NaN()
}

// otherMetrics returns those of Also and Where, each once.
func (r *Result) otherMetrics() []string {
	constraints, _ := parseConstraints(r.Query.Where) // Rank has validated them.
	var names []string
	for _, name := range slices.Concat(r.Query.Also, convertAll(constraints, func(c constraint) string { return c.tag })) {
		if !slices.Contains(names, name) && (slices.Contains(r.Query.Also, name) || name != stepTag && name != epochTag) {
			names = append(names, name)
		}
	}
	return names
}
