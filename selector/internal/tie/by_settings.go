package tie

// SameSettings is the reason that a row of a sweep's table has the settings in the file's name.
type SameSettings struct{}

var _ = register(Logged, func(c *Case, h *Hypothesis) Finding {
	if c.hasOtherSettings() {
		return Finding{Veto: true}
	}
	if row, ok := c.rowWithSettings(h.Axis); !ok || h.steps[0] != row {
		return Finding{}
	}
	return Finding{Bits: decisive + 1, Reason: SameSettings{}}
})
