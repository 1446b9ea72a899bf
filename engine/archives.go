package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/podium-ml/podium/internal/unpack"
	"github.com/podium-ml/podium/selector"
)

// maxNesting lets a download hold a zipped run, which may hold checkpoints that are zips.
const maxNesting = 2

// A member's stored time may be in any time zone, and shows no change since the listing. Its archive's time does.
var endOfTime = time.Unix(1<<40, 0)

// openArchives looks at the archives among the files that the lister has found.
func (o opener) openArchives(ctx context.Context) error {
	families := map[string][]string{}
	count := 0
	for _, f := range o.found {
		if mayBeArchive(f) {
			key := withoutNumbers(f.name)
			families[key], count = append(families[key], f.name), count+1
		}
	}
	if len(families) == 0 {
		return nil
	}
	for _, f := range o.found {
		if !mayBeArchive(f) {
			o.beside.add(f.name)
		}
	}
	o.alone = count == 1
	for _, key := range slices.Sorted(maps.Keys(families)) {
		if err := o.openFamily(ctx, slices.Sorted(slices.Values(families[key]))); err != nil {
			return err
		}
	}
	return nil
}

// mayBeArchive goes by the name. One such as epoch_3.pth.tar is a checkpoint's.
func mayBeArchive(f *file) bool {
	stem, ok := unpack.Stem(path.Base(f.name))
	namedAsWeights := ok && path.Ext(f.name) == ".tar" && path.Ext(stem) != "" && selector.HoldsWeights(stem)
	return ok && !namedAsWeights && !f.isLog && f.link.target == ""
}

