package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser/mlflow"
	"github.com/podium-ml/podium/series"
)

// dropDeletedRuns leaves out the runs that were deleted in MLflow, and returns a note for each. Their checkpoints go too,
// or they would be ranked by what they say of themselves, or by another run's log.
func (v *view) dropDeletedRuns() (notes []Note) {
	// ids holds those of the runs and of their models, which name their folders wherever these lie.
	ids := map[string]bool{}
	v.eachMLflowLog(func(run string, log *series.Log) {
		// A run that was added on its own is wanted.
		if mlflow.IsDeleted(log) && run != "." {
			ids[path.Base(run)] = true
			notes = append(notes, Note{run, trouble{deleted, summaries[deleted]}})
		}
	})
	if len(ids) == 0 {
		return nil
	}
	v.eachMLflowLog(func(run string, log *series.Log) {
		for _, model := range log.Mentions {
			if ids[path.Base(run)] {
				ids[model.Name] = true
			}
		}
	})
	isDeleted := func(name string) bool {
		return slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool { return ids[segment] })
	}
	v.paths, v.read = slices.DeleteFunc(v.paths, isDeleted), slices.DeleteFunc(v.read, isDeleted)
	return notes
}

func (v *view) eachMLflowLog(visit func(run string, log *series.Log)) {
	for _, name := range v.read {
		if f := v.files[name]; f.format == series.MLflow || f.format == series.Database {
			for _, log := range f.logs {
				origin := originOf(name, f.format, log)
				visit(path.Join(origin.Dir, origin.File), log)
			}
		}
	}
}
