package engine

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/podium-ml/podium/series"
)

// A mark samples this many logs, tags of each, points of those, and other files:
// enough to tell two trainings apart, and little enough to keep in a list.
const markedLogs, markedTags, markedPoints, markedFiles = 8, 12, 64, 16

// Mark is a sample of a source's contents, by which it is recognised after it has grown or been renamed.
// Its JSON is stored in browsers.
type Mark struct {
	// Name is the folder's own, or "" for a loose file.
	Name  string     `json:"name,omitempty"`
	Logs  []logMark  `json:"logs,omitempty"`
	Files []fileMark `json:"files,omitempty"`
}

// logMark sums up the first Count points of one tag. A log only grows, so they stay as they are.
type logMark struct {
	Path  string `json:"path"`
	Part  string `json:"part,omitempty"`
	Tag   string `json:"tag"`
	Count int    `json:"count"`
	Sum   uint32 `json:"sum"`
}

type fileMark struct {
	Path string `json:"path"`
	storedStamp
}

type verdict int

const (
	undecided verdict = iota
	same
	different
)

// Recognise returns the source that is the same folder or file as one of another workspace.
func (w *Workspace) Recognise(saved Source) (id int, ok bool) {
	i := slices.IndexFunc(w.sources, saved.Mark.identifies)
	if i < 0 {
		return 0, false
	}
	return w.sources[i].id, true
}

// identifies reports whether s is what the mark was taken of.
// Under the same name the logs decide, since a training overwrites its files. Under another, nothing may differ.
func (m Mark) identifies(s *source) bool {
	logs, files := m.byLogs(s.files), m.byFiles(s.files)
	if (m.Name == "") != (s.name == "") || logs == undecided && len(m.Logs) > 0 && s.any((*file).hasLog) {
		return false
	}
	return cmp.Or(logs, files) == same && (m.Name == s.name || files != different)
}

func (m Mark) byLogs(files map[string]*file) verdict {
	found := undecided
	for _, mark := range m.Logs {
		f := files[mark.Path]
		if f == nil || !f.hasLog() {
			continue
		}
		if points := f.column(mark.Part, mark.Tag); mark.Count > points.Len() || sumOfPoints(points, mark.Count) != mark.Sum {
			return different
		}
		found = same
	}
	return found
}

// byFiles goes by the majority, since last.pt and its kin change all the time.
func (m Mark) byFiles(files map[string]*file) verdict {
	shared, equal := 0, 0
	for _, mark := range m.Files {
		if f := files[mark.Path]; f != nil && f.stamp != nil {
			if shared++; mark.matches(f) {
				equal++
			}
		}
	}
	switch {
	case shared == 0:
		return undecided
	case 2*equal >= shared:
		return same
	}
	return different
}

// among returns the files that byFiles compares, which must have stamps.
func (m Mark) among(files map[string]*file) []*file {
	var found []*file
	for _, mark := range m.Files {
		if f := files[mark.Path]; f != nil {
			found = append(found, f)
		}
	}
	return found
}

func (s *source) mark() Mark {
	m := Mark{Name: s.name}
	for _, f := range spread(s.sorted((*file).hasLog), markedLogs) {
		log := f.logs[slices.IndexFunc(f.logs, func(log *series.Log) bool { return log.Len() > 0 })]
		for _, column := range spread(log.Columns, markedTags) {
			points := f.column(log.Part, column.Tag)
			count := points.Len()
			// The last point of a progress bar, or of a line that is being written, may yet change.
			if f.format == series.Printed || log.Unfinished != "" {
				count--
			}
			if count > 0 {
				m.Logs = append(m.Logs, logMark{f.name, log.Part, column.Tag, count, sumOfPoints(points, count)})
			}
		}
	}
	for _, f := range spread(s.telling(func(f *file) bool { return f.stamp != nil }), markedFiles) {
		m.Files = append(m.Files, fileMark{f.name, storeStamp(f)})
	}
	return m
}

// toStat returns the files whose stamps a mark will need, other than those that get one by being read as logs.
func (s *source) toStat() []*file {
	return spread(s.telling(func(f *file) bool { return !f.isLog && !f.isManifest() }), markedFiles)
}

// telling returns those that pass of the files whose stamps say most about a source: its weights, if it has any.
func (s *source) telling(passes func(*file) bool) []*file {
	weighted := s.any((*file).hasWeights)
	return s.sorted(func(f *file) bool { return (f.hasWeights() || !weighted && !f.hasLog()) && passes(f) })
}

// column returns a tag's points from all stretches of a file.
func (f *file) column(part, tag string) series.Points {
	var stretches []series.Points
	for _, log := range f.logs {
		if column := log.Lookup([]byte(tag)); column != nil && log.Part == part {
			stretches = append(stretches, column.Points())
		}
	}
	return series.Concat(stretches...)
}

// sumOfPoints returns a checksum of some of the first count points, the last among them.
func sumOfPoints(points series.Points, count int) uint32 {
	var data []byte
	for i := count - 1; i >= 0; i -= 1 + count/markedPoints {
		p := points.At(i)
		data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(data, uint64(p.Step)), math.Float64bits(p.Value))
	}
	return crc32.ChecksumIEEE(data)
}

// spread returns at most count items, evenly spaced.
func spread[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	chosen := make([]T, count)
	for i := range chosen {
		chosen[i] = items[i*len(items)/count]
	}
	return chosen
}