// openFamily decides on archives whose paths differ only in their numbers by the first and the last of them.
// They are thousands of checkpoints or shards, or else the parts of a download, or the runs of a sweep.
func (o opener) openFamily(ctx context.Context, names []string) error {
	samples := slices.Compact([]string{names[0], names[len(names)-1]})
	if !slices.ContainsFunc(samples, func(name string) bool { return o.holdsRun(o.survey(ctx, name), len(names)) }) {
		for _, name := range samples {
			o.explain(name, o.survey(ctx, name), len(names) > 1)
		}
		return ctx.Err()
	}
	for _, name := range names {
		s := o.survey(ctx, name)
		if s.err != nil || s.maybeLogs+len(s.weights) == 0 {
			o.explain(name, s, false)
		} else if err := o.open(ctx, name, s); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// holdsRun reports whether an archive, which is one of a family of some size, is worth opening.
func (o opener) holdsRun(s *survey, family int) bool {
	switch {
	case s.err != nil:
		return false
	case s.hasSeries():
		return true
	case len(s.weights) > 0 && family > 1:
		// Each holds one model. They are the checkpoints of a log beside them, if there is one.
		return len(s.logs) > 0 && len(o.beside.logs) == 0
	case len(s.weights) > 0:
		return len(s.logs) > 0 || len(o.beside.weights) == 0
	}
	// Only reading tells a table of scores from one of data.
	return s.tracked || len(o.beside.logs) == 0 && (len(s.logs) > 0 || o.isSole() && s.maybeLogs > 0)
}

// explain notes why an archive stays closed, unless that is plain, or the ranking will say it of a broken checkpoint.
func (o opener) explain(name string, s *survey, amongCheckpoints bool) {
	sole := o.isSole()
	switch {
	case s.err == nil, errors.Is(s.err, errOneModel):
	case errors.Is(s.err, errNothingSeen):
		// Beside a whole run, whose weights may be archives too, it is taken for the data set.
		if len(o.beside.logs) == 0 || len(o.beside.weights) == 0 && o.alone {
			o.note(name, barren, s.err.Error())
		}
	case errors.Is(s.err, unpack.ErrNotAnArchive) && (!sole || selector.HoldsWeights(path.Base(name))):
	case errors.Is(s.err, unpack.ErrCutOff) && !sole && (amongCheckpoints || selector.HoldsWeights(path.Base(name))):
	default:
		o.note(name, unreadable, cause(s.err))
	}
}

func (o opener) open(ctx context.Context, name string, s *survey) error {
	room := o.roomFor(s.stamp.size)
	switch {
	case o.depth == maxNesting:
		o.note(name, unreadable, fmt.Sprintf("it lies inside %d other archives, and the limit is %d; unpack the outer one", o.depth, maxNesting-1))
		return nil
	case s.archive.Size > *room:
		o.note(name, unreadable, unpack.ErrExpansion.Error())
		return nil
	}
	*room -= s.archive.Size
	via := o.source.files[name].link.via
	delete(o.source.files, name)
	if o.liesUnpacked(s) {
		return nil
	}
	for _, problem := range s.archive.Problems {
		o.note(name, damaged, problem)
	}
	inner := &lister{w: o.w, source: o.source, folder: o.folder, known: o.known, started: endOfTime}
	inner.folder.FS = s.archive
	if err := inner.walk(ctx, subfolder{name, via}); err != nil {
		return err
	}
	o.spareInflating(s)
	return opener{lister: inner, earlier: o.earlier, depth: o.depth + 1, room: room}.openArchives(ctx)
}

// spareInflating marks the large checkpoints whose ends are dear to reach. The head of one is enough where a log has
// the scores, and another of the same size shows that it was not cut off.
func (o opener) spareInflating(s *survey) {
	const large = 8 << 20
	bySize := map[int64][]*file{}
	for _, name := range s.weights {
		if info, err := s.archive.Stat(name); err == nil && info.Size() > large && s.archive.Sequential(name) && o.source.files[name] != nil {
			bySize[info.Size()] = append(bySize[info.Size()], o.source.files[name])
		}
	}
	for _, alike := range bySize {
		for _, f := range alike {
			f.sequential, f.headOnly = true, len(alike) > 1 && len(s.logs)+len(o.beside.logs) > 0
		}
	}
}

// liesUnpacked reports whether an archive's logs and weights are all beside it too, as when a run was zipped to download it.
func (o opener) liesUnpacked(s *survey) bool {
	namesakes := map[string][]string{}
	for _, name := range slices.Concat(o.beside.logs, o.beside.weights) {
		namesakes[path.Base(name)] = append(namesakes[path.Base(name)], name)
	}
	members := slices.Concat(s.logs, s.weights)
	if len(members) == 0 || slices.ContainsFunc(members, func(name string) bool { return namesakes[path.Base(name)] == nil }) {
		return false
	}
	if o.outgrew(s, namesakes) {
		return false
	}
	// Another run of the same script has the same names, so a few are compared.
	return !slices.ContainsFunc([]string{members[0], members[len(members)/2], members[len(members)-1]}, func(member string) bool {
		info, err := s.archive.Stat(member)
		if err != nil {
			return true
		}
		want := excerpt(s.archive, member, info.Size())
		return !slices.ContainsFunc(namesakes[path.Base(member)], func(name string) bool {
			return want != nil && bytes.Equal(excerpt(o.folder.FS, name, info.Size()), want)
		})
	})
}

// outgrew reports whether an archive holds more of some log than lies unpacked, as a later download of a run does.
// Logs of one name are paired by size, since the folders in front may differ.
func (o opener) outgrew(s *survey, namesakes map[string][]string) bool {
	members := map[string][]string{}
	for _, name := range s.logs {
		members[path.Base(name)] = append(members[path.Base(name)], name)
	}
	for base, names := range members {
		unpacked := largestFirst(o.folder.FS, namesakes[base])
		for i, size := range largestFirst(s.archive, names) {
			if i == len(unpacked) || size > unpacked[i] {
				return true
			}
		}
	}
	return false
}

func largestFirst(files fs.FS, names []string) (sizes []int64) {
	for _, name := range names {
		if info, err := fs.Stat(files, name); err == nil {
			sizes = append(sizes, info.Size())
		}
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	return sizes
}

// excerpt returns a stretch that is past the header of a file of some size, and stays the same if the file grows.
func excerpt(files fs.FS, name string, size int64) []byte {
	const length, farthest = 4 << 10, 1 << 20
	o, err := (&file{fs: files, name: name}).open()
	if err != nil {
		return nil
	}
	defer o.Release()
	data := make([]byte, min(length, size))
	if n, _ := o.ReadAt(data, min((size-int64(len(data)))/2, farthest)); n < len(data) {
		return nil
	}
	return data
}
