// Package prune works out which checkpoints can be deleted without regret. It deletes nothing itself.
package prune

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
)

// Plan says what goes and what stays.
type Plan struct {
	Metric string      `json:"metric"`
	Mode   metric.Mode `json:"mode"`
	// Delete and Keep are in the order of the ranking.
	Delete []Checkpoint `json:"delete"`
	Keep   []Kept       `json:"keep"`
	// Bytes is the size of all that goes.
	Bytes int64 `json:"bytes"`

	workspace *engine.Workspace
	// basis holds the files of the chosen and the numbered checkpoints, on which the plan rests.
	basis map[string]engine.Standing
}

// quietTime is how long a checkpoint must have been left alone to count as finished.
const quietTime = 2 * time.Second

// Confirm returns a *engine.ChangedError if the plan no longer holds. It gives a file that was written a moment
// ago the time to show that it is still being written.
func (p *Plan) Confirm(ctx context.Context) error {
	var wait time.Duration
	for _, s := range p.basis {
		if age := time.Since(s.Modified); age.Abs() < quietTime {
			wait = max(wait, quietTime-max(age, 0))
		}
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return p.workspace.Confirm(ctx, slices.Sorted(maps.Keys(p.basis)))
	}
}

// Checkpoint is one that goes.
type Checkpoint struct {
	Path  string  `json:"path"`
	Step  *int64  `json:"step"`
	Value float64 `json:"value"`
	Bytes int64   `json:"bytes"`
	// Files has its weights first, so that the rest cannot be taken for a checkpoint once they are gone.
	Files []File `json:"files"`
	// Folder says that Path is a folder which holds no other listed file.
	Folder bool `json:"-"`
}

// File is a file as it was when it was ranked.
type File struct {
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// Kept is a checkpoint that stays.
type Kept struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
	// File is the one that Extra speaks of.
	File string `json:"file,omitempty"`
}

// Reason is why a checkpoint stays.
type Reason string

// The reasons, in the order in which they are tried.
const (
	Chosen     Reason = "among the best"
	Unscored   Reason = "not scored"
	Unnumbered Reason = "not numbered"
	Guessed    Reason = "its rank is a guess"
	Twinned    Reason = "another file has the same weights"
	Archived   Reason = "inside an archive"
	Linked     Reason = "a link, or behind one"
	Unreadable Reason = "cannot be read"
	RunsBest   Reason = "the best of its training"
	Newest     Reason = "the newest of its training"
	Resumable  Reason = "the newest with resume state"
	Extra      Reason = "it holds a file that the others do not"
	Target     Reason = "a link leads to it"
	Needed     Reason = "a kept checkpoint needs one of its files"
	Witness    Reason = "without it the others would be ranked differently, or less surely"
)

// Refusal says why nothing may be deleted by a ranking, and what to do about it.
type Refusal struct {
	Reason string
	// Guess says that the ranking is one.
	Guess bool
}

func (r *Refusal) Error() string { return r.Reason }

// Options describe where the files lie.
type Options struct {
	// Resolve returns where a path of the workspace leads once all links are followed, with / between folders.
	// It may be nil where there are no links.
	Resolve func(name string) string
}

// New plans to delete the checkpoints that a result did not choose, as far as that is safe. It may return a *Refusal.
func New(ctx context.Context, result *engine.Result, options Options) (*Plan, error) {
	if refusal := refuse(result); refusal != nil {
		return nil, refusal
	}
	p := &planner{Result: result, reasons: map[*selector.Entry]Reason{}, extras: map[*selector.Entry]string{}, options: options, resolved: map[string]string{}}
	names := p.findFiles()
	var err error
	if p.standings, err = result.Workspace().Standings(ctx, names); err != nil {
		return nil, err
	}
	p.keepForTheirOwnSake()
	p.findLines()
	p.keepEachBest()
	p.keepNewest()
	p.keepExtras()
	p.keepTargets()
	p.keepNeeded()
	if err := p.keepWitnesses(ctx); err != nil {
		return nil, err
	}
	return p.plan(), nil
}

func refuse(r *engine.Result) *Refusal {
	chosen := slices.DeleteFunc(r.Chosen(), func(e *selector.Entry) bool { return e.Rank == 0 && len(r.Reasons(e)) == 0 })
	switch {
	case r.Problem != "":
		return &Refusal{Reason: r.Problem}
	case r.StepsOnly:
		return &Refusal{Reason: "There are no numbered checkpoints to prune."}
	case r.Misfit != nil:
		return &Refusal{Reason: fmt.Sprintf("Nothing is deleted, since the correction does not fit: %v.", r.Misfit)}
	case len(r.Missing) > 0:
		return &Refusal{Reason: "Nothing is deleted, since the manifest lists checkpoints that are not here."}
	case len(chosen) == 0:
		return &Refusal{Reason: "Nothing is deleted, since no ranked checkpoint would be kept."}
	case r.ModeGuessed:
		return &Refusal{fmt.Sprintf("Nothing is deleted, since it is a guess whether a low or a high %s is better. Give the mode.", r.Metric), true}
	case slices.ContainsFunc(chosen, func(e *selector.Entry) bool { return e.Guess }):
		return &Refusal{"Nothing is deleted, since the ranking is a guess. Confirm or correct how the checkpoints are tied to the log.", true}
	case r.Query.Metric == "" && slices.ContainsFunc(chosen, func(e *selector.Entry) bool { return measuredInTraining(r, e) }):
		return &Refusal{Reason: fmt.Sprintf("Nothing is deleted, since %s is measured in training and says little of which model is best. Name it as the metric to prune by it anyway.", r.Metric)}
	}
	return nil
}

// measuredInTraining also holds for a plain "loss", which is the training's more often than not.
func measuredInTraining(r *engine.Result, e *selector.Entry) bool {
	meaning := metric.Describe(r.Metric)
	if e.Source != nil {
		if e.Source.Axis().IsOfBatches() {
			return true
		}
		meaning = e.Source.Meaning
	}
	return meaning.Split == metric.Training || !meaning.Split.HeldOut() && (meaning.Loss || r.Score != selector.Exact)
}

func (p *planner) plan() *Plan {
	plan := &Plan{Metric: p.Metric, Mode: p.Mode, Delete: []Checkpoint{}, Keep: []Kept{}, workspace: p.Workspace(), basis: map[string]engine.Standing{}}
	listed := map[string]bool{}
	for _, e := range p.entries {
		for _, name := range p.files[e] {
			if s := p.standings[name]; s.Seen && (e.Chosen || e.Checkpoint.Numbered()) {
				plan.basis[name] = s
			}
		}
		if reason := p.reasons[e]; reason != "" {
			plan.Keep = append(plan.Keep, Kept{e.Checkpoint.Path, reason, p.extras[e]})
			continue
		}
		c := Checkpoint{Path: e.Checkpoint.Path, Step: e.Step, Value: e.Value}
		own := map[string]bool{}
		for _, name := range p.files[e] {
			// Two checkpoints may share a file.
			if s := p.standings[name]; !listed[name] {
				c.Files, c.Bytes, listed[name], own[name] = append(c.Files, File{name, s.Size, s.Modified}), c.Bytes+s.Size, true, true
			}
		}
		inside := p.Workspace().Below(c.Path)
		c.Folder = len(inside) > 0 && !slices.ContainsFunc(inside, func(name string) bool { return !own[name] })
		plan.Delete, plan.Bytes = append(plan.Delete, c), plan.Bytes+c.Bytes
	}
	return plan
}
