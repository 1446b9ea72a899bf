package selector

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/score"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// row is an entry before its findings are put into words.
type row struct {
	Entry
	// family and member are the file whose evidence scored it: its own, or a twin's.
	family *join.Family
	member int
	// decision placed it on a log. Where that gave no score, held is the one that it holds.
	decision *tie.Decision
	held     *inside.Score
	// reason is why it has no rank, or nil. aside says that it is listed as an alias then.
	reason   explain.Reason
	aside    bool
	cautions []explain.Reason
	// doubt, open and rivals are the ways in which it may be a guess.
	doubt  tie.Doubt
	open   explain.Reason
	rivals []rival
	// twinOfBest says that a file called best has the same weights.
	twinOfBest bool
	// challenger may beat it, under a rival reading.
	challenger *row
}

func (r *row) account() *inside.Account { return r.family.Accounts[r.member] }

// presumed reports whether only a word in its name places it.
func (r *row) presumed() bool { return r.decision != nil && r.held == nil && r.decision.ByNameAlone() }

// scorer scores the families of a question on one measure.
type scorer struct {
	*question
	measure
	// closest takes the nearest evaluation for a step that has none.
	closest bool
	// saves holds the steps of the regular checkpoints of each model on each axis.
	saves map[savesKey][]int64
}

type savesKey struct {
	axis  *training.Axis
	group string
}

// rows scores every kept checkpoint.
func (q *question) rows(m measure, closest bool) []*row {
	s := &scorer{question: q, measure: m, closest: closest, saves: map[savesKey][]int64{}}
	for _, f := range q.families {
		if d, source := s.decisionOf(f); d != nil && f.Counts() && (f.Nickname == discover.NoNickname || len(f.Members) > 1) {
			key := savesKey{source.Axis(), f.Group}
			s.saves[key] = append(s.saves[key], stepsOn(source.Axis(), d.Best, d.Places)...)
		}
	}
	var rows []*row
	scorers := map[savesKey]*score.Scorer{}
	for i, f := range q.families {
		if q.keepsFamily(f) {
			rows = append(rows, s.rowsOf(f, i, scorers)...)
		}
	}
	return rows
}

// decisionOf returns the likeliest decision on a family whose log has the metric.
func (s *scorer) decisionOf(f *join.Family) (*tie.Decision, *Source) {
	for _, d := range f.Decisions {
		if source := s.sourceIn(s.logOf(f, d), f); source != nil && f.Role == discover.Competing {
			return d, source
		}
	}
	return nil, nil
}

func stepsOn(axis *training.Axis, h *tie.Hypothesis, places []tie.Place) []int64 {
	var steps []int64
	for _, place := range places {
		if step, _, ok := h.Axis.Carry(place.Step, axis); ok && place.Miss == tie.NoMiss {
			steps = append(steps, step)
		}
	}
	return steps
}

func (s *scorer) rowsOf(f *join.Family, index int, scorers map[savesKey]*score.Scorer) []*row {
	block, checkpoints, rows := make([]row, len(f.Members)), make([]Checkpoint, len(f.Members)), make([]*row, len(f.Members))
	for i, c := range f.Members {
		checkpoints[i] = Checkpoint{Path: c.Path, Files: c.Files, found: c, family: f, files: s.reader.Files, index: index, member: i}
		rows[i] = &block[i]
		block[i] = row{family: f, member: i, Entry: Entry{Checkpoint: &checkpoints[i], origin: origin{dir: f.Dir, label: f.Label}, at: training.Occurrence{Branch: -1}}}
		if !s.Together {
			block[i].Group = f.Group
		}
	}
	if f.Role != discover.Competing {
		for _, r := range rows {
			r.reason, r.aside = explain.Role(f.Role), true
		}
		return rows
	}
	if d, source := s.decisionOf(f); d != nil {
		key := savesKey{source.Axis(), f.Group}
		if scorers[key] == nil {
			scorers[key] = score.New(key.axis, s.rule, s.Smoothing, s.saves[key])
		}
		rows = slices.DeleteFunc(rows, func(r *row) bool { return !s.scoreOnLog(r, d, source, scorers[key]) })
		s.addRivals(f, rows, d, source)
	}
	mayBeRecord := f.MayBeRecord(s.meaning)
	hasContent := slices.ContainsFunc(f.Accounts, func(a *inside.Account) bool { return a.Looked && a.Flaw != weights.Empty })
	for _, r := range rows {
		if r.decision == nil || r.reason != nil || r.presumed() {
			s.scoreByItself(r, mayBeRecord)
		}
		r.checkWhole(hasContent, s.Unready)
	}
	return rows
}

