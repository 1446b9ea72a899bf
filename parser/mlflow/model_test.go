package mlflow_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/parser/mlflow"
	"github.com/podium-ml/podium/series"
)

var run, model = strings.Repeat("a", 32), "m-" + strings.Repeat("b", 32)

func parse(t *testing.T, files fstest.MapFS, name string) *series.Log {
	t.Helper()
	data := files[name].Data
	log, err := mlflow.Parse(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), files, name)
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestALoggedModelIsMentionedByItsRun(t *testing.T) {
	for about, c := range map[string]struct {
		created, step int
		scores, want  string
	}{
		"logged at a step":          {2100, 1, "2000 0.4 1 run\n", "1 map[val/loss:0.4]"},
		"logged at step 0":          {1100, 0, "1000 0.9 0 run\n", "0 map[val/loss:0.9]"},
		"logged before any score":   {900, 0, "1000 0.9 0 run\n", "0 map[val/loss:0.9]"},
		"logged last, with no step": {3100, 0, "1000 0.9 0 run\n", "2 map[]"},
		"scored later, by its id":   {1900, 0, "1000 0.9 0 run\n2000 0.4 1 run\n", "1 map[val/loss:0.4]"},
	} {
		meta := "0/models/" + model + "/meta.yaml"
		log := parse(t, fstest.MapFS{
			meta: {Data: fmt.Appendf(nil, "model_id: %s\nsource_run_id: %s\ncreation_timestamp: %d\nname: net\n", model, run, c.created)},
			"0/models/" + model + "/metrics/val/loss":       {Data: []byte(c.scores)},
			"0/" + run + "/outputs/" + model + "/meta.yaml": {Data: fmt.Appendf(nil, "step: %d\n", c.step)},
			"0/" + run + "/metrics/val/loss":                {Data: []byte("1000 0.9 0\n2000 0.4 1\n3000 0.5 2\n1000 0.9 0\n")},
		}, meta)
		mention := log.Mentions[0]
		if got := fmt.Sprint(*mention.Step, mention.Values); got != c.want || mention.Name != model || log.Home != "../../"+run {
			t.Errorf("%s: got %s of %s in %s", about, got, mention.Name, log.Home)
		}
	}
}

func TestARunHasItsName(t *testing.T) {
	name := "0/" + run + "/tags/mlflow.runName"
	if got := parse(t, fstest.MapFS{name: {Data: []byte("amusing-crab")}}, name).Title; got != "amusing-crab" {
		t.Errorf("got %q", got)
	}
}
