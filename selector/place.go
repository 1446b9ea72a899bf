package selector

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// unlabelledValue names the metric of files that hold a value without saying which.
const unlabelledValue = "value in name"

func (r *ranker) groupOf(f *family) string {
	if r.options.Together {
		return ""
	}
	fold := f.fold
	if fold == "" && f.training != nil {
		fold = foldIn(f.training.Name)
	}
	return strings.TrimSpace(f.model + " " + fold)
}

// place puts each checkpoint of a family on the metric's axis, or says why it cannot.
func (r *ranker) place(f *family) []*placed {
	all := make([]*placed, len(f.members))
	group := r.groupOf(f)
	block := make([]placed, len(f.members))
	for i, c := range f.members {
		all[i] = &block[i]
		block[i] = placed{Entry: Entry{Checkpoint: c, Group: group, Training: f.training}, branch: -1}
	}
	source, found := f.training.Find(r.Metric), r.fits[f]
	problem := ""
	switch slot := f.valueFor(r.Metric); {
	case slot >= 0 && (source == nil || found == nil):
		r.placeByName(f, slot, all)
		return all
	case f.training == nil:
		problem = f.problem
	case source == nil:
		problem = fmt.Sprintf("its log, %s, has no %s", f.training.Name, cmp.Or(r.Metric, "metric to rank by"))
	case found == nil && f.convention != nil && f.convention.Counter:
		problem = "its number counts saves, not steps, and the log does not say when each was made"
	case found == nil:
		problem = "no number in its name fits the logged steps"
	}
	if problem != "" {
		for _, p := range all {
			p.problem = problem
		}
		return all
	}

	target := f.training.axis(source, cmp.Or(f.trainer, f.training.trainer))
	shared, doubt := found.axis.sharesSteps(target), cmp.Or(found.doubt, f.doubt)
	if found.agreeing > 1 {
		doubt = found.doubt
	}
	if end := found.axis.curve.LastStep() + found.axis.spacing; found.agreeing == 0 && len(all) > 2 && found.stepOf(f.members[len(all)/2]) > 2*end {
		doubt = cmp.Or(doubt, "most files lie far beyond the end of the log, so they may come from another training")
	}
	for _, p := range all {
		if p.Source = source; r.placeByHistory(p, target) || !found.locate(p, f, target) || shared {
			continue
		}
		var sure, ok bool
		if p.step, sure, ok = found.axis.carry(p.step, target); !ok {
			p.axis, p.problem = nil, fmt.Sprintf("%s counts steps differently, and has no point at the time of this checkpoint", source.Tag)
		} else if !sure {
			doubt = cmp.Or(doubt, source.Tag+" counts steps differently from the names, and was lined up with "+found.axis.source.Tag)
		}
	}
	r.explain(f, found, all, doubt)
	return all
}

// placeByHistory uses the checkpoint's own state file, the strongest evidence there is.
func (r *ranker) placeByHistory(p *placed, target *axis) bool {
	history := p.Checkpoint.history
	if history == nil || history.State.Step < 0 || r.options.Number > 0 || r.options.Offset != nil || r.options.Unit != "" {
		return false
	}
	p.axis, p.step = target, history.State.Step
	for _, s := range history.Series {
		if source := p.Training.Find(s.Tag); source == nil || source.Quantity != target.source.Quantity || source.Split.HeldOut() != target.source.Split.HeldOut() ||
			source.Split.HeldOut() && source.Split != target.source.Split {
			continue
		}
		at := s.Raw.Search(func(point series.Point) bool { return point.Step >= p.step })
		if at == s.Raw.Len() || s.Raw.At(at).Step != p.step {
			break
		}
		own := occurrence{branch: target.curve.Current, Point: s.Raw.At(at)}
		for _, logged := range occurrences(target.curve, p.step) {
			if math.Abs(logged.Value-own.Value) <= 1e-6*math.Abs(own.Value) {
				own.branch, p.branch = logged.branch, logged.branch
			}
		}
		p.own = &own
	}
	return true
}

// locate applies the rule to one checkpoint, and checks the rest of its name against the log.
func (found *fit) locate(p *placed, f *family, target *axis) bool {
	n, a := &p.Checkpoint.name, found.axis
	number := n.numbers[found.tie.slot].whole
	step, ok := a.locate(found.tie, number)
	switch {
	case !ok:
		p.problem = fmt.Sprintf("the log has no %s %d", unitWord(found.tie), number)
		return false
	case found.checksEpoch && !a.inEpoch(step, n.numbers[f.epoch].whole):
		p.problem = fmt.Sprintf("step %d is not in epoch %d in the log, so it is from another training", step, n.numbers[f.epoch].whole)
		return false
	}
	p.axis, p.step = target, step

	points := occurrences(a.curve, step)
	all := len(points)
	if found.checked >= 0 && all > 0 {
		value := &n.numbers[found.checked]
		logged := points[all-1].Value
		points = slices.DeleteFunc(a.pointsFor(found.tie, p.Checkpoint, step), func(o occurrence) bool { return !value.agrees(o.Value, found.percent) })
		if len(points) == 0 {
			p.problem = fmt.Sprintf("its name says %s but %s is %.6g at step %d, so it is from another training", n.text(found.checked), a.source.Tag, logged, step)
			return false
		}
	} else if points = found.ownTraining(points, p.Checkpoint, f); len(points) == all {
		return true
	}
	if len(points) == 0 {
		p.problem = "its name shows that it repeats an earlier file's, but the log has no second training"
		return false
	}
	own := points[len(points)-1]
	if p.step = own.Step; a == target {
		p.own = &own
	}
	if len(a.curve.Branches) == len(target.curve.Branches) {
		p.branch = own.branch
	}
	return true
}

