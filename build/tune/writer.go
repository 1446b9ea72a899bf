package tune

import "slices"

// region is a range of stretches: the whole function, a loop, or a single stretch.
type region struct {
	first, last int
	isLoop      bool
}

func (r region) holds(stretch int) bool { return r.first <= stretch && stretch <= r.last }

// writer puts a function together again.
type writer struct {
	*function
	out []instruction
	// open lists the blocks and loops around the code being written, outermost first, by where a branch to each leads.
	open []region
}

func (w *writer) add(code ...instruction) { w.out = append(w.out, code...) }

// entered reports whether a stretch can be the first of a region to run.
func (w *writer) entered(r region, stretch int) bool {
	return w.stretches[stretch].resumed || w.stretches[stretch].firstJump < r.first
}

// needsTable reports whether a loop can be entered in the middle. It then finds the label in local 0.
func (w *writer) needsTable(r region) bool {
	for stretch := r.first + 1; stretch <= r.last; stretch++ {
		if w.entered(r, stretch) {
			return true
		}
	}
	return false
}

// parts splits a region into its outermost loops and the stretches between them.
func (w *writer) parts(r region) []region {
	var parts []region
	for i := r.first; i <= r.last; i = parts[len(parts)-1].last + 1 {
		if end := w.stretches[i].loopEnd; end >= 0 && (i > r.first || !r.isLoop) {
			parts = append(parts, region{i, end, true})
		} else {
			parts = append(parts, region{i, i, false})
		}
	}
	return parts
}

func (w *writer) begin(op byte, leadsTo region) {
	w.add(instruction{op, noResult})
	w.open = append(w.open, leadsTo)
}

func (w *writer) end() {
	w.add(instruction{opEnd})
	w.open = w.open[:len(w.open)-1]
}

// region writes a block in front for each part. The part follows that block's end.
func (w *writer) region(r region) {
	parts := w.parts(r)
	for _, part := range slices.Backward(parts) {
		w.begin(opBlock, part)
	}
	if !r.isLoop || w.needsTable(r) {
		w.writeTable(r, parts)
	}
	for i, part := range parts {
		if i > 0 {
			w.setLabel(part, part.first)
		}
		if w.end(); part.isLoop {
			w.begin(opLoop, part)
			w.region(part)
			w.end()
		} else {
			w.writeStretch(part.first)
		}
	}
}

func (w *writer) writeTable(r region, parts []region) {
	from, to := w.label(r.first), w.label(r.last+1)
	w.add(newInstruction(opLocalGet, 0))
	if r.isLoop {
		// Another round of the loop is by far the most usual.
		w.add(constant(from), instruction{opI32Eq}, newInstruction(opBrIf, 0), newInstruction(opLocalGet, 0), constant(from), instruction{opI32Sub})
	}
	operands := []int{to - from - 1}
	depth := 0
	for _, stretch := range w.table[from:to] {
		// With fewer ways into a stretch, the browser's compiler keeps more in registers. Unused labels repeat the last.
		if w.entered(r, stretch) {
			depth = slices.IndexFunc(parts, func(part region) bool { return part.holds(stretch) })
		}
		operands = append(operands, depth)
	}
	w.add(newInstruction(opBrTable, operands...))
}

// setLabel tells a region that is about to be entered where to go on, if it will ask.
func (w *writer) setLabel(r region, stretch int) {
	if w.needsTable(r) {
		w.add(constant(w.label(stretch)), newInstruction(opLocalSet, 0))
	}
}

func (w *writer) writeStretch(index int) {
	for _, s := range w.stretches[index].steps {
		switch {
		case s.outer >= 0:
			w.add(newInstruction(s.op(), s.nested+len(w.open)+s.outer))
		case s.target >= 0:
			depth := 0
			for !w.open[len(w.open)-1-depth].holds(s.target) {
				depth++
			}
			w.setLabel(w.open[len(w.open)-1-depth], s.target)
			w.add(newInstruction(s.op(), s.nested+depth))
		default:
			w.add(s.instruction)
		}
	}
}
