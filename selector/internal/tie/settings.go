package tie

import (
	"path"
	"slices"
	"strconv"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/training"
)

// rowWithSettings returns the one row, of a table with a row for each trial, that has the numbers in a lone file's path.
func (c *Case) rowWithSettings(axis *training.Axis) (int64, bool) {
	// A table with many more rows than there are trials is a log, whose learning rate passes through many values.
	trials := c.Known.alike[c.First().Skeleton]
	if !axis.Source.Run.Unnumbered || c.Counts() || len(c.Accounts) > 1 || c.Offer.Named || trials < 2 || axis.Len() > 2*trials {
		return 0, false
	}
	rows := slices.Clone(axis.Steps())
	for _, word := range discover.Words(path.Base(c.Dir) + "/" + c.First().Stem) {
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			if holding := c.rowsHolding(axis, number); len(holding) > 0 {
				rows = slices.DeleteFunc(rows, func(row int64) bool { return !holding[row] })
			}
		}
	}
	if len(rows) != 1 || axis.Len() == 1 {
		return 0, false
	}
	return rows[0], true
}

func (c *Case) rowsHolding(axis *training.Axis, setting float64) map[int64]bool {
	rows := map[int64]bool{}
	for _, s := range c.Training.Sources {
		if s.Run != axis.Source.Run || s.Mode != "" {
			continue
		}
		for point := range s.Curve().Line().All() {
			if point.Value == setting {
				rows[point.Step] = true
			}
		}
	}
	return rows
}

// hasOtherSettings reports whether the names hold a setting of another stage of the log than the one that is asked about.
func (c *Case) hasOtherSettings() bool {
	if c.Stage == 0 {
		return false
	}
	named := func(value float64) bool {
		return slices.ContainsFunc(c.First().Numbers, func(n discover.Number) bool { return n.IsSetting() && n.Value == value })
	}
	return slices.ContainsFunc(c.Training.Sources, func(s *training.Source) bool {
		values := s.Series[0].Settings()
		if len(values) < c.Stage || named(values[c.Stage-1]) || !slices.ContainsFunc(values, named) {
			return false
		}
		// A resume starts the steps again too, and is no stage.
		branches := s.Curve().Branches
		return len(values) == branches[len(branches)-1].Training+1
	})
}
