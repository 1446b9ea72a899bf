package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/text"
)

// groupWords name columns whose numbers are labels.
var groupWords = metric.SetOf("class category label task dataset domain client")

// content is what a column holds in the first rows.
type content struct {
	column *Column
	// filled counts its cells, and shared those that are one of several steps in their row.
	filled, shared int
	// values are the different cells, as labels; texts counts those that are no numbers, and files the checkpoints among them.
	values       map[Cell]bool
	texts, files int
	// changes counts the cells that differ from the one before, which is latest.
	changes int
	latest  Cell
}

// contents returns what each column holds, in the order in which they first occur.
func contents(head []row) []*content {
	var all []*content
	byColumn := map[*Column]*content{}
	for _, r := range head {
		steps := 0
		for _, c := range r.cells {
			if c.Column.Role == Step {
				steps++
			}
		}
		for _, c := range r.cells {
			held := byColumn[c.Column]
			if held == nil {
				held = &content{column: c.Column, values: map[Cell]bool{}}
				all, byColumn[c.Column] = append(all, held), held
			}
			if held.filled++; steps > 1 {
				held.shared++
			}
			if c != held.latest {
				held.changes, held.latest = held.changes+1, c
			}
			if c.Numeric && c.Column.Quality || held.values[c] {
				continue
			}
			if held.values[c] = true; !c.Numeric {
				held.texts++
				if text.IsCheckpoint(c.Text) {
					held.files++
				}
			}
		}
	}
	return all
}

func (c *content) isText() bool { return c.texts > 0 && c.texts == len(c.values) && !c.column.Numeric }

var stageWords = metric.SetOf("stage phase")

// namesStages reports whether a column such as "phase" holds no splits, but names that each follow the last for good.
func (c *content) namesStages() bool {
	for cell := range c.values {
		if metric.SplitOf(metric.Words(cell.Text)) != metric.Unstated {
			return false
		}
	}
	return stageWords[strings.ToLower(c.column.Name)] && c.changes == len(c.values)
}

var (
	recordWords       = metric.SetOf("best improved")
	yesWords, noWords = metric.SetOf("yes y true *"), metric.SetOf("no n false -")
)

func (c *content) marksRecords() bool {
	for cell := range c.values {
		if word := strings.ToLower(cell.Text); !yesWords[word] && !noWords[word] {
			return false
		}
	}
	return c.isText() && recordWords.AnyExact(metric.Words(c.column.Name))
}

// withoutSettings drops a first row that describes the run, such as {"epochs": 100, "lr": 0.1}.
func withoutSettings(head []row) []row {
	if len(head) < 2 {
		return head
	}
	later := map[*Column]Cell{}
	for _, r := range slices.Backward(head[1:]) {
		for _, c := range r.cells {
			later[c.Column] = c
		}
	}
	shared, inOrder := 0, false
	for _, c := range head[0].cells {
		if next, recurs := later[c.Column]; recurs {
			shared++
			inOrder = inOrder || c.Column.Role.Counts() && c.Number <= next.Number || c.Column.Quality
		}
	}
	if !inOrder && 2*shared <= len(head[0].cells) {
		return head[1:]
	}
	return head
}

// learn settles the roles that a name alone leaves open, and reports whether the rows have a step or an epoch.
func learn(head []row) (numbered bool) {
	all := contents(head)
	moving := slices.ContainsFunc(all, func(c *content) bool { return c.column.Role.Counts() && len(c.values) > 1 })
	for _, c := range all {
		switch column, constant := c.column, len(c.values) == 1; {
		case c.files > 0 && c.files == len(c.values) && (!constant || c.filled == 1):
			column.Role = File
		case !column.Role.Counts():
		case c.texts == len(c.values):
			column.Role = Ignored
		case constant && (moving && c.filled > 1 && column.Role == Step || column.Total && (moving || column.Role == Epoch || c.filled > 1)):
			column.Role = Value
		default:
			numbered = true
		}
	}
	keepOneStep(all)
	hasValue := slices.ContainsFunc(all, func(c *content) bool { return strings.EqualFold(c.column.Name, "value") })
	for _, c := range all {
		if c.column.Role == Tag && c.isText() && numbered && !hasValue {
			// With no value to name, it is a label like any other.
			c.column.Role = Value
		}
		if c.column.Role == Value && numbered && c.marksRecords() {
			c.column.Role = Record
		}
		labelled := c.isText() || groupWords.AnyExact(metric.Words(c.column.Name)) && !c.column.Quality
		if numbered && len(c.values) > 1 && (c.column.Role == Value && labelled && 2*len(c.values) <= c.filled || c.namesStages()) {
			c.column.Role = roleAmongRows(c.column, head)
		}
		if c.column.Role == Value && numbered && c.countsDataUnits() && roleAmongRows(c.column, head) == Part {
			c.column.Role = Part
		}
	}
	if i := trialsAmong(all); i >= 0 && !numbered {
		all[i].column.Role = Part
	}
	return numbered
}

