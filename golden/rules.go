package golden

import "regexp"

// rule is how Megatron-LM checks a tag.
type rule struct {
	tags *regexp.Regexp
	// exact says that a deterministic run repeats it.
	exact bool
	// list and keyed are the tolerances of the two forms of file. listed says that the list form's approximate check has it.
	list, keyed Tolerance
	listed      bool
	// timing leaves out the warm-up.
	timing bool
}

var fivePercent = Tolerance{Relative: 0.05}

var rules = []rule{
	{tags: regexp.MustCompile(`^(lm|mtp_\d+|total) loss$`), exact: true, listed: true, list: Tolerance{0.05, 1e-5}, keyed: fivePercent},
	{tags: regexp.MustCompile(`^num-zeros$`), exact: true, keyed: Tolerance{Relative: 0.2}},
	{tags: regexp.MustCompile(`^mem-(max-)?allocated-bytes$`), listed: true, list: Tolerance{3e6, 1e-5}, keyed: fivePercent},
	{tags: regexp.MustCompile(`^iteration-time$`), listed: true, list: Tolerance{0.3, 1e-5}, keyed: fivePercent, timing: true},
}

// ruleFor returns nil for a tag that is not Megatron-LM's.
func ruleFor(tag string) *rule {
	for i := range rules {
		if rules[i].tags.MatchString(tag) {
			return &rules[i]
		}
	}
	return nil
}

// counts reports whether a tag is checked without being named.
func (r *rule) counts(e *Expected, exact bool) bool {
	if r == nil || exact {
		return r != nil && r.exact
	}
	return r.listed || !e.ByPosition
}
