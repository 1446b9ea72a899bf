package engine

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// parseFirstHeader migrates the header of format 1: a list of folders, one of which held all loose files.
func parseFirstHeader(header []byte) (storedWorkspace, error) {
	var folders []struct {
		Name     string
		Problems []string
		Files    []struct {
			storedFile
			Pointer bool
			Failure string
		}
	}
	var stored storedWorkspace
	err := json.Unmarshal(header, &folders)
	for _, folder := range folders {
		for i, f := range folder.Files {
			if i == 0 || folder.Name == "" {
				stored.LastID++
				s := storedSource{ID: stored.LastID, Name: folder.Name, Mount: folder.Name}
				if folder.Name == "" {
					s.Entry = f.Name
				}
				stored.Sources = append(stored.Sources, s)
			}
			// Every log of a user's own making was then a table.
			if origin, _ := parser.Recognise(path.Join(folder.Name, f.Name)); isHomeMade(origin.Format) {
				f.Format = formatNames[series.Table]
			}
			if f.Pointer {
				f.Facts = &storedFacts{Flaw: weights.Pointer}
			}
			if f.Failure != "" {
				f.Trouble = trouble{unreadable, f.Failure}
			}
			s := &stored.Sources[len(stored.Sources)-1]
			s.Files = append(s.Files, f.storedFile)
		}
		for _, problem := range folder.Problems {
			if name, why, ok := strings.Cut(strings.TrimSuffix(problem, "."), ": "); ok && len(folder.Files) > 0 {
				s := &stored.Sources[len(stored.Sources)-1]
				s.Notes = append(s.Notes, Note{name, trouble{unlistable, why}})
			}
		}
	}
	return stored, err
}

// StablePicks migrates the picks of saved settings 1, which went by label.
func (w *Workspace) StablePicks(picks map[string]bool) map[string]bool {
	if picks == nil {
		return nil
	}
	stable := map[string]bool{}
	for label, picked := range picks {
		stable[w.stableID(label)] = picked
	}
	return stable
}

func (v *view) stableID(label string) string {
	if f := v.files[label]; f != nil {
		return v.pickID(f.source, label)
	}
	if inside := v.below(label); len(inside) > 0 {
		return v.pickID(v.files[inside[0]].source, label)
	}
	trainings := v.catalog.Trainings
	if i := slices.IndexFunc(trainings, func(t *selector.Training) bool { return strings.HasPrefix(label, t.Name+"@") }); i >= 0 {
		return v.trainingID(trainings[i]) + label[len(trainings[i].Name):]
	}
	return label
}
