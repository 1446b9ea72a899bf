package tie

import "slices"

// NameValues is the reason that values in the names are the logged ones or are not.
type NameValues struct{ Binding }

var _ = register(Logged, func(c *Case, h *Hypothesis) Finding {
	all := c.bindings(h, true)
	bits, telling := weighBindings(all)
	finding := Finding{Bits: bits, Reason: NameValues{telling}}
	// A training loss in a name may be one batch's, which no log has.
	if slices.ContainsFunc(all, func(b Binding) bool { return b.Differing > 0 && !b.Score.Loss }) && !slices.ContainsFunc(all, func(b Binding) bool { return b.Agreeing > 0 }) {
		finding.Doubt = ValuesNotLogged
	}
	return finding
})
