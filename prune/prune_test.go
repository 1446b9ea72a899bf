package prune_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/prune"
)

const eventFile = "tb/events.out.tfevents.1.box"

func rank(t *testing.T, tree fstest.MapFS, query engine.Query) *engine.Result {
	t.Helper()
	w := engine.New(engine.Config{})
	err := w.Add(t.Context(), engine.Folder{Name: "run", FS: tree})
	result, rankErr := w.Rank(t.Context(), query)
	if err := errors.Join(err, rankErr); err != nil {
		t.Fatal(err)
	}
	return result
}

func top(n int) engine.Query {
	query := engine.NewQuery()
	query.Top = n
	return query
}

// runOf logs a tag at steps 100, 200 and so on, and saves a checkpoint at each.
func runOf(tag string, values ...float64) fstest.MapFS {
	tree := fstest.MapFS{eventFile: {Data: synth.NewEvents(1e9).Curve(tag, 100, 100, values...).Data}}
	for i := range values {
		tree[fmt.Sprintf("ckpt/step_%d.pt", 100*(i+1))] = &fstest.MapFile{Data: fmt.Append(nil, "weights", i)}
	}
	return tree
}

func deleted(plan *prune.Plan) string {
	var paths []string
	for _, c := range plan.Delete {
		paths = append(paths, strings.TrimPrefix(c.Path, "ckpt/"))
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func TestOnlyWhatIsScoredAndOutsideTheTopGoes(t *testing.T) {
	tree := runOf("val_loss", 0.9, 0.2, 0.5, 0.6, 0.7, 0.8)
	for _, name := range []string{"ckpt/step_250.pt", "ckpt/last.pt", "ckpt/notes.txt"} {
		tree[name] = &fstest.MapFile{Data: []byte(name)}
	}
	// This one was written again after a restart.
	tree["ckpt/step_400.pt"].ModTime = time.Unix(1e9, 0)
	plan, err := prune.New(t.Context(), rank(t, tree, top(1)), prune.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := deleted(plan); got != "step_100.pt step_300.pt step_500.pt" || plan.Bytes != 3*int64(len("weights0")) {
		t.Errorf("deletes %s, of %d bytes, and keeps %v", got, plan.Bytes, plan.Keep)
	}
	tree["ckpt/step_200.pt"] = &fstest.MapFile{Data: []byte("cut")}
	if _, changed := errors.AsType[*engine.ChangedError](plan.Confirm(t.Context())); !changed {
		t.Error("the plan holds although the best checkpoint has changed")
	}
}

func TestEachRunOfASweepKeepsItsBest(t *testing.T) {
	tree := fstest.MapFS{}
	for dir, best := range map[string]float64{"photo/": 0.2, "sketch/": 0.6} {
		for name, file := range runOf("val_loss", 0.9, best, 0.7, 0.8) {
			tree[dir+name] = file
		}
	}
	plan, err := prune.New(t.Context(), rank(t, tree, top(1)), prune.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := deleted(plan); got != "photo/ckpt/step_100.pt photo/ckpt/step_300.pt sketch/ckpt/step_100.pt sketch/ckpt/step_300.pt" {
		t.Errorf("deletes %s, and keeps %v", got, plan.Keep)
	}
}

func TestAKeptCheckpointDoesNotGoUnderAnotherName(t *testing.T) {
	run := runOf("val_loss", 0.9, 0.2, 0.5, 0.6, 0.7, 0.8)
	w := engine.New(engine.Config{})
	err := w.Add(t.Context(), engine.Folder{Name: "exp1", FS: run}, engine.Folder{Name: "latest", FS: run})
	result, rankErr := w.Rank(t.Context(), top(1))
	if err := errors.Join(err, rankErr); err != nil {
		t.Fatal(err)
	}
	plan, err := prune.New(t.Context(), result, prune.Options{Resolve: strings.NewReplacer("latest/", "exp1/").Replace})
	if err != nil {
		t.Fatal(err)
	}
	if got := deleted(plan); strings.Contains(got, "step_200.pt") || !strings.Contains(got, "step_300.pt") {
		t.Errorf("deletes %s, and keeps %v", got, plan.Keep)
	}
}

func TestRefusals(t *testing.T) {
	unclear := fstest.MapFS{"log.csv": {Data: []byte("epoch,val_loss\n0,5\n1,4\n2,1\n3,3\n4,2\n5,6\n6,7\n7,8\n")}}
	for epoch := 2; epoch <= 5; epoch++ {
		unclear[fmt.Sprintf("epoch_%d.pt", epoch)] = &fstest.MapFile{Data: fmt.Append(nil, epoch)}
	}
	batches := fstest.MapFS{"log.csv": {Data: []byte("epoch,G_L1\n1,9\n1,8\n1,7\n2,6\n2,5\n2,4\n3,3\n3,2\n3,1\n")}}
	for epoch := 1; epoch <= 3; epoch++ {
		batches[fmt.Sprintf("epoch_%d.pt", epoch)] = &fstest.MapFile{Data: fmt.Append(nil, epoch)}
	}
	named := top(1)
	named.Metric = "wobble"
	for want, c := range map[string]struct {
		tree  fstest.MapFS
		query engine.Query
	}{
		"the ranking is a guess":       {unclear, top(1)},
		"a low or a high wobble":       {runOf("wobble", 1, 2, 3), named},
		"train/loss is measured in tr": {runOf("train/loss", 1, 2, 3), top(1)},
		"loss is measured in training": {runOf("loss", 1, 2, 3), top(1)},
		"G_L1 is measured in training": {batches, top(1)},
		"no numbered checkpoints":      {fstest.MapFS{eventFile: runOf("val_loss", 1, 2)[eventFile]}, top(1)},
	} {
		_, err := prune.New(t.Context(), rank(t, c.tree, c.query), prune.Options{})
		if refusal, ok := errors.AsType[*prune.Refusal](err); !ok || !strings.Contains(refusal.Reason, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// simulate trains with a random script, and returns its folder and the true score of each checkpoint, oldest first.
func simulate(random *rand.Rand) (tree fstest.MapFS, tag string, saved []string, truth map[string]float64) {
	tree, truth = fstest.MapFS{}, map[string]float64{}
	epochs, length, every := 6+random.Int64N(25), 10*(1+random.Int64N(5)), 1+random.Int64N(3)/2
	nameBase, logBase, style, timed := random.Int64N(2), random.Int64N(2), random.IntN(5), random.IntN(2) == 0
	log := synth.NewEvents(1e9)
	for epoch := int64(1); epoch <= epochs; epoch++ {
		log.Time += 60
		value, name := float64(float32(0.2+1/float64(epoch)+0.4*random.Float64())), ""
		switch tag = "val_loss"; style {
		case 0:
			log.Scalar(tag, epoch-1+logBase, value)
			name = fmt.Sprintf("ckpt/epoch_%d.pt", epoch-1+nameBase)
		case 1:
			log.Scalar(tag, epoch*length, value)
			name = fmt.Sprintf("ckpt/model_%d.pth", epoch-1+nameBase)
		case 2:
			log.Scalar(tag, epoch-1+logBase, value)
			name = fmt.Sprintf("ckpt/model.%02d-%.4f.h5", epoch-1+nameBase, value)
		case 3:
			log.Scalar(tag, epoch*length, value)
			name = fmt.Sprintf("checkpoint-%d/model.safetensors", epoch*length)
		case 4:
			tag, every = "train/loss", 1
			for step := range length {
				log.Scalar(tag, (epoch-1)*length+step+1, value)
			}
			name = fmt.Sprintf("ckpt/step_%d.pt", epoch*length)
		}
		if epoch%every == 0 {
			tree[name], saved, truth[name] = &fstest.MapFile{Data: []byte(name)}, append(saved, name), value
			if timed {
				tree[name].ModTime = time.UnixMilli(int64(1000*log.Time) + 10)
			}
		}
	}
	if tree[eventFile] = (&fstest.MapFile{Data: log.Data}); timed {
		tree[eventFile].ModTime = time.UnixMilli(int64(1000 * log.Time))
	}
	return tree, tag, saved, truth
}

func describe(r *engine.Result) (text string) {
	for _, e := range r.Chosen() {
		text += fmt.Sprintln(e.Checkpoint.Path, e.Value, e.Guess)
	}
	return text
}

func TestATrueTopCheckpointIsNeverDeletedAndTheRankingStays(t *testing.T) {
	const seeds = 300
	pruned := 0
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 7))
		tree, tag, saved, truth := simulate(random)
		query := top(1 + random.IntN(3))
		query.Metric = tag
		before := rank(t, tree, query)
		plan, err := prune.New(t.Context(), before, prune.Options{})
		if _, refused := errors.AsType[*prune.Refusal](err); refused {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		for _, c := range plan.Delete {
			for _, file := range c.Files {
				delete(tree, file.Path)
			}
		}
		best := slices.SortedFunc(maps.Keys(truth), func(a, b string) int { return cmp.Compare(truth[a], truth[b]) })
		for _, name := range append(best[:min(query.Top, len(best))], saved[len(saved)-1], eventFile) {
			if tree[name] == nil {
				t.Errorf("seed %d: %s was deleted", seed, name)
			}
		}
		if after := rank(t, tree, query); describe(after) != describe(before) {
			t.Errorf("seed %d: the ranking was\n%sand is\n%s", seed, describe(before), describe(after))
		}
		pruned += min(len(plan.Delete), 1)
	}
	if t.Logf("pruned %d of %d", pruned, seeds); pruned < seeds/2 {
		t.Errorf("only %d of %d runs could be pruned", pruned, seeds)
	}
}

func TestTheBestByEachMetricStays(t *testing.T) {
	tree, query := runOf("val_loss", 0.9, 0.2, 0.5, 0.6, 0.7, 0.8), top(1)
	// The accuracy of step 500 is not known.
	tree[eventFile+"2"] = &fstest.MapFile{Data: synth.NewEvents(2e9).Curve("val_acc", 100, 100, 0.1, 0.2, 0.9, 0.3).Data}
	query.Metric, query.Also = "val_loss", []string{"val_acc"}
	plan, err := prune.New(t.Context(), rank(t, tree, query), prune.Options{})
	if err != nil || deleted(plan) != "step_100.pt step_400.pt" {
		t.Errorf("got %+v and %v", plan, err)
	}
}

func TestResumeStateSharesItsCheckpointsFate(t *testing.T) {
	tree := runOf("val_loss", 0.9, 0.2, 0.5)
	for _, step := range []int{100, 200, 250, 300} {
		tree[fmt.Sprintf("ckpt/optimizer_%d.pt", step)] = &fstest.MapFile{Data: fmt.Append(nil, step)}
	}
	plan, err := prune.New(t.Context(), rank(t, tree, top(1)), prune.Options{})
	if err != nil || deleted(plan) != "step_100.pt" || len(plan.Delete[0].Files) != 2 || plan.Delete[0].Files[1].Path != "ckpt/optimizer_100.pt" {
		t.Errorf("got %+v and %v", plan, err)
	}
	for _, step := range []int{200, 250, 300} {
		delete(tree, fmt.Sprintf("ckpt/optimizer_%d.pt", step))
	}
	tree["ckpt/optimizer_50.pt"] = &fstest.MapFile{Data: []byte("50")}
	if plan, err = prune.New(t.Context(), rank(t, tree, top(1)), prune.Options{}); err != nil || deleted(plan) != "" {
		t.Errorf("with the last state that there is: got %+v and %v", plan, err)
	}
}
