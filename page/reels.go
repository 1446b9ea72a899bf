package page

import (
	"cmp"
	"path"
	"slices"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/page/album"
	"github.com/podium-ml/podium/selector"
)

// shownReel is a reel of a run that is shown.
type shownReel struct {
	*album.Reel
	index, colour int
	name          chart.Name
}

// shownReels names a reel by its run, and by its folder too where the run has the tag in several.
func (s *Session) shownReels() []shownReel {
	boxes := map[string]RunBox{}
	for _, box := range s.runBoxes() {
		boxes[box.ID] = box
	}
	var shown []shownReel
	reels := s.cache().album().Reels
	for i, reel := range reels {
		if box := boxes[reel.Run]; box.Shown {
			if hasSibling(reels, i) {
				box.Name = box.Name.With(path.Base(reel.Folder))
			}
			shown = append(shown, shownReel{reel, i, box.Colour, box.Name})
		}
	}
	return shown
}

func hasSibling(reels []*album.Reel, i int) bool {
	return slices.ContainsFunc(reels[max(i-1, 0):min(i+2, len(reels))], func(r *album.Reel) bool {
		return r != reels[i] && r.Tag == reels[i].Tag && r.Kind == reels[i].Kind && r.Run == reels[i].Run
	})
}

// pair is a checkpoint and its nearest shot, which is gap steps after it.
type pair struct {
	entry *selector.Entry
	shot  *album.Shot
	gap   int64
}

func (p pair) distance() int64 { return max(p.gap, -p.gap) }

// pairing holds the checkpoints of a reel's run: the ticked ones first, and then by rank.
type pairing []pair

func (s *Session) pairing(reel *album.Reel) pairing {
	pairings := s.cache().pairings
	if pairs, known := pairings[reel]; known {
		return pairs
	}
	var ticked, others pairing
	for _, e := range s.cache().entries()[reel.Training] {
		if e.Broken || e.Checkpoint == nil && !e.Chosen || !reel.Owns(e) {
			continue
		}
		if shot, gap := reel.Nearest(e); shot != nil && e.Chosen {
			ticked = append(ticked, pair{e, shot, gap})
		} else if shot != nil {
			others = append(others, pair{e, shot, gap})
		}
	}
	pairings[reel] = append(ticked, others...)
	return pairings[reel]
}

// shownBy returns the checkpoints nearest to a shot, among those that no other shot is nearer to.
func (p pairing) shownBy(shot *album.Shot) pairing {
	var nearest pairing
	for _, one := range p {
		switch {
		case one.shot != shot:
		case len(nearest) == 0 || one.distance() < nearest[0].distance():
			nearest = pairing{one}
		case one.distance() == nearest[0].distance():
			nearest = append(nearest, one)
		}
	}
	return nearest
}

// best returns the step of the shot of the best-ranked checkpoint, or nil.
func (p pairing) best() *int64 {
	ranked := slices.DeleteFunc(slices.Clone(p), func(one pair) bool { return one.entry.Rank == 0 })
	if len(ranked) == 0 {
		return nil
	}
	return &slices.MinFunc(ranked, func(a, b pair) int {
		return cmp.Or(cmp.Compare(a.entry.Rank, b.entry.Rank), cmp.Compare(a.distance(), b.distance()))
	}).shot.Step
}
