package selector_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// curve is a tag logged from first to last, every stride steps.
type curve struct {
	dir, tag            string
	first, stride, last int64
	// value defaults to wobble.
	value func(step int64) float64
}

func logged(dir, tag string, first, stride, last int64) curve {
	return curve{dir, tag, first, stride, last, wobble}
}

// loggedAll logs several tags at the same steps.
func loggedAll(dir string, first, stride, last int64, tags ...string) (curves []curve) {
	for _, tag := range tags {
		curves = append(curves, logged(dir, tag, first, stride, last))
	}
	return curves
}

// inEach lists the same files in each of the folders.
func inEach(dirs, files string) (paths string) {
	for dir := range strings.FieldsSeq(dirs) {
		for file := range strings.FieldsSeq(files) {
			paths += " " + dir + "/" + file
		}
	}
	return paths
}

// epochTag logs the epoch, from 0, at the end of each.
func epochTag(dir string, length, epochs int64) curve {
	return curve{dir, "epoch", length - 1, length, length*epochs - 1, func(step int64) float64 { return float64(step / length) }}
}

func values(dir, tag string, first, stride int64, all ...float64) curve {
	return curve{dir, tag, first, stride, first + stride*int64(len(all)-1), func(step int64) float64 { return all[(step-first)/stride] }}
}

// wobble gives each step a value of its own.
func wobble(step int64) float64 { return 2 + math.Sin(float64(step)*1.7+0.3) }

// runsOf makes a run of each folder. Its curves take the same stretch of time, and each folder starts later than the last.
func runsOf(curves []curve) []*series.Run {
	var dirs []string
	logs := map[string]*series.Log{}
	for _, c := range curves {
		if logs[c.dir] == nil {
			logs[c.dir], dirs = &series.Log{}, append(dirs, c.dir)
		}
		for step := c.first; step <= c.last; step += c.stride {
			time := 1e9 + float64(slices.Index(dirs, c.dir))*1e-3 + 1000*float64(step+1)/float64(c.last+1)
			logs[c.dir].Column(c.tag).Add(series.Point{Step: step, Time: time, Value: c.value(step)})
		}
	}
	var runs []*series.Run
	for _, dir := range dirs {
		runs = append(runs, series.NewRun(series.Origin{Dir: dir}, series.File{Logs: []*series.Log{logs[dir]}}))
	}
	return runs
}

// scenario is a folder, and what must be made of it.
type scenario struct {
	name    string
	curves  []curve
	options selector.Options
	// steps gives the logged step of each checkpoint that must be ranked. files lists further files.
	steps map[string]int64
	files string
	// aliases and unscored must take no rank.
	aliases, unscored string
	// want is the metric, mode and rule, as far as given.
	want  string
	guess bool
	// beatable is a leader that is a guess only because a file without a score may be better.
	beatable string
}

func (s scenario) catalog() *selector.Catalog {
	paths := strings.Fields(s.files)
	for _, path := range append(strings.Fields(s.aliases+" "+s.unscored), slices.Collect(maps.Keys(s.steps))...) {
		if !slices.ContainsFunc(paths, func(file string) bool { return strings.HasPrefix(file, path+"/") }) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return selector.NewCatalog("", slices.Compact(paths), runsOf(s.curves))
}

func (s scenario) check(t *testing.T) {
	t.Helper()
	r := s.catalog().Rank(s.options)
	if got := r.Metric + " " + string(r.Mode) + " " + string(r.Score); !strings.HasPrefix(got, s.want) {
		t.Errorf("ranked by %q, want %q", got, s.want)
	}
	ranked := map[string]bool{}
	for _, e := range r.Entries {
		if e.Checkpoint == nil {
			continue
		}
		path := e.Checkpoint.Path
		ranked[path] = true
		want, expected := s.steps[path]
		if got := *cmp.Or(e.Step, new(int64(-1))); !expected || got != want || e.Guess != (s.guess || path == s.beatable) {
			t.Errorf("%s is ranked at step %d (guess: %v), want ranked: %v, step %d (guess: %v)\n%v", path, got, e.Guess, expected, want, s.guess, r.Ties)
		}
	}
	reasons := map[string]string{}
	for _, e := range slices.Concat(r.Unscored, r.Aliases) {
		if reasons[e.Checkpoint.Path] = e.Reason; e.Reason == "" {
			t.Errorf("%s takes no rank, and no reason is given", e.Checkpoint.Path)
		}
	}
	for path := range s.steps {
		if !ranked[path] {
			t.Errorf("%s is not ranked: %q", path, reasons[path])
		}
	}
	for kind, entries := range map[string][]selector.Entry{s.aliases: r.Aliases, s.unscored: r.Unscored} {
		for path := range strings.FieldsSeq(kind) {
			if !slices.ContainsFunc(entries, func(e selector.Entry) bool { return e.Checkpoint.Path == path }) {
				t.Errorf("%s is not listed as expected; its reason is %q", path, reasons[path])
			}
		}
	}
}

func checkAll(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, s.check)
	}
}

type steps = map[string]int64
