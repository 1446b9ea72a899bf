package text

import "strings"

// Untypeset puts ASCII in place of the blanks, signs and full-width digits that editors and input methods write in numbers and dates.
func Untypeset(text string) string {
	const fullWidth = '０' - '0'
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '０' && r <= '９', strings.ContainsRune("．－＋％", r):
			return r - fullWidth
		case strings.ContainsRune("\u00a0\u2009\u202f\u3000", r):
			return ' '
		case r == '\u2212':
			return '-'
		}
		return r
	}, text)
}
