package tie

// Nearest is the reason that the log is only the nearest one in the tree, and is named otherwise than the files.
type Nearest struct{}

var _ = register(Numbers, func(c *Case, h *Hypothesis) Finding {
	// Two trainings seldom have the same length, unless they are of one sweep, and then there are several logs.
	const fewest = 3
	numbers := numberingOfSteps(h.steps)
	sameLength := len(c.Offer.Logs) == 1 && numbers.count >= fewest && numbers.regular && c.outside(h) == 0 && !h.fitted && numbers.high+numbers.gap > h.Axis.Curve.LastStep()
	if !c.Offer.Loose || sameLength {
		return Finding{}
	}
	return Finding{Doubt: OtherName, Reason: Nearest{}}
})
