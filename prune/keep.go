package prune

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector"
)

// planner finds reasons to keep checkpoints. One for which it finds none goes.
type planner struct {
	*engine.Result
	// entries are those with a checkpoint.
	entries []*selector.Entry
	// files are each one's own, and then those of the resume state beside it.
	files     map[*selector.Entry][]string
	standings map[string]engine.Standing
	reasons   map[*selector.Entry]Reason
	// extras holds the file for which a checkpoint is kept as Extra.
	extras map[*selector.Entry]string
	// lines are the checkpoints that a training saved under one pattern of names, the oldest first.
	lines [][]*selector.Entry

	options Options
	// resolved saves asking the disk again for each trial.
	resolved map[string]string
}

// resolve returns one path for all the names that a file has.
func (p *planner) resolve(name string) string {
	if p.options.Resolve == nil {
		return name
	}
	if p.resolved[name] == "" {
		p.resolved[name] = p.options.Resolve(name)
	}
	return p.resolved[name]
}

// findFiles returns the files of all checkpoints. Resume state that belongs to a ranked one shares its fate.
func (p *planner) findFiles() (all []string) {
	p.files = map[*selector.Entry][]string{}
	owned := map[string]bool{}
	// The ranked entries come first.
	for _, e := range p.All() {
		if e.Checkpoint == nil || e.Rank == 0 && !e.Chosen && !slices.ContainsFunc(e.Checkpoint.Files, func(name string) bool { return !owned[name] }) {
			continue
		}
		var state []string
		if e.Rank > 0 || e.Step != nil {
			state = p.Workspace().Catalog().ResumeState(e.Checkpoint)
		}
		for _, name := range state {
			owned[name] = true
		}
		p.entries, p.files[e] = append(p.entries, e), slices.Concat(weightsFirst(e.Checkpoint), state)
		all = append(all, p.files[e]...)
	}
	return all
}

func weightsFirst(c *selector.Checkpoint) []string {
	var main, weights, rest []string
	for _, name := range c.Files {
		switch {
		case name == c.Path:
			main = append(main, name)
		case selector.HoldsWeights(path.Base(name)):
			weights = append(weights, name)
		default:
			rest = append(rest, name)
		}
	}
	return slices.Concat(main, weights, rest)
}

func (p *planner) keep(e *selector.Entry, reason Reason) { p.reasons[e] = cmp.Or(p.reasons[e], reason) }

func (p *planner) keepForTheirOwnSake() {
	for _, e := range p.entries {
		has := func(test func(engine.Standing) bool) bool {
			return slices.ContainsFunc(p.files[e], func(name string) bool { return test(p.standings[name]) })
		}
		switch {
		case e.Chosen, e.Rank > 0 && (p.Query.Top == 0 || e.Rank <= p.Query.Top):
			p.keep(e, Chosen)
		case !e.Checkpoint.Numbered():
			p.keep(e, Unnumbered)
		case e.Rank == 0, e.Broken, p.lacksAScore(e):
			p.keep(e, Unscored)
		case e.Guess:
			p.keep(e, Guessed)
		case len(e.Twins) > 0:
			p.keep(e, Twinned)
		case has(func(s engine.Standing) bool { return s.Archived }):
			p.keep(e, Archived)
		case has(func(s engine.Standing) bool { return s.Linked }):
			p.keep(e, Linked)
		case has(func(s engine.Standing) bool { return !s.Seen }):
			p.keep(e, Unreadable)
		}
	}
}

func (p *planner) lacksAScore(e *selector.Entry) bool {
	return slices.ContainsFunc(p.Query.Also, func(name string) bool {
		_, scored := p.Value(e, name)
		return !scored
	})
}

var number = lazy.Regexp(`-?\d+(\.\d+)?`)

