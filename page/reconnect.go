package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podium-ml/podium/engine"
)

// misconnection says how folders that were just added differ from the sources that were waiting to be connected.
// It is "" if none was waiting, or if one of them has been found, even in part.
func misconnection(before, after []engine.Source, added []engine.Folder) string {
	var waiting, given []string
	for _, old := range before {
		if old.Connected {
			continue
		}
		found := func(now engine.Source) bool {
			return now.ID == old.ID && (now.Connected || len(now.Folders) > len(old.Folders))
		}
		if slices.ContainsFunc(after, found) {
			return ""
		}
		waiting = append(waiting, old.Name)
	}
	for _, folder := range added {
		given = append(given, cmp.Or(folder.Name, "What you chose"))
	}
	switch {
	case len(waiting) == 0 || len(given) == 0:
		return ""
	case slices.Contains(waiting, given[0]):
		return fmt.Sprintf("That %s holds other files than the %[1]s that this workspace was saved from.", given[0])
	}
	return fmt.Sprintf("%s is not %s, which this workspace was saved from.", given[0], strings.Join(waiting[:min(len(waiting), 3)], " or "))
}
