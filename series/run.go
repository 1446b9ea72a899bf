package series

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// Origin identifies a run.
type Origin struct {
	// Dir is the log's folder, "." for the top.
	Dir string
	// File tells apart logs that are one file each. It is empty where a folder's files form one log.
	File   string
	Format Format
}

// File is one parsed file of a run: one Log for each stretch that was read separately.
type File struct {
	Path string
	Logs []*Log
}

func (f File) firstStep() int64 {
	for _, log := range f.Logs {
		for _, column := range log.Columns {
			if column.Len() > 0 {
				return column.Points().First().Step
			}
		}
	}
	return 0
}

// Run is the series of one log.
type Run struct {
	Origin
	// Files are the paths that it was read from.
	Files []string
	// Series are sorted by tag.
	Series          []*Series
	Hyperparameters map[string]string
	Goals           map[string]metric.Mode
	State           *State
	Title           string
	StepsAreEpochs  bool
	Unnumbered      bool
	// Unfinished says that its last file stops within a record, whose values are not among the points.
	Unfinished bool
	Mentions   []Mention
	Excerpts   []Excerpt
	// Tracks are in file order.
	Tracks []FileTrack
	// Original is the more precise or more complete run that this one repeats. Link sets it.
	Original *Run

	byTag map[string]*Series
}

// Series is one tag of one run.
type Series struct {
	Tag string
	// Raw is every point in file order, restarts unresolved.
	Raw Points
	// Original is the series that this one repeats. Link sets it.
	Original *Series

	fileStarts []fileStart
	cuts       []cut
	curve      *Curve
}

// fileStart is an index in Raw at which a new file begins.
type fileStart struct {
	index int
	// alongside says that another process wrote the file before it at the same time, so that it is no restart.
	alongside bool
}

// cut abandons, among the first index points, those from step on.
type cut struct {
	index int
	step  int64
}

// Name returns the folder, or the file where the log is one file.
func (r *Run) Name() string { return path.Join(r.Dir, r.File) }

// Find returns the series of a tag, or nil.
func (r *Run) Find(tag string) *Series { return r.byTag[tag] }

// Span returns the first and last wall time, or zeros where the log has none.
func (r *Run) Span() (start, end float64) {
	for _, s := range r.Series {
		if first := s.Raw.First().Time; first > 0 && (start == 0 || first < start) {
			start = first
		}
		if last := s.Raw.Last().Time; last > end && Finite(last) {
			end = last
		}
	}
	return start, end
}

// Curve returns the series with its restarts resolved, from the most precise source. It is not safe for concurrent use.
func (s *Series) Curve() *Curve {
	if s.Original != nil {
		return s.Original.Curve()
	}
	if s.curve == nil {
		s.curve = resolve(s.numbered(), s.fileStarts, s.cuts)
	}
	return s.curve
}

// NewRun joins the files of one log, given in the order they were written.
func NewRun(origin Origin, files ...File) *Run {
	if origin.Format.Traits().FilePerStep {
		files = slices.SortedStableFunc(slices.Values(files), func(a, b File) int { return cmp.Compare(a.firstStep(), b.firstStep()) })
	}
	run := &Run{Origin: origin, Hyperparameters: map[string]string{}, Goals: map[string]metric.Mode{}, byTag: map[string]*Series{}}
	run.Tracks = tracksOf(files)
	drafts := map[string]*draft{}
	for index, file := range files {
		run.Files = append(run.Files, file.Path)
		for _, log := range file.Logs {
			addStarts(drafts, log)
			for _, column := range log.Columns {
				if drafts[column.Tag] == nil {
					drafts[column.Tag] = &draft{kind: column.Kind, Series: Series{Tag: column.Tag}}
				}
				drafts[column.Tag].add(column.Points(), index)
			}
			run.addDetails(log)
		}
	}
	maps.DeleteFunc(drafts, func(_ string, d *draft) bool { return d.kind != Scalar || d.length == 0 })
	for _, d := range drafts {
		d.Raw = Concat(d.parts...)
		run.byTag[d.Tag] = &d.Series
		run.Series = append(run.Series, &d.Series)
	}
	abandonSilentTags(drafts)
	slices.SortStableFunc(run.Series, func(a, b *Series) int { return strings.Compare(a.Tag, b.Tag) })
	return run
}

