package mlflow

import (
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/series"
)

// DeletedStage is the lifecycle_stage of a run that the user has deleted. Its data stays until mlflow gc is run.
const DeletedStage = "deleted"

// deletedSetting is a hyperparameter so that snapshots and manifests keep it. MLflow reserves the prefix.
const deletedSetting = "mlflow.deleted"

// MarkDeleted makes a log say that its run was deleted.
func MarkDeleted(log *series.Log) { log.SetHyperparameter(deletedSetting, "true") }

// IsDeleted reports whether a log says that its run was deleted.
func IsDeleted(log *series.Log) bool { return log.Hyperparameters[deletedSetting] != "" }

func isRunMeta(name string) bool {
	dir, ok := strings.CutSuffix(name, "/meta.yaml")
	return ok && runID().MatchString(path.Base(dir))
}

// parseRunMeta gives a log only for a deleted run.
func parseRunMeta(file io.Reader) (*series.Log, error) {
	var meta struct {
		Stage string `yaml:"lifecycle_stage"`
	}
	if err := readYAML(file, &meta); err != nil || meta.Stage != DeletedStage {
		return nil, err
	}
	log := &series.Log{}
	MarkDeleted(log)
	return log, nil
}
