package engine

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/weights"
)

// hiddenParts are the only hidden files and folders that are handed over. Others, such as .env, tend to hold secrets.
var hiddenParts = metric.SetOf(".metadata .zarray .zattrs .zgroup .hydra")

// modelWords mark what a model is made of. Nothing else is fetched through a link out of a checkpoint.
var modelWords = metric.SetOf(`model models weights adapter lora config configs hparams args params tokenizer tokens vocab merges spiece
	preprocessor processor scheduler optimizer template encoder decoder unet vae`)

// contents is the files of a checkpoint that are handed over, and sentences on those that are not.
type contents struct{ files, notes []string }

// contentsOf goes through the files that the selector gives for the checkpoint or companion at root.
func (v *view) contentsOf(root string, names []string) contents {
	var c contents
	leaveOut := func(name, why string) {
		if note := fmt.Sprintf("%s is left out: %s.", name, why); !slices.Contains(c.notes, note) {
			c.notes = append(c.notes, note)
		}
	}
	for _, listed := range names {
		route := v.files[listed].link
		via := v.prefixes[v.files[listed].source] + route.via
		for _, name := range v.expand(listed) {
			inner := strings.TrimPrefix(name, root+"/")
			if inner == name {
				inner = path.Base(name)
			}
			isFileLink := via == name
			switch {
			case v.fileAt(name).dangles():
				leaveOut(name, "it is a link to a file that does not exist")
			case name == root:
				c.files = append(c.files, name)
			case isHidden(inner):
				leaveOut(name, "hidden files may hold secrets")
			case v.holdsCredential(name):
				leaveOut(name, "its settings hold a password, a key or a token")
			case route.via == "" || !isFileLink && !strings.HasPrefix(via, root+"/"),
				isFileLink && (route.target != "" || selector.HoldsWeights(path.Base(name))),
				modelWords.AnyExact(metric.Words(path.Base(via) + name[len(via):])):
				c.files = append(c.files, name)
			default:
				leaveOut(via, "it is a link to files that are not named as parts of a model")
			}
		}
	}
	return c
}

// holdsCredential opens files only while a choice is gathered, so that listing the sizes of all checkpoints reads none.
func (v *view) holdsCredential(name string) bool {
	f := v.fileAt(name)
	if v.inspector.ctx != nil && f.needsLook() && weights.NamesSettings(name) {
		v.inspect([]string{v.prefixes[f.source] + f.name})
	}
	return f.facts != nil && f.facts.Content == weights.Credentials
}

func (f *file) dangles() bool { return f.facts != nil && f.facts.Flaw == weights.Dangling }

func isHidden(name string) bool {
	return strings.HasSuffix(name, ".env") ||
		slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool { return segment[0] == '.' && !hiddenParts[segment] })
}

// expand returns the paths that a listed one stands for: itself, or the files behind a link to a folder.
func (v *view) expand(name string) []string {
	f := v.files[name]
	if !f.link.toFolder {
		return []string{name}
	}
	target := v.prefixes[f.source] + f.link.target
	var names []string
	for _, original := range v.below(target) {
		if !v.files[original].link.toFolder {
			names = append(names, name+original[len(target):])
			v.linked[names[len(names)-1]] = v.files[original]
		}
	}
	return names
}

func (r *Result) contents(e *selector.Entry) contents {
	switch {
	case e.Checkpoint == nil:
		return contents{}
	case r.Query.WeightsOnly:
		return r.w.contentsOf(e.Checkpoint.Path, e.Checkpoint.WeightsOnly())
	}
	return r.w.contentsOf(e.Checkpoint.Path, e.Checkpoint.Files)
}

// FilesOf returns the files that are handed over for an entry. Their paths may lead through links.
func (r *Result) FilesOf(e *selector.Entry) []string { return r.contents(e).files }

// LargestWeights returns the largest file of an entry that is handed over and is no resume state, or "".
func (r *Result) LargestWeights(e *selector.Entry) string {
	if e.Checkpoint == nil {
		return ""
	}
	files := r.w.contentsOf(e.Checkpoint.Path, e.Checkpoint.WeightsOnly()).files
	if len(files) == 0 {
		return ""
	}
	return slices.MaxFunc(files, func(a, b string) int { return cmp.Compare(r.w.File(a).Size(), r.w.File(b).Size()) })
}

// Locate returns the file system that holds a file or a folder of the workspace, and its name there.
func (w *Workspace) Locate(name string) (fs.FS, string) {
	if f := w.fileAt(name); f != nil {
		return f.fs, f.name
	}
	if inside := w.below(name); len(inside) > 0 {
		f := w.files[inside[0]]
		return f.fs, path.Clean(strings.TrimSuffix("./"+f.name, inside[0][len(name):]))
	}
	return nil, ""
}