// scoreOnLog scores a row where a decision places it, and reports whether that is in a run which is kept.
func (s *scorer) scoreOnLog(r *row, d *tie.Decision, source *Source, scorer *score.Scorer) bool {
	place, axis := d.Places[r.member], source.Axis()
	r.decision, r.Training, r.Source, r.doubt = d, d.Training, source, d.Doubt
	if place.Miss != tie.NoMiss {
		r.reason = explain.Misplaced{Place: place, Account: r.account()}
		return true
	}
	if place.Branch >= 0 && len(d.Training.Parts()) > 1 && !s.keeps(r.Checkpoint.Path) {
		branches := append([]int{place.Branch}, place.Others...)
		kept := slices.IndexFunc(branches, func(branch int) bool { return s.narrow(d.Best.Axis.LogOf(branch, place.Step)) != nil })
		if kept < 0 {
			return false
		}
		if place.Branch = branches[kept]; kept > 0 {
			r.open = explain.LoggedTwice
		}
	}
	step, sure, result, ok := s.scoreAt(d.Best, place, axis, scorer)
	if !ok {
		r.reason = explain.OtherAxis{Tag: source.Tag}
		return true
	}
	r.origin = origin{training: d.Training, label: r.family.Group}
	if r.Step = &step; !sure {
		r.doubt = cmp.Or(r.doubt, tie.OtherAxis)
	}
	if result.Gap != score.NoGap {
		r.reason = explain.Gap{Result: result, Axis: axis, Step: step}
		return true
	}
	r.Value, r.Raw, r.Points, r.Time, r.at = result.Value, result.Raw, result.Points, result.At.Time, result.At
	r.origin.start = axis.Curve.Branches[r.at.Branch].Training
	if s.rule == Exact && r.at.Step != step {
		r.doubtBecause(explain.NearestPoint)
	}
	if place.Old {
		r.doubtBecause(explain.OlderThanLog)
	}
	r.checkBranch(axis, place.Lag != nil || d.Proven())
	return true
}

func (s *scorer) scoreAt(h *tie.Hypothesis, place tie.Place, axis *training.Axis, scorer *score.Scorer) (step int64, sure bool, result score.Result, ok bool) {
	if step, sure, ok = h.Axis.Carry(place.Step, axis); !ok {
		return 0, false, score.Result{}, false
	}
	branch := -1
	if place.Branch >= 0 {
		point, _ := h.Axis.Curve.Branches[place.Branch].Own.AtOrBefore(place.Step)
		branch = axis.BranchOf(h.Axis, training.Occurrence{Branch: place.Branch, Point: point})
	}
	if result = scorer.Score(step, branch); s.closest && result.Gap == score.NotLogged {
		result = scorer.Closest(step, branch)
	}
	return step, sure, result, true
}

func (r *row) doubtBecause(reason explain.Plain) {
	if r.cautions = append(r.cautions, reason); r.open == nil {
		r.open = reason
	}
}

// checkBranch adds the cautions about a point that the training did not go on from.
func (r *row) checkBranch(axis *training.Axis, proven bool) {
	curve := axis.Curve
	switch {
	case !curve.Abandoned(r.at.Branch, r.at.Step):
		return
	case curve.Branches[r.at.Branch].Training != curve.Branches[curve.Current].Training:
		r.cautions = append(r.cautions, explain.OtherTraining)
	default:
		r.cautions = append(r.cautions, explain.Abandoned)
	}
	// A later branch that passed the step without an evaluation may still have saved over the file.
	passed := slices.ContainsFunc(curve.Branches[r.at.Branch+1:], func(b series.Branch) bool {
		_, logged := b.Own.AtStep(*r.Step)
		return b.Own.Len() > 0 && !logged && b.Own.First().Step < *r.Step && b.Own.Last().Step > *r.Step
	})
	if passed && !proven && r.at.Step == *r.Step && r.Points == 0 {
		r.doubtBecause(explain.LoggedTwice)
	}
}

// checkWhole marks a checkpoint that cannot be loaded. Where all of a family are empty, they are stand-ins for the names.
func (r *row) checkWhole(familyHasContent bool, unready map[string]bool) {
	switch a := r.account(); {
	case a.Defect != discover.NoDefect, a.Lacks != "", a.Flaw == weights.Cut, a.Flaw == weights.Dangling,
		a.Flaw == weights.Empty && (familyHasContent || len(r.family.Members) == 1):
		r.Broken = true
	case a.Flaw == weights.Empty:
		r.cautions = append(r.cautions, explain.EmptyFile)
	case a.Flaw == weights.Pointer:
		r.cautions = append(r.cautions, explain.LFSPointer)
	}
	if len(unready) > 0 && slices.ContainsFunc(r.Checkpoint.Files, func(file string) bool { return unready[file] }) {
		r.reason = explain.StillWritten
	}
}
