package printed

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
)

const (
	// manyShapes is more than a training's own statements print. Beyond it, a log also holds text that never repeats.
	manyShapes = 2000
	// A line with no number says something only as a heading or a table's header, which have at most so many pieces.
	longestHeading, longestHeader = 16, 64
	// shortestProse is the fewest pieces in a row that are taken for free text, if no number needs them.
	shortestProse = 5
	// shortestHash is the fewest hexadecimal digits that are taken for an ID.
	shortestHash = 8
	// maxVocabulary bounds the memory for pieces.
	maxVocabulary = 200_000
)

// sieve takes generated text, IDs and file names out of skeletons. What is left repeats, and is interpreted once.
type sieve struct {
	vocabulary       map[string]traits
	pieces           []piece
	unhashed, sifted []byte
}

// piece is what stands between two blanks of a skeleton.
type piece struct {
	text []byte
	traits
	// needed says that it holds a number that may be a value or a counter, or a part of such a number's label.
	needed bool
}

type traits uint16

const (
	holdsWord traits = 1 << iota
	holdsInteger
	// holdsMeasure is a fraction, a percentage, or a count such as 3/10.
	holdsMeasure
	// namesNumber is a score or a counter, and namesColumn one that marks a table's header.
	namesNumber
	namesColumn
	// setsScene is a split, or a word such as "done".
	setsScene
	namesFile
	// endsPhrase is a piece whose last character no label reaches across.
	endsPhrase
	// needsWhole is a bar, or speaks of a checkpoint, a record or a start, in which case every word of the line may count.
	needsWhole
)

func (t traits) has(some traits) bool { return t&some != 0 }

// sift returns the skeleton without its free text, and with a mark for each of its numbers. It returns nil for one that says nothing.
func (s *sieve) sift(skeleton []byte) []byte {
	all := s.split(skeleton)
	switch {
	case all.has(needsWhole):
		return skeleton
	case s.markNeeded():
		return s.join()
	case len(s.pieces) <= longestHeading && (all.has(setsScene) || !all.has(holdsWord)), len(s.pieces) <= longestHeader && all.has(namesColumn):
		return skeleton
	}
	return nil
}

// split fills pieces, and returns the traits of them all.
func (s *sieve) split(skeleton []byte) (all traits) {
	s.unhashed, s.pieces = appendUnhashed(s.unhashed[:0], skeleton), s.pieces[:0]
	for text := range bytes.SplitSeq(s.unhashed, []byte(" ")) {
		found, known := s.vocabulary[string(text)]
		if !known {
			if s.vocabulary == nil || len(s.vocabulary) == maxVocabulary {
				s.vocabulary = map[string]traits{}
			}
			found = traitsOf(string(text))
			s.vocabulary[string(text)] = found
		}
		s.pieces, all = append(s.pieces, piece{text: text, traits: found}), all|found
	}
	return all
}

func isHexadecimal(c byte) bool { return classes[c] == digit || c >= 'a' && c <= 'f' }

// appendUnhashed puts one word in place of every ID.
func appendUnhashed(out, skeleton []byte) []byte {
	for start, end := 0, 0; start < len(skeleton); start = end + 1 {
		for end = start; end < len(skeleton) && isHexadecimal(skeleton[end]); {
			end++
		}
		if run := skeleton[start:end]; len(run) >= shortestHash && bytes.ContainsAny(run, "0123456789") {
			out = append(out, "x0"...)
		} else {
			out = append(out, run...)
		}
		if end < len(skeleton) {
			out = append(out, skeleton[end])
		}
	}
	return out
}

func traitsOf(text string) traits {
	var found traits
	add := func(trait traits, holds bool) {
		if holds {
			found |= trait
		}
	}
	integer := strings.ContainsRune(text, markInteger)
	add(holdsInteger, integer)
	add(holdsMeasure, strings.ContainsRune(text, markReal) || integer && strings.ContainsAny(text, "%[") || strings.Contains(text, "\x01/\x01"))
	add(endsPhrase, strings.ContainsAny(text[max(len(text)-1, 0):], ",;|"))
	add(needsWhole, strings.ContainsRune(text, markBar) || speaksOfSaving(text))
	bare := strings.TrimRight(text, `'",;:)]`)
	add(namesFile, fileExtension().MatchString(path.Ext(bare)))
	add(needsWhole, weightsFile().MatchString(path.Ext(bare)))
	for _, word := range metric.Words(text) {
		meaning, counts := metric.Describe(word), rows.Describe(word).Role.Counts()
		add(holdsWord, true)
		add(needsWhole, saveWords[word] || word == "best" || word == "checkpoint" || word == "ckpt" || word == "start" || word == "starting" || word == "begin")
		add(namesNumber, counts || meaning.Mode != "" || innerWords[word] || word == "e" || word == "fold" || strings.HasSuffix(word, "第"))
		add(namesColumn, counts || meaning.Loss)
		add(setsScene, splitOf([]string{word}) != "" || closingWords[word])
	}
	return found
}

// markNeeded reports whether any piece is needed.
func (s *sieve) markNeeded() (some bool) {
	var before traits
	for i := range s.pieces {
		p := &s.pieces[i]
		near := s.pieces[max(i-2, 0):min(i+2, len(s.pieces))]
		before |= p.traits
		if p.has(holdsMeasure) || p.has(holdsInteger) && !p.has(namesFile) &&
			(!before.has(holdsWord) || slices.ContainsFunc(near, func(other piece) bool { return other.has(namesNumber) })) {
			s.markAround(i)
			some = true
		}
	}
	return some
}

// markAround marks the number at i, what may be its label, and what may be its unit or the name that follows it.
func (s *sieve) markAround(i int) {
	s.pieces[i].needed = true
	if i+1 < len(s.pieces) && (len(s.pieces[i+1].text) <= len("secs") || s.pieces[i+1].has(namesNumber)) {
		s.pieces[i+1].needed = true
	}
	worded := s.pieces[i].has(holdsWord)
	for j := i - 1; j >= max(0, i-longestSentence-1); j-- {
		if worded && s.pieces[j].has(endsPhrase|holdsMeasure) {
			return
		}
		s.pieces[j].needed, worded = true, worded || s.pieces[j].has(holdsWord)
	}
}

func (s *sieve) join() []byte {
	out := s.sifted[:0]
	for rest := s.pieces; len(rest) > 0; {
		spare := slices.IndexFunc(rest, func(p piece) bool { return p.needed })
		if spare < 0 {
			spare = len(rest)
		}
		count, prose := max(spare, 1), spare >= shortestProse
		if prose {
			out = append(out, "; x0 ; "...)
		}
		for _, p := range rest[:count] {
			out = p.appendTo(out, prose)
		}
		rest = rest[count:]
	}
	s.sifted = out
	return out
}

// appendTo keeps of a file's name its extension, and of prose what sets the scene. Every number keeps its mark.
func (p piece) appendTo(out []byte, prose bool) []byte {
	switch {
	case p.has(setsScene), p.needed, !prose && !p.has(namesFile):
		return append(append(out, p.text...), ' ')
	case p.has(namesFile):
		out = append(append(append(out, "x0"...), p.text[bytes.LastIndexByte(p.text, '.'):]...), ' ')
		p.text = p.text[:bytes.LastIndexByte(p.text, '.')]
	}
	if p.has(holdsInteger) {
		for range bytes.Count(p.text, []byte{markInteger}) {
			out = append(out, "x0 \x01 ; "...)
		}
	}
	return out
}
