package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/page/album"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// FrameQuery asks for a card of the Media tab at the stop nearest to a step. With no step it is at the best checkpoint.
type FrameQuery struct {
	Card
	// Steps holds the sliders' position by unit, since a step says nothing of an epoch.
	Steps map[string]int64 `json:"steps"`
	// Listed, if above 0, asks for that many stills of any step instead, the latest first.
	Listed int `json:"listed"`
}

// Frame is one tag's samples at one stop of its slider, with the runs side by side.
type Frame struct {
	// Stops are the steps that the slider can take, and At is the index of this one.
	Stops   []int64 `json:"stops"`
	At      int     `json:"at"`
	Unit    string  `json:"unit"`
	Reading string  `json:"reading"`
	// Ticked are the indexes of the stops that have a ticked checkpoint.
	Ticked []int `json:"ticked"`
	// Note says how many steps the slider passes over.
	Note   string  `json:"note"`
	Stills []Still `json:"stills"`
	// Unlisted counts the stills that a list has no room for.
	Unlisted int `json:"unlisted"`
}

// Still is what one run logged at one step.
type Still struct {
	Run    chart.Name `json:"run"`
	Colour int        `json:"colour"`
	Step   string     `json:"step"`
	// Caution says why it may not be what it is taken for.
	Caution string              `json:"caution"`
	Samples []series.FileSample `json:"samples"`
	// Picks are the checkpoints that it shows best.
	Picks []Pick `json:"picks"`
}

// Pick is a checkpoint's check box.
type Pick struct {
	ID     string `json:"id"`
	Path   string `json:"path"`
	Name   string `json:"name"`
	Detail string `json:"detail"`
	Chosen bool   `json:"chosen"`
}

// media is the tab with a card for each tag of images, sounds or texts.
func (s *Session) media() *Gallery {
	var cards []Card
	for _, reel := range s.shownReels() {
		if last := len(cards) - 1; reel.Kind != tfevents.Histogram && (last < 0 || cards[last].Tag != reel.Tag || cards[last].Kind != reel.Kind) {
			cards = append(cards, Card{Tag: reel.Tag, Kind: reel.Kind})
		}
	}
	slices.SortStableFunc(cards, func(a, b Card) int { return cmp.Compare(kindOrder(a), kindOrder(b)) })
	g := s.gallery("Media", cards)
	slices.SortStableFunc(g.Sections, func(a, b Section) int { return cmp.Compare(kindOrder(a.Cards[0]), kindOrder(b.Cards[0])) })
	if untied := s.cache().album().Untied; untied > 0 {
		g.Unshown = strings.TrimSpace(fmt.Sprintf("%s Tied to no step, and so not shown: %s.", g.Unshown, human.Count(untied, "media file")))
	}
	return &g
}

// sampleKinds are in the order of their cards. Texts are mostly a run's settings, which nobody looks for first.
var sampleKinds = []string{tfevents.Image, album.Video, tfevents.Audio, tfevents.Text}

func kindOrder(card Card) int { return slices.Index(sampleKinds, card.Kind) }

// Frame works out one card of the Media tab.
func (s *Session) Frame(q FrameQuery) Frame {
	frame := Frame{Stops: []int64{}, Ticked: []int{}, Stills: []Still{}}
	reels := slices.DeleteFunc(s.shownReels(), func(r shownReel) bool { return r.Tag != q.Tag || r.Kind != q.Kind })
	if len(reels) == 0 || s.Result == nil {
		return frame
	}
	if q.Listed > 0 {
		frame.Stills, frame.Unlisted = s.latestStills(reels, q.Listed)
		return frame
	}
	var pairs pairing
	for _, reel := range reels {
		pairs = append(pairs, s.pairing(reel.Reel)...)
	}
	frame.setStops(reels, pairs, s.Settings.EveryStep)
	frame.Unit = reels[0].Unit()
	step, moved := q.Steps[frame.Unit]
	if !moved {
		step = *cmp.Or(pairs.best(), &frame.Stops[len(frame.Stops)-1])
	}
	frame.At = chart.Nearest(frame.Stops, step)
	step = frame.Stops[frame.At]
	frame.Reading = frame.Unit + " " + human.Comma(step)
	for _, reel := range reels {
		shots := reel.Shots()
		// A run that has nothing at this step shows its last before it, or else its first.
		shown := shots[max(reel.Through(step)-1, 0)].Step
		for i := reel.Through(shown) - 1; i >= 0 && shots[i].Step == shown; i-- {
			frame.Stills = append(frame.Stills, s.tickableStill(reel, &shots[i]))
		}
	}
	return frame
}

