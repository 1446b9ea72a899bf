package tune

import "slices"

// function is a function with jumps, taken apart.
type function struct {
	// before and after are the code around the stretches.
	before, after []instruction
	stretches     []stretch
	// table gives the stretch of each label. Labels count up through the function.
	table []int
}

type stretch struct {
	steps []step
	// resumed says that a goroutine may come back to it. firstJump is the earliest stretch that jumps forward to it, or itself.
	resumed   bool
	firstJump int
	// loopEnd is the last stretch of the loop that starts here, or -1.
	loopEnd int
}

// step is an instruction, which may be a branch that leaves its stretch.
type step struct {
	instruction
	// nested counts the stretch's own blocks around it.
	nested int
	// target is the stretch that it jumps to. outer is which of the blocks around all the stretches it leaves. Otherwise they are -1.
	target, outer int
}

// takeApart reports false for a function without jumps, or with a layout that is not the compiler's.
func takeApart(code []instruction) (*function, bool) {
	loop := slices.IndexFunc(code, func(i instruction) bool { return i.op() == opLoop })
	table := slices.IndexFunc(code, func(i instruction) bool { return i.op() == opBrTable })
	if loop < 0 || table < loop+3 || !code[table-1].is(opLocalGet, 0) ||
		slices.ContainsFunc(code[loop+1:table-1], func(i instruction) bool { return i.op() != opBlock }) {
		return nil, false
	}
	f := &function{before: code[:loop], after: code[table+2:], table: code[table].operands()[1:], stretches: make([]stretch, table-loop-2)}
	for i := range f.stretches {
		f.stretches[i] = stretch{resumed: i == 0, firstJump: i, loopEnd: -1}
	}
	for i := range f.stretches {
		if !f.readStretch(i) {
			return nil, false
		}
	}
	f.markResumed()
	// Loops must nest, so one that ends inside a later one is made to hold all of it.
	for i := range slices.Backward(f.stretches) {
		for s, inner := &f.stretches[i], i+1; inner <= s.loopEnd; inner++ {
			s.loopEnd = max(s.loopEnd, f.stretches[inner].loopEnd)
		}
	}
	return f, true
}

// markResumed finds where a goroutine may come back: after a call that can return, and, once it has recovered from a
// panic, before the call that runs what was deferred. That one has no arguments, and a stretch of its own.
func (f *function) markResumed() {
	for i := range len(f.stretches) - 1 {
		s, next := &f.stretches[i], &f.stretches[i+1]
		if !s.endsInCall() {
			continue
		}
		next.resumed = len(next.steps) == 0 || next.steps[0].op() != opUnreachable
		if s.count(opI64Store) == 1 {
			s.resumed = true
		}
	}
}

// endsInCall leaves out the calls that are never come back to: those inside an if, which panic or start the function
// again on a larger stack, and write barriers, which store no return address.
func (s *stretch) endsInCall() bool {
	last := len(s.steps) - 1
	return last >= 0 && s.steps[last].op() == opBrIf && s.steps[last].outer >= 0
}

func (s *stretch) count(op byte) (n int) {
	for _, step := range s.steps {
		if step.op() == op {
			n++
		}
	}
	return n
}

// readStretch takes a stretch off the front of f.after.
func (f *function) readStretch(index int) bool {
	s := &f.stretches[index]
	for nested := 0; ; {
		rest, taken := f.after, 1
		next, toTable := step{rest[0], nested, -1, -1}, nested+len(f.stretches)-1-index
		switch op := next.op(); {
		case op == opBlock, op == opLoop, op == opIf:
			nested++
		case op == opEnd && nested == 0:
			f.after = rest[1:]
			return true
		case op == opEnd:
			nested--
		case op == opI32Const && rest[1].is(opLocalSet, 0) && rest[2].is(opBr, toTable):
			next.instruction, next.target, taken = rest[2], f.table[min(next.operands()[0], len(f.table)-1)], 3
			if last := len(s.steps) - 1; last >= 0 && s.steps[last].op() == opIf && rest[3].op() == opEnd {
				s.steps, nested, taken = s.steps[:last], nested-1, 4
				next.instruction, next.nested = instruction{opBrIf}, nested
			}
			if to := &f.stretches[next.target]; next.target > index {
				to.firstJump = min(to.firstJump, index)
			} else {
				to.loopEnd = index
			}
		case (op == opBr || op == opBrIf) && next.operands()[0] >= nested:
			if next.outer = next.operands()[0] - toTable - 1; next.outer < 0 {
				return false
			}
		case op == opBrTable:
			return false
		}
		s.steps, f.after = append(s.steps, next), rest[taken:]
	}
}

// label returns the first label in a stretch.
func (f *function) label(stretch int) int {
	first, _ := slices.BinarySearch(f.table, stretch)
	return first
}
