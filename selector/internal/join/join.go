// Package join takes every family through the other stages: it looks inside as many files as it must, asks for a
// decision on each log that is offered, and settles which families may share one.
package join

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/pair"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// Join is the families of a folder, and what is needed to decide one again.
type Join struct {
	Families []*Family
	// Lineages are the trainings that were made of checkpoints' own scores.
	Lineages []*training.Training

	reader  *inside.Reader
	joiner  *pair.Joiner
	known   *tie.Known
	hasLogs bool
	byDir   map[string][]*Family
}

// New joins the families that were found to trainings. root is the name of the dropped folder.
func New(found discover.Found, trainings []*training.Training, reader *inside.Reader, root string) *Join {
	j := &Join{reader: reader, joiner: pair.NewJoiner(), hasLogs: len(trainings) > 0}
	all := j.byHistory(found.Families, trainings)
	plain := make([]*discover.Family, len(all))
	for i, f := range all {
		plain[i] = f.Family
	}
	for i, offers := range pair.All(plain, trainings, root) {
		if all[i].Offers = offers; all[i].owner != nil {
			all[i].Offers = pair.Offers{All: []pair.Offer{{Logs: []*training.Training{all[i].owner}, Named: true}}}
		}
	}
	j.lookFirst(all)
	all = j.decideAll(all, nil)
	if needy := j.lookFurther(all); len(needy) > 0 {
		all = j.decideAll(all, needy)
	}
	all = grouped(contested(j.withPrecedents(all)), found.Folds)
	j.Families, j.Lineages = withLineages(all, trainings)
	return j
}

// byHistory parts each family by the training whose history its members hold.
func (j *Join) byHistory(families []*discover.Family, trainings []*training.Training) []*Family {
	owners := map[*series.Run]*training.Training{}
	for _, t := range trainings {
		for _, run := range t.Runs {
			owners[run] = t
		}
	}
	var all []*Family
	for _, f := range families {
		members := map[*training.Training][]*discover.Checkpoint{}
		var order []*training.Training
		for _, c := range f.Members {
			owner := owners[j.reader.History(c)]
			if members[owner] == nil {
				order = append(order, owner)
			}
			members[owner] = append(members[owner], c)
		}
		for _, owner := range order {
			all = append(all, &Family{Kin: inside.Kin{Family: f.With(members[owner])}, owner: owner})
		}
	}
	return all
}

// decideAll decides the numbered families, or only some, from what has been seen. The others get their accounts.
func (j *Join) decideAll(all []*Family, only map[*Family]bool) []*Family {
	next := slices.Clone(all)
	kin := make([]inside.Kin, len(all))
	for i, f := range all {
		if only == nil || only[f] {
			next[i] = j.accounted(f)
		}
		kin[i] = next[i].Kin
	}
	j.known = tie.NewKnown(kin)
	claims := claimsByFolder(kin)
	for i, f := range next {
		if f != all[i] {
			if f.Claims = claims[f.Dir]; f.Counts() || f.owner != nil {
				next[i] = withoutFalseCounter(j.decided(f, tie.Correction{}))
			}
		}
	}
	return next
}

// withPrecedents decides the unnumbered families, and the open ones again, now that the sure ones are known.
func (j *Join) withPrecedents(all []*Family) []*Family {
	var decisions []*tie.Decision
	for _, f := range all {
		if f.Role == discover.Competing {
			decisions = append(decisions, f.Decisions...)
		}
	}
	j.known = j.known.With(decisions)
	next := slices.Clone(all)
	for i, f := range all {
		if !f.Counts() && f.owner == nil || len(all) > 1 && len(f.Decisions) > 0 && !isSure(f.Decisions[0]) {
			next[i] = j.decided(f, tie.Correction{})
		}
	}
	return next
}

// Corrected returns a family as the user says that it is. trainings are searched for the log that they name.
func (j *Join) Corrected(f *Family, correction tie.Correction, trainings []*training.Training) *Family {
	next := *f
	if correction.Template != nil && (f.Role == discover.State || f.Role == discover.Foreign) {
		next.Role = discover.Competing
	}
	if i := slices.IndexFunc(trainings, func(t *training.Training) bool { return t.Name == correction.Log }); i >= 0 {
		next.Offers.All = []pair.Offer{{Logs: trainings[i : i+1], Named: true}}
	}
	return j.decided(&next, correction)
}

// Around decides again on the files that only a name can place, once some of their neighbours have been corrected.
func (j *Join) Around(families []*Family) []*Family {
	var decisions []*tie.Decision
	for i, f := range families {
		if f != j.Families[i] && f.Counts() {
			decisions = append(decisions, f.Decisions...)
		}
	}
	informed := *j
	informed.known = j.known.With(decisions)
	next := slices.Clone(families)
	for i, f := range families {
		log := f.Log
		if len(f.Decisions) == 1 && f.Decisions[0].ByNameAlone() {
			log = f.Decisions[0].Training
		} else if f.Counts() || f.Lack != NoFit {
			continue
		}
		if f == j.Families[i] && slices.ContainsFunc(decisions, func(d *tie.Decision) bool { return d.Training == log }) {
			next[i] = informed.decided(f, tie.Correction{})
		}
	}
	return next
}

// In returns the families in a folder.
func (j *Join) In(dir string) []*Family {
	if j.byDir == nil {
		j.byDir = map[string][]*Family{}
		for _, f := range j.Families {
			j.byDir[f.Dir] = append(j.byDir[f.Dir], f)
		}
	}
	return j.byDir[dir]
}

// DecideOthers decides on further families, which are no checkpoints and contest no log.
func (j *Join) DecideOthers(families []*discover.Family, trainings []*training.Training, root string) []*Family {
	placed := make([]*Family, len(families))
	for i, offers := range pair.All(families, trainings, root) {
		placed[i] = j.decided(j.accounted(&Family{Kin: inside.Kin{Family: families[i]}, Offers: offers}), tie.Correction{})
	}
	return placed
}
