package parser

import (
	"io"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/parser/printed"
	"github.com/podium-ml/podium/parser/table"
	"github.com/podium-ml/podium/series"
)

// ownStart begins the rankings and exports that Podium writes. They repeat logs and are not logs.
var ownStart = lazy.Regexp(`^(?:run,tag,step,value,wall_time,log|rank,group,path,run,step,value|\[\s*\{"run":.*,"tag":.*,"wall_time":.*,"log":)`)

func isOwnOutput(name string, file *io.SectionReader) bool {
	if !table.Match(name) {
		return false
	}
	// The readers meet any error again.
	head, _, _ := text.Head(file, 1<<10)
	return ownStart().MatchString(head)
}

// parseTable reads a table, and for one in a small text file also what the lines around it say of saves and records.
func parseTable(name string, file *io.SectionReader) ([]*series.Log, error) {
	logs, err := table.Parse(name, file)
	if len(logs) != 1 || !table.MayBePrinted(name) || file.Size() > text.HeadSize {
		return logs, err
	}
	log := logs[0]
	around, _ := printed.Parse(name, file)
	if len(around) != 1 || around[0].StepsAreEpochs != log.StepsAreEpochs || around[0].Unnumbered != log.Unnumbered {
		return logs, nil
	}
	if log.Mentions == nil {
		log.Mentions = around[0].Mentions
	}
	for _, column := range around[0].Columns {
		if strings.HasPrefix(column.Tag, printed.RecordPrefix) && column.Len() == 1 && log.Lookup([]byte(column.Tag)) == nil {
			log.Column(column.Tag).Add(column.Points().First())
		}
	}
	return logs, nil
}
