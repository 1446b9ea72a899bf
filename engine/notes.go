package engine

import (
	"fmt"
	"slices"

	"github.com/podium-ml/podium/series"
)

// Note says that a file or a folder was not read, or only in part.
type Note struct {
	Path string `json:"path"`
	trouble
}

// trouble is what went wrong with a file. Its zero value is nothing.
type trouble struct {
	Kind troubleKind `json:"kind"`
	// Cause is a clause, which may quote the file.
	Cause string `json:"cause"`
}

// troubleKind is stored in browsers.
type troubleKind string

const (
	unlistable troubleKind = "unlistable"
	unreadable troubleKind = "unreadable"
	damaged    troubleKind = "damaged"
	// barren is a file that looks like a log, and gave nothing.
	barren troubleKind = "barren"
	// crowded marks one of the files that were tried of a folder that is taken for a data set.
	crowded troubleKind = "crowded"
	// gone is a dangling link that is named like a text log. Trackers leave such links, so it matters only where there is no log.
	gone troubleKind = "gone"
	// busy is a followed log that could not be read again, and keeps its earlier points.
	busy troubleKind = "busy"
	// deleted is a run that its user has deleted in MLflow.
	deleted troubleKind = "deleted"
)

// summaries quote nothing.
var summaries = map[troubleKind]string{
	unlistable: "the folder could not be read",
	unreadable: "it could not be read",
	damaged:    "a part of it could not be read",
	barren:     "nothing was read from it",
	crowded:    "it was not read, being one of too many such files",
	gone:       "it could not be found",
	busy:       "its newest points could not be read",
	deleted:    "it was deleted in MLflow, and is left out with its files",
}

func (n Note) String() string { return fmt.Sprintf("%s: %s.", n.Path, n.Cause) }

// Summary is String without the cause, so that it holds nothing of the file's contents and can be passed on.
func (n Note) Summary() string { return fmt.Sprintf("%s: %s.", n.Path, summaries[n.Kind]) }

// Notes says which files could not be read, or only in part.
func (w *Workspace) Notes() []string { return w.WordNotes(Note.String) }

// WordNotes is Notes in other words. Each sentence comes once.
func (w *Workspace) WordNotes(word func(Note) string) []string {
	return atMost(slices.Compact(convertAll(w.notes, word)))
}

// atMost cuts a list of notes short.
func atMost(notes []string) []string {
	const most = 20
	if len(notes) <= most {
		return notes
	}
	return append(notes[:most:most], fmt.Sprintf("There are %d more notes like these.", len(notes)-most))
}

// notes returns what went wrong in reading the file at a path.
func (f *file) notes(name string) []Note {
	if f.trouble.Kind != "" {
		return []Note{{name, f.trouble}}
	}
	var all series.Log
	for _, log := range f.logs {
		for _, damage := range log.Damage {
			all.Damagef("%s", damage)
		}
		// An event file's earlier stretches were finished by the later ones.
		if all.Unfinished == "" || f.format == series.Events {
			all.Unfinished = log.Unfinished
		}
	}
	if all.Unfinished != "" {
		all.Damage = append(all.Damage, all.Unfinished)
	}
	var notes []Note
	for _, clause := range all.Damage {
		notes = append(notes, Note{name, trouble{damaged, clause}})
	}
	return notes
}
