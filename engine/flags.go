package engine

import (
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// CorrectionFlags returns the command-line flags that make a correction.
func CorrectionFlags(o selector.Override) human.Command {
	var c human.Command
	c.Flag("number", o.Number, o.Number != 0)
	c.Flag("unit", o.Unit, o.Unit != "")
	c.Flag("scale", o.Scale, o.Scale != 0)
	if o.Offset != nil {
		c.Flag("offset", *o.Offset, true)
	}
	c.Flag("at", o.At, o.At != "")
	c.Flag("template", o.Template, o.Template != "")
	c.Flag("log", o.Log, o.Log != "")
	c.Flag("family", o.Family, o.Family != "")
	return c
}

// QuestionFlags returns the command-line flags that ask this result's question. No flag holds ticks by hand.
func (r *Result) QuestionFlags() human.Command {
	var c human.Command
	q := &r.Query
	for _, name := range append([]string{r.Metric}, q.Also...) {
		c.Flag("metric", name, true)
		c.Flag("mode", r.ModeOf(name), true)
	}
	for _, constraint := range q.Where {
		c.Flag("where", constraint, true)
	}
	for _, run := range q.Runs {
		c.Flag("run", run, true)
	}
	c.Flag("top", q.Top, true)
	c.Flag("score", q.Score, q.Score != "")
	c.Flag("smoothing", q.Smoothing, q.Score == selector.Smoothed)
	c.Flag("pattern", r.w.pattern, r.w.pattern != "")
	if q.Together {
		c = append(c, "--together")
	}
	return append(c, CorrectionFlags(q.Override)...)
}