// ownTraining narrows the points at a step where each training made a new name: by epoch, or by the -v suffix.
func (found *fit) ownTraining(points []occurrence, c *Checkpoint, f *family) []occurrence {
	if epochs := found.axis.training.Epochs(); found.checksEpoch && epochs != nil && len(points) > 1 && len(epochs.Curve().Branches) == len(found.axis.curve.Branches) {
		points = slices.DeleteFunc(points, func(o occurrence) bool {
			logged, ok := epochs.Curve().Branches[o.branch].Line.AtStep(o.Step)
			return ok && logged.Value != float64(c.name.numbers[f.epoch].whole)
		})
	}
	versions := f.versions[c.name.full]
	if versions == 0 || len(points) == 0 {
		return points
	}
	// The newest version is the newest point. Files older than the log have none.
	if i := len(points) - 1 - (versions - c.name.version); i >= 0 {
		return points[i : i+1]
	}
	return nil
}

// explain adds a sentence on the family's rule, unless another family has given the same one.
func (r *ranker) explain(f *family, found *fit, all []*placed, doubt string) {
	var example *placed
	for _, p := range all {
		p.Guess = doubt != "" && (p.Checkpoint.history == nil || p.own == nil)
	}
	for _, p := range slices.Backward(all) {
		if p.problem == "" && p.axis.curve.Has(p.step) {
			example = p
			break
		} else if p.problem == "" && example == nil {
			example = p
		}
	}
	if example == nil {
		return
	}
	rule := fmt.Sprintf("%s, going by %s", found.tie, found.evidence)
	if example.Checkpoint.history != nil && found.evidence != userEvidence {
		rule, doubt = "the step in the history that each checkpoint holds", ""
	}
	r.addExplanation(f, example.Checkpoint, fmt.Sprintf("is logged step %d: %s", example.step, rule), rule, doubt)
}

func (r *ranker) addExplanation(f *family, example *Checkpoint, claim, rule, doubt string) {
	if r.explained[rule+doubt] {
		return
	}
	r.explained[rule+doubt] = true
	explanation := Explanation{Sentence: fmt.Sprintf("%s %s.", path.Base(example.Path), claim), Sure: doubt == ""}
	if doubt != "" {
		explanation.Sentence += " This is a guess: " + doubt + "."
	}
	for i := range f.first().numbers {
		explanation.Numbers = append(explanation.Numbers, example.name.text(i))
	}
	r.Ties = append(r.Ties, explanation)
}

// placeByName scores checkpoints by the value in their names.
func (r *ranker) placeByName(f *family, slot int, all []*placed) {
	for _, p := range all {
		if p.Value = p.Checkpoint.name.numbers[slot].value; f.counts() {
			p.Step = &p.Checkpoint.name.numbers[f.main()].whole
		}
	}
	last := all[len(all)-1].Checkpoint
	const rule = "the value in its name, with no log to check it against"
	r.addExplanation(f, last, fmt.Sprintf("scores %s: %s", last.name.text(slot), rule), rule, "")
}

// valueName returns the metric that a value in the family's names stands for.
func (f *family) valueName(slot int) string { return cmp.Or(f.valueLabel(slot), unlabelledValue) }

// mainValue returns the value in the names that best judges a model, or -1.
func (f *family) mainValue() int {
	slots := slices.DeleteFunc(slices.Clone(f.values), func(slot int) bool {
		label := f.valueLabel(slot)
		return metric.Describe(label).Decoy && !strings.Contains(label, "best") || label == "" && len(f.members) > 1 && countDistinct(f.members, slot) == 1
	})
	if len(slots) == 0 {
		return -1
	}
	return slices.MinFunc(slots, func(a, b int) int {
		one, other := metric.Describe(f.valueLabel(a)), metric.Describe(f.valueLabel(b))
		return cmp.Or(cmp.Compare(one.Split, other.Split), compareBool(!one.Loss, !other.Loss))
	})
}

// valueFor returns the value in the names that stands for a metric, or -1.
func (f *family) valueFor(name string) int {
	if name == unlabelledValue {
		return f.mainValue()
	}
	if len(f.values) == 0 || name == "" {
		return -1
	}
	want := metric.Describe(name)
	for _, slot := range f.values {
		label := f.valueLabel(slot)
		if has := metric.Describe(label); label != "" && has.Quantity == want.Quantity && (has.Split == want.Split || !f.counts() && has.Split == metric.Unstated) {
			return slot
		}
	}
	return -1
}

// valueDirection returns which way a value in the names improves, and whether that is a guess from its trend.
func (f *family) valueDirection(slot int) (metric.Mode, bool) {
	mode := metric.Describe(f.valueLabel(slot)).Mode
	if f.convention != nil && (mode == "" || f.first().numbers[slot].value < 0) {
		mode = cmp.Or(f.convention.Value.Mode, mode)
	}
	if mode != "" {
		return mode, false
	}
	points := make([]series.Point, len(f.members))
	for i, c := range f.members {
		points[i] = series.Point{Step: int64(i), Value: c.name.numbers[slot].value}
	}
	return trend(series.PointsOf(points)), true
}

// NameMetrics returns the metrics that stand only in the names of checkpoints without a log.
func (c *Catalog) NameMetrics() []string {
	var names []string
	for _, f := range c.families {
		for _, slot := range f.values {
			if f.training == nil && f.role == weightsRole && (f.valueLabel(slot) != "" || len(c.Trainings) == 0) {
				names = append(names, f.valueName(slot))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
