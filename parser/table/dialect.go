package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
)

const (
	// maxTitle is how many lines may stand above the header.
	maxTitle = 50
	// sniffRows is how many rows below a header are checked against it.
	sniffRows = 200
)

// yoloRow is a row of the results.txt that YOLOv5 and YOLOv7 write without a header.
var (
	yoloRow   = lazy.Regexp(`^\s*\d+/\d+\s+[\d.]+G(\s+\S+){13}\s*$`)
	yoloNames = strings.Fields(`epoch gpu_mem train/box_loss train/obj_loss train/cls_loss train/total_loss labels img_size
		metrics/precision metrics/recall metrics/mAP_0.5 metrics/mAP_0.5:0.95 val/box_loss val/obj_loss val/cls_loss`)
)

// dialect is how a delimited file is written.
type dialect struct {
	// separator is a space where any run of blanks separates.
	separator rune
	decimals  rows.Decimals
	// header is the line that names stand in, if they are in the file.
	header string
	names  []string
}

// lineFeeder hands a CSV reader one line at a time, so that the line's number is known for each record.
type lineFeeder struct {
	lines   *text.Lines
	line    []byte
	pending []byte
}

func (f *lineFeeder) Read(to []byte) (int, error) {
	if len(f.pending) == 0 {
		if !f.lines.Scan() {
			return 0, io.EOF
		}
		f.line = append(append(f.line[:0], f.lines.Bytes()...), '\n')
		f.pending = f.line
	}
	count := copy(to, f.pending)
	f.pending = f.pending[count:]
	return count, nil
}

// records returns a function that reads the next record from lines.
func (d dialect) records(lines *text.Lines) func() ([]string, error) {
	if d.separator != ' ' {
		return d.recordsOf(&lineFeeder{lines: lines})
	}
	return func() ([]string, error) {
		if !lines.Scan() {
			return nil, io.EOF
		}
		return strings.Fields(lines.Text()), nil
	}
}

func (d dialect) recordsOf(stream io.Reader) func() ([]string, error) {
	reader := csv.NewReader(stream)
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = d.separator, true, d.separator != '\t'
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	return func() ([]string, error) {
		fields, err := reader.Read()
		for i, field := range fields {
			fields[i] = strings.TrimSpace(field)
		}
		return fields, err
	}
}

// split returns the records of some lines.
func (d dialect) split(lines ...string) (records [][]string) {
	if d.separator == ' ' {
		for _, line := range lines {
			records = append(records, strings.Fields(line))
		}
		return records
	}
	// With LazyQuotes the only error is the end.
	for next := d.recordsOf(strings.NewReader(strings.Join(lines, "\n"))); ; {
		fields, err := next()
		if err != nil {
			return records
		}
		records = append(records, slices.Clone(fields))
	}
}

func describe(names []string) []*rows.Column {
	columns := make([]*rows.Column, len(names))
	for i, name := range names {
		columns[i] = new(rows.Describe(name))
	}
	return columns
}

// sniff finds the header and the dialect in a file's first lines.
func sniff(name string, head []string) (dialect, error) {
	if len(head) > 0 && yoloRow().MatchString(head[0]) {
		return dialect{separator: ' ', decimals: rows.PointDecimals, names: yoloNames}, nil
	}
	// A header with a step or an epoch is the surer one, so a title that names a loss cannot hide it.
	for _, wanted := range []func([]*rows.Column) bool{rows.HasAxis, hasScore} {
		for i, line := range head[:min(len(head), 2*maxTitle)] {
			switch d, found := headerIn(line, head[i+1:min(len(head), i+1+sniffRows)], name, wanted); {
			case found && i < maxTitle:
				return d, nil
			case found:
				return dialect{}, &text.NothingError{Cause: fmt.Sprintf("its header is not within the first %d lines", maxTitle)}
			}
		}
	}
	if d, found := withoutHeader(head); found && text.NamedAsLog(name) {
		return d, nil
	}
	if extension := text.Extension(name); len(head) > 0 && text.NamedAsLog(name) && (extension == ".csv" || extension == ".tsv") {
		return dialect{}, &text.NothingError{Cause: "it has no header that names a step, an epoch or a loss"}
	}
	return dialect{}, text.ErrNotALog
}

// withoutHeader finds rows of bare numbers of which the first counts up. Their columns go by their places.
func withoutHeader(head []string) (dialect, bool) {
	const fewest = 3
	for _, separator := range ",\t " {
		d := dialect{separator: separator, decimals: rows.PointDecimals}
		records := d.split(head[:min(len(head), fewest)]...)
		if len(records) < fewest || len(records[0]) < 2 || slices.ContainsFunc(slices.Concat(records...), func(field string) bool { return !isPosition(field) }) {
			continue
		}
		first, err1 := strconv.Atoi(records[0][0])
		second, err2 := strconv.Atoi(records[1][0])
		if err1 != nil || err2 != nil || second <= first {
			continue
		}
		if d.names = []string{"step"}; second == first+1 {
			d.names[0] = "epoch"
		}
		for i := 2; i <= len(records[0]); i++ {
			d.names = append(d.names, fmt.Sprint("column ", i))
		}
		return d, true
	}
	return dialect{}, false
}

