package mlflow

import (
	"bufio"
	"cmp"
	"io"
	"io/fs"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/podium-ml/podium/series"
)

// NameTag is the tag that holds a run's name.
const NameTag = "mlflow.runName"

// Model is a model that a run logged, as MLflow 3 records it. Its files are in a folder named by its ID.
type Model struct {
	ID string
	// Created is in seconds.
	Created float64
	// Step is 0 also where the script gave none.
	Step int64
	// Scores are the metrics that are linked to it, in the order written.
	Scores []Score
}

// Score is one value of a model's metric.
type Score struct {
	Tag string
	series.Point
}

// Mention says where the model belongs. run holds curves of the run that logged it.
//
// MLflow links a model to whatever its run logs at the model's step. So a final model that was logged with no
// step carries the scores of step 0, which are not its own.
func (m *Model) Mention(run *series.Log) series.Mention {
	step := &m.Step
	if m.Step == 0 {
		step = reachedBy(run, m.Created)
	}
	mention := series.Mention{Name: m.ID, Step: step, Values: map[string]float64{}}
	for _, score := range m.Scores {
		// A score that was logged after the model, or at a step other than 0, was meant for it.
		meant := m.Step == 0 && (score.Step > 0 || score.Time >= m.Created)
		if !meant && (step == nil || score.Step != *step) {
			continue
		}
		if score.Step > 0 || mention.Step == nil {
			mention.Step = &score.Step
		}
		if series.Finite(score.Value) {
			mention.Values[score.Tag] = score.Value
		}
	}
	return mention
}

// reachedBy returns the last step that was logged by some time, of the run's sparsest curve, which is its evaluation.
func reachedBy(log *series.Log, time float64) *int64 {
	curves := slices.DeleteFunc(slices.Clone(log.Columns), func(c *series.Column) bool { return c.Len() < 2 })
	if len(curves) == 0 {
		return nil
	}
	var last *series.Point
	for point := range slices.MinFunc(curves, func(a, b *series.Column) int { return cmp.Compare(a.Len(), b.Len()) }).Points().All() {
		if point.Time <= time && (last == nil || point.Time >= last.Time) {
			last = &point
		}
	}
	if last == nil {
		return nil
	}
	return &last.Step
}

// parseModel reads the model whose meta.yaml is at a path of a file store. The log belongs to the model's run.
func parseModel(file *io.SectionReader, files fs.FS, name string) (*series.Log, error) {
	var meta struct {
		ID      string `yaml:"model_id"`
		Run     string `yaml:"source_run_id"`
		Created int64  `yaml:"creation_timestamp"`
	}
	if err := readYAML(file, &meta); err != nil || !runID().MatchString(meta.Run) || files == nil {
		return nil, err
	}
	m, log, run := &Model{ID: meta.ID, Created: float64(meta.Created) / 1000}, &series.Log{Home: "../../" + meta.Run}, &series.Log{}
	// What is missing or damaged here only says less: the run's own files get the notes.
	runDir, scoreDir := path.Join(path.Dir(name), log.Home), path.Join(path.Dir(name), "metrics")
	visit(files, path.Join(runDir, "outputs", meta.ID, "meta.yaml"), func(file *bufio.Reader) {
		var output struct{ Step int64 }
		if readYAML(file, &output) == nil {
			m.Step = output.Step
		}
	})
	for _, tag := range filesBelow(files, scoreDir) {
		var own series.Log
		visit(files, path.Join(scoreDir, tag), func(file *bufio.Reader) { _ = readMetric(file, &own, tag) })
		for point := range own.Column(tag).Points().All() {
			m.Scores = append(m.Scores, Score{tag, point})
		}
		// Only a model that is linked to nothing but step 0 has to be placed by time.
		if points := own.Column(tag).Points(); m.Step == 0 && points.Len() > 0 && points.Last().Step == 0 {
			visit(files, path.Join(runDir, "metrics", tag), func(file *bufio.Reader) { _ = readMetric(file, run, tag) })
		}
	}
	log.Mentions = []series.Mention{m.Mention(run)}
	return log, nil
}

func readYAML(file io.Reader, into any) error {
	text, err := io.ReadAll(io.LimitReader(file, maxParameter))
	if err != nil {
		return err
	}
	return yaml.Unmarshal(text, into)
}

func visit(files fs.FS, name string, read func(*bufio.Reader)) {
	if file, err := files.Open(name); err == nil {
		read(bufio.NewReader(file))
		_ = file.Close()
	}
}

// filesBelow returns paths relative to a folder. A tag with a slash is stored in a sub-folder.
func filesBelow(files fs.FS, dir string) []string {
	var names []string
	entries, _ := fs.ReadDir(files, dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
			continue
		}
		for _, name := range filesBelow(files, path.Join(dir, entry.Name())) {
			names = append(names, entry.Name()+"/"+name)
		}
	}
	return names
}
