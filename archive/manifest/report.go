package manifest

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/series"
)

// The report is written by hand because html/template adds 0.6 MB to the page's gzipped code.
const reportHead = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="generator" content="Podium"><title>Checkpoint ranking</title>
<style>
:root{color-scheme:light dark}body{font:15px/1.5 system-ui,sans-serif;max-width:56rem;margin:2rem auto;padding:0 1rem}
table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}th,td{text-align:left;padding:.4rem .6rem;border-bottom:1px solid #8884;overflow-wrap:anywhere}
.n{text-align:right;white-space:nowrap}svg{width:100%;height:auto;font-size:12px}svg text{fill:currentColor}small{display:block;opacity:.75}
</style>
<h1>Checkpoint ranking</h1>
`

// page escapes every text that it is given.
type page struct{ bytes.Buffer }

func (p *page) printf(markup string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(text)
		}
	}
	fmt.Fprintf(p, markup+"\n", args...)
}

// Summary says in a phrase what the checkpoints are ranked by.
func (m *Manifest) Summary() string {
	rule := map[string]string{
		"exact":    "at each checkpoint's own step",
		"mean":     "as the mean since the previous checkpoint",
		"smoothed": fmt.Sprintf("smoothed by %g", m.Smoothing),
		"nearest":  "at the last point up to each checkpoint",
	}[m.Score]
	best := map[string]string{"min": "Lowest", "max": "Highest"}
	summary := fmt.Sprintf("%s %s, %s", best[m.Mode], m.Metric, rule)
	for _, measure := range m.Also {
		summary += fmt.Sprintf("; also %s %s", strings.ToLower(best[measure.Mode]), measure.Metric)
	}
	if len(m.Where) > 0 {
		summary += "; where " + strings.Join(m.Where, " and ")
	}
	return summary
}

// Report returns one page, with no script, that shows the ranking and the metric's curves.
func (m *Manifest) Report(curves [][]series.Point) []byte {
	p := &page{}
	p.WriteString(reportHead)
	p.printf(`<p>%s.</p>`, m.Summary())
	p.chart(m, curves)
	p.table(m)

	var also, ties, unscored []string
	for _, c := range m.Extras() {
		also = append(also, c.Path+": "+c.Reason)
	}
	for _, file := range m.Companions {
		also = append(also, file.Path+": needed to use the checkpoints")
	}
	for _, tie := range m.Ties {
		ties = append(ties, tie.Sentence)
	}
	for _, c := range m.Unscored {
		unscored = append(unscored, c.Path+": "+c.Reason)
	}
	p.list("Also included", also)
	p.list("How names were tied to steps", ties)
	p.list("Notes", m.Notes)
	p.list("Not ranked", unscored)
	for _, run := range slices.Sorted(maps.Keys(m.Hyperparameters)) {
		var settings []string
		for _, name := range slices.Sorted(maps.Keys(m.Hyperparameters[run])) {
			settings = append(settings, name+" = "+m.Hyperparameters[run][name])
		}
		p.list("Hyperparameters of "+run, settings)
	}
	return p.Bytes()
}

func (p *page) table(m *Manifest) {
	columns := m.Columns()
	numbers := func(tag string, cells ...string) {
		for _, cell := range cells {
			p.printf(`<%s class="n">%s`, tag, cell)
		}
	}
	p.printf(`<table><tr><th class="n">Rank<th>Checkpoint`)
	numbers("th", slices.Concat([]string{"Step", m.Metric}, columns, []string{"Size"})...)
	for _, c := range m.Checkpoints {
		details := slices.DeleteFunc(append([]string{c.Group}, c.Remarks()...), func(text string) bool { return text == "" })
		p.printf(`<tr><td class="n">%d<td>%s<small>%s</small>`, c.Rank, cmp.Or(c.Path, c.Name), strings.Join(details, "; "))
		numbers("td", slices.Concat([]string{c.StepText(), fmt.Sprintf("%.6g", c.Value)}, c.Cells(columns, "%.6g"), []string{human.Bytes(Size(c.Files))})...)
	}
	p.printf(`</table>`)
}

func (p *page) list(title string, items []string) {
	const most = 200
	if len(items) == 0 {
		return
	}
	p.printf(`<h2>%s</h2><ul>`, title)
	for _, item := range items[:min(len(items), most)] {
		p.printf(`<li>%s`, item)
	}
	if len(items) > most {
		p.printf(`<li>%d more are in the manifest.`, len(items)-most)
	}
	p.printf(`</ul>`)
}

func (p *page) chart(m *Manifest, curves [][]series.Point) {
	const width, height, left, margin = 880.0, 300.0, 70.0, 24.0
	all := slices.Concat(curves...)
	if len(all) == 0 {
		return
	}
	for _, c := range m.Checkpoints {
		if c.Step != nil {
			all = append(all, series.Point{Step: *c.Step, Value: c.Value})
		}
	}
	first, last, low, high := all[0].Step, all[0].Step, all[0].Value, all[0].Value
	for _, point := range all {
		first, last, low, high = min(first, point.Step), max(last, point.Step), min(low, point.Value), max(high, point.Value)
	}
	x := func(step int64) float64 {
		return left + (width-left-margin)*float64(step-first)/float64(max(last-first, 1))
	}
	y := func(value float64) float64 {
		return height - margin - (height-2*margin)*(value-low)/max(high-low, math.SmallestNonzeroFloat64)
	}
	p.printf(`<svg viewBox="0 0 %g %g" role="img" aria-label="%s by step">`, width, height, m.Metric)
	for _, value := range []float64{low, (low + high) / 2, high} {
		p.printf(`<path d="M%g %.1fH%g" stroke="#8884"/><text x="%g" y="%.1f" text-anchor="end">%.4g</text>`, left, y(value), width-margin, left-12, y(value)+4, value)
	}
	p.printf(`<text x="%g" y="%g">step %d</text><text x="%g" y="%g" text-anchor="end">%d</text>`, left, height-2, first, width-margin, height-2, last)
	for i, curve := range curves {
		var points strings.Builder
		for _, point := range curve {
			fmt.Fprintf(&points, "%.1f,%.1f ", x(point.Step), y(point.Value))
		}
		p.printf(`<polyline fill="none" stroke="%s" stroke-width="1.5" points="%s"/>`, []string{"#3b82c4", "#d9822b", "#1a9c7c", "#c06aa5"}[i%4], points.String())
	}
	for _, c := range slices.Backward(m.Checkpoints[:min(len(m.Checkpoints), 20)]) {
		if c.Step != nil {
			p.printf(`<circle cx="%.1f" cy="%.1f" r="9" fill="#1f4fa8"/><text x="%.1f" y="%.1f" text-anchor="middle" style="fill:#fff">%d</text>`,
				x(*c.Step), y(c.Value), x(*c.Step), y(c.Value)+4, c.Rank)
		}
	}
	p.printf(`</svg>`)
}
