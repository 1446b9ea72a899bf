package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/unpack"
)

// glance is how much is read of an archive that lies beside a run, and so is likely its data set, unless that shows a run.
const glance = 4 << 20

var (
	errOneModel    = errors.New("it is a checkpoint")
	errNothingSeen = fmt.Errorf("its first %d MiB show no log and no checkpoint; add it on its own to have all of it searched", glance>>20)
)

// modelArchives are the files by which an archive is known as one model. A * stands for its one top folder.
var modelArchives = [][]string{
	{"*/data.pkl", "*/version"}, {"*/data.pkl", "*/.data/version"}, // PyTorch
	{"data", "policy.pth"},                // Stable-Baselines3
	{"metadata.json", "model.weights.h5"}, // Keras
	{"metadata.pickle"},                   // Deep Drug Coder
	{"weights.th"},                        // AllenNLP
	{"model_weights.ckpt"},                // NeMo
	{"MAR-INF/MANIFEST.json"},             // TorchServe
}

// ownZip marks Podium's hand-over, which repeats a run unless it is all there is.
var ownZip = []string{"manifest.json", "ranking.csv", "report.html"}

// survey is what the names in an archive show.
type survey struct {
	stamp stamp
	tally
	archive *unpack.Archive
	// err says why there is no archive.
	err error
}

// survey lists an archive, unless it is as it was at the last listing.
func (o opener) survey(ctx context.Context, name string) *survey {
	if s := o.source.surveys[name]; s != nil {
		return s
	}
	s := &survey{}
	info, err := fs.Stat(o.folder.FS, name)
	if s.err = err; err == nil {
		s.stamp = stampOf(info)
		if old := o.earlier[name]; old != nil && old.stamp.equal(s.stamp) {
			s = old
		} else {
			s.archive, s.err = unpack.Open(o.folder.FS, name, o.optionsFor(ctx, name, s))
		}
	}
	o.source.surveys[name] = s
	return s
}

func (o opener) optionsFor(ctx context.Context, name string, s *survey) unpack.Options {
	read, marks := int64(0), map[string]bool{}
	closed := modelArchives
	if !o.isSole() {
		closed = append(slices.Clip(closed), ownZip)
	}
	return unpack.Options{
		Room: *o.roomFor(s.stamp.size),
		Read: func(bytes int) error {
			if read += int64(bytes); read <= glance {
				return ctx.Err()
			}
			if !o.beside.isEmpty() && !s.tracked && len(s.weights) == 0 {
				return errNothingSeen
			}
			o.w.report("Looking through "+path.Base(name), min(read, s.stamp.size), s.stamp.size)
			return ctx.Err()
		},
		Found: func(member string) error {
			if !slices.ContainsFunc(strings.Split(member, "/"), isClutter) {
				s.add(name + "/" + member)
			}
			return noteMark(closed, marks, member)
		},
	}
}

// noteMark returns errOneModel once a member completes one of some rows.
func noteMark(rows [][]string, marks map[string]bool, member string) error {
	_, below, _ := strings.Cut(member, "/")
	for _, row := range rows {
		for _, mark := range row {
			if rest, nested := strings.CutPrefix(mark, "*/"); mark == member || nested && rest == below {
				marks[mark] = true
			}
		}
		if len(marks) > 0 && !slices.ContainsFunc(row, func(mark string) bool { return !marks[mark] }) {
			return errOneModel
		}
	}
	return nil
}
