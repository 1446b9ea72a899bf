// Package printed reads what a training wrote to its console. It knows no trainer, and works in four stages:
//
//   - A line is split into its numbers and a skeleton, which holds the rest.
//   - The words of each new skeleton are read once, into a shape: which number is a counter, and which a value of what.
//   - Lines that say something go into a journal, in which a progress bar keeps only its last state.
//   - At the end the journal shows which counters are the training's and which values repeat, and those become series.
package printed

import (
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

const (
	// maxLine is the longest line that is read. Longer ones are dumps of data or settings.
	maxLine = 16 << 10
	// maxShapes bounds the memory for skeletons, of which generated text makes a new one in every line.
	maxShapes = 20_000
	// patience is how far a file that is named as a log is searched for a first score. Others get text.HeadSize.
	patience = 16 << 20
	// maxValues keeps the journal's indexes within 32 bits.
	maxValues = 1 << 30
)

var (
	// consoleName is how consoles are saved: train.log, nohup.out, train.log.1, log.rank0, stdout and train_output,
	// and by schedulers job.o4711, job.o4711.2 and out.job.4711.
	consoleName = lazy.Regexp(`(?i)(?:\.|^|[_-])(?:log|out|err|output|stdout|stderr)(?:[._-](?:rank)?\d+)*$|\.[oe]\d{3,}(?:[.-]\d+)?$|^(?:log|out|err|output|stdout|stderr)[._-].*[._-]\d{3,}$`)
	// toolLog is what trackers log about themselves.
	toolLog = lazy.Regexp(`wandb/(?:.*/)?debug(?:-internal|-core|-cli[^/]*)?\.log$`)
)

// Match reports whether a file is worth a look.
func Match(name string) bool {
	switch text.Extension(name) {
	case ".txt", ".csv":
		return !text.NamedAsOther(name)
	case ".md":
		return text.NamedAsLog(name) && !text.NamedAsOther(name)
	case "":
		if text.NamedAsLog(path.Dir(name)) && !text.NamedAsOther(name) {
			return true
		}
	case ".pt", ".pth", ".json", ".png", ".jpg", ".safetensors":
		// Most of a large folder is passed over here, which is quicker than the expression.
		return false
	}
	return consoleName().MatchString(path.Base(name)) && !toolLog().MatchString(name)
}

// namedAsPrinted reports whether a file's name promises a log.
func namedAsPrinted(name string) bool {
	return consoleName().MatchString(path.Base(name)) || text.NamedAsLog(name) && text.Extension(name) == ".txt"
}

// Parse reads a printed log. It returns several logs where the lines count folds.
func Parse(name string, file *io.SectionReader) ([]*series.Log, error) {
	r := newReader()
	if err := r.readAll(name, file, r.read); err != nil {
		return nil, err
	}
	logs, err := r.logs(text.NamedAsScores(name) && file.Size() <= text.HeadSize)
	switch {
	case len(logs) > 0:
		logs[0].Unfinished = r.unfinished
	case err == nil && file.Size() > 0 && namedAsPrinted(name):
		err = &text.NothingError{Cause: "no labelled number, such as a loss, repeats in its lines; a pattern can say how to read them"}
	}
	return logs, err
}

// reader fills a journal from lines.
type reader struct {
	journal
	scan
	lines  *text.Lines
	shapes map[string]*shape
	// Once many skeletons have been interpreted, new ones go through the sieve. Silence is the shape of those that say nothing.
	interpreted int
	sieve       sieve
	silence     *shape
	// scored is set once a line has had a measure of quality, and counts once one has started with an epoch or a step.
	scored, counts bool

	// epoch is the last one written, and section the split that the last heading announced.
	epoch   float64
	section string
	// banner says that the last line held only a split and a count, as "=== validate epoch 3 ===" does.
	banner bool
	// bars are the latest progress bars; box is the index of the first row of the drawn table that is being read.
	bars []drawing
	box  int
	// columns are the names in the last line that looked like a table's header.
	columns []string
	// subject is the index of the mention of a checkpoint that the lines since then may be scoring.
	subject    int
	unfinished string
}

func newReader() *reader {
	return &reader{shapes: map[string]*shape{}, silence: newShape(), epoch: math.NaN(), subject: absent}
}

// readAll hands each line to read, and gives up on a file whose start shows no score.
func (r *reader) readAll(name string, file *io.SectionReader, read func(line []byte)) error {
	head, _, err := text.Head(file, 4<<10)
	switch {
	case err != nil:
		return err
	case text.IsBinary(head):
		return text.ErrNotALog
	}
	limit, promised := int64(text.HeadSize), namedAsPrinted(name)
	if promised {
		limit = patience
	}
	for r.lines = text.NewLines(file); r.lines.Scan(); {
		if line := r.lines.Bytes(); len(line) <= maxLine {
			read(line)
		}
		switch {
		case r.tags > series.MaxTags, len(r.kinds) > series.MaxTags:
			return series.ErrTooManyTags
		case len(r.values) > maxValues:
			return fmt.Errorf("it holds more than %d values, the limit for a printed log", maxValues)
		case r.scored && (promised || r.counts) || r.lines.Offset < limit:
		case promised:
			return &text.NothingError{Cause: fmt.Sprintf("its first %d MiB hold no loss or other score", patience>>20)}
		default:
			return text.ErrNotALog
		}
	}
	if r.lines.Err() != nil && !r.scored && !promised {
		return text.ErrNotALog
	}
	return r.lines.Err()
}

func (r *reader) shapeOf(line []byte) *shape {
	r.scan.read(line)
	skeleton := r.skeleton
	s := r.shapes[string(skeleton)]
	if s == nil && r.interpreted >= manyShapes {
		if skeleton = r.sieve.sift(skeleton); skeleton == nil {
			return r.silence
		}
		s = r.shapes[string(skeleton)]
	}
	if s == nil {
		s = r.learn(string(skeleton))
	}
	return s
}

func (r *reader) learn(skeleton string) *shape {
	if r.interpreted++; len(r.shapes) == maxShapes {
		clear(r.shapes)
	}
	s := interpret(skeleton)
	r.shapes[skeleton] = s
	r.scored = r.scored || s.mention.fields != nil || s.scores
	r.counts = r.counts || s.opens && (s.stepName != "" || s.counter[epoch] != absent)
	return s
}

func (r *reader) read(line []byte) {
	s := r.shapeOf(line)
	if r.foreign {
		if plain := text.Untypeset(string(line)); len(plain) != len(line) {
			line = []byte(plain)
			s = r.shapeOf(line)
		}
	}
	for s.glued {
		bar, rest, ok := cutBar(line)
		if !ok {
			break
		}
		r.take(bar, r.shapeOf(bar))
		line, s = rest, r.shapeOf(rest)
	}
	switch {
	case s.starts:
		r.addStart(line)
	case s.heads:
		r.addHeading(line)
	case s.header:
		if names := cellsOf(line); len(names) > 1 {
			r.columns = names
		}
	case s.unlabelled && r.columns != nil:
		if labelled := labelCells(r.columns, line); labelled != nil {
			line, s = labelled, r.shapeOf(labelled)
		}
	}
	if r.lines.Unterminated && r.looksCut(line, s) {
		r.unfinished = fmt.Sprintf("it seems cut off in line %d; the lines before it were kept", r.lines.Number)
		return
	}
	r.take(line, s)
}

// looksCut reports whether a line ends in a value that is shorter than it was in earlier lines.
func (r *reader) looksCut(line []byte, s *shape) bool {
	if len(s.fields) == 0 {
		return false
	}
	last := s.fields[len(s.fields)-1]
	written := string(line[r.numbers[last.slot].from:])
	if strings.Trim(written, "0123456789.e-") != "" {
		return false
	}
	for _, k := range r.kinds {
		if i := slices.IndexFunc(k.fields, func(f field) bool { return f.name == last.name }); i >= 0 {
			found := k.numbers[k.fields[i].slot]
			return text.LooksCut(written, k.sample[found.from:found.to])
		}
	}
	return text.LooksCut(written, "")
}

// take puts what a line says into the journal.
func (r *reader) take(line []byte, s *shape) {
	next := row{at: nowhere, time: r.time}
	for counts, slot := range s.counter {
		if slot != absent && rows.IsStep(r.numbers[slot].value) {
			next.at[counts] = r.numbers[slot].value
		}
	}
	counted := !missing(next.at[epoch]) || s.stepName != "" && !s.boxed
	if !missing(next.at[epoch]) {
		r.epoch = next.at[epoch]
	}
	section := r.enterSection(s, counted)
	if !s.boxed {
		r.box = len(r.rows)
	}
	if counted {
		r.subject = absent
	}
	if len(s.fields) > 0 && r.subject != absent {
		next.mention = int32(r.subject + 1)
	}
	if len(s.fields) > 0 || s.counter != noCounters && !s.mention.saves && (counted || !s.bar) {
		r.record(next, line, s, section)
	}
	if f := s.mention.monitored; f != nil {
		r.best = record{RecordPrefix + f.name, f.valueIn(r.numbers)}
	}
	if s.mention.saves || s.mention.names {
		r.addMention(next, line, s)
	}
}

// enterSection follows the headings, and returns the split that they imply for a line.
func (r *reader) enterSection(s *shape, counted bool) string {
	underBanner := r.banner && counted && s.section == "" && len(s.fields) > 0
	if r.banner = counted && s.section != "" && len(s.fields) == 0 && !s.bar; underBanner {
		return r.section
	}
	if counted || s.section != "" || s.boxed && len(s.fields) == 0 && s.counter[step] == absent {
		// An epoch's summary may name the validation last, and be followed by anything.
		if r.section = s.section; counted && len(s.fields) > 0 {
			r.section = s.heading
		}
		return ""
	}
	return r.section
}

func (r *reader) record(next row, line []byte, s *shape, section string) {
	k := r.kindOf(s, section)
	next.kind = k.index
	if k.line == 0 {
		k.shape, k.line, k.sample, k.numbers = s, r.lines.Number, string(line), slices.Clone(r.numbers)
	}
	if s.bar && !r.redraw(next, s) {
		return
	}
	r.add(next, s, r.numbers)
	if s.boxed && len(s.fields) == 0 && r.box < len(r.rows)-1 {
		// A drawn table is one moment, wherever its counters stand.
		moved := r.rows[len(r.rows)-1]
		copy(r.rows[r.box+1:], r.rows[r.box:])
		r.rows[r.box] = moved
		r.bars = r.bars[:0]
	}
}
