package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/weights"
)

// Known is what other families have shown.
type Known struct {
	// nicknames holds what unnumbered files are called, by their weights and by the paths that they link to.
	nicknames map[likeness]discover.Nickname
	// called holds a file of each nickname in each folder.
	called map[calling]*inside.Account
	// lasts holds the file called last of each model.
	lasts map[labelled]inside.Kin
	// severalBest holds the folders whose best files are different saves of one model.
	severalBest map[string]bool
	// alike counts the unnumbered families with each pattern of names.
	alike map[string]int
	// namesakes counts the families that begin with each name.
	namesakes map[string]int
	// trainers holds the trainer of the numbered files in each folder.
	trainers map[string]*trainer.Trainer
	// rules holds the rule that is sure for names of one shape on logs of one shape, or nil where they differ.
	rules map[shape]*rule
	// placed lists some files of each training whose steps are sure.
	placed map[*training.Training][]placedFile
	// occupants holds the weights at each step that is sure.
	occupants map[spot]*inside.Account
	skews     map[*training.Training]float64
	// untimed holds the trainings whose numbered files show that the times were lost.
	untimed map[*training.Training]bool
}

// likeness is the weights of a file, or the path that it links to.
type likeness struct {
	weights weights.Digest
	path    string
}

type calling struct {
	dir      string
	nickname discover.Nickname
}

type labelled struct{ dir, label string }

type shape struct {
	skeleton, tag string
	first         int64
}

type rule struct {
	counter Counter
	tie     trainer.Tie
	// only is the one family that showed it, or nil if several did.
	only *discover.Family
}

type placedFile struct {
	*inside.Account
	spot
}

type spot struct {
	axis *training.Axis
	step int64
}

// NewKnown gathers what needs no log.
func NewKnown(all []inside.Kin) *Known {
	k := &Known{nicknames: map[likeness]discover.Nickname{}, called: map[calling]*inside.Account{}, lasts: map[labelled]inside.Kin{}, severalBest: map[string]bool{}, alike: map[string]int{}, namesakes: map[string]int{}}
	for _, kin := range all {
		k.namesakes[kin.First().Full]++
		if kin.Counts() || kin.Nickname == discover.Blended || kin.Role != discover.Competing {
			continue
		}
		if kin.Nickname == discover.Best && !kin.IsEMA() && kin.Accounts[0].Differs(k.called[calling{kin.Dir, discover.Best}]) {
			k.severalBest[kin.Dir] = true
		}
		if kin.Nickname == discover.Last {
			k.lasts[labelled{kin.Dir, kin.Label}] = kin
		}
		k.alike[kin.First().Skeleton]++
		k.called[calling{kin.Dir, kin.Nickname}] = kin.Accounts[0]
		for _, a := range kin.Accounts {
			for _, key := range []likeness{{weights: a.Digest}, {path: a.Target}} {
				// Weights that are both the best and the last may have been reloaded.
				if held, seen := k.nicknames[key]; key != (likeness{}) && (!seen || held == discover.NoNickname || kin.Nickname == discover.Best) {
					k.nicknames[key] = kin.Nickname
				}
			}
		}
	}
	return k
}

// With returns what is known once some decisions are made.
func (k *Known) With(decisions []*Decision) *Known {
	next := &Known{
		nicknames: k.nicknames, called: k.called, lasts: k.lasts, severalBest: k.severalBest, alike: k.alike, namesakes: k.namesakes, trainers: map[string]*trainer.Trainer{}, rules: map[shape]*rule{},
		placed: map[*training.Training][]placedFile{}, occupants: map[spot]*inside.Account{}, skews: map[*training.Training]float64{}, untimed: map[*training.Training]bool{},
	}
	for _, d := range decisions {
		if d.Trainer != nil {
			next.trainers[d.Dir] = d.Trainer
		}
		if i := slices.IndexFunc(d.fits, func(fit timeFit) bool { return fit.steady }); i >= 0 && len(d.Rivals) == 0 {
			next.skews[d.Training] = d.fits[i].skew.seconds
		}
		if len(d.fits) == 0 && d.sample[0].Modified > 0 && len(d.Best.points(d.Best.last())) > 0 {
			next.untimed[d.Training] = true
		}
		if len(d.Rivals) == 0 && d.Doubt == NoDoubt {
			next.learn(d)
		}
	}
	return next
}

func (k *Known) learn(d *Decision) {
	found, key := rule{d.Best.Counter, d.Best.Tie, d.Family}, d.shape(d.Best)
	if held, seen := k.rules[key]; !seen && found.counter != NoCounter && !d.Best.fitted {
		k.rules[key] = &found
	} else if held != nil && (held.counter != found.counter || held.tie != found.tie) {
		k.rules[key] = nil
	} else if held != nil {
		held.only = nil
	}
	for i, a := range d.Accounts {
		place := d.Places[i]
		if at := (spot{d.Best.Axis, place.Step}); a.Looked && place.Miss == NoMiss && len(place.Others) == 0 {
			k.occupants[at] = a
			if len(k.placed[d.Training]) < mostPlaced && a.Epoch != nil {
				k.placed[d.Training] = append(k.placed[d.Training], placedFile{a, at})
			}
		}
	}
}

func (c *Case) shape(h *Hypothesis) shape {
	return shape{c.First().Skeleton, h.Axis.Source.Tag, min(h.Axis.First().Step, 2)}
}

// mostPlaced is how many files of a training are kept to show how it stores its epochs.
const mostPlaced = 4
