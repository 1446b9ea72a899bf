package tie

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// agrees reports whether a checkpoint's score is a logged value, as either was written.
// Names negate losses, and people turn a fraction into a percentage.
func agrees(score *inside.Score, axis *training.Axis, logged float64) bool {
	own, logged := math.Abs(score.Value), math.Abs(logged)
	slack := 0.0
	switch {
	case !axis.Source.Run.Format.Traits().Tracker && !axis.Averaged && series.Finite(logged):
		// A value that is printed short, such as 0.5, was still rounded to several decimals.
		slack = min(series.Rounding(logged), 0.005*math.Max(logged, 0.1))
	case axis.Averaged:
		// Batches may differ in size, which their plain mean ignores.
		slack = 0.002 * logged
	}
	for _, scale := range []float64{1, 100, 0.01} {
		if (scale == 1 || !score.Loss && max(own, logged) > 1) && math.Abs(own-scale*logged) <= 1.02*(score.Rounding+scale*slack)+1e-6*own {
			return true
		}
	}
	// A name may hold the first characters of a value, cut and not rounded.
	cut := score.Origin == inside.InName && logged > own && logged-own < 2*score.Rounding && slack < score.Rounding/10
	return cut || math.IsNaN(own) && math.IsNaN(logged)
}

// stepWithScore returns the one step of an axis that has a checkpoint's score.
func stepWithScore(axis *training.Axis, a *inside.Account) (int64, bool) {
	// A score with fewer digits is found in a long log by chance.
	const coarsest = 5e-4
	i := slices.IndexFunc(a.Scores, func(s inside.Score) bool {
		return s.Rounding <= coarsest && (s.Quantity == axis.Source.Quantity || s.Mode == "") && (s.Split.HeldOut() == axis.Source.Split.HeldOut() || s.Split == metric.Unstated)
	})
	if i < 0 || !isPointwise(axis) {
		return 0, false
	}
	var steps []int64
	for _, b := range axis.Curve.Branches {
		for point := range b.Own.All() {
			if math.Abs(point.Value-a.Scores[i].Value) < 0.01*math.Abs(point.Value)+0.01 || !a.Scores[i].Loss {
				if agrees(&a.Scores[i], axis, point.Value) {
					steps = append(steps, point.Step)
				}
			}
		}
	}
	if len(steps) == 0 || steps[0] != steps[len(steps)-1] {
		return 0, false
	}
	return steps[0], true
}

// Binding is a score that checkpoints hold, and the series of the log that it was compared with.
type Binding struct {
	Score  metric.Meaning
	Origin inside.Origin
	Source *training.Source
	// Agreeing and Differing count files.
	Agreeing, Differing int

	bits float64
	// factor leads from the score to the logged value, where one is a percentage or was negated.
	factor float64
	// binds says that a file whose score differs is from another training.
	binds bool
}

// The worth of one file's score: a match in all digits, a match that a neighbouring point has too, and a mismatch.
const matchBits, blurredBits, mismatchBits = 10, 1, -6

// bindings compares the scores of one origin with the log, each with the series that suits it best.
func (c *Case) bindings(h *Hypothesis, inName bool) []Binding {
	var found []Binding
	for _, score := range c.scoreKinds(inName) {
		var best Binding
		for i, source := range c.sourcesFor(score) {
			if b := c.compare(h, score, source, i == 0); i == 0 || b.bits > best.bits && b.Agreeing >= b.Differing && b.Agreeing > 0 {
				best = b
			}
			if best.Agreeing > 0 && best.Differing == 0 {
				break
			}
		}
		if best.Source != nil {
			found = append(found, best)
		}
	}
	return found
}

// scoreKinds returns one of each kind of score that the sample holds, evaluations first.
func (c *Case) scoreKinds(inName bool) []*inside.Score {
	var kinds []*inside.Score
	for _, a := range c.sample {
		for i := range a.Scores {
			s := &a.Scores[i]
			if (s.Origin == inside.InName) == inName && !slices.ContainsFunc(kinds, func(other *inside.Score) bool { return other.Meaning == s.Meaning }) {
				kinds = append(kinds, s)
			}
		}
		if len(kinds) >= mostJudges {
			break
		}
	}
	slices.SortStableFunc(kinds, func(a, b *inside.Score) int { return int(a.Split - b.Split) })
	return kinds[:min(len(kinds), mostJudges)]
}

// mostSources bounds the series that a score is looked for in.
const mostSources = 24

// sourcesFor returns the series that a score may have been logged in, the one that its label names first.
func (c *Case) sourcesFor(score *inside.Score) []*training.Source {
	var sources []*training.Source
	if named := c.Training.Like(score.Meaning); named != nil {
		sources = append(sources, named)
	}
	pool := c.Training.OfQuantity(score.Quantity)
	if len(pool) == 0 || score.Record {
		pool = c.Training.Judges()
		if loss := c.Training.Loss(); score.Loss && !score.Split.HeldOut() && loss != nil {
			sources = append(sources, loss)
		}
	}
	for _, s := range pool[:min(len(pool), mostSources)] {
		if !slices.Contains(sources, s) && !s.IsCopy() && (!s.Decoy || score.Mode == "") {
			sources = append(sources, s)
		}
	}
	return sources
}