func trialsAmong(all []*content) int {
	columns := make([]*Column, len(all))
	for i, c := range all {
		columns[i] = c.column
	}
	return TrialColumn(columns)
}

func (c *content) countsDataUnits() bool {
	words := metric.Words(c.column.Name)
	return len(words) <= 2 && !c.column.Quality && slices.ContainsFunc(words, func(word string) bool { return metric.DataUnit(word) != "" })
}

// keepOneStep leaves the axis to the best step column that is filled wherever any is, and makes series of the others.
func keepOneStep(all []*content) {
	steps := slices.DeleteFunc(slices.Clone(all), func(c *content) bool { return c.column.Role != Step })
	slices.SortStableFunc(steps, func(a, b *content) int { return cmp.Or(b.filled-a.filled, a.column.Rank-b.column.Rank) })
	for _, other := range steps[min(1, len(steps)):] {
		if other.shared > 0 {
			other.column.Role = Value
		}
	}
}

// roleAmongRows finds out whether a column tells rows of the same step apart. If it changes only where the steps
// start again, it tells trainings apart.
func roleAmongRows(column *Column, head []row) Role {
	type spot struct {
		step, epoch float64
		others      string
	}
	seen := map[spot]string{}
	var previous spot
	clashes, adjacent, splits := 0, 0, true
	for _, r := range head {
		i := slices.IndexFunc(r.cells, func(c Cell) bool { return c.Column == column })
		if i < 0 {
			continue
		}
		l, label := labelsOf(slices.Delete(slices.Clone(r.cells), i, i+1)), r.cells[i].label()
		at := spot{others: l.split + l.tag + l.part}
		if l.step != nil {
			at.step = l.step.Number
		}
		if l.epoch != nil {
			at.epoch = l.epoch.Number
		}
		if other, taken := seen[at]; taken && other != label {
			if clashes++; at == previous {
				adjacent++
			}
		}
		seen[at], previous = label, at
		splits = splits && metric.SplitOf(metric.Words(label)) != metric.Unstated
	}
	switch {
	case clashes == 0:
		return Value
	case adjacent > 0 || splits:
		return Split
	}
	return Part
}

// holdsScores reports whether rows with no step or epoch are a history, or scores of runs or checkpoints.
// Predictions and reports by class have a "score" too, but beside columns that no history has.
func holdsScores(name string, head []row) bool {
	scores, telling, unknown := 0, false, 0
	all := contents(head)
	if trialsAmong(all) >= 0 {
		return true
	}
	for _, c := range all {
		meaning := metric.Describe(c.column.Name)
		switch role := c.column.Role; {
		case role == File, role == Part && len(c.values) > 1:
			telling = true
		case (role == Index || role == Tag) && c.texts > 0 && len(c.values) == c.filled && c.filled > 1:
			return false
		case role != Value, meaning.Decoy && !IsResult(c.column.Name):
		case c.isText() && len(c.values) > 1 && !strings.Contains(strings.ToLower(c.column.Name), "date"):
			return false
		case c.isText():
		case meaning.Mode != "":
			scores++
			telling = telling || meaning.Split != metric.Unstated || meaning.Loss && text.NamedAsLog(name)
		default:
			unknown++
		}
	}
	if len(head) == 1 {
		return scores > 0 && (telling || text.NamedAsScores(name) && metric.Describe(text.Stem(name)).Split != metric.Training)
	}
	return telling && scores > 0 && scores >= unknown
}
