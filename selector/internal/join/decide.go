package join

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/weights"
)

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
	claims := slices.Clip(f.Claims)
	for _, offer := range f.Offers.All {
		if len(f.Offers.All) > 1 && len(offer.Logs) == 1 {
			claims = append(claims, offer.Logs[0].Records()...)
		}
	}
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
			d := decide(tie.Question{Kin: f.Kin, Training: t, Offer: offer, Claims: claims, Correction: correction, Stage: f.stageOn(t), Known: j.known, Reader: j.reader})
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
