package parser

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/podium-ml/podium/parser/history"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/parser/printed"
	"github.com/podium-ml/podium/parser/table"
	"github.com/podium-ml/podium/series"
)

var (
	countedName  = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:(epoch|ep|e)|step|iter|iteration|checkpoint|ckpt)[-_= ]?(\d{1,18})(?:\D|$)`)
	numberedName = regexp.MustCompile(`()(\d{1,18})\.\w+$`)
)

// resultName is what the name of one epoch's result file says, as in metrics_epoch_3.json.
type resultName struct {
	// pattern has * in place of the number.
	pattern string
	number  int64
	// counted says that a word calls the number a step or, if epochs is set, an epoch.
	counted, epochs bool
}

func readResultName(name string) (found resultName, ok bool) {
	base := path.Base(name)
	if !slices.Contains([]string{".json", ".csv", ".txt"}, text.Extension(base)) || text.NamedAsOther(base) {
		return found, false
	}
	match := countedName.FindStringSubmatchIndex(base)
	if found.counted = match != nil; found.counted {
		found.epochs = match[2] >= 0
	} else if match = numberedName.FindStringSubmatchIndex(base); match == nil {
		return found, false
	}
	// Eighteen digits always fit.
	found.number, _ = strconv.ParseInt(base[match[4]:match[5]], 10, 64)
	found.pattern = base[:match[4]] + "*" + base[match[5]:]
	return found, true
}

func resultsRun(name string) (dir, file string, ok bool) {
	found, ok := readResultName(name)
	return path.Dir(name), found.pattern, ok
}

// parseResult reads a file that has one value for each tag, and puts them at the number in its name. A number that
// no word explains must be the one that the file itself gives.
func parseResult(name string, file *io.SectionReader) ([]*series.Log, error) {
	if file.Size() > text.HeadSize {
		return nil, nil
	}
	found, _ := readResultName(name)
	// Under this name, the readers expect a single set of scores.
	as := "results" + path.Ext(name)
	if !found.counted {
		as = name
	}
	for _, read := range []func(string, *io.SectionReader) ([]*series.Log, error){history.Parse, table.Parse, printed.Parse} {
		// What fails here fails again, and is reported, under the reader's own format.
		if logs, _ := read(as, io.NewSectionReader(file, 0, file.Size())); len(logs) == 1 {
			return one(found.place(logs[0]), nil)
		}
	}
	return nil, nil
}

func (n resultName) place(read *series.Log) *series.Log {
	placed := &series.Log{StepsAreEpochs: n.epochs || !n.counted && read.StepsAreEpochs, Damage: read.Damage, Unfinished: read.Unfinished}
	for _, column := range read.Columns {
		point := column.Points().First()
		if column.Len() != 1 || !n.counted && (read.Unnumbered || point.Step != n.number) {
			return nil
		}
		if point.Step = n.number; column.Tag != "epoch" || !placed.StepsAreEpochs && !read.StepsAreEpochs {
			placed.Column(column.Tag).Add(point)
		}
	}
	if placed.Len() == 0 {
		return nil
	}
	return placed
}