func (c *Case) compare(h *Hypothesis, kind *inside.Score, source *training.Source, first bool) Binding {
	b, axis := Binding{Score: kind.Meaning, Origin: kind.Origin, Source: source}, source.Axis()
	sameQuantity := first && source.Quantity == kind.Quantity
	b.binds = sameQuantity && kind.Split.HeldOut() && source.Split.HeldOut() && !axis.Averaged
	farOff := 0
	for a, step := range c.placed(h) {
		score := a.Score(kind.Meaning)
		if score == nil {
			continue
		}
		points := candidatePoints(h, axis, step)
		i := slices.IndexFunc(points, func(o training.Occurrence) bool { return agrees(score, axis, o.Value) })
		switch {
		case i >= 0:
			b.Agreeing++
			if ratio := points[i].Value / score.Value; series.Finite(ratio) && ratio != 0 {
				b.factor = math.Copysign(math.Pow(100, math.Round(math.Log10(math.Abs(ratio))/2)), ratio)
			}
			b.bits += worth(score, axis, points[i])
		case len(points) == 0, c.isRunningBest(score, axis, points):
		default:
			if b.Differing++; first && source.Loss && c.isFarOff(h, score, step) {
				farOff++
			}
			// A few misses show that an unlabelled score is not this series.
			if !first && b.Differing > 2+b.Agreeing {
				return Binding{}
			}
		}
	}
	switch b.binds = b.binds || b.Agreeing > 1 && b.Agreeing >= b.Differing && !axis.Averaged; {
	case b.binds:
		b.bits += mismatchBits * float64(b.Differing)
	case b.Agreeing < b.Differing:
		b.bits, b.Agreeing = mismatchBits*float64(max(0, 2*farOff-b.Differing)), 0
	}
	return b
}

// candidatePoints returns the points that a file's score may come from: those at its step and,
// where only its epoch is known, the evaluations earlier in that epoch.
func candidatePoints(h *Hypothesis, axis *training.Axis, step int64) []training.Occurrence {
	const mostInEpoch = 32
	step, _, ok := h.Axis.Carry(step, axis)
	if !ok {
		return nil
	}
	points := axis.At(step)
	if h.Tie.Via != trainer.EpochTag || !axis.Source.Split.HeldOut() || axis.Epochs() == nil {
		return points
	}
	line, epochs := axis.Curve.Line(), axis.Epochs().Curve().Line()
	own, _ := epochs.AtStep(step)
	for i := line.Before(step) - 1; i >= 0 && len(points) < mostInEpoch; i-- {
		if epoch, ok := epochs.AtStep(line.At(i).Step); !ok || epoch.Value != own.Value {
			break
		}
		points = slices.Insert(points, 0, axis.At(line.At(i).Step)...)
	}
	return points
}

// worth returns the bits of a match: few where a neighbouring point would match too, or where it has few digits.
func worth(score *inside.Score, axis *training.Axis, o training.Occurrence) float64 {
	own := axis.Curve.Branches[o.Branch].Own
	at := own.Through(o.Step) - 1
	for _, i := range []int{at - 1, at + 1} {
		if i >= 0 && i < own.Len() && agrees(score, axis, own.At(i).Value) {
			return blurredBits
		}
	}
	// Scores of neighbouring points are about a quarter of their size apart.
	return min(max(math.Log2(math.Abs(score.Value)/(8*score.Rounding+1e-9)), blurredBits), matchBits)
}

// isRunningBest reports whether a score is the best so far, stored under a plain name.
func (c *Case) isRunningBest(score *inside.Score, axis *training.Axis, points []training.Occurrence) bool {
	if score.Origin == inside.InName || axis.Source.Mode == "" || !isPointwise(axis) {
		return false
	}
	last := points[len(points)-1]
	records := axis.RecordsOf(last.Branch, axis.Source.Mode)
	at, _ := slices.BinarySearch(records, last.Step+1)
	if at == 0 {
		return false
	}
	record, _ := axis.Curve.Branches[last.Branch].Line.AtStep(records[at-1])
	// A family in which every file holds an earlier record is one that is placed a step late.
	return agrees(score, axis, record.Value) && c.repeatsScore(score.Meaning)
}

func (c *Case) repeatsScore(meaning metric.Meaning) bool {
	for i := 1; i < len(c.sample); i++ {
		if before, now := c.sample[i-1].Score(meaning), c.sample[i].Score(meaning); before != nil && now != nil && before.Value == now.Value {
			return true
		}
	}
	return false
}

// isFarOff reports whether a plain loss is of another size than each loss that was logged at its step. It may be a sum
// over batches, so this counts only where the log has nothing better to rank by.
func (c *Case) isFarOff(h *Hypothesis, score *inside.Score, step int64) bool {
	// One batch's loss may be this many times the mean that was logged, or that much less.
	const batchNoise = 4
	if best := c.Metric.Source; !score.Loss || best.Split.HeldOut() || best.Mode != "" && !best.Loss {
		return false
	}
	judges := c.Training.Judges()
	return !slices.ContainsFunc(judges[:min(len(judges), mostSources)], func(s *training.Source) bool {
		at, _, ok := h.Axis.Carry(step, s.Axis())
		point, logged := s.Axis().Curve.Line().AtOrBefore(at)
		ratio := score.Value / point.Value
		return s.Loss && (!ok || !logged || ratio < 0 || ratio >= 1./batchNoise && ratio <= batchNoise)
	})
}

// weighBindings makes one finding of several scores: the best match, less the worst mismatch.
func weighBindings(all []Binding) (bits float64, telling Binding) {
	var low, high Binding
	for _, b := range all {
		if b.bits > high.bits {
			high = b
		} else if b.bits < low.bits {
			low = b
		}
	}
	// Where one score matches in full, another that does not was only measured differently.
	if high.bits >= decisive && high.Differing == 0 || high.bits+low.bits > 0 {
		return high.bits, high
	}
	return high.bits + low.bits, low
}
