package printed

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// maxNotebook bounds a notebook, which is read whole.
const maxNotebook = 64 << 20

// MatchNotebook reports whether a path names a Jupyter notebook.
func MatchNotebook(name string) bool { return text.Extension(name) == ".ipynb" }

// ParseNotebook reads what a notebook's cells printed. Each cell that printed a training gives a run.
func ParseNotebook(_ string, file *io.SectionReader) ([]*series.Log, error) {
	if file.Size() > maxNotebook {
		return nil, &text.NothingError{Cause: fmt.Sprintf("it is larger than %d MiB, the limit for a notebook", maxNotebook>>20)}
	}
	notebook, _, err := text.Head(file, maxNotebook)
	if err != nil {
		return nil, err
	}
	var all []*series.Log
	number := 0
	for _, cell := range pyjson.Parse(notebook).Field("cells").Members() {
		number++
		output := outputOf(cell)
		logs, err := Parse("cell.out", io.NewSectionReader(strings.NewReader(output), 0, int64(len(output))))
		if err != nil && !errors.Is(err, text.ErrNotALog) {
			return nil, err
		}
		for _, log := range logs {
			log.Part = path.Join(fmt.Sprint("cell", number), log.Part)
		}
		all = append(all, logs...)
	}
	if len(all) == 1 {
		all[0].Part = ""
	}
	return all, nil
}

// outputOf returns what a cell wrote to its standard output and error, which is stored whole or line by line.
func outputOf(cell pyjson.Value) string {
	var output strings.Builder
	for _, stream := range cell.Field("outputs").Members() {
		lines := stream.Field("text")
		whole, _ := lines.Text()
		output.WriteString(whole)
		for _, line := range lines.Members() {
			content, _ := line.Text()
			output.WriteString(content)
		}
	}
	return output.String()
}
