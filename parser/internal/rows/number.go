package rows

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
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
	groupedByComma = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	groupedByPoint = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
	pointFraction  = regexp.MustCompile(`^[-+]?[\d,]*\.\d+([eE][-+]?\d+)?$`)
	commaFraction  = regexp.MustCompile(`^[-+]?[\d.]*,\d+([eE][-+]?\d+)?$`)
	// wrapped matches what Python prints for a value that was not unpacked: tensor(0.5), [0.5], np.float32(0.5).
	wrapped = regexp.MustCompile(`^(?:[\w.]+\(|\[)\[?([-+\w.]+)\]?(?:\)|\]|, [a-z].*\))$`)
	// counted matches a step or an epoch with words around it: [1/100], Epoch 1, epoch_3, 2 of 10.
	counted = regexp.MustCompile(`^[\[(]?\s*(?i:(?:epoch|ep|e|step|iter|iteration)[ _:#-]*)?[\[(]?\s*(\d[\d.,]*)\s*(?:(?:/|of)\s*\d+)?[\])]?:?$`)

	spelling = strings.NewReplacer("\u2212", "-", "\u00a0", "", "\u202f", "", "\u2009", "", " ", "", "'", "", "\u2019", "", "%", "")
)

// Evidence returns the decimal mark that a cell proves, if any.
func Evidence(text string) Decimals {
	switch text = spelling.Replace(text); {
	case commaFraction.MatchString(text) && !groupedByComma.MatchString(text):
		return CommaDecimals
	case pointFraction.MatchString(text) && !groupedByPoint.MatchString(text):
		return PointDecimals
	}
	return UnknownDecimals
}

// Parse reads a number as people and programs write it.
func (d Decimals) Parse(text string) (float64, error) {
	if d != CommaDecimals {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number, nil
		}
	}
	if !strings.ContainsAny(text, "0123456789") && len(text) > len("-infinity") {
		return 0, errNotNumber
	}
	if inner := wrapped.FindStringSubmatch(text); inner != nil {
		return PointDecimals.Parse(inner[1])
	}
	text = spelling.Replace(text)
	hasPoint, hasComma := strings.Contains(text, "."), strings.Contains(text, ",")
	switch {
	case hasPoint && (hasComma || d == CommaDecimals) && groupedByPoint.MatchString(text):
		text = strings.ReplaceAll(text, ".", "")
	case hasComma && d != CommaDecimals && groupedByComma.MatchString(text):
		if d == UnknownDecimals && !hasPoint && strings.Count(text, ",") == 1 {
			return 0, errAmbiguous
		}
		text = strings.ReplaceAll(text, ",", "")
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return 0, errNotNumber
	}
	return number, nil
}

// IsBlank reports whether a cell is one of the usual ways to write "no value".
func IsBlank(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "--", "–", "—", "na", "n/a", "#n/a", "none", "null":
		return true
	}
	return false
}

// Position reads a step or an epoch. Here 1,000 is never ambiguous.
func (d Decimals) Position(text string) (float64, error) {
	if d == UnknownDecimals {
		d = PointDecimals
	}
	if strings.ContainsAny(text, "/:[(eEiIsSf") {
		if inner := counted.FindStringSubmatch(text); inner != nil {
			text = inner[1]
		}
	}
	return d.Parse(text)
}
