package table

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// decimals is the mark that a file puts before fractions.
type decimals int

const (
	unknownDecimals decimals = iota
	pointDecimals
	commaDecimals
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

	spelling = strings.NewReplacer("\u2212", "-", "\u00a0", "", "\u202f", "", "\u2009", "", " ", "", "'", "", "\u2019", "", "%", "")
)

// evidence returns the decimal mark that a cell proves, if any.
func evidence(text string) decimals {
	switch text = spelling.Replace(text); {
	case commaFraction.MatchString(text) && !groupedByComma.MatchString(text):
		return commaDecimals
	case pointFraction.MatchString(text) && !groupedByPoint.MatchString(text):
		return pointDecimals
	}
	return unknownDecimals
}

func (d decimals) parse(text string) (float64, error) {
	if d != commaDecimals {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number, nil
		}
	}
	if !strings.ContainsAny(text, "0123456789") && len(text) > len("-infinity") {
		return 0, errNotNumber
	}
	if inner := wrapped.FindStringSubmatch(text); inner != nil {
		return pointDecimals.parse(inner[1])
	}
	text = spelling.Replace(text)
	hasPoint, hasComma := strings.Contains(text, "."), strings.Contains(text, ",")
	switch {
	case hasPoint && (hasComma || d == commaDecimals) && groupedByPoint.MatchString(text):
		text = strings.ReplaceAll(text, ".", "")
	case hasComma && d != commaDecimals && groupedByComma.MatchString(text):
		if d == unknownDecimals && !hasPoint && strings.Count(text, ",") == 1 {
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

// isBlank reports whether a cell is one of the usual ways to write "no value".
func isBlank(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "--", "–", "—", "na", "n/a", "#n/a", "none", "null":
		return true
	}
	return false
}