func headerIn(line string, body []string, name string, wanted func([]*rows.Column) bool) (dialect, bool) {
	for _, separator := range ",;\t| " {
		// A single column has none.
		if !strings.ContainsRune(line, separator) && (separator != ',' || strings.ContainsAny(line, ";\t|")) {
			continue
		}
		d := dialect{separator: separator, header: line}
		if d.names = slices.Concat(d.split(strings.TrimPrefix(line, "#"))...); len(d.names) == 0 || len(d.names) == 1 && !rows.IsScore(line) || !areNames(d.names) {
			continue
		}
		if columns := describe(d.names); wanted(columns) && d.fits(columns, body, text.NamedAsLog(name)) {
			return d, true
		}
	}
	return dialect{}, false
}

func hasScore(columns []*rows.Column) bool {
	return rows.TrialColumn(columns) >= 0 || slices.ContainsFunc(columns, func(c *rows.Column) bool { return c.Quality && rows.IsScore(c.Name) })
}

func isHeldOut(column *rows.Column) bool {
	return column.Quality && metric.Describe(column.Name).Split.HeldOut()
}

// These are what a printed line has and a column's name has not.
var (
	timeOfDay      = lazy.Regexp(`\d:\d\d:\d\d`)
	halfTuple      = lazy.Regexp(`^\(\w+,$|\w \(\w+$`)
	labelledNumber = lazy.Regexp(`[:= ]-?\d+\.\d|[:=] *\d|(?i:epoch|step|iter)\W+\d`)
)

// areNames tells names from a line such as "epoch 1 loss 0.5".
func areNames(fields []string) bool {
	if slices.ContainsFunc(fields, timeOfDay().MatchString) || slices.ContainsFunc(fields, halfTuple().MatchString) {
		return false
	}
	numbers, labelled := 0, 0
	for _, field := range fields {
		if isPosition(field) {
			numbers++
		} else if labelledNumber().MatchString(field) && !strings.Contains(field, ".95") {
			labelled++
		}
	}
	return 4*numbers < len(fields) && 4*labelled < len(fields)
}

// fits checks the rows below a header, and learns the decimal mark from them.
func (d *dialect) fits(columns []*rows.Column, body []string, namedAsLog bool) bool {
	key := -1
	for _, role := range []rows.Role{rows.Epoch, rows.Step} {
		counters := slices.DeleteFunc(slices.Clone(columns), func(c *rows.Column) bool { return c.Role != role || key >= 0 && c.Total })
		if len(counters) > 0 {
			key = slices.Index(columns, slices.MinFunc(counters, func(a, b *rows.Column) int { return a.Rank - b.Rank }))
		}
	}
	if key < 0 {
		key = max(rows.TrialColumn(columns), slices.IndexFunc(columns, func(c *rows.Column) bool { return c.Quality && rows.IsScore(c.Name) }))
	}
	votes, steps := map[rows.Decimals]int{}, map[string]bool{}
	filled, numbered, full := 0, 0, 0
	for _, fields := range d.split(body...) {
		if allBlank(fields) {
			continue
		}
		filled++
		if key < len(fields) && (rows.IsBlank(fields[key]) || isPosition(fields[key])) && len(fields) >= min(len(columns), 2) {
			numbered++
			steps[fields[key]] = true
		}
		if len(fields) == len(columns) {
			full++
		}
		// A real header follows a title that happens to name an epoch.
		if filled == 1 && numbered == 0 && !slices.Equal(fields, d.names) && rows.HasAxis(describe(fields)) {
			return false
		}
		for _, field := range fields {
			votes[rows.Evidence(field)]++
		}
	}
	switch {
	case votes[rows.CommaDecimals] > votes[rows.PointDecimals]:
		d.decimals = rows.CommaDecimals
	case votes[rows.PointDecimals] > 0 || d.separator == ',' && !strings.Contains(strings.Join(body, ""), `"`):
		d.decimals = rows.PointDecimals
	}
	// Any sentence splits at blanks, and many name a loss, so such headers need rows that fill them.
	unsure := d.separator == ' ' || !rows.HasAxis(columns)
	if 2*numbered < filled || unsure && (full == 0 || d.separator == ' ' && 2*full < filled) {
		return false
	}
	// A data set may have a "step" too, but many rows share each one.
	return rows.HasQuality(columns) || namedAsLog || 2*len(steps) > filled
}

func isPosition(field string) bool {
	_, err := rows.PointDecimals.Position(field)
	return err == nil
}

func allBlank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return field != "" })
}
