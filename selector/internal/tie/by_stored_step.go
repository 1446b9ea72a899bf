package tie

// StoredCounter is the reason that a checkpoint holds its own step, or the log up to it.
type StoredCounter struct{}

var _ = register(Own, func(c *Case, h *Hypothesis) Finding {
	if c.sample[0].History != nil && h.Counter == StoredStep {
		return Finding{Bits: 2 * decisive, Reason: StoredCounter{}}
	}
	// A stored step adds nothing where it is the name's again, or where epochs lead to the metric more directly.
	if !c.addsToNames(StoredStep) || c.countsEpochs(h.Axis) || h.Axis != c.anchor() && c.countsEpochs(c.anchor()) && (c.Slots.Epoch >= 0 || c.sample[0].Epoch != nil) {
		return Finding{}
	}
	onPoints := 0
	for i, a := range c.sample {
		if step := h.steps[i]; step == nowhere || abs(step-*a.Step) > 1 || !h.Axis.Reaches(step) {
			return Finding{}
		} else if h.Axis.Curve.Has(step) {
			onPoints++
		}
	}
	if isPointwise(h.Axis) && 2*onPoints < len(c.sample) || !isPointwise(h.Axis) && c.Counts() && 4*h.last() < h.Axis.Curve.LastStep() {
		return Finding{}
	}
	// It settles the step. Any log of this length would agree, so it does not settle the training.
	return Finding{Bits: decisive, Reason: StoredCounter{}, Confirms: true, Generic: true}
})
