package sqlite

import (
	"cmp"
	"maps"
	"slices"

	"github.com/podium-ml/podium/parser/sqlite/rows"
	"github.com/podium-ml/podium/series"
)

// readToolkit reads ai-toolkit's loss_log.db. On a restart it deletes the rows that it takes back, so there is one curve.
func readToolkit(db *database) ([]*series.Log, error) {
	times, points := map[int64]float64{}, map[string][]series.Point{}
	if err := db.scan("steps", "step wall_time", func(row []rows.Cell) { times[row[0].Int()] = row[1].Number }); err != nil {
		return nil, err
	}
	if err := db.scan("metrics", "step key value_real value_text", func(row []rows.Cell) {
		// SQLite stores NaN as NULL, so a row with neither a number nor text is one.
		if step, tag := row[0].Int(), row[1].String(); len(row[3].Text) == 0 {
			points[tag] = append(points[tag], series.Point{Step: step, Time: times[step], Value: row[2].Number})
		}
	}); err != nil {
		return nil, err
	}
	if len(points) > series.MaxTags {
		return nil, series.ErrTooManyTags
	}
	log := &series.Log{}
	for _, tag := range slices.Sorted(maps.Keys(points)) {
		slices.SortStableFunc(points[tag], func(a, b series.Point) int { return cmp.Compare(a.Step, b.Step) })
		column := log.Column(tag)
		for _, point := range points[tag] {
			column.Add(point)
		}
		delete(points, tag)
	}
	return []*series.Log{log}, nil
}
