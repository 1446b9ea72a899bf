package selector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// landmarks holds what Override.At may be.
var landmarks = map[string]Via{"best": trainer.AtBest, "last": trainer.AtEnd}

func (o Override) correction() tie.Correction {
	correction := tie.Correction{Number: o.Number, Unit: o.Unit, Offset: o.Offset, Scale: o.Scale, Log: o.Log, At: landmarks[o.At]}
	if o.Template != "" {
		correction.Template = discover.Compile(o.Template)
	}
	return correction
}

func (o Override) misfit() error {
	switch {
	case o.Family != "":
		return fmt.Errorf("the correction fits no checkpoints named %s", o.Family)
	case o.Template != "":
		return fmt.Errorf("no checkpoint's name fits the template %s", o.Template)
	case o.Number > 0:
		return fmt.Errorf("no checkpoint's name has %d numbers", o.Number)
	case o.At != "":
		return errors.New("only a checkpoint with no number can be said to be the best or the last")
	}
	return errors.New("no checkpoint's name has a number to correct")
}

// targets returns the families that a correction is for: the one that it names, those that its template fits, or
// else those that are named as the leading one is.
func (c *Catalog) targets(o Override, plain Ranking) (map[*discover.Family]bool, error) {
	correction := o.correction()
	if o.Log != "" && !slices.ContainsFunc(c.logs, func(t *Training) bool { return t.Name == o.Log }) {
		return nil, fmt.Errorf("there is no log named %s", o.Log)
	}
	var leader *join.Family
	for _, e := range slices.Concat(plain.Entries, plain.Unscored, plain.Aliases) {
		if e.Checkpoint != nil && e.Checkpoint.family.Role == discover.Competing && correction.Fits(e.Checkpoint.family.Family) && (leader == nil || !leader.Counts() && e.Checkpoint.family.Counts()) {
			leader = e.Checkpoint.family
		}
	}
	targets := map[*discover.Family]bool{}
	for _, f := range c.join.Families {
		var meant bool
		switch {
		case o.Family != "":
			meant = f.ID() == o.Family
		case o.Template != "":
			meant = true
		case leader != nil:
			calledAlike := o.At != "" && f.Nickname == leader.Nickname && f.Nickname != discover.NoNickname
			meant = (f.First().Skeleton == leader.First().Skeleton || calledAlike) && f.Role == discover.Competing
		}
		if meant && correction.Fits(f.Family) {
			targets[f.Family] = true
		}
	}
	if len(targets) == 0 {
		return nil, o.misfit()
	}
	// A way of counting is a whole sweep's, but a log is one family's.
	if o.Log != "" && o.Family == "" && len(targets) > 1 {
		one := c.join.Families[slices.IndexFunc(c.join.Families, func(f *join.Family) bool { return targets[f.Family] })]
		return nil, fmt.Errorf("%d families could be meant for the log %s; name one of them too, such as %s", len(targets), o.Log, one.ID())
	}
	return targets, nil
}
