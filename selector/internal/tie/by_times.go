package tie

import "slices"

// WrittenThen is the reason that the files were written when their points were logged.
type WrittenThen struct{}

var _ = register(Times, func(c *Case, h *Hypothesis) Finding {
	finding := Finding{Reason: WrittenThen{}}
	for _, fit := range c.timeFits(h) {
		if len(c.conventionTies()) > 0 && !c.Convention.Likely && !slices.Contains(c.conventionTies(), h.Tie) {
			// A clock that is an epoch off is likelier than a known trainer that counts in another way.
			continue
		}
		// A fit alone falls short of deciding: a clock that is an epoch off makes the next hypothesis fit as well.
		bits := decisive - 1.0
		if fit.firm && (fit.matched > 1 && (!fit.early || fit.matched > severalFiles) || !c.Counts()) {
			bits += decisive - 1
		} else if h.byNameAlone() && !fit.skew.measured {
			// The name and the time are two hints, and agree.
			bits++
		}
		if fit.steady {
			bits += decisive
		}
		finding.Bits = max(finding.Bits, bits)
	}
	return finding
})
