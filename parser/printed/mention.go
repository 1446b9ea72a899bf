package printed

import (
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// mentioning is what a line says about checkpoints.
type mentioning struct {
	// saves says that one was written here, names that one is named, and best that it is called the best.
	saves, names, best bool
	// recalled says that it tells of an earlier save: "the best model was saved at step 500".
	recalled bool
	// remark is the index of the token from which the line speaks of a checkpoint or a record, not of the step.
	remark, record int
	// fields are the values that it gives the checkpoint.
	fields []field
	// monitored is the one among them that is called the best, if there is just one.
	monitored *field
}

var (
	saveWords  = metric.SetOf("save saved saving saves wrote writing written stored storing copied dumped dumping checkpointing guardado gespeichert")
	modelWords = metric.SetOf("model models checkpoint checkpoints ckpt weights snapshot state network best modelo modell")
	// notSavedWords say that it happens at another time, or to an older file.
	notSavedWords = metric.SetOf("not no will would skip skipping skipped failed cannot removed removing remove deleted deleting delete load loaded loading")
	bestWords     = metric.SetOf("best improved decreased increased better improvement")
	fillerWords   = metric.SetOf("the new best with model checkpoint save saved saving at to current so far")

	weightsFile = lazy.Regexp(`(?i)` + text.WeightsExtension + `$`)
	writtenFile = lazy.Regexp(`(?i)(?:[a-z]:\\)?[^\s'"(\[,:：|>\x1b]*\w` + text.WeightsExtension + `\b`)
	writtenDir  = lazy.Regexp(`(?i)[^\s'"(\[,:：|>\x1b]*(?:checkpoint|ckpt|epoch|step|iter|model)[-_=]?\d+\b/?(?:$|[\s'",)]|\.$)`)
	escapeCode  = lazy.Regexp(`\x1b\[[0-9;?]*[@-~]`)
	settingName = lazy.Regexp(`(?i)^\w*(?:path|file|dir|name|checkpoint|ckpt|model|to)=`)
)

func hasAny(t token, parts ...string) bool {
	return t.is == word && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(t.text, part) })
}

func speaksOfSaving(word string) bool {
	return strings.Contains(word, "保存") || strings.Contains(word, "저장")
}

func (t tokens) mentioning() mentioning {
	m := mentioning{remark: len(t), record: len(t)}
	verb := slices.IndexFunc(t, func(found token) bool {
		return found.is == word && saveWords[found.lower] || found.is == word && speaksOfSaving(found.text)
	})
	if record := slices.IndexFunc(t, func(found token) bool { return found.lower == "best" || hasAny(found, "最佳", "最优", "最好") }); record >= 0 {
		m.record = record
	}
	m.names = slices.ContainsFunc(t, func(found token) bool {
		return found.is == opaque && weightsFile().MatchString(found.text) || found.is == word && strings.ContainsAny(found.text, "/-") && text.IsCheckpoint(found.text)
	})
	otherFile := !m.names && slices.ContainsFunc(t[max(verb, 0):], func(found token) bool { return found.is == opaque && len(found.text) > 1 })
	object := m.names || t.find(modelWords) >= 0 || slices.ContainsFunc(t, func(found token) bool { return hasAny(found, "模型", "权重", "检查点", "모델") })
	// "... | saved" and "New best!" need no object.
	terse := verb >= 0 && t.at(verb+1).is != word && !t.at(verb+2).isNumber() && t[verb].lower != "save"
	announced := t.at(m.record-1).lower == "new" || t.at(m.record-1).lower == "updated"
	m.saves = (verb >= 0 && (object || terse) && !otherFile || announced) && t.find(notSavedWords) < 0
	m.best = m.record < len(t) || t.find(bestWords) >= 0
	firstNumber := slices.IndexFunc(t, token.isNumber)
	m.recalled = m.saves && m.record < verb && t.at(verb-1).lower == "was"
	switch {
	case m.saves && verb >= 0 && !announced && !m.recalled:
		m.remark = verb
	case m.saves, m.record < firstNumber && t.at(m.record+1).lower != "of", t.at(m.record+2).lower == "trial":
		m.remark = m.record
	}
	return m
}

// recalls reports whether a counter at i is that of an earlier record: "best 0.9 at epoch 3".
func (m mentioning) recalls(i int) bool { return i > m.record && !m.saves }

// separateMention takes the values that describe a checkpoint or a record out of those that form series.
func (r *reading) separateMention() {
	m := &r.mention
	first := len(r.fields)
	if m.remark < len(r.tokens) {
		first = len(slices.DeleteFunc(slices.Clone(r.fields), func(f field) bool { return f.slot >= r.tokens[m.remark].slot }))
	}
	if m.names && (r.counter[epoch] == absent && r.stepName == "" || !m.saves && !r.opens) {
		first = 0
	}
	var records []field
	for _, f := range r.fields[first:] {
		isRecord := slices.Contains(strings.Fields(strings.ToLower(f.name)), "best")
		words := slices.DeleteFunc(strings.Fields(f.name), func(written string) bool { return fillerWords[strings.ToLower(written)] })
		f.name = strings.Join(words, " ")
		meaning := metric.Describe(f.name)
		if meaning.Mode != "" {
			m.fields = append(m.fields, f)
		}
		// To be called the best shows that even an unknown word is a measure.
		if isRecord && (meaning.Mode != "" || len(r.fields) == first+1 && meaning.Quantity != "" && !meaning.Decoy) {
			records = append(records, f)
		}
	}
	if len(records) == 1 {
		m.monitored = &records[0]
	}
	if r.fields = r.fields[:first]; first == 0 && (m.saves || m.names || m.remark < len(r.tokens)) {
		r.section, r.closes, r.unlabelled, r.header = "", false, false, false
		if r.stepName == "" {
			r.counter[step] = absent
		}
	}
}

// checkpointIn returns the last path of a checkpoint in a line, which in a copy is the new one, or "".
func checkpointIn(line []byte) string {
	plain := escapeCode().ReplaceAllString(string(line), "")
	for _, pattern := range []*regexp.Regexp{writtenFile(), writtenDir()} {
		if found := pattern.FindAllString(plain, -1); found != nil {
			name := strings.TrimRight(found[len(found)-1], ` '",).`+"\t")
			return text.Slashed(settingName().ReplaceAllString(name, ""))
		}
	}
	return ""
}

func (r *reader) addMention(next row, line []byte, s *shape) {
	mention := series.Mention{Name: checkpointIn(line), Best: s.mention.best}
	for _, f := range s.mention.fields {
		addScore(&mention, f.tag(""), f.valueIn(r.numbers))
	}
	if r.subject = absent; !s.mention.saves {
		if mention.Name == "" {
			return
		}
		r.subject = len(r.mentions)
	}
	if s.said == nil {
		said := *s
		said.isMention, said.fields, said.kinds, said.bar, said.closes, said.scores = true, nil, nil, false, false, false
		s.said = r.kindOf(&said, "")
	}
	r.mentions = append(r.mentions, mention)
	next.kind, next.mention = s.said.index, int32(len(r.mentions))
	r.add(next, s.said.shape, nil)
}

func addScore(mention *series.Mention, tag string, value float64) {
	if !series.Finite(value) {
		return
	}
	if mention.Values == nil {
		mention.Values = map[string]float64{}
	}
	mention.Values[tag] = value
}
