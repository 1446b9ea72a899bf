package pickle

import (
	"errors"
	"math/bits"
)

// maxOpcodes bounds the memory of one pickle to about 200 MB. It is enough for 100,000 tensors or four million numbers.
const maxOpcodes = 4 << 20

// The reasons for which a pickle is not read.
var (
	ErrCut       = errors.New("the pickle is cut off or malformed")
	ErrMalformed = errors.New("the pickle is malformed")
	ErrTooLarge  = errors.New("the pickle is malformed, or holds more than four million values")
)

// Decode reads the pickle that data starts with, and returns what follows it.
func Decode(data string) (value Value, rest string, err error) {
	return new(Decoder).Decode(data)
}

// Decoder reuses its memory from one pickle to the next. The zero value is ready for use.
type Decoder struct {
	document
	data  string
	at    int
	stack []ref
	// marks holds the height of the stack at each open MARK.
	marks []int
	memo  []ref
	err   error
}

// Decode is like the function of that name. Values from the decoder's earlier calls must no longer be used.
func (d *Decoder) Decode(data string) (value Value, rest string, err error) {
	*d = Decoder{
		document: document{nodes: append(d.nodes[:0], node{}), links: d.links[:0], texts: d.texts[:0]},
		data:     data, stack: d.stack[:0], marks: d.marks[:0], memo: d.memo[:0],
	}
	for range maxOpcodes {
		opcode, argument := d.next()
		if opcode == opStop {
			value = Value{&d.document, d.pop()}
		} else {
			d.run(opcode, argument)
		}
		if d.err != nil {
			return Value{}, "", d.err
		}
		if opcode == opStop {
			return value, data[d.at:], nil
		}
	}
	return Value{}, "", ErrTooLarge
}

// next reads an opcode and the number that follows it.
func (d *Decoder) next() (opcode byte, argument uint64) {
	rest := d.data[d.at:]
	if rest == "" || len(rest) <= int(widths[rest[0]]) {
		d.fail(ErrCut)
		return opStop, 0
	}
	width := int(widths[rest[0]])
	for i := width; i > 0; i-- {
		argument = argument<<8 | uint64(rest[i])
	}
	d.at += 1 + width
	return rest[0], argument
}

// run carries out one opcode.
func (d *Decoder) run(opcode byte, argument uint64) {
	switch opcode {
	case opProto, opFrame, opReadOnlyBuffer:
	case opNone, opExt1, opExt2, opExt4, opNextBuffer:
		d.push(0)
	case opNewTrue:
		d.push(d.scalar(Bool, 1))
	case opNewFalse:
		d.push(d.scalar(Bool, 0))
	case opBinInt1, opBinInt2, opBinInt:
		d.push(d.scalar(Int, uint64(int32(argument))))
	case opBinFloat:
		d.push(d.scalar(Float, bits.ReverseBytes64(argument)))
	case opLong1, opLong4:
		d.push(d.long(d.take(argument)))
	case opShortBinUnicode, opBinUnicode, opBinUnicode8, opShortBinString, opBinString:
		d.push(d.text(Text, d.take(argument)))
	case opShortBinBytes, opBinBytes, opBinBytes8, opByteArray8:
		d.push(d.text(Bytes, d.take(argument)))

	case opMark:
		d.marks = append(d.marks, len(d.stack))
	case opPop:
		if last := len(d.marks) - 1; last >= 0 && d.marks[last] == len(d.stack) {
			d.marks = d.marks[:last]
		} else {
			d.pop()
		}
	case opPopMark:
		d.popToMark()
	case opDup:
		d.push(d.top())
	case opBinPut, opLongBinPut:
		d.remember(argument)
	case opMemoize:
		d.remember(uint64(len(d.memo)))
	case opBinGet, opLongBinGet:
		d.recall(argument)

	case opEmptyList, opEmptyTuple, opEmptySet:
		d.push(d.parent(List))
	case opEmptyDict:
		d.push(d.parent(Dict))
	case opTuple1, opTuple2, opTuple3:
		d.push(d.parent(List, d.popMany(int(opcode-opTuple1)+1)...))
	case opTuple, opList, opFrozenSet:
		d.push(d.parent(List, d.popToMark()...))
	case opDict:
		d.push(d.parent(Dict, d.popToMark()...))
	case opAppend:
		d.extend(List, d.popMany(1))
	case opAppends, opAddItems:
		d.extend(List, d.popToMark())
	case opSetItem:
		d.extend(Dict, d.popMany(2))
	case opSetItems:
		d.extend(Dict, d.popToMark())

	case opGlobal:
		d.push(d.global())
	case opStackGlobal:
		d.push(d.parent(Class, d.popMany(2)...))
	case opNewObjEx:
		d.pop() // The keyword arguments.
		fallthrough
	case opReduce, opNewObj:
		args := d.pop()
		d.push(d.call(d.pop(), args))
	case opBuild:
		if state, object := d.pop(), d.top(); d.nodes[object].kind == Object {
			d.children(object)[stateChild] = state
		}
	case opBinPersID:
		d.push(d.parent(Persistent, d.pop()))
	default:
		d.runOld(opcode)
	}
}
