package ddc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
)

var errPickle = errors.New("it is not a pickle of protocol 3 or later that can be read")

// unpickle decodes data. Nothing runs: every class it names becomes an inert stand-in.
func unpickle(data []byte) (value any, err error) {
	if !withinBounds(data) {
		return nil, errPickle
	}
	// The library panics on some malformed input.
	defer func() {
		if recover() != nil {
			value, err = nil, errPickle
		}
	}()
	decoder := pickle.NewUnpickler(bytes.NewReader(data))
	decoder.FindClass = func(_, name string) (any, error) { return &standIn{name: name}, nil }
	if value, err = decoder.Load(); err != nil {
		return nil, errPickle
	}
	return value, nil
}

// standIn absorbs any call or state, and turns NumPy's float scalars into numbers.
type standIn struct {
	name string
	args []any
}

func (s *standIn) PySetState(any) error           { return nil }
func (s *standIn) PyNew(args ...any) (any, error) { return s.Call(args...) }

func (s *standIn) Call(args ...any) (any, error) {
	if s.name == "scalar" && len(args) == 2 {
		dtype, _ := args[0].(*standIn)
		raw, _ := args[1].([]byte)
		if dtype != nil && len(dtype.args) > 0 {
			switch code, _ := dtype.args[0].(string); {
			case code == "f4" && len(raw) == 4:
				return float64(math.Float32frombits(binary.LittleEndian.Uint32(raw))), nil
			case code == "f8" && len(raw) == 8:
				return math.Float64frombits(binary.LittleEndian.Uint64(raw)), nil
			}
		}
	}
	return &standIn{name: s.name, args: args}, nil
}

// Opcodes by the width of their argument, and by the width of the length before their argument.
var (
	fixedWidth  = map[int]string{1: "Khq\x80\x82", 2: "M\x83", 4: "Jjr\x84", 8: "G"}
	lengthWidth = map[int]string{1: "UC\x8a\x8c", 4: "TXB\x8b", 8: "\x8d\x8e\x96" + frameOpcode}
)

const (
	frameOpcode = "\x95"
	textOpcodes = "FILPSVgip"
	// maxOpcodes and maxStrings bound the library's work: its dictionaries are lists.
	maxOpcodes = 4 << 20
	maxStrings = 20_000
)

// withinBounds checks every stated length against the data, because the library allocates before it reads.
func withinBounds(data []byte) bool {
	texts := 0
	for count := 0; len(data) > 0 && count < maxOpcodes && texts < maxStrings; count++ {
		opcode := string(data[:1])
		data = data[1:]
		switch {
		case opcode == ".":
			return true
		case strings.Contains(textOpcodes, opcode):
			return false
		case opcode == "c":
			for range 2 {
				_, data, _ = bytes.Cut(data, []byte("\n"))
			}
		case opcode == "X" || opcode == "\x8c":
			texts++
		}
		data = data[min(len(data), widthOf(fixedWidth, opcode)):]
		if width := widthOf(lengthWidth, opcode); width > 0 {
			var length [8]byte
			data = data[copy(length[:width], data):]
			size := binary.LittleEndian.Uint64(length[:])
			if size > uint64(len(data)) {
				return false
			}
			if opcode != frameOpcode {
				data = data[size:]
			}
		}
	}
	return false
}

func widthOf(table map[int]string, opcode string) int {
	for width, opcodes := range table {
		if strings.Contains(opcodes, opcode) {
			return width
		}
	}
	return 0
}
