package page

import (
	"context"
	"fmt"

	"github.com/podium-ml/podium/export"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Exported says which points to export, and how.
type Exported struct {
	JSON bool `json:"json"`
	// Filtered keeps only the curves that are on show.
	Filtered bool `json:"filtered"`
}

func (c call) export(asked Exported) (*Download, error) {
	workspace, options := c.Result.Workspace(), c.Export(asked.JSON, asked.Filtered)
	download := &Download{c.fileName("scalars.csv"), "text/csv", func(ctx context.Context, out Output) ([]string, error) {
		count, err := export.Write(ctx, workspace, out, options)
		return []string{fmt.Sprintf("It holds %s.", human.Count(count, "point"))}, err
	}}
	if asked.JSON {
		download.Name, download.MediaType = c.fileName("scalars.json"), "application/json"
	}
	return download, nil
}

// Export returns the options that write every point, or only those of the series that Curves shows.
func (s *Session) Export(asJSON, filtered bool) export.Options {
	options := export.Options{JSON: asJSON, Raw: true}
	if !filtered {
		return options
	}
	drawn, figure := map[*series.Series]bool{}, s.curveFigure("", false)
	for _, section := range s.curves().Sections {
		for _, card := range section.Cards {
			figure.Tag = card.Tag
			for _, run := range figure.Runs {
				own, overlay := figure.Sources(run)
				markSeries(drawn, own)
				markSeries(drawn, overlay)
			}
		}
	}
	for _, f := range s.facts() {
		markSeries(drawn, f.source)
	}
	options.Series = func(one *series.Series) bool { return drawn[one] }
	return options
}

// markSeries marks what a source draws, which for a copy is its original.
func markSeries(marked map[*series.Series]bool, source *selector.Source) {
	if source == nil {
		return
	}
	for _, one := range source.Series {
		for ; one != nil; one = one.Original {
			marked[one] = true
		}
	}
}
