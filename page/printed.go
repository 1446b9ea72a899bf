package page

import (
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// mostExcerpts bounds the source lines on show. The runs of a sweep print alike, so the first stand for the rest.
const mostExcerpts = 6

// LogReading shows how printed logs were understood.
type LogReading struct {
	Excerpts []Excerpt `json:"excerpts"`
	Pattern  string    `json:"pattern"`
	// Offered says that a pattern could be of use.
	Offered bool `json:"offered"`
}

// Excerpt is a line of a log, and what was read from it.
type Excerpt struct {
	series.Excerpt
	Log string `json:"log"`
}

func (s *Session) reading() LogReading {
	view := LogReading{Excerpts: []Excerpt{}, Pattern: s.Workspace.Pattern()}
	trainings := s.Result.Trainings
	if len(s.Result.Entries) > 0 && s.Result.Entries[0].Training != nil {
		trainings = append([]*selector.Training{s.Result.Entries[0].Training}, trainings...)
	}
	seen := map[*series.Run]bool{}
	for _, t := range trainings {
		for _, run := range t.Runs {
			for _, excerpt := range run.Excerpts {
				if !seen[run] && len(view.Excerpts) < mostExcerpts {
					view.Excerpts = append(view.Excerpts, Excerpt{excerpt, run.Name()})
				}
			}
			seen[run] = true
		}
	}
	view.Offered = len(view.Excerpts) > 0 || view.Pattern != "" || !s.hasCurve()
	return view
}