func (p *planner) findLines() {
	type key struct {
		training *selector.Training
		pattern  string
	}
	similar := map[key][]int{}
	for _, e := range p.entries {
		if e.Broken || !e.Checkpoint.Numbered() || e.Rank == 0 && e.Step == nil {
			continue
		}
		k := key{e.Training, number().ReplaceAllLiteralString(e.Checkpoint.Path, "#")}
		at := slices.IndexFunc(similar[k], func(i int) bool {
			first := p.lines[i][0]
			return selector.SameTraining(first, e) && (first.Group == e.Group || e.Rank == 0)
		})
		if at < 0 {
			at, similar[k], p.lines = len(similar[k]), append(similar[k], len(p.lines)), append(p.lines, nil)
		}
		p.lines[similar[k][at]] = append(p.lines[similar[k][at]], e)
	}
	for _, line := range p.lines {
		slices.SortFunc(line, func(a, b *selector.Entry) int {
			if a.Step != nil && b.Step != nil && *a.Step != *b.Step {
				return cmp.Compare(*a.Step, *b.Step)
			}
			return selector.NaturalCompare(a.Checkpoint.Path, b.Checkpoint.Path)
		})
	}
}

func (p *planner) modified(e *selector.Entry) (latest time.Time) {
	for _, name := range p.files[e] {
		if modified := p.standings[name].Modified; modified.After(latest) {
			latest = modified
		}
	}
	return latest
}

// keepEachBest keeps the best of each line. Trainings that seem to compete may each have been judged on data of their own.
func (p *planner) keepEachBest() {
	for _, line := range p.lines {
		if ranked := slices.DeleteFunc(slices.Clone(line), func(e *selector.Entry) bool { return e.Rank == 0 }); len(ranked) > 0 {
			p.keep(slices.MinFunc(ranked, func(a, b *selector.Entry) int { return a.Rank - b.Rank }), RunsBest)
		}
	}
}

// keepNewest keeps the furthest checkpoint of each line. After a restart from an earlier step, or where
// names hold no step, the one written last is another, and is kept too.
func (p *planner) keepNewest() {
	// Files that were copied together get times this close, in any order.
	const together = 2 * time.Second
	for _, line := range p.lines {
		furthest := line[len(line)-1]
		p.keep(furthest, Newest)
		// Resume state may be saved less often than weights.
		for _, e := range slices.Backward(line) {
			if len(p.files[e]) > len(e.Checkpoint.Files) {
				p.keep(e, Resumable)
				break
			}
		}
		written := slices.MaxFunc(line, func(a, b *selector.Entry) int { return p.modified(a).Compare(p.modified(b)) })
		if furthest.Step == nil || p.modified(written).Sub(p.modified(furthest)) > together {
			p.keep(written, Newest)
		}
		if logged := slices.MaxFunc(line, func(a, b *selector.Entry) int { return cmp.Compare(a.Time, b.Time) }); furthest.Time > 0 && logged.Time > furthest.Time {
			p.keep(logged, Newest)
		}
	}
}

// keepTargets keeps what a link leads to: a checkpoint, a part of one, or a folder with no other in it.
func (p *planner) keepTargets() {
	// inside holds the checkpoints that have files at or below each target.
	inside := map[string]map[*selector.Entry]bool{}
	for _, link := range p.Workspace().Links() {
		inside[p.resolve(link)] = map[*selector.Entry]bool{}
	}
	if len(inside) == 0 {
		return
	}
	for _, e := range p.entries {
		for _, name := range p.files[e] {
			if p.standings[name].Linked {
				continue
			}
			file := p.resolve(name)
			if inside[file] != nil || inside[p.resolve(e.Checkpoint.Path)] != nil {
				p.keep(e, Target)
			}
			for dir := file; dir != path.Dir(dir); dir = path.Dir(dir) {
				if held := inside[dir]; held != nil && e.Rank > 0 {
					held[e] = true
				}
			}
		}
	}
	for _, held := range inside {
		for e := range held {
			if len(held) == 1 {
				p.keep(e, Target)
			}
		}
	}
}

// keepNeeded keeps the checkpoints that hold a file of a kept one, or one of its companions, under any name.
func (p *planner) keepNeeded() {
	holders := map[string][]*selector.Entry{}
	var kept []*selector.Entry
	for _, e := range p.entries {
		if p.reasons[e] != "" {
			kept = append(kept, e)
			continue
		}
		for _, name := range p.files[e] {
			file := p.resolve(name)
			holders[file] = append(holders[file], e)
		}
	}
	for ; len(kept) > 0; kept = kept[1:] {
		for _, name := range slices.Concat(p.files[kept[0]], p.Workspace().Catalog().Companions(kept[0].Checkpoint)) {
			for _, e := range holders[p.resolve(name)] {
				if p.reasons[e] == "" {
					p.reasons[e], kept = Needed, append(kept, e)
				}
			}
		}
	}
}
