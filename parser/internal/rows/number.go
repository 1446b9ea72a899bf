package rows

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/parser/internal/text"
)

// Decimals is the mark that a file puts before fractions.
type Decimals int

// The marks.
const (
	UnknownDecimals Decimals = iota
	PointDecimals
	CommaDecimals
)

var (
	errNotNumber = errors.New("not a number")
	errAmbiguous = errors.New("could be a fraction or a number of thousands; save the file with decimal points and without thousands separators")

	// grouped matches digits in threes, as in 1,234 or 12.345.678, with an optional fraction.
	groupedByComma = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	groupedByPoint = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
	pointFraction  = lazy.Regexp(`^[-+]?[\d,]*\.\d+([eE][-+]?\d+)?$`)
	commaFraction  = lazy.Regexp(`^[-+]?[\d.]*,\d+([eE][-+]?\d+)?$`)
	// wrapped matches what Python prints for a value that was not unpacked: tensor(0.5), [0.5], np.float32(0.5).
	wrapped = lazy.Regexp(`^(?:[\w.]+\(|\[)\[?([-+\w.]+)\]?(?:\)|\]|, [a-z].*\))$`)
	// counted matches a step or an epoch with words around it: [1/100], Epoch 1, epoch_3, 2 of 10.
	counted = lazy.Regexp(`^[\[(]?\s*(?i:(?:epoch|ep|e|step|iter|iteration)[ _:#-]*)?[\[(]?\s*(\d[\d.,]*)\s*(?:(?:/|of)\s*\d+)?[\])]?:?$`)

	ornaments = strings.NewReplacer(" ", "", "'", "", "\u2019", "", "%", "")
)

// plainSpelling leaves of a number its sign, digits, points and commas.
func plainSpelling(written string) string { return ornaments.Replace(text.Untypeset(written)) }

// Evidence returns the decimal mark that a cell proves, if any.
func Evidence(cell string) Decimals {
	switch cell = plainSpelling(cell); {
	case commaFraction().MatchString(cell) && !groupedByComma().MatchString(cell):
		return CommaDecimals
	case pointFraction().MatchString(cell) && !groupedByPoint().MatchString(cell):
		return PointDecimals
	}
	return UnknownDecimals
}

// Parse reads a number as people and programs write it.
func (d Decimals) Parse(cell string) (float64, error) {
	if d != CommaDecimals {
		if number, err := strconv.ParseFloat(cell, 64); err == nil {
			return number, nil
		}
	}
	if !strings.ContainsFunc(cell, unicode.IsDigit) && len(cell) > len("-infinity") {
		return 0, errNotNumber
	}
	if inner := wrapped().FindStringSubmatch(cell); inner != nil {
		return PointDecimals.Parse(inner[1])
	}
	cell = plainSpelling(cell)
	hasPoint, hasComma := strings.Contains(cell, "."), strings.Contains(cell, ",")
	switch {
	case hasPoint && (hasComma || d == CommaDecimals) && groupedByPoint().MatchString(cell):
		cell = strings.ReplaceAll(cell, ".", "")
	case hasComma && d != CommaDecimals && groupedByComma().MatchString(cell):
		if d == UnknownDecimals && !hasPoint && strings.Count(cell, ",") == 1 {
			return 0, errAmbiguous
		}
		cell = strings.ReplaceAll(cell, ",", "")
	}
	number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil {
		return 0, errNotNumber
	}
	return number, nil
}

// IsBlank reports whether a cell is one of the usual ways to write "no value".
func IsBlank(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "na", "n/a", "#n/a", "none", "null":
		return true
	}
	return false
}

// Position reads a step or an epoch. Here 1,000 is never ambiguous.
func (d Decimals) Position(cell string) (float64, error) {
	if d == UnknownDecimals {
		d = PointDecimals
	}
	if strings.ContainsAny(cell, "/:[(eEiIsSf") {
		if inner := counted().FindStringSubmatch(cell); inner != nil {
			cell = inner[1]
		}
	}
	return d.Parse(cell)
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'g', -1, 64) }

// IsStep reports whether a number fits on an axis.
func IsStep(number float64) bool { return math.Abs(number) < 1<<62 }
