package tie

// Precedent is the reason that the same rule is sure for other files of the sweep, or of the training.
type Precedent struct{ OtherRuns bool }

var _ = register(Conventional, func(c *Case, h *Hypothesis) Finding {
	// One script wrote a whole sweep.
	if sure := c.Known.rules[c.shape(h)]; sure != nil && sure.counter == h.Counter && sure.tie == h.Tie && sure.only != c.Family && c.Counts() {
		return Finding{Bits: decisive, Reason: Precedent{OtherRuns: true}, Confirms: true}
	}
	if !c.countsAsPlacedFiles(h) {
		return Finding{}
	}
	return Finding{Bits: decisive, Reason: Precedent{}, Confirms: true}
})
