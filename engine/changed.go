package engine

import (
	"context"
	"slices"

	"github.com/podium-ml/podium/selector"
)

// ChangedLogs names the logs of the chosen entries' trainings that are no longer as they were read, in order.
func (r *Result) ChangedLogs(ctx context.Context) []string {
	var names []string
	seen := map[*selector.Training]bool{nil: true}
	for _, e := range r.Chosen() {
		if !seen[e.Training] {
			seen[e.Training] = true
			for _, run := range e.Training.Runs {
				names = append(names, run.Files...)
			}
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	// After a Cancel, those that were not looked at count as unchanged.
	changed := make([]string, len(names))
	_ = r.w.EachLookup(ctx, len(names), func(_ context.Context, i int) error {
		if f := r.w.files[names[i]]; f != nil && f.fs != nil && f.hasLog() && f.changedSinceRead() {
			changed[i] = names[i]
		}
		return nil
	})
	return slices.DeleteFunc(changed, func(name string) bool { return name == "" })
}

func (f *file) changedSinceRead() bool {
	o, err := f.open()
	if err != nil {
		return true
	}
	defer o.Release()
	// A browser finds out that a file has changed only when it reads from it.
	_, err = o.ReadAt(make([]byte, 1), 0)
	return err != nil || !o.stamp.equal(*f.stamp)
}
