package selector_test

import (
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/podium-ml/podium/selector"
)

var seeds = flag.Uint64("seeds", 500, "how many trainings to simulate with each script")

// Run with -v to see how often the first place is sure, a guess, or missing.
func TestSimulatedTrainingsNeverGetAWrongAnswerAsSure(t *testing.T) {
	type tally struct{ sure, guessed, guessedWrong, none uint64 }
	tallies := map[string]*tally{}
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(seed, 1))
		for _, s := range scripts(random) {
			w := simulate(random, s)
			r := w.catalog().Rank(selector.Options{})
			// A value in a name is rounded.
			differs := func(a, b float64) bool { return math.Abs(a-b) > 6e-4 }
			truthOf := func(e *selector.Entry) float64 { return w.truth[e.Checkpoint.Files[0]] }
			best := slices.Min(slices.Collect(maps.Values(w.truth)))
			if tallies[s.name] == nil {
				tallies[s.name] = &tally{}
			}
			switch count := tallies[s.name]; {
			case len(r.Entries) == 0 || r.StepsOnly:
				count.none++
				continue
			case !r.Entries[0].Guess:
				count.sure++
			case differs(truthOf(&r.Entries[0]), best):
				count.guessedWrong++
			default:
				count.guessed++
			}
			for i := range r.Entries {
				if e := &r.Entries[i]; !e.Guess && (differs(e.Value, truthOf(e)) || i == 0 && differs(truthOf(e), best)) {
					t.Errorf("seed %d, %s: %s is sure to be %.4f in place %d, but is %.4f and the best is %.4f\n%v\n%v", seed, w.about, e.Checkpoint.Path, e.Value, e.Rank, truthOf(e), best, w.saved, r.Ties)
					break
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		count := tallies[name]
		if t.Logf("%-32s %+v", name, *count); count.sure < *seeds*6/10 || count.none > *seeds/50 {
			t.Errorf("%s is sure %d times in %d, and has no answer %d times", name, count.sure, *seeds, count.none)
		}
	}
}
