package tie

import (
	"path"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/series"
)

// Mentioned is the reason that the log names the files where they were saved.
type Mentioned struct{}

var _ = register(Own, func(c *Case, h *Hypothesis) Finding {
	if !slices.ContainsFunc(c.Training.Runs, func(run *series.Run) bool { return run.Mentions != nil }) {
		return Finding{}
	}
	agreeing := 0
	for a, step := range c.placed(h) {
		mentioned, ok := c.mentionedAt(h.Axis, a)
		if !ok {
			continue
		}
		// The line may come before the one with its epoch's scores, which only a best file's score can show.
		if (c.Nickname == discover.Best || c.mayBeBest()) && !c.isBest(h.Axis, mentioned) && c.isBest(h.Axis, mentioned+max(h.Axis.Spacing, 1)) {
			mentioned += max(h.Axis.Spacing, 1)
		}
		if step != mentioned {
			return Finding{}
		}
		agreeing++
	}
	// Where some files are not named, the first lines may have come before any step, and all others a step early.
	if agreeing == 0 || agreeing < len(c.sample) && !c.mentionsFirst(h) {
		return Finding{}
	}
	return Finding{Bits: decisive + 1, Reason: Mentioned{}, Anonymous: !slices.ContainsFunc(c.Training.Runs, c.isToldApartBy)}
})

// isToldApartBy reports whether a log calls the first file by an id, a name or a folder that no other run's file has.
func (c *Case) isToldApartBy(run *series.Run) bool {
	mention := c.Reader.Mention(run, c.sample[0].Checkpoint, c.mayBeBest())
	if mention == nil || mention.Name == "" {
		return false
	}
	name, base := c.First(), path.Base(mention.Name)
	byID := base != path.Base(c.sample[0].Path) && base != name.Stem
	return byID || c.Known.namesakes[name.Full] < 2 || discover.Key(path.Base(path.Dir(mention.Name))) != ""
}

func (c *Case) mentionsFirst(h *Hypothesis) bool {
	_, ok := c.mentionedAt(h.Axis, c.sample[0])
	return ok
}
