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

// entered reports whether a goroutine may resume in a part, or jump into it from before a stretch.
func (w *writer) entered(part region, before int) bool {
	return slices.ContainsFunc(w.stretches[part.first:part.last+1], func(s stretch) bool { return s.resumed || s.firstJump < before })
}

// needsLabel reports whether a region can be entered in the middle. It then finds the label in local 0.
func (w *writer) needsLabel(r region) bool {
	return w.entered(region{first: r.first + 1, last: r.last}, r.first)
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

// depthOf returns the operand of a branch to a stretch.
func (w *writer) depthOf(stretch int) (depth int) {
	for !w.open[len(w.open)-1-depth].holds(stretch) {
		depth++
	}
	return depth
}

// region writes a block in front for each part that a branch leads to. The part follows that block's end.
func (w *writer) region(r region) {
	parts := w.parts(r)
	// entries are the parts that can be the first to run.
	entries := slices.DeleteFunc(slices.Clone(parts), func(part region) bool { return part != parts[0] && !w.entered(part, r.first) })
	hasBlock := func(part region) bool {
		if part == parts[0] {
			return len(entries) > 1
		}
		return w.entered(part, part.first)
	}
	for _, part := range slices.Backward(parts) {
		if hasBlock(part) {
			w.begin(opBlock, part)
		}
	}
	if len(entries) > 1 {
		w.dispatch(entries)
	}
	for i, part := range parts {
		if i > 0 {
			w.setLabel(part, part.first)
		}
		if hasBlock(part) {
			w.end()
		}
		if part.isLoop {
			w.begin(opLoop, part)
			w.region(part)
			w.end()
		} else {
			w.writeStretch(part.first)
		}
	}
}

// dispatch leads to the part that holds the label. The first is by far the most usual. A table would have a case for
// every label, and those would take most of the time of the browser's optimiser.
func (w *writer) dispatch(entries []region) {
	for i, next := range entries[1:] {
		w.add(newInstruction(opLocalGet, 0), constant(w.label(next.first)), instruction{opI32Below}, newInstruction(opBrIf, w.depthOf(entries[i].first)))
	}
	w.add(newInstruction(opBr, w.depthOf(entries[len(entries)-1].first)))
}

// setLabel tells a region that is about to be entered where to go on, if it will ask.
func (w *writer) setLabel(r region, stretch int) {
	if w.needsLabel(r) {
		w.add(constant(w.label(stretch)), newInstruction(opLocalSet, 0))
	}
}

func (w *writer) writeStretch(index int) {
	for _, s := range w.stretches[index].steps {
		switch {
		case s.outer >= 0:
			w.add(newInstruction(s.op(), s.nested+len(w.open)+s.outer))
		case s.target >= 0:
			depth := w.depthOf(s.target)
			w.setLabel(w.open[len(w.open)-1-depth], s.target)
			w.add(newInstruction(s.op(), s.nested+depth))
		default:
			w.add(s.instruction)
		}
	}
}
