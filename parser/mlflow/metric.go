package mlflow

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"

	"github.com/podium-ml/podium/series"
)

func readMetric(lines *bufio.Reader, log *series.Log, tag string) error {
	column := log.Column(tag)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		if err == io.EOF {
			if len(bytes.TrimSpace(line)) > 0 {
				log.Unfinished = fmt.Sprintf("it is cut off in line %d; the lines before it were kept", number)
			}
			return nil
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if point, ok := parseLine(line); ok {
			column.Add(point)
		} else {
			log.Damagef("line %d is not \"milliseconds value step\", and was left out", number)
		}
	}
}

// parseLine reads "milliseconds value step". Old stores have no step; new ones may add a data set.
func parseLine(line []byte) (series.Point, bool) {
	space := []byte{' '}
	timeText, line, _ := bytes.Cut(line, space)
	valueText, line, hasStep := bytes.Cut(line, space)
	stepText, _, _ := bytes.Cut(line, space)
	milliseconds, timeErr := strconv.ParseInt(string(timeText), 10, 64)
	value, valueErr := strconv.ParseFloat(string(valueText), 64)
	step, stepErr := strconv.ParseInt(string(stepText), 10, 64)
	return series.Point{Step: step, Time: float64(milliseconds) / 1000, Value: value},
		timeErr == nil && valueErr == nil && (stepErr == nil || !hasStep)
}
