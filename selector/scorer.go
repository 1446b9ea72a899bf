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
	decisions, count := make([]decided, len(q.families)), 0
	for i, f := range q.families {
		d := s.decisionOf(f)
		decisions[i], count = d, count+len(f.Members)
		if d.Decision != nil && f.Counts() && (f.Nickname == discover.NoNickname || len(f.Members) > 1) {
			key := savesKey{d.source.Axis(), f.Group}
			s.saves[key] = append(s.saves[key], stepsOn(key.axis, d.Best, d.Places)...)
		}
	}
	rows := make([]*row, 0, count)
	scorers := map[savesKey]*score.Scorer{}
	for i, f := range q.families {
		if q.keepsFamily(f) {
			rows = append(rows, s.rowsOf(f, i, decisions[i], scorers)...)
		}
	}
	return rows
}

// decided is a decision on a family, and the series of its log that has the metric.
type decided struct {
	*tie.Decision
	source *Source
}

// decisionOf returns the likeliest decision on a family whose log has the metric.
func (s *scorer) decisionOf(f *join.Family) decided {
	for _, d := range f.Decisions {
		if source := s.sourceIn(s.logOf(f, d), f); source != nil && f.Role == discover.Competing {
			return decided{d, source}
		}
	}
	return decided{}
}

func (s *scorer) rowsOf(f *join.Family, index int, by decided, scorers map[savesKey]*score.Scorer) []*row {
	block, checkpoints, rows := make([]row, len(f.Members)), make([]Checkpoint, len(f.Members)), make([]*row, len(f.Members))
	for i, c := range f.Members {
		checkpoints[i] = Checkpoint{Path: c.Path, Files: c.Files, found: c, family: f, files: s.reader.Files, index: index, member: i}
		rows[i] = &block[i]
		r := rows[i]
		r.family, r.member, r.Checkpoint, r.origin, r.at.Branch = f, i, &checkpoints[i], origin{dir: f.Dir, label: f.Label}, -1
		if !s.Together {
			r.Group = f.Group
		}
	}
	if f.Role != discover.Competing {
		for _, r := range rows {
			r.reason, r.aside = explain.Role(f.Role), true
		}
		return rows
	}
	if d, source := by.Decision, by.source; d != nil {
		key := savesKey{source.Axis(), f.Group}
		if scorers[key] == nil {
			scorers[key] = score.New(key.axis, s.rule, s.Smoothing, s.saves[key])
		}
		scorer := scorers[key]
		rows = slices.DeleteFunc(rows, func(r *row) bool { return !s.scoreOnLog(r, d, source, scorer) })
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
	if s.rule == Exact && !source.Run.Format.Traits().Tracker {
		// The file may have the digits that the log left out, which can break a tie.
		if own := d.OwnScore(r.account(), source); own != nil && own.Rounding < series.Rounding(r.Value) && series.RoundsTo(own.Value, r.Value) {
			r.Value = own.Value
		}
	}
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
