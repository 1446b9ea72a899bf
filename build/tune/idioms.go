package tune

import "slices"

// Most of Go's code is calls and their arguments. These rewrites spell them alike everywhere, for gzip to find.

// stackPointer is the local in which Go keeps it.
const stackPointer = 1

// startsWith reports whether code starts with instructions of the given opcodes.
func startsWith(code []instruction, ops ...byte) bool {
	return len(code) >= len(ops) && slices.EqualFunc(code[:len(ops)], ops, func(i instruction, op byte) bool { return i.op() == op })
}

// returnToUnwind returns 1 after a call that is unwinding, in place of a branch of varying depth to where that is done.
func returnToUnwind(code []instruction) (out []instruction) {
	if ending := code[max(0, len(code)-3):]; !startsWith(ending, opEnd, opI32Const, opEnd) || !ending[1].is(opI32Const, 1) {
		return code
	}
	depth := 0
	for i, next := range code {
		switch op := next.op(); {
		case op == opBlock, op == opLoop, op == opIf:
			depth++
		case op == opEnd:
			depth--
		case next.is(opBrIf, depth-1) && i >= 3 && (code[i-3].op() == opCall || code[i-3].op() == opCallIndirect):
			out = append(out, instruction{opIf, noResult}, constant(1), instruction{opReturn})
			next = instruction{opEnd}
		}
		out = append(out, next)
	}
	return out
}

// foldStackOffsets gives an offset from the stack pointer to the load or store that uses it, in place of adding it in 64 bits.
func foldStackOffsets(code []instruction) (out []instruction) {
	const sum = 4
	for i := 0; i < len(code); i++ {
		out = append(out, code[i])
		rest := code[i+1:]
		if !code[i].is(opLocalGet, stackPointer) || !startsWith(rest, opExtendUnsigned, opI64Const, opI64Add, opWrap) {
			continue
		}
		negative := rest[1][len(rest[1])-1]&0x40 != 0
		if user := userOfAddress(rest[sum:]); user != nil && !negative {
			alignment, offset := user.operands()[0], user.operands()[1]
			*user = newInstruction(user.op(), alignment, offset+rest[1].operands()[0])
			i += sum
		}
	}
	return out
}

// userOfAddress returns the load or store that takes the value on top of the stack as its address, if only simple code comes first.
func userOfAddress(code []instruction) *instruction {
	for i, above := 0, 0; i < len(code); i++ {
		isLoad := code[i].op() >= opFirstLoad && code[i].op() <= opLastLoad
		switch op := code[i].op(); {
		case isLoad && above == 0, op > opLastLoad && op <= opLastStore && above == 1:
			return &code[i]
		case op == opLocalGet, op == opGlobalGet, op >= opI32Const && op <= opF64Const:
			above++
		case above >= 1 && (isLoad || op == opWrap || op == opExtendUnsigned):
		case above >= 2 && op >= opI64Add && op <= opI64RotateRight:
			above--
		default:
			return nil
		}
	}
	return nil
}

// shareReturnBase splits the return address that each call stores. Its upper bits are the function's, and go into a new local.
func shareReturnBase(locals []byte, code []instruction) ([]byte, []instruction) {
	const base, placeBits = stackPointer + 1, 0xffff
	isReturnAddress := func(i int) bool { return startsWith(code[i:], opI64Const, opI64Store, opI32Const, opCall) }
	first := 0
	for first < len(code) && !isReturnAddress(first) {
		first++
	}
	// A function in Go has one parameter, and declares the stack pointer first. A few in assembly are otherwise.
	if first == len(code) || len(locals) < 3 || locals[1] != 1 || locals[2] != typeI32 || !code[1].is(opLocalSet, stackPointer) {
		return locals, code
	}
	wide := func(value int) instruction { return append(instruction{opI64Const}, constant(value)[1:]...) }
	upper := code[first].operands()[0] &^ placeBits
	out := []instruction{wide(upper), newInstruction(opLocalSet, base)}
	for i, next := range code {
		switch op := next.op(); {
		case isReturnAddress(i) && next.operands()[0]&^placeBits == upper:
			out = append(out, newInstruction(opLocalGet, base), wide(next.operands()[0]&placeBits), instruction{opI64Add})
		case op >= opLocalGet && op <= opLocalTee && next.operands()[0] >= base:
			out = append(out, newInstruction(op, next.operands()[0]+1))
		default:
			out = append(out, next)
		}
	}
	return slices.Concat([]byte{locals[0] + 1}, locals[1:3], []byte{1, typeI64}, locals[3:]), out
}
