package chart

import (
	"cmp"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// track is one series on a chart.
type track struct {
	Run
	source *selector.Source
	ruler  ruler
	weight float64
}

func (t *track) line() series.Points { return t.source.Curve().Line() }

// strand is what the legend has one key for: a run, or a group of runs.
type strand struct {
	Key
	own, overlay []*track
}

// plan is a figure with its series found.
type plan struct {
	Curves
	strands []*strand
	tracks  []*track
	// asked is the axis that was wanted; lacking names a run that cannot give it.
	asked   Axis
	lacking string
}

func (f Curves) plan() *plan {
	p := &plan{Curves: f}
	if axisNames[p.Axis] == "" {
		p.Axis = Step
	}
	groups := map[string]*strand{}
	var labels []string
	for _, run := range f.Runs {
		own, overlay := f.Sources(run)
		if own == nil {
			continue
		}
		s := groups[run.Group]
		if s == nil || run.Group == "" {
			s = &strand{Key: Key{Look: Look{Style: Main, Colour: run.Colour, Owner: len(p.strands) + 1}}}
			label := cmp.Or(run.Group, run.Label)
			if own.Name != f.Tag {
				label += " · " + own.Name
			}
			groups[run.Group], p.strands, labels = s, append(p.strands, s), append(labels, label)
		}
		if s.own = append(s.own, p.addTrack(run, own)); overlay != nil {
			s.overlay = append(s.overlay, p.addTrack(run, overlay))
		}
	}
	for i, name := range Names(labels) {
		p.strands[i].Name = name
	}
	if p.lacking != "" {
		p.asked, p.Axis = p.Axis, Step
		for _, t := range p.tracks {
			t.ruler = ruler{axis: Step}
		}
	}
	return p
}

func (p *plan) addTrack(run Run, source *selector.Source) *track {
	t := &track{Run: run, source: source}
	var ok bool
	if t.ruler, ok = newRuler(p.Axis, run.Training, source); !ok {
		p.lacking = cmp.Or(p.lacking, run.Label)
	}
	if p.Forced || Dense(source) {
		t.weight = p.Smoothing
	}
	p.tracks = append(p.tracks, t)
	return t
}

// restarts returns where the track's run started again. Each tag goes back at a step of its own, and the one that is
// logged most often is nearest to the restart, so every chart of the run goes by that one.
func (t *track) restarts() []float64 {
	densest, starts := t.source, len(t.source.Curve().Branches)
	if starts == 1 {
		return nil
	}
	for _, other := range t.Sources {
		if other.Len() > densest.Len() && t.SharesSteps(t.source, other) && len(other.Curve().Branches) >= starts {
			densest = other
		}
	}
	var xs []float64
	for _, branch := range densest.Curve().Branches[1:] {
		if branch.Own.Len() > 0 {
			xs = append(xs, t.ruler.x(branch.Own.First()))
		}
	}
	return xs
}

// abandoned returns what each restart gave up, from the last point that it kept.
func (t *track) abandoned() []series.Points {
	var stretches []series.Points
	for _, branch := range t.source.Curve().Branches {
		if branch.Kept < branch.Own.Len() {
			stretches = append(stretches, branch.Own.Slice(max(branch.Kept-1, 0), branch.Own.Len()))
		}
	}
	return stretches
}
