package page

import (
	"context"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/page/album"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// mostHistograms bounds those that are kept decoded. It is what a screen full of cards draws.
const mostHistograms = 600

// mostSharing bounds the runs whose cards share an axis, since each card then needs the histograms of all.
const mostSharing = 6

// histograms is the tab with a card for each tag of each run.
func (s *Session) histograms() *Gallery {
	var cards []Card
	for _, shown := range s.shownReels() {
		if shown.Kind == tfevents.Histogram {
			cards = append(cards, Card{Tag: shown.Tag, Reel: shown.index, Run: shown.name})
		}
	}
	return new(s.gallery("Histograms", cards))
}

func (s *Session) hasHistograms(index int) bool {
	reels := s.cache().album().Reels
	return index >= 0 && index < len(reels) && reels[index].Kind == tfevents.Histogram
}

// histogramFigure is a card, with those of the other shown runs beside it.
func (s *Session) histogramFigure(index int) chart.Histograms {
	reel := s.cache().album().Reels[index]
	others := slices.DeleteFunc(s.shownReels(), func(other shownReel) bool {
		return other.Reel == reel || other.Tag != reel.Tag || other.Kind != reel.Kind
	})
	figure := s.histogramsOf(reel)
	if len(others) >= mostSharing {
		figure.Notes = append(figure.Notes, fmt.Sprintf("Show at most %d runs to give them one axis of values.", mostSharing))
		return figure
	}
	for _, other := range others {
		figure.Beside = append(figure.Beside, s.histogramsOf(other.Reel))
	}
	return figure
}

func (s *Session) histogramsOf(reel *album.Reel) chart.Histograms {
	figure := chart.Histograms{Unit: reel.Unit()}
	for _, box := range s.runBoxes() {
		if box.ID == reel.Run {
			figure.Colour = box.Colour
		}
	}
	shots, notes := standing(reel.Shots())
	figure.Notes = notes
	for _, shot := range shots {
		figure.Steps = append(figure.Steps, shot.Step)
	}
	figure.Read = func(indexes []int) ([]series.Histogram, error) {
		samples := make([]series.FileSample, len(indexes))
		for n, i := range indexes {
			all := shots[i].Samples
			samples[n] = all[len(all)-1]
		}
		return s.readHistograms(samples)
	}
	for _, pair := range s.pairing(reel) {
		marker := chart.EntryMarker(pair.entry, s.Result.ID(pair.entry), figure.Colour)
		marker.X = float64(pair.shot.Step - pair.gap)
		figure.Checkpoints = append(figure.Checkpoints, marker)
	}
	return figure
}

// standing returns one shot for each step of the weights that the run ended with, and says what that leaves out.
func standing(all []album.Shot) (shots []*album.Shot, notes []string) {
	someKept := slices.ContainsFunc(all, func(shot album.Shot) bool { return !shot.Abandoned })
	abandoned, repeated := 0, false
	for i := range all {
		shot := &all[i]
		switch last := len(shots) - 1; {
		case shot.Abandoned && someKept:
			abandoned++
		case last >= 0 && shots[last].Step == shot.Step:
			shots[last], repeated = shot, true
		default:
			shots, repeated = append(shots, shot), repeated || len(shot.Samples) > 1
		}
	}
	if !someKept {
		notes = append(notes, "All of these were abandoned at a restart.")
	} else if abandoned > 0 {
		notes = append(notes, "Left out: "+human.Count(abandoned, "step")+" abandoned at a restart.")
	}
	if repeated {
		notes = append(notes, "Of several histograms at one step, the last is drawn.")
	}
	return shots, notes
}

func (s *Session) readHistograms(samples []series.FileSample) ([]series.Histogram, error) {
	held := s.cache().histograms
	if len(held) > mostHistograms {
		clear(held)
	}
	missing := slices.DeleteFunc(slices.Clone(samples), func(sample series.FileSample) bool { return held[sample] != nil })
	read, err := album.Histograms(context.Background(), s.Workspace, missing)
	for i, sample := range missing {
		held[sample] = read[i]
	}
	histograms := make([]series.Histogram, len(samples))
	for i, sample := range samples {
		histograms[i] = held[sample]
	}
	return histograms, err
}
