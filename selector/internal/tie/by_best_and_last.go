package tie

import "github.com/podium-ml/podium/selector/internal/discover"

// AlsoLast is the reason that the file called best has the weights of the one called last, and so lies at the end.
type AlsoLast struct{}

// Whether the best file is also the last one tells apart the metrics that it may have been kept by.
var _ = register(Twin, func(c *Case, h *Hypothesis) Finding {
	last, found := c.Known.lasts[labelled{c.Dir, c.Label}]
	if !found || c.Nickname != discover.Best || !h.byNameAlone() || !isEnd(h.Axis, h.steps[0]) {
		return Finding{}
	}
	switch own := c.sample[0]; {
	case own.Differs(last.Accounts[0]):
		return Finding{Bits: -decisive, Reason: AlsoLast{}}
	case own.Digest != 0 && own.Digest == last.Accounts[0].Digest && !last.IsFinal():
		return Finding{Bits: decisive, Reason: AlsoLast{}}
	}
	return Finding{}
})
