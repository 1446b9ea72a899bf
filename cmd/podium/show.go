package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/cliflags"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// show prints a ranking, and then how it came about.
func (c *console) show(result *engine.Result, m *manifest.Manifest, asJSON bool) error {
	c.endProgress()
	var err error
	if asJSON {
		var text []byte
		if text, err = m.JSON(); err == nil {
			_, err = c.data().Write(text)
		}
	} else {
		_, err = io.WriteString(c.out, c.table(result, m))
	}
	c.explain(result)
	return err
}

// explain prints how the logs were read and names were tied to steps, and the notes.
func (c *console) explain(result *engine.Result) {
	c.showExcerpt(result)
	var said []string
	for _, tie := range result.Ties {
		said = append(said, tie.Sentence)
		if tie.Confirmation != nil {
			said = append(said, fmt.Sprintf("If you know the first reading to be right, add: %s", cliflags.Correction(*tie.Confirmation)))
		}
		if tie.Rival != nil {
			said = append(said, fmt.Sprintf("For %s, add: %s", nameRival(result, tie.Rival), cliflags.Correction(tie.Rival.Override)))
		}
	}
	for _, sentence := range slices.Compact(said) {
		c.notef("%s", sentence)
	}
	if result.StepsOnly && len(result.Entries) > 0 {
		advice := "Add the folder with the weights to rank files."
		if len(result.Unscored) > 0 {
			advice = "Each file's reason is listed."
		}
		c.notef("note: No checkpoint could be scored, so these are the best steps. %s", advice)
	}
	if slices.ContainsFunc(result.Entries, func(e selector.Entry) bool { return e.Group != result.Entries[0].Group }) {
		c.notef("note: Each model or fold is ranked by itself, the best of them first. To rank them as one, add --together.")
	}
	if result.ModeGuessed && len(result.Entries) > 0 {
		c.notef("note: To say which way is better, add --mode min or --mode max.")
	}
	if lacking := result.Lacking(); lacking != "" {
		c.notef("note: %s", lacking)
	}
	c.notes(result.AllNotes())
}

func nameRival(result *engine.Result, rival *selector.Rival) string {
	leads := func(e selector.Entry) bool { return e.Rank == 1 && engine.Label(&e) == rival.Winner }
	if rival.Winner == "" || slices.ContainsFunc(result.Entries, leads) {
		return "the other reading"
	}
	return "the reading by which " + rival.Winner + " wins"
}

// showExcerpt shows the line of a printed log that gave the leader's metric, so that a misreading can be seen.
func (c *console) showExcerpt(result *engine.Result) {
	if len(result.Entries) == 0 || result.Entries[0].Source == nil {
		return
	}
	source := result.Entries[0].Source
	excerpts := source.Run.Excerpts
	if len(excerpts) == 0 {
		return
	}
	shown := excerpts[max(0, slices.IndexFunc(excerpts, func(e series.Excerpt) bool { return strings.Contains(e.Read, source.Tag) }))]
	c.notef("%s, line %d: %s", source.Run.Name(), shown.Line, shown.Text)
	c.notef("  was read as %s. If that is wrong, give a --pattern.", shown.Read)
}

func (c *console) table(result *engine.Result, m *manifest.Manifest) string {
	var out strings.Builder
	if len(m.Checkpoints) > 0 {
		out.WriteString(c.bold(plain(m.Summary())) + "\n\n")
		for row := range strings.Lines(rankedRows(m, len(result.Trainings) > 1)) {
			out.WriteString(strings.TrimRight(row, " \n") + "\n")
		}
		if more := len(result.Entries) - len(m.Checkpoints); more > 0 && !result.StepsOnly {
			fmt.Fprintf(&out, "      and %d more (--top 0 lists all)\n", more)
		}
	}
	c.listUnranked(&out, "Chosen without a rank", m.Extras())
	c.listUnranked(&out, "Not ranked", slices.DeleteFunc(slices.Clone(m.Unscored), func(u manifest.Unranked) bool { return u.Packed }))
	c.listUnranked(&out, "Left out", passedOver(result))
	return out.String()
}

// passedOver returns the aliases that a user may miss in the table, which shows the twins.
func passedOver(result *engine.Result) []manifest.Unranked {
	twins := map[string]bool{}
	for _, e := range result.All() {
		for _, twin := range e.Twins {
			twins[twin] = true
		}
	}
	var missed []manifest.Unranked
	for _, e := range result.Aliases {
		if !e.Chosen && !twins[e.Checkpoint.Path] {
			missed = append(missed, manifest.Unranked{Path: e.Checkpoint.Path, Reason: e.Reason})
		}
	}
	return missed
}

func rankedRows(m *manifest.Manifest, severalRuns bool) string {
	var rows strings.Builder
	table, columns := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0), m.Columns()
	line := func(parts ...[]string) {
		cells := slices.Concat(parts...)
		for i, cell := range cells {
			cells[i] = plain(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	line([]string{"RANK", "CHECKPOINT", "STEP", m.Metric}, columns, []string{"SIZE", ""})
	for i, e := range m.Checkpoints {
		if i == 0 && e.Group != "" || i > 0 && e.Group != m.Checkpoints[i-1].Group {
			line([]string{"", "[" + cmp.Or(e.Group, "model") + "]", "", "", "", ""}, make([]string, len(columns)))
		}
		size, remarks := human.Bytes(manifest.Size(e.Files)), e.Remarks()
		if e.Path == "" {
			if size = "no file"; severalRuns {
				remarks = append(remarks, "in "+e.Run)
			}
		}
		line([]string{fmt.Sprint(e.Rank), cmp.Or(e.Path, e.Name, "-"), e.StepText(), fmt.Sprintf("%.6g", e.Value)},
			e.Cells(columns, "%.6g"), []string{size, strings.Join(remarks, "; ")})
	}
	_ = table.Flush() // It writes to memory.
	return rows.String()
}

// listUnranked gives each reason once, after the first checkpoint that has it.
func (c *console) listUnranked(out *strings.Builder, title string, entries []manifest.Unranked) {
	const most = 8
	var firsts []manifest.Unranked
	counts := map[string]int{}
	for _, e := range entries {
		if counts[e.Reason]++; counts[e.Reason] == 1 || e.Packed {
			firsts = append(firsts, e)
		}
	}
	if len(entries) > 0 {
		out.WriteString("\n" + c.bold(title) + "\n")
	}
	left := len(entries)
	for _, e := range firsts[:min(len(firsts), most)] {
		if left--; counts[e.Reason] > 1 && !e.Packed {
			e.Path += fmt.Sprintf(" and %d more", counts[e.Reason]-1)
			left -= counts[e.Reason] - 1
		}
		out.WriteString(plain("  "+e.Path+": "+e.Reason) + "\n")
	}
	if left > 0 {
		fmt.Fprintf(out, "  and %d more (--json lists all)\n", left)
	}
}
