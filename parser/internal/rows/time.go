package rows

import (
	"strings"
	"time"

	"github.com/podium-ml/podium/parser/internal/text"
)

// parseTime reads a date that starts with its year, and a time of day, as seconds since 1970. It is UTC unless it has a zone.
func parseTime(written string) (seconds float64, ok bool) {
	written = strings.Replace(strings.ReplaceAll(text.Untypeset(written), "/", "-"), " ", "T", 1)
	for _, layout := range []string{"2006-01-02T15:04:05", time.RFC3339} {
		if at, err := time.Parse(layout, written); err == nil {
			return float64(at.UnixMicro()) / 1e6, true
		}
	}
	return 0, false
}
