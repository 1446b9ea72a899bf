// Package join takes every family through the other stages: it looks inside as many files as it must, asks for a
// decision on each log that is offered, and settles which families may share one.
package join

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/pair"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// Family is a family of checkpoints with all that was made of it. The join hands out new ones and changes none.
type Family struct {
	inside.Kin
	// Role is the names' role, unless the contents or the log's trainer overrule it.
	Role discover.Role
	// Trainer wrote it, or is nil.
	Trainer *trainer.Trainer
	// Decisions place it on each log that stands, the likeliest first. With none, Lack says why.
	Decisions []*tie.Decision
	Lack      Lack
	// Log is the one that the lack is about, or nil.
	Log *training.Training
	// Lineage is made of the scores that it holds and no log has. It may be nil.
	Lineage *inside.Lineage
	// Claims hint at what the run monitored.
	Claims []training.Claim
	// Group is the model that it competes as. Escorted says that numbered files of its training are there too.
	Group    string
	Escorted bool
	// Stray says that it is a lone file of another model than the one that its training saved.
	Stray  bool
	Offers pair.Offers

	// owner is the training whose history its members hold, or nil.
	owner *training.Training
}

// Lack is why a family has no log.
type Lack int

// The lacks.
const (
	NoLack Lack = iota
	NoLogs
	// NoneNear says that the logs belong to other runs.
	NoneNear
	// NoClue says that several logs and several families fit each other equally.
	NoClue
	// NoFit says that no hypothesis puts its files on the log.
	NoFit
	// Contradicted says that what it says of itself is not in the log.
	Contradicted
	// Taken says that other files are the log's.
	Taken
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

// New joins families to trainings. root is the name of the dropped folder.
func New(families []*discover.Family, trainings []*training.Training, reader *inside.Reader, root string) *Join {
	j := &Join{reader: reader, joiner: pair.NewJoiner(), hasLogs: len(trainings) > 0}
	all := j.byHistory(families, trainings)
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
	all = grouped(contested(j.withPrecedents(all)))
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

// withoutFalseCounter takes a bare number for part of the name, as in unet_512.pt, where it is a lone file's and
// lies beyond the log.
func withoutFalseCounter(f *Family) *Family {
	if len(f.Members) > 1 || f.Main() != f.Counter || f.owner != nil || len(f.Decisions) == 0 || slices.ContainsFunc(f.Decisions, (*tie.Decision).Lands) {
		return f
	}
	next := *f
	next.Family, next.Decisions = f.Uncounted(), nil
	return &next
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

func isSure(d *tie.Decision) bool {
	return len(d.Rivals) == 0 && d.Doubt == tie.NoDoubt && !slices.ContainsFunc(d.Places, func(p tie.Place) bool { return len(p.Others) > 0 || p.Miss != tie.NoMiss })
}

func (j *Join) accounted(f *Family) *Family {
	next := *f
	next.Accounts, next.Role = make([]*inside.Account, len(f.Members)), f.Family.Role
	for i, c := range f.Members {
		next.Accounts[i] = j.reader.Account(f.Family, c)
	}
	if i := slices.IndexFunc(next.Accounts, func(a *inside.Account) bool { return a.Content != weights.Unknown }); i >= 0 && !f.Members[i].Folder {
		switch next.Accounts[i].Content {
		case weights.ResumeState:
			next.Role = discover.State
		case weights.Handover:
			next.Role = discover.Handover
		case weights.Data:
			if f.IsPlain() {
				next.Role = discover.Foreign
			}
		default:
		}
	}
	return &next
}

func (j *Join) decided(f *Family, correction tie.Correction) *Family {
	next := *f
	next.Decisions, next.Lack = nil, NoneNear
	var decisions []*tie.Decision
	for _, offer := range f.Offers.All {
		candidates := j.joiner.Candidates(offer, f.Accounts)
		if len(candidates) == 0 {
			next.Lack = NoClue
		}
		for _, t := range candidates {
			if correction.Log != "" && !slices.ContainsFunc(t.Parts(), func(part *training.Training) bool { return part.Name == correction.Log }) {
				continue
			}
			if m, ok := tie.ConventionOf(f.Family, t); ok && next.Trainer == nil {
				if next.Trainer = m.Trainer; m.Convention.State && correction.Template == nil && next.Role == discover.Competing {
					next.Role = discover.State
				}
			}
			// Only a trainer's own resume state is placed, to show when its weights were saved.
			if next.Role != discover.Competing && f.Family.Role != discover.Competing || next.Role > discover.State {
				continue
			}
			d := decide(tie.Question{Kin: f.Kin, Training: t, Offer: offer, Claims: f.Claims, Correction: correction, Known: j.known, Reader: j.reader})
			if decisions = append(decisions, d); next.Lack == Contradicted {
				continue
			}
			if next.Lack, next.Log = NoFit, t; d != nil {
				next.Lack = Contradicted
			}
		}
	}
	if m, ok := tie.ConventionOf(f.Family, nil); ok && next.Trainer == nil {
		next.Trainer = m.Trainer
	}
	switch next.Decisions = tie.Among(decisions); {
	case len(next.Decisions) > 0:
		next.Lack, next.Log = NoLack, nil
		if d := next.Decisions[0]; d.Trainer != nil || next.Trainer == nil {
			next.Trainer = cmp.Or(d.Trainer, d.Training.Trainer)
		}
	case !j.hasLogs:
		next.Lack = NoLogs
	}
	return &next
}

// decide narrows a decision on merged logs to one of them, where the files are shown to be from that alone.
func decide(q tie.Question) *tie.Decision {
	d := tie.Decide(q)
	if d == nil {
		return nil
	}
	if q.Training = d.SoleLog(); q.Training != nil {
		if narrowed := tie.Decide(q); narrowed != nil && narrowed.Proven() && len(narrowed.Rivals) == 0 {
			return narrowed
		}
	}
	return d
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
