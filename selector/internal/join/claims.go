package join

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/training"
)

// The kinds of hint at what a run monitored, strongest first.
const (
	storedMonitor = iota
	bestFileName
	recordKey
	valueInName
	bestFileScores
)

type hint struct {
	training.Claim
	kind    int
	meaning metric.Meaning
}

// claimsByFolder gathers what the checkpoints in each folder hint was monitored, the strongest first.
func claimsByFolder(all []inside.Kin) map[string][]training.Claim {
	// A folder has a few hints, each many times over.
	const mostHints = 12
	hints, kin := map[string][]hint{}, map[string][]inside.Kin{}
	meanings := metric.Meanings{}
	add := func(dir string, kind int, claim training.Claim) {
		if claim.Tag != "" && len(hints[dir]) < mostHints && !slices.ContainsFunc(hints[dir], func(h hint) bool { return h.Tag == claim.Tag && h.kind <= kind }) {
			hints[dir] = append(hints[dir], hint{claim, kind, meanings.Of(claim.Tag)})
		}
	}
	for _, k := range all {
		if k.Role != discover.Competing {
			continue
		}
		if kin[k.Dir] = append(kin[k.Dir], k); k.Nickname == discover.Best {
			add(k.Dir, bestFileName, training.Claim{Tag: metricIn(k.First())})
		}
		// The first file's record is the worst score, and would show the wrong direction.
		for _, a := range slices.Backward(k.Accounts) {
			add(k.Dir, storedMonitor, a.Monitor)
			for _, record := range a.Records {
				add(k.Dir, recordKey, training.Claim{Tag: record.Tag, Record: &record.Value})
			}
			for _, score := range a.Scores {
				if score.Origin == inside.InName && score.Mode != "" {
					add(k.Dir, valueInName, training.Claim{Tag: score.Tag})
				}
			}
		}
	}
	claims := map[string][]training.Claim{}
	for dir := range kin {
		add(dir, bestFileScores, training.Claim{Tag: bestFilesMetric(kin[dir])})
		slices.SortStableFunc(hints[dir], func(a, b hint) int {
			return cmp.Or(a.kind-b.kind, int(a.meaning.Split-b.meaning.Split), strings.Compare(string(b.meaning.Mode), string(a.meaning.Mode)))
		})
		for _, h := range hints[dir] {
			claims[dir] = append(claims[dir], h.Claim)
		}
	}
	return claims
}

// metricIn returns the metric that a name such as best_val_acc.pt or valid.acc.best.pth gives, or "".
func metricIn(name *discover.Name) string {
	words := slices.DeleteFunc(metric.Words(name.Stem), func(word string) bool {
		meaning := metric.Describe(word)
		return meaning.Mode == "" && meaning.Split == metric.Unstated
	})
	if tag := strings.Join(words, "_"); metric.Describe(tag).Mode != "" {
		return tag
	}
	return ""
}

// bestFilesMetric returns the stored evaluation by which no file of a folder beats the one called best, or "".
func bestFilesMetric(kin []inside.Kin) string {
	var best *inside.Account
	var all []*inside.Account
	for _, k := range kin {
		if all = append(all, k.Accounts...); k.Nickname == discover.Best {
			best = k.Accounts[len(k.Accounts)-1]
		}
	}
	if best == nil || len(all) < 2 {
		return ""
	}
	if i := slices.IndexFunc(all, func(a *inside.Account) bool { return a != best && a.Digest == best.Digest && a.Digest != 0 }); i >= 0 && len(best.Scores) == 0 {
		best = all[i]
	}
	var leading []inside.Score
	for _, own := range best.Scores {
		beaten := slices.ContainsFunc(all, func(a *inside.Account) bool {
			other := a.Score(own.Meaning)
			return other != nil && own.Mode.Better(other.Value, own.Value)
		})
		if own.Mode != "" && own.Split != metric.Training && (own.Split.HeldOut() || !own.Loss) {
			if own.Loss && !beaten {
				return ""
			}
			if !beaten {
				leading = append(leading, own)
			}
		}
	}
	if len(leading) == 0 {
		return ""
	}
	return slices.MinFunc(leading, func(a, b inside.Score) int { return int(a.Split - b.Split) }).Tag
}
