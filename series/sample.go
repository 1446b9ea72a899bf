package series

import (
	"cmp"
	"slices"
)

// Unstated is the kind of a tensor that only an earlier value of its tag can explain.
const Unstated = "tensors"

// Sample locates a logged image, sound, text or histogram without holding it. Of other kinds, such as a graph, it locates the first.
type Sample struct {
	Tag  string `json:"tag"`
	Kind string `json:"kind"`
	Step int64  `json:"step"`
	// Offset is where its record starts in the file.
	Offset int64 `json:"offset"`
	// Time is its wall time in seconds, or 0 where that is not known.
	Time float64 `json:"time,omitempty"`
}

// FileSample is a sample and the file that holds it.
type FileSample struct {
	Sample
	Path string `json:"path"`
}

// Track holds a log's samples of one tag and one kind, in file order. Each is a point whose value is its offset.
type Track struct {
	Tag, Kind string
	Builder
}

// FileTrack is a track and the file that holds its samples.
type FileTrack struct {
	Tag, Kind, Path string
	points          Points
}

// Track returns the track of a tag and a kind, and makes it if it is new.
func (l *Log) Track(tag, kind string) *Track {
	key := [2]string{tag, kind}
	if l.byTagAndKind[key] == nil {
		if l.byTagAndKind == nil {
			l.byTagAndKind = map[[2]string]*Track{}
		}
		l.byTagAndKind[key] = &Track{Tag: tag, Kind: kind, Builder: Builder{read: &l.Read}}
		l.Tracks = append(l.Tracks, l.byTagAndKind[key])
	}
	return l.byTagAndKind[key]
}

// SampleCount returns the number of samples in all tracks.
func (l *Log) SampleCount() int {
	total := 0
	for _, track := range l.Tracks {
		total += track.Len()
	}
	return total
}

// tracksOf lists the tracks of a run's files. One that does not state its kind takes that of its tag's last.
func tracksOf(files []File) []FileTrack {
	var tracks []FileTrack
	kinds := map[string]string{}
	for _, file := range files {
		for _, log := range file.Logs {
			for _, track := range log.Tracks {
				if track.Kind != Unstated || kinds[track.Tag] == "" {
					kinds[track.Tag] = track.Kind
				}
				tracks = append(tracks, FileTrack{track.Tag, kinds[track.Tag], file.Path, track.Points()})
			}
		}
	}
	return tracks
}

// Samples lists the samples of some of a run's tracks, in the order that they were written.
func Samples(tracks []FileTrack) []FileSample {
	count := 0
	for _, track := range tracks {
		count += track.points.Len()
	}
	samples, fileStart := make([]FileSample, 0, count), 0
	for i, track := range tracks {
		for point := range track.points.All() {
			if !Finite(point.Time) {
				point.Time = 0
			}
			samples = append(samples, FileSample{Sample{track.Tag, track.Kind, point.Step, int64(point.Value), point.Time}, track.Path})
		}
		if i+1 == len(tracks) || tracks[i+1].Path != track.Path {
			slices.SortStableFunc(samples[fileStart:], func(a, b FileSample) int { return cmp.Compare(a.Offset, b.Offset) })
			fileStart = len(samples)
		}
	}
	return samples
}
