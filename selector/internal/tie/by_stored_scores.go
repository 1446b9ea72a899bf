package tie

// StoredScores is the reason that scores inside the checkpoints, or beside them, are the logged ones or are not.
type StoredScores struct{ Binding }

var _ = register(Own, func(c *Case, h *Hypothesis) Finding {
	bits, telling := weighBindings(c.bindings(h, false))
	return Finding{Bits: bits, Reason: StoredScores{telling}}
})
