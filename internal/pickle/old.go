package pickle

import (
	"math"
	"strconv"
	"strings"
)

// runOld carries out the opcodes of protocols 0 and 1 that later ones replaced. Most take a line of text.
func (d *Decoder) runOld(opcode byte) {
	switch opcode {
	case opInt, opLong, opFloat:
		d.push(d.spelledNumber(opcode, d.line()))
	case opString:
		d.push(d.text(Text, unquote(d.line())))
	case opUnicode:
		d.push(d.text(Text, unescapeUnicode(d.line())))
	case opPut:
		d.remember(d.spelledIndex())
	case opGet:
		d.recall(d.spelledIndex())
	case opPersID:
		d.push(d.parent(Persistent, d.text(Text, d.line())))
	case opInst:
		d.push(d.call(d.global(), d.parent(List, d.popToMark()...)))
	case opObj:
		if items := d.popToMark(); len(items) > 0 {
			d.push(d.call(items[0], d.parent(List, items[1:]...)))
		} else {
			d.fail(ErrMalformed)
		}
	default:
		d.fail(ErrMalformed)
	}
}

func (d *Decoder) spelledIndex() uint64 {
	index, err := strconv.ParseUint(d.line(), 10, 32)
	if err != nil {
		d.fail(ErrMalformed)
	}
	return index
}

func (d *Decoder) spelledNumber(opcode byte, text string) ref {
	if opcode == opInt && (text == "00" || text == "01") {
		return d.scalar(Bool, uint64(text[1]-'0'))
	}
	text = strings.TrimSuffix(text, "L")
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && opcode != opFloat {
		return d.scalar(Int, uint64(whole))
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(number, 0) {
		d.fail(ErrMalformed)
	}
	return d.scalar(Float, math.Float64bits(number))
}

// unquote reads the repr of a Python 2 string.
func unquote(text string) string {
	if len(text) < 2 {
		return ""
	}
	var out []byte
	for quote, rest := text[0], text[1:len(text)-1]; rest != ""; {
		char, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			char, tail = rune(rest[0]), rest[1:]
		}
		out, rest = append(out, byte(char)), tail
	}
	return string(out)
}

// unescapeUnicode reads Python's raw-unicode-escape: Latin-1, with \u and \U for the rest.
func unescapeUnicode(text string) string {
	var out strings.Builder
	for text != "" {
		char, tail := rune(text[0]), text[1:]
		if strings.HasPrefix(text, `\u`) || strings.HasPrefix(text, `\U`) {
			if escaped, _, after, err := strconv.UnquoteChar(text, 0); err == nil {
				char, tail = escaped, after
			}
		}
		out.WriteRune(char)
		text = tail
	}
	return out.String()
}
