package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// figures are those of one round, by name. Times are in seconds, and sizes in bytes.
type figures map[string]float64

// step measures something, and adds it to the figures.
type step func(into figures) error

// medians runs the steps in turn, several times over, and returns each figure's median.
func (s Setup) medians(steps ...step) (figures, error) {
	all := map[string][]float64{}
	for range s.rounds {
		round := figures{}
		for _, measure := range steps {
			if err := measure(round); err != nil {
				return nil, err
			}
		}
		for name, value := range round {
			all[name] = append(all[name], value)
		}
	}
	medians := figures{}
	for name, values := range all {
		slices.Sort(values)
		medians[name] = values[len(values)/2]
	}
	return medians, nil
}

var loadCycle = regexp.MustCompile(`Finished load cycle \(([^)]+)\)`)

// peer takes the time that TensorBoard's loader reports for its load, which leaves out its start.
func (s Setup) peer(name, dir string, flags ...string) step {
	return func(into figures) error {
		loader, err := s.Loader()
		if err != nil {
			return err
		}
		cmd := exec.Command(loader, append([]string{"--logdir", dir, "--reload", "once", "-v", "--host", "127.0.0.1", "--port", "0"}, flags...)...)
		log, err := cmd.StderrPipe()
		if err = errors.Join(err, cmd.Start()); err != nil {
			return err
		}
		defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
		for lines := bufio.NewScanner(log); lines.Scan(); {
			if found := loadCycle.FindStringSubmatch(lines.Text()); found != nil {
				took, err := time.ParseDuration(found[1])
				into[name] = took.Seconds()
				return err
			}
		}
		return errors.New("TensorBoard's loader ended without loading")
	}
}

// process times a whole process, whose output must hold want. It removes remove, if given, before and after.
func process(name, want, remove string, program string, args ...string) step {
	return runBy((*exec.Cmd).Run, name, want, remove, program, args...)
}

func runBy(run func(*exec.Cmd) error, name, want, remove string, program string, args ...string) step {
	return func(into figures) error {
		if err := os.RemoveAll(remove); err != nil {
			return err
		}
		var out, log bytes.Buffer
		cmd := exec.Command(program, args...)
		if cmd.Stderr = &log; want != "" {
			cmd.Stdout = &out
		}
		start := time.Now()
		err := run(cmd)
		into[name] = time.Since(start).Seconds()
		if err != nil || !strings.Contains(out.String(), want) {
			return errors.Join(err, fmt.Errorf("%s %v did not give %q: %s%s", program, args, want, out.String(), log.String()))
		}
		return os.RemoveAll(remove)
	}
}

// watched is process, and adds the process's peak memory and the bytes that it read. Only Linux tells those; elsewhere they are 0.
func watched(name, want, remove string, program string, args ...string) step {
	return func(into figures) error {
		return runBy(func(cmd *exec.Cmd) error {
			// What a child has read is added to its parent's count when it ends. Its peak is asked for while it runs,
			// since the one reported at its end is never below the parent's own.
			before := procFigure("/proc/self/io", "rchar:")
			if err := cmd.Start(); err != nil {
				return err
			}
			ended := make(chan error)
			go func() { ended <- cmd.Wait() }()
			for status := fmt.Sprintf("/proc/%d/status", cmd.Process.Pid); ; {
				select {
				case err := <-ended:
					into[name+"Read"] = procFigure("/proc/self/io", "rchar:") - before
					return err
				case <-time.After(5 * time.Millisecond):
					into[name+"Memory"] = max(into[name+"Memory"], 1024*procFigure(status, "VmHWM:"))
				}
			}
		}, name, want, remove, program, args...)(into)
	}
}

func procFigure(file, label string) (figure float64) {
	text, _ := os.ReadFile(file)
	if _, rest, found := strings.Cut(string(text), label); found {
		_, _ = fmt.Sscan(rest, &figure)
	}
	return figure
}

// python runs a script that prints its own time, which so leaves out importing PyTorch, and then a text that must be want.
func (s Setup) python(name, want, script string, args ...string) step {
	return func(into figures) error {
		python, err := s.Python()
		if err != nil {
			return err
		}
		cmd := exec.Command(python, append([]string{"-c", script}, args...)...)
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		seconds, got, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		if err != nil || got != want {
			return errors.Join(err, fmt.Errorf("the script for %s gave %q, not %q", name, got, want))
		}
		into[name], err = strconv.ParseFloat(seconds, 64)
		return err
	}
}

func (s Setup) rank(dir, best string) step {
	return process("cli", best, "", s.CLI, "rank", dir, "--top", "1")
}

// page runs a job of e2e/measure.js in a new browser.
func (s Setup) page(job, dir, best string) step { return s.node("e2e/measure.js", job, dir, best) }

// node runs a script that prints its figures as JSON.
func (s Setup) node(args ...string) step {
	return func(into figures) error {
		cmd := exec.Command("node", args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), s.BrowserEnv...), os.Stderr
		out, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("running %s: %w", strings.Join(args, " "), err)
		}
		return json.Unmarshal(out, &into)
	}
}
