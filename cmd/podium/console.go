package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/podium-ml/podium/engine"
)

// progressDelay keeps a bar from flashing up for a job that is over at once.
const progressDelay = 200 * time.Millisecond

// console is where results, notes and progress go.
type console struct {
	out, err io.Writer
	// colour and showProgress are set for terminals.
	colour, showProgress bool

	lock    sync.Mutex
	job     string
	started time.Time
	bar     *progressbar.ProgressBar
}

func newConsole(out, err io.Writer) *console {
	c := &console{out: out, err: err, showProgress: isTerminal(err)}
	c.colour = isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return c
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isUnsafe reports whether a terminal would act on a character, or let it reorder the line.
func isUnsafe(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// plain makes users' text safe for a terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnsafe(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// data returns where to write CSV or JSON: untouched to a file or a pipe, and made safe for a terminal.
func (c *console) data() io.Writer {
	if isTerminal(c.out) {
		return plainLines{c.out}
	}
	return c.out
}

type plainLines struct{ out io.Writer }

func (p plainLines) Write(data []byte) (int, error) {
	lines := strings.Split(string(data), "\n")
	for i, line := range lines {
		lines[i] = plain(line)
	}
	_, err := io.WriteString(p.out, strings.Join(lines, "\n"))
	return len(data), err
}

// notef writes a line to standard error, where a failure to write cannot be reported.
func (c *console) notef(format string, args ...any) {
	c.endProgress()
	_, _ = fmt.Fprintln(c.err, plain(fmt.Sprintf(format, args...)))
}

// report prints an error, if there is one, so that what explains it can follow.
func (c *console) report(err error) error {
	if err == nil {
		return nil
	}
	c.notef("podium: %s", engine.Explain(err))
	return reportedError{err}
}

func (c *console) notes(notes []string) {
	for _, note := range notes {
		c.notef("note: %s", note)
	}
}

// printf writes a line of the result.
func (c *console) printf(format string, args ...any) error {
	c.endProgress()
	_, err := fmt.Fprintln(c.out, plain(fmt.Sprintf(format, args...)))
	return err
}

func (c *console) bold(text string) string {
	if c.colour {
		return "\x1b[1m" + text + "\x1b[0m"
	}
	return text
}

func (c *console) progress(job string, done, total int64) {
	if !c.showProgress || total == 0 {
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if job != c.job {
		c.clearBar()
		c.job, c.started = job, time.Now()
	}
	if c.bar == nil && time.Since(c.started) > progressDelay {
		c.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(c.err), progressbar.OptionSetDescription(job),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if c.bar != nil {
		_ = c.bar.Set64(min(done, total)) // A bar that cannot be drawn is no reason to stop.
	}
}

func (c *console) endProgress() {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.clearBar()
}

func (c *console) clearBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	c.bar, c.job = nil, ""
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printRows prints cells in columns.
func (c *console) printRows(rows [][]string) error {
	var padded, out strings.Builder
	table := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(table, plain(cell), "\t")
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // It writes to memory.
	for line := range strings.Lines(padded.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	c.endProgress()
	_, err := io.WriteString(c.out, out.String())
	return err
}
