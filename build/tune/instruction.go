package tune

import "fmt"

// Opcodes, from the WebAssembly specification.
const (
	opUnreachable, opI64Store    = 0x00, 0x37
	opBlock, opLoop, opIf, opEnd = 0x02, 0x03, 0x04, 0x0b
	opBr, opBrIf, opBrTable      = 0x0c, 0x0d, 0x0e
	opCall, opCallIndirect       = 0x10, 0x11
	opReturn                     = 0x0f
	opLocalGet, opLocalSet       = 0x20, 0x21
	opGlobalSet                  = 0x24
	opFirstLoad, opLastStore     = 0x28, 0x3e
	opMemorySize                 = 0x3f
	opI32Const, opI64Const       = 0x41, 0x42
	opI32Below                   = 0x49
	opF32Const, opF64Const       = 0x43, 0x44
	opLastNumeric, opPrefix      = 0xc4, 0xfc

	// noResult is the type of a block that leaves nothing on the stack.
	noResult = 0x40

	// These follow opPrefix.
	lastTruncation, memoryCopy, memoryFill = 7, 10, 11
)

// instruction is an opcode and its operands.
type instruction []byte

func newInstruction(op byte, operands ...int) instruction {
	out := []byte{op}
	for _, operand := range operands {
		out = appendNumber(out, operand)
	}
	return out
}

// constant pushes a number that is not negative.
func constant(value int) instruction {
	out := newInstruction(opI32Const, value)
	// The encoding is signed, and this bit would be the sign.
	if last := len(out) - 1; out[last]&0x40 != 0 {
		out[last] |= 0x80
		out = append(out, 0)
	}
	return out
}

func (i instruction) op() byte { return i[0] }

func (i instruction) is(op byte, operand int) bool { return i.op() == op && i.operands()[0] == operand }

func (i instruction) operands() []int {
	var all []int
	for rest := []byte(i[1:]); len(rest) > 0; {
		var value int
		value, rest = cutNumber(rest)
		all = append(all, value)
	}
	return all
}

// decode splits code into instructions. It knows those that Go emits, and refuses the rest.
func decode(code []byte) ([]instruction, error) {
	var all []instruction
	for len(code) > 0 {
		op, rest, numbers := code[0], code[1:], 0
		switch {
		case op <= 0x01, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == 0x1b, op > opF64Const && op <= opLastNumeric:
		case op >= opBlock && op <= opIf, op == opBr, op == opBrIf, op == opCall,
			op >= opLocalGet && op <= opGlobalSet, op >= opMemorySize && op <= opI64Const:
			numbers = 1
		case op == opCallIndirect, op >= opFirstLoad && op <= opLastStore:
			numbers = 2
		case op == opBrTable:
			numbers, rest = cutNumber(rest)
			numbers++
		case op == opF32Const:
			rest = rest[4:]
		case op == opF64Const:
			rest = rest[8:]
		case op == opPrefix && rest[0] <= lastTruncation:
			numbers = 1
		case op == opPrefix && rest[0] == memoryFill:
			numbers = 2
		case op == opPrefix && rest[0] == memoryCopy:
			numbers = 3
		default:
			return nil, fmt.Errorf("this Go release emits the opcode %#x; add it to build/tune/instruction.go", op)
		}
		for range numbers {
			_, rest = cutNumber(rest)
		}
		all, code = append(all, code[:len(code)-len(rest)]), rest
	}
	return all, nil
}
