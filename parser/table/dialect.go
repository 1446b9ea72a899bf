package table

import (
	"encoding/csv"
	"slices"
	"strings"
)

// maxTitle is how many lines may stand above the header.
const maxTitle = 50

// ownHeaders begin the CSV files that Podium writes. They repeat logs and are not logs.
var ownHeaders = []string{"run,tag,step,value,wall_time,log", "rank,group,path,run,step,value"}

// dialect is how a delimited file is written.
type dialect struct {
	// separator is a space where any run of blanks separates.
	separator rune
	decimals  decimals
	header    string
}

// split returns a line's trimmed fields, reusing fields.
func (d dialect) split(line string, fields []string) []string {
	fields = fields[:0]
	switch {
	case d.separator == ' ':
		return slices.AppendSeq(fields, strings.FieldsSeq(line))
	case strings.Contains(line, `"`):
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = d.separator, true, d.separator != '\t'
		// With LazyQuotes one line cannot fail to parse.
		quoted, _ := reader.Read()
		fields = append(fields, quoted...)
	default:
		fields = slices.AppendSeq(fields, strings.SplitSeq(line, string(d.separator)))
	}
	for i, field := range fields {
		fields[i] = strings.TrimSpace(field)
	}
	return fields
}

func (d dialect) columns(header string) []column {
	var columns []column
	for _, name := range d.split(strings.TrimPrefix(header, "#"), nil) {
		columns = append(columns, describeColumn(name))
	}
	return columns
}

// sniff finds the header and the dialect in a file's first lines.
func sniff(head []string, namedAsLog bool) (dialect, bool) {
	for i, line := range head[:min(len(head), maxTitle)] {
		if slices.ContainsFunc(ownHeaders, func(own string) bool { return strings.HasPrefix(line, own) }) {
			break
		}
		for _, separator := range ",;\t| " {
			d := dialect{separator: separator, header: line}
			columns := d.columns(line)
			if len(columns) < 2 || !hasAxis(columns) || !d.isHeader(line) {
				continue
			}
			if d.fits(columns, head[i+1:], namedAsLog) {
				return d, true
			}
		}
	}
	return dialect{}, false
}

// isHeader tells names from a line such as "epoch 1 loss 0.5".
func (d dialect) isHeader(line string) bool {
	fields := d.split(line, nil)
	numbers := 0
	for _, field := range fields {
		if _, err := pointDecimals.parse(field); err == nil {
			numbers++
		}
	}
	return 4*numbers < len(fields)
}

// fits checks the rows below a header, and learns the decimal mark from them.
func (d *dialect) fits(columns []column, body []string, namedAsLog bool) bool {
	axis := slices.IndexFunc(columns, func(c column) bool { return c.role == roleStep })
	if axis < 0 {
		axis = slices.IndexFunc(columns, func(c column) bool { return c.role == roleEpoch })
	}
	var fields []string
	votes := map[decimals]int{}
	steps := map[string]bool{}
	filled, numbered := 0, 0
	for _, line := range body[:min(len(body), 200)] {
		if fields = d.split(line, fields); allBlank(fields) {
			continue
		}
		filled++
		if axis < len(fields) && (isBlank(fields[axis]) || isPosition(fields[axis])) {
			numbered++
			steps[fields[axis]] = true
		}
		// A real header follows a title that happens to name an epoch.
		if filled == 1 && numbered == 0 && hasAxis(d.columns(line)) && line != d.header {
			return false
		}
		for _, field := range fields {
			votes[evidence(field)]++
		}
	}
	switch {
	case votes[commaDecimals] > votes[pointDecimals]:
		d.decimals = commaDecimals
	case votes[pointDecimals] > 0 || d.separator == ',' && !strings.Contains(strings.Join(body, ""), `"`):
		d.decimals = pointDecimals
	}
	if 2*numbered < filled || filled == 0 && d.separator == ' ' {
		return false
	}
	// A data set may have a "step" too, but many rows share each one.
	return hasQuality(columns) || namedAsLog || 2*len(steps) > filled
}

func isPosition(text string) bool {
	_, err := parsePosition(text, pointDecimals)
	return err == nil
}

// parsePosition reads a step or an epoch, which may be written "3/100". Here 1,000 is never ambiguous.
func parsePosition(text string, marks decimals) (float64, error) {
	text, _, _ = strings.Cut(text, "/")
	if marks == unknownDecimals {
		marks = pointDecimals
	}
	return marks.parse(text)
}

func allBlank(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return field != "" })
}
