package page

import (
	"github.com/podium-ml/podium/golden"
)

// check is a golden file that was dropped, and how it is used.
type check struct {
	name            string
	file            golden.File
	merge, canMerge bool
	// note says which logs were read, where there was a choice.
	note string
}

// Verdict is a golden check.
type Verdict struct {
	golden.Verdict
	File string `json:"file"`
	Note string `json:"note"`
	// CanMerge says that there are several logs, and Merged that they were read as one.
	CanMerge bool `json:"canMerge"`
	Merged   bool `json:"merged"`
}

func (s *Session) verdictView() *Verdict {
	if s.verdict == nil {
		return nil
	}
	return &Verdict{Verdict: *s.verdict, File: s.check.name, Note: s.check.note, CanMerge: s.check.canMerge, Merged: s.check.merge}
}
