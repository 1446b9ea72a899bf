package parser

import (
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/history"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/parser/printed"
	"github.com/podium-ml/podium/parser/table"
	"github.com/podium-ml/podium/series"
)

var (
	countedName = lazy.Regexp(`(?i)(?:^|[^a-z])(?:(epoch|ep|e)|step|iter|iteration|checkpoint|ckpt)[-_= ]?(\d{1,18})(?:\D|$)`)
	// countedAfter has the word behind the number: 205-step-AUC.txt.
	countedAfter = lazy.Regexp(`(?i)^(\d{1,18})[-_](?:(epoch)|step|iter)[-_.]`)
	numberedName = lazy.Regexp(`()(\d{1,18})\.\w+$`)
	// roundName holds one long number, which ends as the steps of evaluations do, and as seeds, dates and IDs seldom do.
	roundName = lazy.Regexp(`^(?:\D*\d{1,2})?\D*[_-]()(\d{2,16}00)[_.-]\D*$`)
	// sizeWords explain a round number as something else than a step.
	sizeWords = metric.SetOf("seed n samples images imgs examples size len length dim top")
)

// resultName is what the name of one epoch's result file says, as in metrics_epoch_3.json.
type resultName struct {
	// pattern has * in place of the number.
	pattern string
	number  int64
	// counted says that a word or its form shows the number to be a step or, if epochs is set, an epoch.
	counted, epochs bool
}

func readResultName(name string) (found resultName, ok bool) {
	base := path.Base(name)
	if !slices.Contains([]string{".json", ".csv", ".txt", ".log"}, text.Extension(base)) || text.NamedAsOther(base) {
		return found, false
	}
	match := countedName().FindStringSubmatchIndex(base)
	found.epochs = match != nil && match[2] >= 0
	if after := countedAfter().FindStringSubmatchIndex(base); match == nil && after != nil {
		match, found.epochs = slices.Concat(after[:2], after[4:], after[2:4]), after[4] >= 0
	}
	if match == nil && strings.Contains(base, "00") && !sizeWords.AnyExact(metric.Words(base)) {
		match = roundName().FindStringSubmatchIndex(base)
	}
	if found.counted = match != nil; !found.counted {
		match = numberedName().FindStringSubmatchIndex(base)
	}
	// A console's output is a result only if it is an evaluation's.
	if match == nil || text.Extension(base) == ".log" && (!found.counted || !metric.SplitOf(metric.Words(base)).HeldOut()) {
		return found, false
	}
	// Eighteen digits always fit.
	found.number, _ = strconv.ParseInt(base[match[4]:match[5]], 10, 64)
	found.pattern = base[:match[4]] + "*" + base[match[5]:]
	return found, true
}

func resultsRun(name string) (dir, file string, ok bool) {
	found, ok := readResultName(name)
	if !ok {
		return "", "", false
	}
	return path.Dir(name), found.pattern, true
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
			return one(found.atItsStep(logs[0], text.Extension(name) == ".log"), nil)
		}
	}
	return one(found.loneScore(name, file), nil)
}

var (
	fraction = lazy.Regexp(`-?\d+\.\d+(?:[eE][-+]?\d+)?`)
	// nameParts are the words of a file's name, as they are written.
	nameParts = lazy.Regexp(`\pL[\pL\d]*`)
)

// loneScore reads a file that holds one fraction, and whose name says which score that is.
func (n resultName) loneScore(name string, file *io.SectionReader) *series.Log {
	words := slices.DeleteFunc(nameParts().FindAllString(text.Stem(n.pattern), -1), func(word string) bool {
		return !rows.IsScore(word) && !metric.IsSplitWord(strings.ToLower(word))
	})
	tag := strings.Join(words, "_")
	if !n.counted || text.Extension(name) != ".txt" || !rows.IsScore(tag) {
		return nil
	}
	// The readers have met any error already.
	all, _, _ := text.Head(file, text.HeadSize)
	written := fraction().FindAllString(all, 2)
	if len(written) != 1 {
		return nil
	}
	// It matched as a number.
	value, _ := strconv.ParseFloat(written[0], 64)
	log := &series.Log{StepsAreEpochs: n.epochs}
	log.Column(tag).Add(series.Point{Step: n.number, Value: value})
	return log
}

// atItsStep returns nil for a log that is more than one result. A printed evaluation may repeat its trials, of which the mean counts.
func (n resultName) atItsStep(read *series.Log, repeats bool) *series.Log {
	result := &series.Log{StepsAreEpochs: n.epochs || !n.counted && read.StepsAreEpochs, Damage: read.Damage, Unfinished: read.Unfinished}
	for _, column := range read.Columns {
		point := column.Points().First()
		if repeats && read.Unnumbered {
			point.Value = meanOf(column)
		} else if column.Len() != 1 || !n.counted && (read.Unnumbered || point.Step != n.number) {
			return nil
		}
		if point.Step = n.number; column.Tag != "epoch" || !result.StepsAreEpochs && !read.StepsAreEpochs {
			result.Column(column.Tag).Add(point)
		}
	}
	if result.Len() == 0 {
		return nil
	}
	return result
}

func meanOf(column *series.Column) (mean float64) {
	for point := range column.Points().All() {
		mean += point.Value / float64(column.Len())
	}
	return mean
}
