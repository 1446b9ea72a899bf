package prune

import (
	"context"
	"maps"
	"slices"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/selector"
)

// mostSpared bounds the rankings that are spent on doing without single witnesses.
const mostSpared = 12

// keepWitnesses keeps as many more checkpoints as it takes for the rest to be ranked as before. The set of files is
// evidence itself: the first shows where the numbers start, and a neighbour how often they were saved.
func (p *planner) keepWitnesses(ctx context.Context) error {
	var firsts, seconds, neighbours []*selector.Entry
	for _, line := range p.lines {
		firsts, seconds = append(firsts, line[0]), append(seconds, line[min(1, len(line)-1)])
		for i, e := range line[1:] {
			if p.reasons[e] != "" {
				neighbours = append(neighbours, line[i])
			}
		}
	}
	base, tried := p.reasons, -1
	holdsWith := func(witnesses []*selector.Entry) (bool, error) {
		p.reasons = maps.Clone(base)
		for _, e := range witnesses {
			p.keep(e, Witness)
		}
		p.keepNeeded()
		return p.rankingHolds(ctx)
	}
	var witnesses []*selector.Entry
	for _, more := range [][]*selector.Entry{nil, firsts, neighbours, seconds} {
		for _, e := range more {
			if base[e] == "" && !slices.Contains(witnesses, e) {
				witnesses = append(witnesses, e)
			}
		}
		if len(witnesses) == tried {
			continue
		}
		tried = len(witnesses)
		if holds, err := holdsWith(witnesses); err != nil {
			return err
		} else if holds {
			return p.spare(witnesses, holdsWith)
		}
	}
	return &Refusal{Reason: "Nothing is deleted, since the checkpoints that would be left could no longer be ranked as they are now: " +
		"only the whole set ties them to their log. A correction such as --offset may settle that. Otherwise copy the best elsewhere, and delete the rest yourself."}
}

// spare does without the witnesses that prove not to be needed.
func (p *planner) spare(witnesses []*selector.Entry, holdsWith func([]*selector.Entry) (bool, error)) error {
	if len(witnesses) < 2 || len(witnesses) > mostSpared {
		return nil
	}
	proven := p.reasons
	for i := range slices.Backward(witnesses) {
		fewer := slices.Delete(slices.Clone(witnesses), i, i+1)
		if holds, err := holdsWith(fewer); err != nil {
			return err
		} else if holds {
			witnesses, proven = fewer, p.reasons
		}
	}
	p.reasons = proven
	return nil
}

// rankingHolds ranks the folder as it would be, and compares.
func (p *planner) rankingHolds(ctx context.Context) (bool, error) {
	var gone []string
	var staying []*selector.Entry
	for _, e := range p.entries {
		if p.reasons[e] == "" {
			gone = append(gone, p.files[e]...)
		} else if e.Rank > 0 {
			staying = append(staying, e)
		}
	}
	if len(gone) == 0 {
		return true, nil
	}
	rest, err := p.Workspace().Without(ctx, gone)
	if err != nil {
		return false, err
	}
	after, err := rest.Rank(ctx, p.Query)
	return err == nil && p.isSame(staying, after), err
}

func (p *planner) isSame(staying []*selector.Entry, after *engine.Result) bool {
	return after.Metric == p.Metric && after.Mode == p.Mode && !after.ModeGuessed &&
		slices.EqualFunc(staying, after.Entries, func(was *selector.Entry, is selector.Entry) bool {
			return is.Checkpoint != nil && is.Checkpoint.Path == was.Checkpoint.Path && is.Value == was.Value && is.Chosen == was.Chosen && (was.Guess || !is.Guess)
		})
}
