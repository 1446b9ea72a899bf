// Package cliflags spells a question as the flags of the podium command, which both it and the page suggest.
package cliflags

import (
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// Correction returns the command-line flags that make a correction.
func Correction(o selector.Override) human.Command {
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

// Question returns the command-line flags that ask a result's question. No flag holds ticks by hand.
func Question(r *engine.Result) human.Command {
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
	c.Flag("pattern", r.Workspace().Pattern(), r.Workspace().Pattern() != "")
	if q.Together {
		c = append(c, "--together")
	}
	return append(c, Correction(q.Override)...)
}
