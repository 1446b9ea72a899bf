package rows

import (
	"errors"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// Role is what a column is for.
type Role int

// The roles.
const (
	Value Role = iota
	Ignored
	Step
	Epoch
	// Index is the column without a name in which pandas numbers the rows.
	Index
	Time
	// Split holds "train" or "val", or whatever else tells the rows of one step apart.
	Split
	// Tag holds the metric's name in a table of one value a row.
	Tag
	// Part tells several trainings in one table apart.
	Part
	// File holds the names of checkpoints.
	File
	// Record says in words, such as yes and no, whether the row is the best so far.
	Record
)

// names are in order of preference.
var names = map[Role][]string{
	Step: strings.Split("global step,global steps,global step max steps,trainer global step,step,steps,total timesteps,time total timesteps,"+
		"timesteps total,num timesteps,timesteps,timestep,total steps,num steps,iteration,iterations,iter,iters,itr,update,updates,"+
		"num updates,t env,env step,env steps,schritt,paso,etape,étape,步数,шаг", ","),
	Epoch: strings.Split("epoch,epochs,ep,episode,round,epoche,epoca,época,epoque,époque,epoka,эпоха,エポック,轮次,轮数,에폭,game", ","),
	Time:  {"wall time", "walltime", "timestamp"},
	Split: {"phase", "split", "mode", "stage", "set", "subset"},
	Tag:   {"tag", "metric", "key", "name", "metric name"},
	Part:  {"fold", "folds", "kfold", "seed", "run", "run id", "run name", "trial", "model", "experiment"},
}

var (
	// These words leave a counter what it is: current_epoch, train/step, Epoch Number.
	beforeCounter = metric.SetOf("train training current cur curr global")
	afterCounter  = metric.SetOf("number num no nr id idx index i")
)

// Column is a header cell, interpreted.
type Column struct {
	Name string
	Role Role
	// Rank orders several columns of a role; the lowest is the axis.
	Rank int
	// Quality says that the name is a loss, an accuracy or the like.
	Quality bool
	// Numeric is set once the column has held a number, so that text in it is damage.
	Numeric bool
	// Total says that a counter's name may as well be that of a setting, as "epochs" and "total_steps" may.
	Total bool
}

// Describe interprets the name of a column.
func Describe(name string) Column {
	name = strings.TrimSpace(name)
	words := metric.Words(name)
	if len(words) == 0 || words[0] == "unnamed" {
		return Column{Role: Index}
	}
	counter := words
	if len(counter) > 1 && beforeCounter[counter[0]] {
		counter = counter[1:]
	}
	if last := len(counter) - 1; last > 0 && afterCounter[counter[last]] {
		counter = counter[:last]
	}
	plain, bare := strings.Join(words, " "), strings.Join(counter, " ")
	for role, known := range names {
		rank := slices.Index(known, plain)
		if rank < 0 && role.Counts() {
			rank = slices.Index(known, bare)
		}
		if rank >= 0 {
			return Column{Name: name, Role: role, Rank: rank, Total: role.Counts() && strings.HasSuffix(bare, "s")}
		}
	}
	meaning := metric.Describe(name)
	return Column{Name: name, Quality: meaning.Mode != "" || meaning.Split != metric.Unstated}
}

// Counts reports whether the role is that of a step or an epoch.
func (r Role) Counts() bool { return r == Step || r == Epoch }

// IsScore reports whether a name is that of a measure of quality with a known direction.
func IsScore(name string) bool {
	meaning := metric.Describe(name)
	return meaning.Mode != "" && !meaning.Decoy
}

// IsResult is IsScore, and also takes a record such as best_val_acc.
func IsResult(name string) bool {
	return IsScore(strings.Join(slices.DeleteFunc(metric.Words(name), func(word string) bool { return word == "best" }), " "))
}

// HasAxis reports whether one of the columns is a step or an epoch.
func HasAxis(columns []*Column) bool {
	return slices.ContainsFunc(columns, func(c *Column) bool { return c.Role.Counts() })
}

// HasQuality reports whether one of the columns may hold a metric.
func HasQuality(columns []*Column) bool {
	return slices.ContainsFunc(columns, func(c *Column) bool { return c.Quality || c.Role == Tag }) || TrialColumn(columns) >= 0
}

// Cell is one filled field of a row: a number, or else text.
type Cell struct {
	Column  *Column
	Numeric bool
	Number  float64
	Text    string
}

// Read returns the cell for a field of the column. It fails only for a number that can be read in two ways.
func (c *Column) Read(text string, marks Decimals) (Cell, error) {
	if c.Role == Time {
		if seconds, ok := parseTime(text); ok {
			return c.Cell(seconds), nil
		}
	}
	parse := marks.Parse
	if c.Role.Counts() {
		parse = marks.Position
	}
	number, err := parse(text)
	if errors.Is(err, errAmbiguous) {
		return Cell{}, err
	}
	c.Numeric = c.Numeric || err == nil
	return Cell{Column: c, Numeric: err == nil, Number: number, Text: text}, nil
}

// Cell returns the cell for a number in the column.
func (c *Column) Cell(number float64) Cell { return Cell{Column: c, Numeric: true, Number: number} }

// A search's table counts its trials in this column, and calls its objective "value".
const trialNumber = "number"

// TrialColumn returns the index of the column that counts the trials of a search, or -1 for any other table.
func TrialColumn(columns []*Column) int {
	if !slices.ContainsFunc(columns, func(c *Column) bool { return strings.HasPrefix(c.Name, "params_") }) {
		return -1
	}
	return slices.IndexFunc(columns, func(c *Column) bool { return c.Name == trialNumber })
}

func (c Cell) label() string {
	if c.Numeric && c.Column.Name == trialNumber {
		return "trial" + formatNumber(c.Number)
	}
	if c.Numeric {
		return strings.ToLower(c.Column.Name) + formatNumber(c.Number)
	}
	return c.Text
}
