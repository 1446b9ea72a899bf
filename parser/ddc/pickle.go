package ddc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// This reads pickles of protocols 3 to 5 into inert data. It calls nothing that a pickle names, and
// allocates no more than the data's size suggests. The libraries for this either lack the BUILD
// opcode, which every NumPy scalar needs, or allocate whatever length a file claims.

// maxOpcodes bounds the memory that a pickle can take.
const maxOpcodes = 4 << 20

var errPickle = errors.New("it is cut off or malformed")

// container is a list, a tuple, a set, or a dictionary with keys and values in turn.
type container struct{ items []any }

// object is a class or function that the pickle names, or the result of calling one.
type object struct {
	name string
	args []any
}

type mark struct{}

// argument says how an opcode's argument is stored: in width bytes or, if counted, after a length of that width.
type argument struct {
	width   int
	counted bool
}

var arguments = [256]argument{
	'K': {1, false}, 'M': {2, false}, 'J': {4, false}, 'G': {8, false}, 0x80: {1, false}, 0x95: {8, false},
	'h': {1, false}, 'j': {4, false}, 'q': {1, false}, 'r': {4, false},
	0x8c: {1, true}, 'X': {4, true}, 0x8d: {8, true}, 'C': {1, true}, 'B': {4, true}, 0x8e: {8, true}, 0x96: {8, true},
	0x8a: {1, true}, 0x8b: {4, true},
}

type machine struct {
	data  []byte
	stack []any
	memo  map[uint64]any
	// failed is set by a read past the end of the data or of the stack.
	failed bool
}

func unpickle(data []byte) (any, error) {
	m := &machine{data: data, memo: map[uint64]any{}}
	for count := 0; count < maxOpcodes && len(m.data) > 0 && !m.failed; count++ {
		opcode := m.take(1)[0]
		if opcode == '.' && len(m.stack) > 0 {
			return m.pop(), nil
		}
		if !m.run(opcode) {
			return nil, fmt.Errorf("it uses the opcode %#x, which Python 3 does not write for plain data", opcode)
		}
	}
	return nil, errPickle
}

func (m *machine) take(n uint64) []byte {
	if m.failed = m.failed || n > uint64(len(m.data)); m.failed {
		return nil
	}
	taken := m.data[:n]
	m.data = m.data[n:]
	return taken
}

func (m *machine) push(value any) { m.stack = append(m.stack, value) }

func (m *machine) pop() any { return m.popMany(1)[0] }

func (m *machine) popMany(n int) []any {
	items := make([]any, n)
	if m.failed = m.failed || n > len(m.stack); !m.failed {
		copy(items, m.stack[len(m.stack)-n:])
		m.stack = m.stack[:len(m.stack)-n]
	}
	return items
}

func (m *machine) popToMark() []any {
	n := 0
	for n < len(m.stack) && m.stack[len(m.stack)-1-n] != (mark{}) {
		n++
	}
	return m.popMany(n + 1)[1:]
}

func (m *machine) top() any {
	value := m.pop()
	m.push(value)
	return value
}

func (m *machine) extend(items []any) {
	if c, ok := m.top().(*container); ok {
		c.items = append(c.items, items...)
	}
}

// run carries out one opcode, and reports whether it is known.
func (m *machine) run(opcode byte) bool {
	var padded [8]byte
	copy(padded[:], m.take(uint64(arguments[opcode].width)))
	number := binary.LittleEndian.Uint64(padded[:])
	if arguments[opcode].counted {
		// Text, bytes and long integers are all kept as strings.
		m.push(string(m.take(number)))
		return true
	}
	switch opcode {
	case 0x80, 0x95: // PROTO, FRAME
	case 'G': // BINFLOAT
		m.push(math.Float64frombits(binary.BigEndian.Uint64(padded[:])))
	case 'K', 'M', 'J': // BININT1, BININT2, BININT
		m.push(float64(int32(number)))
	case 'N', 0x88, 0x89: // NONE, NEWTRUE, NEWFALSE
		m.push(nil)
	case '(': // MARK
		m.push(mark{})
	case ']', '}', ')', 0x8f: // EMPTY_LIST, EMPTY_DICT, EMPTY_TUPLE, EMPTY_SET
		m.push(&container{})
	case 0x85, 0x86, 0x87: // TUPLE1 to TUPLE3
		m.push(&container{m.popMany(int(opcode - 0x84))})
	case 't', 0x91: // TUPLE, FROZENSET
		m.push(&container{m.popToMark()})
	case 'a': // APPEND
		m.extend(m.popMany(1))
	case 's': // SETITEM
		m.extend(m.popMany(2))
	case 'e', 'u', 0x90: // APPENDS, SETITEMS, ADDITEMS
		m.extend(m.popToMark())
	case 'q', 'r': // BINPUT, LONG_BINPUT
		m.memo[number] = m.top()
	case 0x94: // MEMOIZE
		m.memo[uint64(len(m.memo))] = m.top()
	case 'h', 'j': // BINGET, LONG_BINGET
		m.push(m.memo[number])
	case 'c': // GLOBAL
		var name []byte
		_, m.data, _ = bytes.Cut(m.data, []byte("\n"))
		name, m.data, _ = bytes.Cut(m.data, []byte("\n"))
		m.push(&object{name: string(name)})
	case 0x93: // STACK_GLOBAL
		name, _ := m.popMany(2)[1].(string)
		m.push(&object{name: name})
	case 'R', 0x81: // REDUCE, NEWOBJ
		call := m.popMany(2)
		m.push(pretendToCall(call[0], call[1]))
	case 'b', '0': // BUILD, POP
		m.pop()
	default:
		return false
	}
	return true
}

// pretendToCall records a call without making it. NumPy's float scalars become numbers, and dictionary classes containers.
func pretendToCall(callee, arguments any) any {
	function, _ := callee.(*object)
	tuple, _ := arguments.(*container)
	switch {
	case function == nil || tuple == nil:
		return nil
	case function.name == "OrderedDict" || function.name == "defaultdict":
		return &container{}
	case function.name != "scalar" || len(tuple.items) != 2:
		return &object{function.name, tuple.items}
	}
	dtype, _ := tuple.items[0].(*object)
	raw, _ := tuple.items[1].(string)
	switch {
	case dtype == nil || len(dtype.args) == 0:
	case dtype.args[0] == "f4" && len(raw) == 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32([]byte(raw))))
	case dtype.args[0] == "f8" && len(raw) == 8:
		return math.Float64frombits(binary.LittleEndian.Uint64([]byte(raw)))
	}
	return nil
}
