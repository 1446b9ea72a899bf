package selector_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/selector"
)

func FuzzNames(f *testing.F) {
	for i, s := range trainerScenarios {
		f.Add(strings.Join(slices.Collect(maps.Keys(s.steps)), " ")+" "+s.files+" "+s.aliases, "", uint8(i))
	}
	f.Add("m_99999999999999999999999.pt 1e-999.5.pt 0.pt", "{model}{step:09d}*{epoch}{value}", uint8(0))
	f.Fuzz(func(t *testing.T, names, template string, choice uint8) {
		paths := slices.DeleteFunc(strings.Fields(names), func(path string) bool {
			return path == "." || !fs.ValidPath(strings.ToValidUTF8(path, "?"))
		})
		slices.Sort(paths)
		curves := trainerScenarios[int(choice)%len(trainerScenarios)].curves
		catalog := selector.NewCatalog("", slices.Compact(paths), runsOf(curves))
		override := selector.Override{Template: template, Number: int(choice >> 6)}
		r := catalog.Rank(selector.Options{Top: 2, Score: append(selector.Rules(), "")[len(names)%5], Override: override})
		seen := map[string]bool{}
		for _, e := range slices.Concat(r.Entries, r.Unscored, r.Aliases) {
			if e.Checkpoint == nil {
				continue
			}
			for _, file := range slices.Concat(e.Checkpoint.WeightsOnly(), catalog.Companions(e.Checkpoint)) {
				if !slices.Contains(paths, file) {
					t.Errorf("%q was never given", file)
				}
			}
			if key := strings.Join(e.Checkpoint.Files, " "); seen[key] || key == "" || e.Rank == 0 && e.Reason == "" {
				t.Errorf("%q is listed twice, has no files, or has neither rank nor reason", e.Checkpoint.Path)
			} else {
				seen[key] = true
			}
		}
	})
}
