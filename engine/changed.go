package engine

import "path"

// ChangedLogs names the logs of chosen entries that are no longer as they were read.
func (r *Result) ChangedLogs() []string {
	const most = 20
	dirs := map[string]bool{}
	for _, e := range r.Chosen() {
		if e.Source != nil {
			dirs[e.Source.Run.Dir] = true
		}
	}
	var changed []string
	looked := 0
	for name, f := range r.w.files {
		if !f.hasLog() || f.fs == nil || !dirs[path.Dir(name)] || looked == most {
			continue
		}
		looked++
		o, err := f.open()
		if err == nil {
			_, err = o.ReadAt(make([]byte, min(1, o.Size())), 0)
			o.Release()
		}
		if err != nil && f.stamp.size > 0 || err == nil && !o.stamp.equal(*f.stamp) {
			changed = append(changed, name)
		}
	}
	return changed
}
