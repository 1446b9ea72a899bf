// Package history reads what a training dumped in one piece: lists of values by name, records, or a set of results.
// The file may be JSON, a printed Python value, a pickle or NumPy arrays. All become one kind of tree, which is then searched.
package history

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// The limits on a file, which is read whole.
const maxText, maxBinary = 256 << 20, 16 << 20

var (
	// scoreKey is found near the start of a history, whatever the file is called.
	scoreKey = lazy.Regexp(`(?i)loss|val(?:id|idation)?[_/ ]|accuracy`)
	listKey  = lazy.Regexp(`(?i)(?:loss|acc|epoch|val)[\w/ ]*["']?\s*[:=]\s*\[\s*(?:[-\d]|[\w.]+\(|\{)`)
	// recordWords name a .pt file that holds a history, not weights.
	recordWords = metric.SetOf("history hist losses log logs metrics stats results")
)

// Match reports whether a file is worth a look.
func Match(name string) bool {
	switch text.Extension(name) {
	case ".json", ".txt", ".pkl", ".pickle", ".npz":
		return !text.NamedAsOther(name)
	case ".csv":
		return rows.IsScore(text.Stem(name))
	case ".npy":
		return text.NamedAsLog(name) || rows.IsScore(text.Stem(name)) || text.NamedAsLog(path.Dir(name))
	case ".p", ".log", ".dat":
		return text.NamedAsLog(name) || rows.IsScore(text.Stem(name))
	case ".pt", ".pth", "":
		base := path.Base(name)
		return !strings.ContainsAny(base, "0123456789") && recordWords.AnyExact(metric.Words(base))
	}
	return false
}

// RunName returns what a file's run is called. Lists such as train_loss.npy and val_loss.npy form one.
func RunName(name string) string {
	words := metric.Words(text.Stem(name))
	if len(words) == 2 && slices.ContainsFunc(words, metric.IsSplitWord) && rows.IsScore(text.Stem(name)) {
		return "*" + path.Ext(name)
	}
	return path.Base(name)
}

// Parse reads a history. It returns no logs for a file that is none, and several where its keys tell trainings apart.
func Parse(name string, file *io.SectionReader) ([]*series.Log, error) {
	top, cut, err := decode(name, file)
	switch {
	case err != nil && text.NamedAsLog(name):
		return nil, &text.NothingError{Cause: err.Error()}
	case err != nil || top == nil:
		return nil, nil
	}
	if _, bare := top.(numbers); bare && !rows.IsScore(text.Stem(name)) && text.Extension(name) == ".npy" {
		return nil, &text.NothingError{Cause: "its name does not say what its numbers are; name it like val_loss.npy or eval_reward.npy"}
	}
	logs, err := search(name, top)
	switch {
	case len(logs) > 0 && cut:
		logs[0].Unfinished = "it is cut off; the values before that were kept"
	case len(logs) == 0 && err == nil && slices.Contains(metric.Words(path.Base(name)), "history"):
		err = &text.NothingError{Cause: "it holds no list of numbers that is named as a loss or another score"}
	}
	return logs, err
}

// decode returns a file's value, or nil if its start does not look like a history's.
func decode(name string, file *io.SectionReader) (top any, cut bool, err error) {
	start := make([]byte, min(file.Size(), 4<<10))
	if _, err := io.ReadFull(file, start); err != nil {
		return nil, false, err
	}
	decodeBinary, hinted := decodePickle, text.NamedAsLog(name) || rows.IsScore(text.Stem(name)) || scoreKey().Match(start)
	switch signature := string(start); {
	case strings.HasPrefix(signature, "PK\x03\x04"):
		top, err = decodeZip(name, file)
		return top, false, err
	case strings.HasPrefix(signature, "\x93NUMPY"):
		decodeBinary, hinted = decodeArray, hinted || file.Size() <= text.HeadSize
	case !strings.HasPrefix(signature, "\x80") && !slices.Contains([]string{".pkl", ".pickle", ".p"}, text.Extension(name)):
		return decodeText(name, file)
	}
	switch {
	case !hinted:
		return nil, false, nil
	case file.Size() > maxBinary:
		return nil, false, errTooLarge
	}
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if err == nil {
		top, err = decodeBinary(string(data))
	}
	return top, false, err
}

// assignment starts a line such as "val_loss = [0.5, 0.4]".
var assignment = lazy.Regexp(`^([A-Za-z][\w /@.-]*?)\s*[:=]\s*[\[{]`)

// counted is a name that holds its epoch or step, and says more: "Epoch 3 val".
var counted = lazy.Regexp(`(?i)(?:epoch|step|iter\w*) \d+\S* \w|\w (?:epoch|step|iter\w*) \d`)

func decodeText(name string, file *io.SectionReader) (top any, cut bool, err error) {
	all, whole, err := text.Head(file, text.HeadSize)
	if err != nil {
		return nil, false, err
	}
	top, cut = parseText(name, all)
	if top == nil || whole {
		return top, cut, nil
	}
	if _, bare := top.(numbers); !bare && !text.NamedAsLog(name) && !listKey().MatchString(all) {
		return nil, false, nil
	}
	if all, whole, err = text.Head(file, maxText); err == nil && !whole {
		err = errors.New("it is larger than 256 MiB, the limit for a history")
	}
	top, cut = parseText(name, all)
	return top, cut, err
}

// parseText reads one value, or one assignment after another, or bare numbers. Anything else gives nil.
func parseText(name, all string) (top any, cut bool) {
	l := literal{rest: pyjson.Unwrap(all)}
	switch first := l.peek(); {
	case first == '{', first == '[':
		top = l.value(0)
	case assignment().MatchString(l.rest):
		var d dict
		for found := assignment().FindStringSubmatch(l.rest); found != nil && !l.failed; found = assignment().FindStringSubmatch(l.rest) {
			if counted().MatchString(found[1]) {
				// That is a printed log.
				return nil, false
			}
			l.rest = l.rest[len(found[0])-1:]
			d = append(d, entry{found[1], l.value(0)})
			l.rest = strings.TrimSpace(l.rest)
		}
		top = d
	case rows.IsScore(text.Stem(name)):
		return bareNumbers(l.rest), false
	}
	if l.failed || strings.TrimSpace(l.rest) != "" {
		return nil, false
	}
	if records, ok := top.(list); ok && text.Extension(name) == ".json" && areRecords(records) {
		// That is a table.
		return nil, false
	}
	return top, l.cut
}

// bareNumbers reads a file of one number a line, or of one line of numbers, or of a step and a number a line.
func bareNumbers(all string) any {
	var b listBuilder
	for line := range strings.Lines(all) {
		l := literal{rest: "[" + line + "]"}
		row, ok := l.value(0).(numbers)
		switch {
		case !ok || l.failed:
			return nil
		case len(line) == len(all):
			return row
		case len(row.values) > 0:
			b.add(row)
		}
	}
	return b.result()
}
