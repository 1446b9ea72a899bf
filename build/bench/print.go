package bench

import (
	"fmt"
	"strings"
)

func printHeader(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// printRow takes text, and times in seconds.
func printRow(cells ...any) {
	for _, cell := range cells {
		if seconds, ok := cell.(float64); ok && seconds < 1 {
			cell = fmt.Sprintf("%.0f ms", 1000*seconds)
		} else if ok {
			cell = fmt.Sprintf("%.2f s", seconds)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func ratio(a, b float64) string { return fmt.Sprintf("%.2fx", a/b) }

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }

func longestTask(m figures) any {
	if m["longTask"] == 0 {
		return "< 50 ms"
	}
	return m["longTask"]
}

func bytesPerPoint(in input, m figures) string {
	if in.points < 1e6 {
		return megabytes(m["memory"]) + " in all"
	}
	return fmt.Sprintf("%.1f", m["memory"]/float64(in.points))
}
