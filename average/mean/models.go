package mean

import (
	"fmt"
	"slices"
	"strings"
)

// model is named tensors. Its fields are those of a torch.Model.
type model struct {
	path          string
	tensors       []tensor
	isCopy, stray bool
	// joined marks a model that was put together from those below its path.
	joined bool
}

// names returns the tensors' names without the prefixes that DataParallel and torch.compile give to all of them.
func (m model) names() []string {
	names := make([]string, len(m.tensors))
	for i, t := range m.tensors {
		names[i] = t.name
	}
	for _, prefix := range []string{"_orig_mod.", "module.", "_orig_mod."} {
		if !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) }) {
			for i := range names {
				names[i] = names[i][len(prefix):]
			}
		}
	}
	return names
}

func (m model) byName() map[string]int {
	indices := map[string]int{}
	for i, name := range m.names() {
		indices[name] = i
	}
	return indices
}

// repeated returns a name that two tensors have, which could then not be lined up with those of another model.
func (m model) repeated() (name string, found bool) {
	seen := map[string]bool{}
	for _, t := range m.tensors {
		if seen[t.name] {
			return t.name, true
		}
		seen[t.name] = true
	}
	return "", false
}

// SeveralModelsError says that a checkpoint holds several models, and that one must be named.
type SeveralModelsError struct {
	Checkpoint string
	Models     []string
}

func (e *SeveralModelsError) Error() string {
	return fmt.Sprintf("%s holds several models (%s); name one", e.Checkpoint, list(e.Models))
}

func list(names []string) string {
	const most = 6
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func paths(models []model) (paths []string) {
	for _, m := range models {
		paths = append(paths, m.path)
	}
	return paths
}

func describe(models []model) string {
	names := paths(models)
	for i, name := range names {
		if names[i] = fmt.Sprintf("%q", name); name == "" {
			names[i] = "the top level's tensors"
		}
	}
	return list(names)
}

func (c *checkpoint) filter(keep func(model) bool) []model {
	return slices.DeleteFunc(slices.Clone(c.models), func(m model) bool { return !keep(m) })
}

// main returns the state dicts and modules but for their copies, unless there are only copies.
func (c *checkpoint) main() []model {
	if main := c.filter(func(m model) bool { return !m.stray && !m.isCopy }); len(main) > 0 {
		return main
	}
	return c.filter(func(m model) bool { return !m.stray })
}

// choose returns the models to write: the one under a key, or else all of them, or the main one if there must be one.
func (c *checkpoint) choose(key string, one bool) ([]model, error) {
	if key != "" {
		m, err := c.under(key)
		return []model{m}, err
	}
	switch main := c.main(); {
	case len(main) == 0:
		return nil, fmt.Errorf("%s holds no state dict and no module, only weights among other things", c.name)
	case !one:
		return c.filter(func(m model) bool { return !m.stray }), nil
	case len(main) > 1:
		return nil, &SeveralModelsError{c.name, paths(c.filter(func(m model) bool { return !m.stray }))}
	default:
		return main, nil
	}
}

// under returns all that lies at or below a key as one model. The further keys become prefixes, as those of modules do.
func (c *checkpoint) under(key string) (model, error) {
	whole := model{path: key}
	for _, m := range c.models {
		if prefix, below := strings.CutPrefix(m.path+"/", key+"/"); below {
			for _, t := range m.tensors {
				t.name = strings.ReplaceAll(prefix, "/", ".") + t.name
				whole.tensors = append(whole.tensors, t)
			}
			whole.joined = whole.joined || prefix != ""
		}
	}
	if len(whole.tensors) == 0 {
		return model{}, fmt.Errorf("%s has no model %q, only %s", c.name, key, describe(c.models))
	}
	return whole, nil
}

// besides returns the checkpoint's models that are not among the chosen.
func (c *checkpoint) besides(chosen []model) []model {
	taken := map[string]bool{}
	for _, m := range chosen {
		taken[m.path] = true
	}
	return c.filter(func(m model) bool {
		return !taken[m.path] && (!chosen[0].joined || !strings.HasPrefix(m.path, chosen[0].path+"/"))
	})
}

// counterpart returns what stands in c for a model of first. A bare state dict stands for the main model of a full checkpoint.
func (c *checkpoint) counterpart(m model, first *checkpoint) (model, error) {
	if c == first {
		return m, nil
	}
	if m.joined {
		return c.under(m.path)
	}
	same := c.filter(func(other model) bool { return other.path == m.path })
	ours, theirs := first.main(), c.main()
	switch {
	case len(same) == 1 && !same[0].stray:
		return same[0], nil
	case len(ours) == 1 && len(theirs) == 1 && ours[0].path == m.path:
		return theirs[0], nil
	case len(same) == 1:
		return same[0], nil
	}
	return c.under(m.path)
}
