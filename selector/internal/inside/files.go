package inside

import "github.com/podium-ml/podium/weights"

// Inspector returns a look at each of some paths, in their order.
type Inspector func(paths []string) []weights.File

// Files remembers what looks at files have shown, so that each is opened once.
type Files struct {
	inspect Inspector
	seen    map[string]*weights.File
}

// NewFiles returns an empty memory. With no inspector, every file says nothing.
func NewFiles(inspect Inspector) *Files { return &Files{inspect, map[string]*weights.File{}} }

// Look opens, in one go, those of some files that have not been seen.
func (f *Files) Look(paths []string) {
	var fresh []string
	for _, name := range paths {
		if f.seen[name] == nil {
			f.seen[name], fresh = &weights.File{}, append(fresh, name)
		}
	}
	if f.inspect == nil || len(fresh) == 0 {
		return
	}
	files := f.inspect(fresh)
	for i := range files {
		f.seen[fresh[i]] = &files[i]
	}
}

// AreModels looks at files, and reports which hold a model.
func (f *Files) AreModels(paths []string) []bool {
	f.Look(paths)
	found := make([]bool, len(paths))
	for i, name := range paths {
		found[i] = f.Content(name) == weights.Model
	}
	return found
}

// Seen reports whether a file has been looked at.
func (f *Files) Seen(name string) bool { return f.seen[name] != nil }

// Content returns what a file holds, if it has been looked at.
func (f *Files) Content(name string) weights.Content {
	if file := f.seen[name]; file != nil {
		return file.Content
	}
	return weights.Unknown
}

// Modified returns the time in seconds of a file that has been looked at, or 0.
func (f *Files) Modified(name string) float64 {
	if file := f.seen[name]; file != nil && !file.Modified.IsZero() {
		return float64(file.Modified.UnixMicro()) / 1e6
	}
	return 0
}
