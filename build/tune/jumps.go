package tune

import (
	"bytes"
	"slices"
)

// Jumps turns each forward jump into a direct branch.
//
// So that a goroutine can resume in mid-function, Go lays a function out as stretches of code behind a table:
//
//	loop  block block …  (local.get 0) br_table end  stretch 0 end  stretch 1 end  …  last stretch end
//
// Every jump, even that of an if, sets local 0 and goes back through the table. But the blocks that end
// before later stretches are still open, so a branch out of one reaches the same place.
func Jumps(wasm []byte) ([]byte, error) {
	return rewriteSection(wasm, codeSection, func(section []byte) ([]byte, error) {
		count, rest := cutNumber(section)
		out := appendNumber(nil, count)
		for range count {
			var body []byte
			body, rest = cutSized(rest)
			locals, code := cutLocals(body)
			instructions, err := decode(code)
			if err != nil {
				return nil, err
			}
			body = bytes.Clone(locals)
			for _, i := range shortenJumps(instructions) {
				body = append(body, i...)
			}
			out = appendSized(out, body)
		}
		return out, nil
	})
}

func cutLocals(body []byte) (locals, code []byte) {
	groups, code := cutNumber(body)
	for range groups {
		_, code = cutNumber(code)
		code = code[1:]
	}
	return body[:len(body)-len(code)], code
}

// findTable returns where a function's table is, and how many stretches follow it: none if the function has no jumps.
func findTable(code []instruction) (at, stretches int) {
	loop := slices.IndexFunc(code, func(i instruction) bool { return i.op() == opLoop })
	at = slices.IndexFunc(code, func(i instruction) bool { return i.op() == opBrTable })
	if loop < 0 || at < loop+2 || !code[at-1].is(opLocalGet, 0) ||
		slices.ContainsFunc(code[loop+1:at-1], func(i instruction) bool { return i.op() != opBlock }) {
		return 0, 0
	}
	return at, at - loop - 2
}

func shortenJumps(code []instruction) []instruction {
	tableAt, stretches := findTable(code)
	if stretches == 0 {
		return code
	}
	table := code[tableAt].operands()[1:]
	// entered marks the stretches that the table still leads to.
	entered := make([]bool, stretches+1)
	entered[0] = true
	out, rest := slices.Clone(code[:tableAt+2]), code[tableAt+2:]
	// nested counts the blocks that are open within the stretch.
	for stretch, nested := 0, 0; stretch < stretches; rest = rest[1:] {
		next := rest[0]
		switch op := next.op(); {
		case op == opBlock, op == opLoop, op == opIf:
			nested++
		case op == opEnd && nested > 0:
			nested--
		case op == opEnd:
			stretch++
		case op == opCall, op == opCallIndirect:
			// A goroutine resumes after a call, or else before it: once its stack has grown, or it has recovered from a panic.
			entered[stretch], entered[stretch+1] = true, true
		case op == opI32Const && rest[1].is(opLocalSet, 0) && rest[2].is(opBr, nested+stretches-1-stretch):
			target := table[min(next.operands()[0], len(table)-1)]
			switch depth := nested + target - stretch - 1; {
			case target <= stretch:
				entered[target] = true
			case out[len(out)-1].op() == opIf && rest[3].op() == opEnd:
				out, next, rest, nested = out[:len(out)-1], newInstruction(opBrIf, depth-1), rest[3:], nested-1
			default:
				next, rest = newInstruction(opBr, depth), rest[2:]
			}
		}
		out = append(out, next)
	}
	// With fewer ways into a stretch, the browser's compiler keeps more in registers.
	for i, stretch := range table {
		if !entered[stretch] {
			table[i] = 0
		}
	}
	out[tableAt] = newInstruction(opBrTable, append([]int{len(table) - 1}, table...)...)
	return append(out, rest...)
}
