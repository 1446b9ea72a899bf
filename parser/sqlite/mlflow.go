package sqlite

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser/mlflow"
	"github.com/podium-ml/podium/parser/sqlite/rows"
	"github.com/podium-ml/podium/series"
)

func readMLflow(db *database) ([]*series.Log, error) {
	var logs []*series.Log
	runs, homes := map[string]*series.Log{}, homes{files: db.files, top: path.Dir(db.name), listed: map[string]map[string]bool{}}
	// A row of a run that is not listed, or is deleted, goes nowhere.
	ofRun := func(visit func(log *series.Log, row []rows.Cell)) func([]rows.Cell) {
		return func(row []rows.Cell) {
			if log := runs[string(row[0].Text)]; log != nil && !mlflow.IsDeleted(log) {
				visit(log, row[1:])
			}
		}
	}
	err := db.scan("runs", "run_uuid name artifact_uri lifecycle_stage", func(row []rows.Cell) {
		id := row[0].String()
		log := &series.Log{Title: row[1].String(), Home: homes.find(id, row[2].String())}
		if log.Home == "" {
			log.Part = id
		}
		if row[3].String() == mlflow.DeletedStage {
			mlflow.MarkDeleted(log)
		}
		logs, runs[id] = append(logs, log), log
	})
	tags := 0
	err = cmp.Or(err, db.scan("metrics", "run_uuid key timestamp step value is_nan", ofRun(func(log *series.Log, row []rows.Cell) {
		point := pointOf(row[1:])
		if row[4].Number == 1 {
			point.Value = math.NaN()
		}
		if tags <= series.MaxTags {
			known := len(log.Columns)
			column(log, row[0].Text).Add(point)
			tags += len(log.Columns) - known
		}
	})), db.scan("params", "run_uuid key value", ofRun(func(log *series.Log, row []rows.Cell) {
		log.SetHyperparameter(row[0].String(), row[1].String())
	})), db.scan("tags", "run_uuid key value", ofRun(func(log *series.Log, row []rows.Cell) {
		if row[0].String() == mlflow.NameTag {
			log.Title = cmp.Or(log.Title, row[1].String())
		}
	})), mentionModels(db, runs))
	if tags > series.MaxTags {
		err = series.ErrTooManyTags
	}
	if err != nil {
		return nil, err
	}
	if len(logs) == 0 {
		logs = append(logs, &series.Log{})
	}
	return logs, nil
}

// pointOf reads milliseconds, step and value. MLflow stores an infinity as the largest number.
func pointOf(row []rows.Cell) series.Point {
	point := series.Point{Time: float64(row[0].Int()) / 1000, Step: row[1].Int(), Value: row[2].Number}
	if math.Abs(point.Value) == math.MaxFloat64 {
		point.Value = math.Inf(int(math.Copysign(1, point.Value)))
	}
	return point
}

// mentionModels has each run name the models that it logged.
func mentionModels(db *database, runs map[string]*series.Log) error {
	models, owners := map[string]*mlflow.Model{}, map[*series.Log][]*mlflow.Model{}
	if err := errors.Join(db.scan("logged_models", "model_id source_run_id creation_timestamp_ms", func(row []rows.Cell) {
		if log := runs[row[1].String()]; log != nil {
			m := &mlflow.Model{ID: row[0].String(), Created: row[2].Number / 1000}
			models[m.ID], owners[log] = m, append(owners[log], m)
		}
	}), db.scan("inputs", "destination_type destination_id step", func(row []rows.Cell) {
		if m := models[row[1].String()]; m != nil && row[0].String() == "MODEL_OUTPUT" {
			m.Step = row[2].Int()
		}
	}), db.scan("logged_model_metrics", "model_id metric_name metric_timestamp_ms metric_step metric_value", func(row []rows.Cell) {
		if m := models[row[0].String()]; m != nil {
			m.Scores = append(m.Scores, mlflow.Score{Tag: row[1].String(), Point: pointOf(row[2:])})
		}
	})); err != nil {
		return err
	}
	for log, logged := range owners {
		for _, m := range logged {
			log.Mentions = append(log.Mentions, m.Mention(log))
		}
	}
	return nil
}

// homes finds the folders of runs below the database's own. Their stored paths are those of the machine that trained.
type homes struct {
	files  fs.FS
	top    string
	listed map[string]map[string]bool
}

// find returns the folder that holds a run's artifacts folder, or "".
func (h homes) find(id, uri string) string {
	// mlruns/EXPERIMENT/RUN, with room for a workspace and a folder of the user's.
	const deepest = 6
	if served, ok := strings.CutPrefix(uri, "mlflow-artifacts:"); ok {
		uri = "mlartifacts/" + served
	}
	segments := strings.FieldsFunc(uri, func(r rune) bool { return r == '/' || r == '\\' })
	segments = segments[:slices.Index(segments, id)+1]
	for depth := 1; depth <= min(len(segments), deepest); depth++ {
		home := strings.Join(segments[len(segments)-depth:], "/")
		if fs.ValidPath(home) && h.entries(path.Dir(home))[id] {
			return home
		}
	}
	return ""
}

func (h homes) entries(dir string) map[string]bool {
	if h.listed[dir] == nil && h.files != nil {
		h.listed[dir] = map[string]bool{}
		// A folder that cannot be listed is not the one.
		entries, _ := fs.ReadDir(h.files, path.Join(h.top, dir))
		for _, entry := range entries {
			h.listed[dir][entry.Name()] = entry.IsDir()
		}
	}
	return h.listed[dir]
}