func (s *Session) latestStills(reels []shownReel, most int) (stills []Still, unlisted int) {
	type entry struct {
		reel *shownReel
		shot *album.Shot
	}
	var all []entry
	for n := range reels {
		shots := reels[n].Shots()
		for i := range slices.Backward(shots) {
			all = append(all, entry{&reels[n], &shots[i]})
		}
	}
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(b.shot.Step, a.shot.Step) })
	for _, e := range all[:min(len(all), most)] {
		stills = append(stills, s.tickableStill(*e.reel, e.shot))
	}
	return stills, len(all) - len(stills)
}

// tickableStill adds the run, and the checkpoints that the shot shows best.
func (s *Session) tickableStill(reel shownReel, shot *album.Shot) Still {
	still, shots := stillOf(reel.Reel, shot), reel.Shots()
	still.Run, still.Colour = reel.name, reel.colour
	for _, pair := range s.pairing(reel.Reel).shownBy(shot) {
		// What is logged only once, such as the settings, shows no checkpoint of another step.
		if pair.entry.Checkpoint != nil && (pair.gap == 0 || shots[0].Step < shots[len(shots)-1].Step) {
			still.Picks = append(still.Picks, s.pickOf(pair, reel.Unit()))
		}
	}
	return still
}

// setStops snaps to the shots of checkpoints, unless that would leave the slider nowhere to go.
func (f *Frame) setStops(reels []shownReel, pairs pairing, everyStep bool) {
	var all, snapped []int64
	for _, reel := range reels {
		for _, shot := range reel.Shots() {
			all = append(all, shot.Step)
		}
	}
	for _, pair := range pairs {
		if pair.entry.Checkpoint != nil {
			snapped = append(snapped, pair.shot.Step)
		}
	}
	slices.Sort(all)
	slices.Sort(snapped)
	if f.Stops, snapped = slices.Compact(all), slices.Compact(snapped); !everyStep && len(snapped) > 1 && len(snapped) < len(f.Stops) {
		f.Note = fmt.Sprintf("%s of %s steps, those nearest to checkpoints", human.Comma(int64(len(snapped))), human.Comma(int64(len(f.Stops))))
		f.Stops = snapped
	}
	for _, pair := range pairs {
		if at := chart.Nearest(f.Stops, pair.shot.Step); pair.entry.Chosen && !slices.Contains(f.Ticked, at) {
			f.Ticked = append(f.Ticked, at)
		}
	}
}

func stillOf(reel *album.Reel, shot *album.Shot) Still {
	still := Still{Run: chart.Name{}, Colour: -1, Step: reel.Unit() + " " + human.Comma(shot.Step), Samples: shot.Samples, Picks: []Pick{}}
	if shot.Abandoned {
		still.Caution = "abandoned at a restart"
	} else if reel.Guess {
		still.Caution = "step is a guess"
	}
	return still
}

func (s *Session) pickOf(p pair, unit string) Pick {
	e := p.entry
	pick := Pick{ID: s.Result.ID(e), Path: engine.Label(e), Name: chart.EntryName(e), Chosen: e.Chosen, Detail: "not ranked"}
	if e.Rank > 0 {
		pick.Detail = fmt.Sprintf("No. %d · %s", e.Rank, human.Number(e.Value))
	}
	if p.gap != 0 {
		pick.Detail += " · saved " + offBy(-p.gap, unit)
	}
	return pick
}

func offBy(gap int64, unit string) string {
	if gap < 0 {
		return human.Count(-gap, unit) + " earlier"
	}
	return human.Count(gap, unit) + " later"
}
