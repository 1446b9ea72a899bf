package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/parser/mlflow"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// view is the sources laid out as one tree, and all that follows from that.
type view struct {
	// folder is the name of the folder that the paths are relative to, if they have one in common.
	folder string
	// prefixes holds what the paths of each source have in front, by its ID.
	prefixes map[int]string
	files    map[string]*file
	// linked holds the files that have been reached through links to folders, by those paths.
	linked map[string]*file
	// paths are those of the files that count, sorted. Those of read have been tried as logs or manifests.
	paths, read []string
	runs        []*series.Run
	// runSources holds the ID of the source that each run came from.
	runSources map[*series.Run]int
	notes      []Note
	// manifests are the paths of those among the files.
	manifests []string
	// points, footprint and connected are asked for by every screen.
	points, footprint int64
	connected         bool

	catalog   *selector.Catalog
	inspector inspector
}

func (w *Workspace) newView(ctx context.Context, all []*source) (*view, error) {
	count := 0
	for _, s := range all {
		count += len(s.files)
	}
	v := &view{prefixes: map[int]string{}, files: make(map[string]*file, count), linked: map[string]*file{}, runSources: map[*series.Run]int{}, inspector: inspector{w: w}}
	carried := slices.IndexFunc(all, func(s *source) bool { return s.carried })
	sources := slices.DeleteFunc(slices.Clone(all), func(s *source) bool { return s.carried })
	several := slices.ContainsFunc(sources, func(s *source) bool { return s.mount != sources[0].mount })
	if !several && len(sources) > 0 {
		v.folder = sources[0].name
	}
	for _, s := range sources {
		if several && s.mount != "" {
			v.prefixes[s.id] = s.mount + "/"
		}
		for name, f := range s.files {
			v.files[v.prefixes[s.id]+name] = f
		}
		for _, note := range s.notes {
			note.Path = v.prefixes[s.id] + note.Path
			v.notes = append(v.notes, note)
		}
	}
	if carried >= 0 {
		v.addCarried(all[carried])
	}
	v.paths = make([]string, 0, len(v.files))
	for name, f := range v.files {
		if v.paths = append(v.paths, name); f.read {
			v.read = append(v.read, name)
		}
	}
	slices.Sort(v.paths)
	slices.Sort(v.read)
	if err := v.dropOwnCopies(ctx); err != nil {
		return nil, err
	}
	leftOut := v.dropDeletedRuns()
	for _, f := range v.files {
		v.points += f.points()
	}
	v.footprint, v.connected = footprintOf(all), !slices.ContainsFunc(all, func(s *source) bool { return !s.connected() })
	for _, name := range v.read {
		f := v.files[name]
		if v.notes = append(v.notes, f.notes(name)...); f.manifest != nil {
			v.manifests = append(v.manifests, name)
		}
	}
	// They come last, since only the first notes are shown.
	v.notes = append(v.notes, leftOut...)
	if err := v.gatherRuns(ctx); err != nil {
		return nil, err
	}
	if len(v.runs) > 0 {
		v.notes = slices.DeleteFunc(v.notes, func(note Note) bool { return note.Kind == gone })
	}
	return v, nil
}

// EachLog visits what was read from each file, in the order of the paths, with the run that it is a part of.
func (v *view) EachLog(visit func(path string, origin series.Origin, log *series.Log)) {
	for _, name := range v.read {
		f := v.files[name]
		for _, log := range f.logs {
			if !mlflow.IsDeleted(log) {
				visit(name, originOf(name, f.format, log), log)
			}
		}
	}
}

// gatherRuns joins the files that make up each log.
func (v *view) gatherRuns(ctx context.Context) error {
	grouped := map[series.Origin][]series.File{}
	var origins []series.Origin
	v.EachLog(func(name string, origin series.Origin, log *series.Log) {
		files := grouped[origin]
		if files == nil {
			origins = append(origins, origin)
		}
		if last := len(files) - 1; last >= 0 && files[last].Path == name {
			files[last].Logs = append(files[last].Logs, log)
		} else {
			grouped[origin] = append(files, series.File{Path: name, Logs: []*series.Log{log}})
		}
	})
	v.runs = make([]*series.Run, len(origins))
	err := v.inspector.w.Each(ctx, len(origins), func(_ context.Context, i int) error {
		v.runs[i] = series.NewRun(origins[i], grouped[origins[i]]...)
		return nil
	})
	for i, run := range v.runs {
		v.runSources[run] = v.files[grouped[origins[i]][0].Path].source
	}
	return err
}

// addCarried lays a manifest's logs among the files, where they would be if they were here.
func (v *view) addCarried(s *source) {
	here := map[string][]string{}
	for name, f := range v.files {
		if f.logs != nil {
			hidden := manifest.WithoutHosts(name)
			here[path.Base(hidden)] = append(here[path.Base(hidden)], hidden)
		}
	}
	prefix := v.prefixFor(s)
	if v.prefixes[s.id] = prefix; len(v.files) == 0 {
		v.folder = s.name
	}
	for name, f := range s.files {
		hidden := manifest.WithoutHosts(name)
		if v.files[prefix+name] == nil && !slices.ContainsFunc(here[path.Base(hidden)], func(other string) bool { return endsAlike(other, hidden) }) {
			v.files[prefix+name] = f
		}
	}
}

// prefixFor returns the prefix of carried logs: a folder that has their folder's name or their sub-folders, or else a new one.
func (v *view) prefixFor(s *source) string {
	if len(v.files) == 0 || s.name == "" || s.name == v.folder {
		return ""
	}
	tops := map[string]bool{}
	for name := range s.files {
		if top, _, nested := strings.Cut(name, "/"); nested {
			tops[top] = true
		}
	}
	var namesakes []string
	for name := range v.files {
		if top, _, _ := strings.Cut(name, "/"); tops[top] {
			return ""
		}
		if at := strings.Index("/"+name, "/"+s.name+"/"); at >= 0 {
			namesakes = append(namesakes, name[:at]+s.name+"/")
		}
	}
	if len(namesakes) > 0 {
		return slices.Min(namesakes)
	}
	return s.name + "/"
}