func (r *Run) addDetails(log *Log) {
	maps.Copy(r.Hyperparameters, log.Hyperparameters)
	maps.Copy(r.Goals, log.Goals)
	r.StepsAreEpochs, r.Unfinished = r.StepsAreEpochs || log.StepsAreEpochs, log.Unfinished != ""
	r.Title, r.Unnumbered = cmp.Or(log.Title, r.Title), r.Unnumbered || log.Unnumbered
	r.Mentions, r.Excerpts = append(r.Mentions, log.Mentions...), append(r.Excerpts, log.Excerpts...)
	if log.State != nil {
		r.State = log.State
	}
}

// draft is a series while its run is assembled.
type draft struct {
	Series
	kind     Kind
	parts    []Points
	length   int
	lastFile int
	// first is the first point of that file.
	first Point
}

func (d *draft) add(points Points, file int) {
	if points.Len() == 0 {
		return
	}
	if d.length == 0 {
		d.first = points.First()
	} else if next := points.First(); file != d.lastFile {
		lasted := d.parts[len(d.parts)-1].Last().Time - d.first.Time
		d.fileStarts = append(d.fileStarts, fileStart{d.length, next.Step == d.first.Step && math.Abs(next.Time-d.first.Time) < lasted/2})
		d.first = next
	}
	d.parts = append(d.parts, points)
	d.length += points.Len()
	d.lastFile = file
}

// addStarts turns a log's restart markers into cuts. It runs before the log's points are added.
func addStarts(drafts map[string]*draft, log *Log) {
	for _, start := range log.Starts {
		before := map[string]int{}
		for i, length := range start.Before {
			column := log.Columns[i]
			before[column.Tag] = length
			if drafts[column.Tag] == nil {
				drafts[column.Tag] = &draft{kind: column.Kind, Series: Series{Tag: column.Tag}}
			}
		}
		for tag, d := range drafts {
			d.cuts = append(d.cuts, cut{d.length + before[tag], start.Step})
		}
	}
}

// abandonSilentTags carries an unmarked restart over to tags that were not logged again after it.
// It goes by wall time, because tags of one run may count steps differently.
func abandonSilentTags(drafts map[string]*draft) {
	since := map[int]float64{}
	for _, d := range drafts {
		if when, ok := d.abandonedSince(); ok && (since[d.lastFile] == 0 || when > since[d.lastFile]) {
			since[d.lastFile] = when
		}
	}
	if len(since) == 0 {
		return
	}
	for _, d := range drafts {
		earliest := math.Inf(1)
		for file, when := range since {
			if file > d.lastFile {
				earliest = min(earliest, when)
			}
		}
		if i := d.Raw.Search(func(p Point) bool { return p.Time > earliest }); i < d.length {
			d.cuts = append(d.cuts, cut{d.length, d.Raw.At(i).Step})
		}
	}
}

// abandonedSince returns the wall time of the first point that the tag's last file takes back.
func (d *draft) abandonedSince() (float64, bool) {
	if len(d.fileStarts) == 0 {
		return 0, false
	}
	bounds := append([]fileStart{{}}, d.fileStarts...)
	previous, next := d.Raw.Slice(bounds[len(bounds)-2].index, bounds[len(bounds)-1].index), d.first
	if writtenTogether := next.Time <= previous.Last().Time; writtenTogether || next.Step >= previous.Last().Step {
		return 0, false
	}
	when := previous.At(previous.Before(next.Step)).Time
	return when, when > 0
}

// Chain returns the curve of one training that went through several logs, given in order.
func Chain(parts ...*Series) *Curve {
	if len(parts) == 1 {
		return parts[0].Curve()
	}
	var joined Series
	var raws []Points
	length := 0
	for _, part := range parts {
		if length > 0 {
			joined.fileStarts = append(joined.fileStarts, fileStart{index: length})
		}
		for _, start := range part.fileStarts {
			joined.fileStarts = append(joined.fileStarts, fileStart{length + start.index, start.alongside})
		}
		for _, c := range part.cuts {
			joined.cuts = append(joined.cuts, cut{length + c.index, c.step})
		}
		raws = append(raws, part.Raw)
		length += part.Raw.Len()
	}
	joined.Raw = Concat(raws...)
	return joined.Curve()
}

// Pool returns one series with the points of several that processes of one training logged side by side.
func Pool(parts ...*Series) *Series {
	lines := make([]Points, len(parts))
	for i, part := range parts {
		lines[i] = part.Curve().Line()
	}
	return &Series{Tag: parts[0].Tag, Raw: sorted(Concat(lines...))}
}
