package page

import (
	"context"
	"slices"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// mostHistograms bounds those that are kept decoded. It is what a screen full of cards draws.
const mostHistograms = 600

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

func (s *Session) histogramFigure(index int) chart.Histograms {
	reel := s.cache().album().Reels[index]
	figure := chart.Histograms{Unit: reel.Unit()}
	for _, box := range s.runBoxes() {
		if box.ID == reel.Run {
			figure.Colour = box.Colour
		}
	}
	shots := reel.Shots()
	var kept []int
	repeated := false
	for i, shot := range shots {
		if !shot.Abandoned {
			kept, figure.Steps, repeated = append(kept, i), append(figure.Steps, shot.Step), repeated || shot.Len() > 1
		}
	}
	switch left := len(shots) - len(kept); {
	case len(kept) == 0:
		for i, shot := range shots {
			kept, figure.Steps = append(kept, i), append(figure.Steps, shot.Step)
		}
		figure.Notes = append(figure.Notes, "All of these were abandoned at a restart.")
	case left > 0:
		figure.Notes = append(figure.Notes, "Left out: "+human.Count(left, "step")+" abandoned at a restart.")
	}
	if repeated {
		figure.Notes = append(figure.Notes, "Of several histograms at one step, the last is drawn.")
	}
	figure.Read = func(indexes []int) ([]series.Histogram, error) {
		samples := make([]series.FileSample, len(indexes))
		for n, i := range indexes {
			all := reel.Samples(&shots[kept[i]])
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

func (s *Session) readHistograms(samples []series.FileSample) ([]series.Histogram, error) {
	held := s.cache().histograms
	if len(held) > mostHistograms {
		clear(held)
	}
	missing := slices.DeleteFunc(slices.Clone(samples), func(sample series.FileSample) bool { return held[sample] != nil })
	read, err := s.Workspace.Histograms(context.Background(), missing)
	for i, sample := range missing {
		held[sample] = read[i]
	}
	histograms := make([]series.Histogram, len(samples))
	for i, sample := range samples {
		histograms[i] = held[sample]
	}
	return histograms, err
}
